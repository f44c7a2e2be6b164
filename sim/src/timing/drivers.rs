//! The two ways to time a dispatch: in lockstep with its execution, or from a trace that is recorded ahead.

use wavesim_isa::Program;

use super::chip::{self, Chip};
use super::disturbances::Disturbances;
use super::occupancy::Occupancy;
use super::op::decode::decode;
use super::options::{Driver, TimingOptions};
use super::results::Timing;
use super::sample::Grid;
use crate::exec::{ExecOptions, Execution, Executor, Observer, OrderPlan, Writeback};
use crate::fault::{Fault, FaultKind};
use crate::launch::Launch;
use crate::trace::{Abort, RunAhead};

/// A smaller grid would not repay the pilot run of its first workgroups.
const FEWEST_GROUPS_FOR_TRACE_FIRST: u64 = 16;

/// The driver that produced a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverUsed {
    TraceFirst,
    Lockstep(LockstepReason),
}

/// Why a dispatch was not timed trace first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockstepReason {
    /// The options chose [`Driver::Lockstep`].
    Requested,
    /// [`Driver::Auto`] found the grid too small to gain.
    SmallGrid,
    /// An option or a check needs each instruction to execute as it issues, or the code may miss in the instruction cache.
    NeedsOrderOfIssue,
    /// The kernel has atomics, or its first workgroups faulted or may depend on the order of the waves.
    RuledOutByPilot,
    /// The run-ahead was abandoned when it found that values may depend on the order of the waves.
    OrderDependent,
    /// The run-ahead was abandoned at a fault, which the order of issue may reach with other state, or not at all.
    Faulted,
}

/// Times a dispatch, and executes each run as it issues. There is no timing after a fault.
pub fn time_in_lockstep<'a>(
    program: &'a Program,
    launch: &'a Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observer: Option<&'a mut dyn Observer>,
) -> (Execution, Option<Timing>) {
    let mut executor = Executor::new(program, launch, exec, observer);
    let extent = if options.sample { Extent::Sample } else { Extent::Whole };
    match run_chip(program, launch, options, &mut executor, None, extent).map_err(lockstep_fault) {
        Ok((timing, _)) => (executor.finish(None), Some(timing)),
        Err(fault) => (executor.finish(Some(fault)), None),
    }
}

/// Times a dispatch from traces that are recorded ahead, or says why it must run in lockstep. In that case `observer` may
/// have seen a part of the dispatch, and must be thrown away.
pub(crate) fn time_trace_first<'a>(
    program: &'a Program,
    launch: &'a Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observer: Option<&'a mut dyn Observer>,
    plan: OrderPlan,
) -> Result<(Execution, Option<Timing>), LockstepReason> {
    let mut executor = Executor::new(program, launch, exec, observer).ahead_of_timing(plan);
    match run_chip(program, launch, options, &mut executor, Some(RunAhead::default()), Extent::Whole)
        .map_err(|abort| *abort)
    {
        Ok((timing, _)) => Ok((executor.finish(None), Some(timing))),
        Err(Abort::Fault(fault)) if fault.kind == FaultKind::Cancelled => Ok((executor.finish(Some(*fault)), None)),
        Err(Abort::Fault(_)) => Err(LockstepReason::Faulted),
        Err(Abort::OrderDependent) => Err(LockstepReason::OrderDependent),
    }
}

/// Decides whether to try [`time_trace_first`]. `is_observed_at_issue` says that an observer needs each instruction or
/// each access as a run of its own.
pub(crate) fn plan_trace_first(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    is_observed_at_issue: bool,
) -> Result<OrderPlan, LockstepReason> {
    let needs_order_of_issue = is_observed_at_issue
        || exec.writeback != Writeback::Early
        || crate::exec::has_side_effects(program)
        || options.sample
        || Disturbances::are_needed(program, options)
        // Rows that have been written could not be taken back if the run-ahead failed.
        || options.trace.is_some();
    match options.driver {
        Driver::Lockstep => Err(LockstepReason::Requested),
        Driver::Auto if launch.group_count() < FEWEST_GROUPS_FOR_TRACE_FIRST => Err(LockstepReason::SmallGrid),
        _ if needs_order_of_issue => Err(LockstepReason::NeedsOrderOfIssue),
        _ => OrderPlan::from_pilot(program, launch, exec).ok_or(LockstepReason::RuledOutByPilot),
    }
}

/// The throughput of a kernel on a GPU that is kept full of it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct FullGpu {
    /// A WGP finishes one workgroup in this many cycles, on average.
    pub cycles_per_group: f64,
    pub occupancy: Occupancy,
}

/// Times one WGP that is kept full of the launch's workgroups, with its share of the caches and bandwidth.
///
/// A small grid is repeated, and each repeat is timed as if it had data of its own. This executes up to three times
/// [`Occupancy::groups_per_wgp`] workgroups.
pub fn time_full_gpu(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
) -> Result<FullGpu, Fault> {
    let options = TimingOptions { trace: None, timeline: 0, ..options.clone() };
    let mut executor = Executor::new(program, launch, exec, None);
    let (timing, cycles_per_group) =
        run_chip(program, launch, &options, &mut executor, None, Extent::FullWgp).map_err(lockstep_fault)?;
    Ok(FullGpu { cycles_per_group, occupancy: timing.occupancy })
}

/// How much of the grid and the chip is timed.
enum Extent {
    Whole,
    Sample,
    /// One WGP that never runs out of workgroups.
    FullWgp,
}

/// Runs the chip, in lockstep unless there is a `run_ahead`. Also returns the [cycles per workgroup](Grid::cycles_per_group).
fn run_chip(
    program: &Program,
    launch: &Launch,
    options: &TimingOptions,
    executor: &mut Executor<'_>,
    run_ahead: Option<RunAhead>,
    extent: Extent,
) -> Result<(Timing, f64), Box<Abort>> {
    let model = &options.model.for_target(&program.target);
    let (occupancy, ops) = (chip::fit(program, launch, model)?, decode(program, model));
    let grid = match extent {
        Extent::Whole => Grid::whole(launch, model, occupancy),
        Extent::Sample => Grid::sampled(program, launch, &ops, model, occupancy, options.sample_one_wgp),
        Extent::FullWgp => Grid::repeated(launch, model, occupancy),
    };
    let has_detail = options.trace.is_some() || options.timeline > 0;
    match !has_detail && executor.writeback() != Writeback::Timed && !Disturbances::are_needed(program, options) {
        true => Chip::<true>::new(program, launch, &ops, options, executor, run_ahead, grid).run(),
        false => Chip::<false>::new(program, launch, &ops, options, executor, run_ahead, grid).run(),
    }
}

#[expect(clippy::boxed_local, reason = "the timing core boxes its errors")]
fn lockstep_fault(abort: Box<Abort>) -> Fault {
    match *abort {
        Abort::Fault(fault) => *fault,
        Abort::OrderDependent => unreachable!("only a run-ahead depends on the order"),
    }
}
