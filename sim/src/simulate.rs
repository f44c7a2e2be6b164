//! Runs one dispatch with the parts that are switched on.

use wavesim_isa::Program;

use crate::check::{self, Checker, Finding};
use crate::exec::{self, Execution, Observer};
use crate::launch::Launch;
use crate::timing::{self, DriverUsed, Timing};

/// Values are always computed. Timing and the checks run only if they have options.
#[derive(Clone, Debug, Default)]
pub struct SimOptions {
    pub exec: exec::ExecOptions,
    pub timing: Option<timing::TimingOptions>,
    pub checks: Option<check::CheckOptions>,
}

#[derive(Debug)]
pub struct Outcome {
    /// The final values, and the fault if there was one.
    pub execution: Execution,
    /// Absent if it was not asked for, or after a fault.
    pub timing: Option<Timing>,
    /// What the checks found, even if the run then faulted.
    pub findings: Vec<Finding>,
    /// Absent if the run was not timed.
    pub driver: Option<DriverUsed>,
}

/// Runs one dispatch. A timed one is tried trace first if [`timing::Driver`] and the other options allow that, and
/// starts again in lockstep if the attempt fails.
pub fn simulate(program: &Program, launch: &Launch, options: &SimOptions) -> Outcome {
    let new_checker = || options.checks.as_ref().map(|checks| Checker::new(program, launch, checks));
    let Some(timing) = &options.timing else {
        let mut checker = new_checker();
        let execution = exec::execute(program, launch, &options.exec, observer(&mut checker));
        return outcome((execution, None), checker, None);
    };
    let trace_first = || {
        // The check of indexed registers looks at one instruction at a time.
        let is_checked_at_issue = options.checks.is_some() && program.indexes_registers();
        let plan = timing::plan_trace_first(program, launch, &options.exec, timing, is_checked_at_issue)?;
        let mut checker = new_checker();
        let results = timing::time_trace_first(program, launch, &options.exec, timing, observer(&mut checker), plan)?;
        Ok(outcome(results, checker, Some(DriverUsed::TraceFirst)))
    };
    trace_first().unwrap_or_else(|reason| {
        let mut checker = new_checker();
        let results = timing::time_in_lockstep(program, launch, &options.exec, timing, observer(&mut checker));
        outcome(results, checker, Some(DriverUsed::Lockstep(reason)))
    })
}

fn observer<'a>(checker: &'a mut Option<Checker<'_>>) -> Option<&'a mut dyn Observer> {
    checker.as_mut().map(|checker| checker as &mut dyn Observer)
}

fn outcome(
    (mut execution, timing): (Execution, Option<Timing>),
    checker: Option<Checker<'_>>,
    driver: Option<DriverUsed>,
) -> Outcome {
    let findings = checker.map_or_else(Vec::new, |checker| checker.finish(&mut execution, timing.as_ref()));
    Outcome { execution, timing, findings, driver }
}
