//! Checks: the rules that a program breaks.

use wavesim_isa::Program;

use crate::Launch;
use crate::exec::{Execution, Observer};
use crate::timing::Timing;

#[derive(Clone, Debug, Default)]
pub struct Options {}

#[derive(Clone, Debug)]
pub struct Finding {}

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
