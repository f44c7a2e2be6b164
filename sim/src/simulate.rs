//! Runs one dispatch with the parts that are switched on.

use wavesim_isa::Program;

use crate::check::{self, Checker, Finding, Rule};
use crate::exec::{self, Execution, Machine, Observer};
use crate::timing::{self, Order, Timing};
use crate::{FaultKind, Launch};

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
    // The check for races on global memory needs every access as a run of its own.
    let follows_races = options.checks.as_ref().is_some_and(|checks| checks.is_on(Rule::GlobalRace));
    let may_rehearse = |timing| timing::may_rehearse(program, launch, &options.exec, timing);
    let rehearsed = (!follows_races && options.timing.as_ref().is_some_and(may_rehearse))
        .then(|| attempt(program, launch, options, Order::Rehearsed));
    rehearsed.flatten().or_else(|| attempt(program, launch, options, Order::AsIssued)).expect("only a rehearsal fails")
}

/// `None` after a fault in a rehearsal, which may be the rehearsal's own, and comes at the wrong time if not.
fn attempt(program: &Program, launch: &Launch, options: &Options, order: Order) -> Option<Outcome> {
    let mut checker = options.checks.as_ref().map(|checks| Checker::new(program, launch, checks));
    let observer = checker.as_mut().map(|checker| checker as &mut dyn Observer);
    let (execution, timing) = match &options.timing {
        None => (exec::execute(program, launch, &options.exec, observer), None),
        Some(timing) => {
            let mut machine = Machine::new(program, launch, &options.exec, observer);
            match timing::time_in(order, program, launch, timing, &mut machine) {
                Ok(timing) => (machine.finish(None), Some(timing)),
                Err(fault) if order == Order::Rehearsed && fault.kind != FaultKind::Cancelled => return None,
                Err(fault) => (machine.finish(Some(fault)), None),
            }
        }
    };
    let findings = checker.map_or_else(Vec::new, |checker| checker.finish(&execution, timing.as_ref()));
    Some(Outcome { execution, timing, findings })
}
