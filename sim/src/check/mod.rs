//! The checker, which finds the hardware rules that a program breaks. `docs/rules.md` describes each rule.
//!
//! A [`Checker`] observes a run, and [`check_static`] examines every path without running anything. Both apply the
//! wait and hazard rules through one transfer function, in `state`. A run steps through it by way of the cache in
//! `memo`, and `paths` solves it as a data-flow problem over the control-flow graph of `flow`. Races, addresses and
//! unset values depend on data, so only a run checks them.

mod addresses;
mod breach;
mod checker;
mod contested;
mod convention;
mod descriptor;
mod facts;
mod finding;
mod flow;
mod hazards;
mod inputs;
mod legality;
mod memo;
mod options;
mod paths;
mod races;
mod rule;
mod slack;
mod state;
mod unset;
mod waits;

pub use breach::{
    AccessKind, Accessor, Breach, Cache, Clash, Counter, Doubt, Effect, Gap, LocalSpace, NeededWait, Preserved, Sink,
    Slack, UnsetPlace,
};
pub use checker::Checker;
pub use contested::Contested;
pub use convention::blame_convention;
pub use finding::{Finding, Severity};
pub use options::CheckOptions;
pub use paths::{check_static, pending_at_end};
pub use rule::{Rule, UnknownRule};
