//! Checks: the rules that a program breaks. `docs/rules.md` describes each.
//!
//! A [`Checker`] watches a run; [`check_static`] examines every path and runs nothing. The wait and
//! hazard rules are stated once for both, in `state`: a run steps through them by way of `memo`, and
//! `paths` joins them over the graph of `flow`. Races, addresses and unset values need a run.

mod addresses;
mod checker;
mod descriptor;
mod facts;
mod finding;
mod flow;
mod hazards;
mod inputs;
mod legality;
mod memo;
mod paths;
mod races;
mod rule;
mod slack;
mod state;
mod unset;
mod waits;

pub use checker::Checker;
pub use finding::{Finding, Related, Severity, Slack};
pub use paths::{check_static, pending_at_end};
pub use rule::{Rule, UnknownRule};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The rules that are switched off.
    pub off: Vec<Rule>,
    /// Look for races on global memory, which takes memory for every byte touched.
    pub global_races: bool,
    /// The user chose the inputs. Otherwise a read of LDS or scratch that is out of range or unset
    /// only draws a warning if they steered it.
    pub real_inputs: bool,
    /// Neither the user nor the kernel chose the size of the workgroup, so findings that a wrong
    /// size would explain are warnings.
    pub guessed_block: bool,
}

impl Options {
    pub fn is_on(&self, rule: Rule) -> bool {
        !self.off.contains(&rule) && (rule != Rule::GlobalRace || self.global_races)
    }
}
