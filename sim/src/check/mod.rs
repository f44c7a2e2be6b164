//! Checks: the rules that a program breaks.
#![allow(dead_code)]

mod finding;
mod rule;

use wavesim_isa::Program;

pub use finding::{Finding, Related, Severity, Slack};
pub use rule::{Rule, UnknownRule};

use crate::Launch;
use crate::exec::{Execution, Observer};
use crate::timing::Timing;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The rules that are switched off.
    pub off: Vec<Rule>,
    /// Look for races between workgroups, which takes memory for every global byte touched.
    pub global_races: bool,
    /// The user chose the inputs. Otherwise an address that is out of range only draws a warning
    /// if it was computed from them.
    pub real_inputs: bool,
}

impl Options {
    pub fn is_on(&self, rule: Rule) -> bool {
        !self.off.contains(&rule) && (rule != Rule::GlobalRace || self.global_races)
    }
}

/// Examines every path of a program, and runs nothing.
pub fn check_static(_program: &Program, _options: &Options) -> Vec<Finding> {
    Vec::new()
}

pub struct Checker {}

impl Observer for Checker {}

impl Checker {
    pub fn new(_program: &Program, _launch: &Launch, _options: &Options) -> Self {
        Self {}
    }

    pub fn finish(self, _execution: &Execution, _timing: Option<&Timing>) -> Vec<Finding> {
        Vec::new()
    }
}
