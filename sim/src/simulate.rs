//! Runs one dispatch with the parts that are switched on.

use wavesim_isa::Program;

use crate::Launch;
use crate::check::{self, Checker, Finding};
use crate::exec::{self, Execution, Machine, Observer};
use crate::timing::{self, Timing};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub exec: exec::Options,
    pub timing: Option<timing::Options>,
    pub checks: Option<check::Options>,
}

#[derive(Debug)]
pub struct Outcome {
    /// Values, and the fault if there was one.
    pub execution: Execution,
    /// Absent if it was not asked for, or after a fault.
    pub timing: Option<Timing>,
    /// Those made before a fault are kept.
    pub findings: Vec<Finding>,
}

pub fn simulate(program: &Program, launch: &Launch, options: &Options) -> Outcome {
    let mut checker = options.checks.as_ref().map(|checks| Checker::new(program, launch, checks));
    let observer = checker.as_mut().map(|checker| checker as &mut dyn Observer);
    let (execution, timing) = match &options.timing {
        None => (exec::execute(program, launch, &options.exec, observer), None),
        Some(timing) => {
            let mut machine = Machine::new(program, launch, &options.exec, observer);
            match timing::time(program, launch, timing, &mut machine) {
                Ok(timing) => (machine.finish(None), Some(timing)),
                Err(fault) => (machine.finish(Some(fault)), None),
            }
        }
    };
    let findings = checker.map_or_else(Vec::new, |checker| checker.finish(&execution, timing.as_ref()));
    Outcome { execution, timing, findings }
}
