//! Runs one dispatch with the parts that are switched on.

use wavesim_isa::Program;

use crate::check::{self, Checker, Finding};
use crate::exec::{self, Execution, Writeback};
use crate::launch::Launch;
use crate::timing::{self, DriverUsed, Timed, Timing, TimingOptions};

/// Timing and the checks run only if they have options. All values are computed, except when a sample is timed without
/// the checks or with timed writeback.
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
    /// Only the workgroups of a sample were executed.
    pub is_partial: bool,
    /// Absent if it was not asked for, or after a fault.
    pub timing: Option<Timing>,
    /// What the checks found, even if the run then faulted.
    pub findings: Vec<Finding>,
    /// Absent if the run was not timed.
    pub driver: Option<DriverUsed>,
}

/// Runs one dispatch.
pub fn simulate(program: &Program, launch: &Launch, options: &SimOptions) -> Outcome {
    let new_checker = || options.checks.as_ref().map(|checks| Checker::new(program, launch, checks));
    let Some(timing) = &options.timing else {
        let (execution, checker) = exec::execute_divided(program, launch, &options.exec, new_checker);
        return outcome(execution, None, checker, None);
    };
    let sampled = timing::may_sample(program, launch, timing).then(|| with_sample(program, launch, options, timing));
    sampled.flatten().unwrap_or_else(|| timing::time_whole(program, launch, &options.exec, timing, new_checker).into())
}

/// Returns `None` if the grid must be timed whole after all.
fn with_sample(program: &Program, launch: &Launch, options: &SimOptions, timing: &TimingOptions) -> Option<Outcome> {
    let new_checker = || options.checks.as_ref().map(|checks| Checker::new(program, launch, checks));
    if options.checks.is_none() || options.exec.writeback == Writeback::Timed {
        let sampled = timing::time_sample(program, launch, &options.exec, timing, new_checker)?;
        return Some(Outcome { is_partial: true, ..sampled.into() });
    }
    let (execution, checker) = exec::execute_divided(program, launch, &options.exec, new_checker);
    if execution.fault.is_some() {
        return Some(outcome(execution, None, checker, None));
    }
    let timing = TimingOptions { known_work: execution.work.clone(), ..timing.clone() };
    let sampled = timing::time_sample(program, launch, &options.exec, &timing, || None::<Checker<'_>>)?;
    // If the sample alone faults, it has lacked what another workgroup would have given it.
    Some(outcome(execution, Some(sampled.timing?), checker, Some(sampled.driver)))
}

impl From<Timed<Checker<'_>>> for Outcome {
    fn from(Timed { execution, timing, observer, driver }: Timed<Checker<'_>>) -> Outcome {
        outcome(execution, timing, observer, Some(driver))
    }
}

fn outcome(
    mut execution: Execution,
    timing: Option<Timing>,
    checker: Option<Checker<'_>>,
    driver: Option<DriverUsed>,
) -> Outcome {
    let findings = checker.map_or_else(Vec::new, |checker| checker.finish(&mut execution, timing.as_ref()));
    Outcome { execution, is_partial: false, timing, findings, driver }
}
