//! Checks: the rules that a program breaks. `docs/rules.md` describes each.
//!
//! A [`Checker`] watches a run; [`check_static`] examines every path and runs nothing. The wait and
//! hazard rules are stated once for both, in `state`: a run steps through them by way of `memo`, and
//! `paths` joins them over the graph of `flow`. Races, addresses and unset values need a run.

mod addresses;
mod breach;
mod checker;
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
    AccessKind, Accessor, Breach, Clash, Counter, Doubt, LocalSpace, NeededWait, Sink, Slack, UnsetPlace,
};
pub use checker::Checker;
pub use finding::{Finding, Severity};
pub use options::CheckOptions;
pub use paths::{check_static, pending_at_end};
pub use rule::{Rule, UnknownRule};
