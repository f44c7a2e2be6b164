//! The two ways to time a dispatch: in lockstep with its execution, or from a trace that is recorded ahead.

use wavesim_isa::Program;

use super::chip::{self, Chip};
use super::disturbances::Disturbances;
use super::epochs::{self, Claim, Crew, Member};
use super::occupancy::Occupancy;
use super::op::Op;
use super::op::decode::decode;
use super::options::{Driver, TimingOptions};
use super::results::Timing;
use super::sample::{Choice, Grid, Survey};
use super::simd::absorb_accounts;
use super::tally::Tally;
use crate::exec::{Divisible, ExecOptions, Execution, Executor, Observer, OrderPlan, Writeback};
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
    /// An option needs each instruction to execute as it issues, or the code may miss in the instruction cache.
    NeedsOrderOfIssue,
    /// The kernel has atomics, or its first workgroups faulted or may depend on the order of the waves.
    RuledOutByPilot,
    /// The run-ahead was abandoned when it found that values may depend on the order of the waves.
    OrderDependent,
    /// The run-ahead was abandoned at a fault, which the order of issue may reach with other state, or not at all.
    Faulted,
}

/// Times a whole dispatch, and executes each run as it issues. There is no timing after a fault.
pub fn time_in_lockstep<'a>(
    program: &'a Program,
    launch: &'a Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observer: Option<&'a mut dyn Observer>,
) -> (Execution, Option<Timing>) {
    run_in_lockstep(program, launch, options, Executor::new(program, launch, exec, observer), None)
}

fn run_in_lockstep(
    program: &Program,
    launch: &Launch,
    options: &TimingOptions,
    mut executor: Executor<'_>,
    sample: Option<&Grid>,
) -> (Execution, Option<Timing>) {
    let model = &options.model.for_target(&program.target);
    let crew;
    let extent = match sample {
        Some(grid) => Extent::Sample(grid),
        None if epochs::suit(program, launch, model) => {
            crew = Crew::new(1, launch, model);
            Extent::Arrays(crew.member(0))
        }
        None => Extent::Whole,
    };
    match run_chip(program, launch, options, &mut executor, None, extent).map_err(lockstep_fault) {
        Ok((tally, ops)) => (executor.finish(None), Some(tally.into_timing(&ops))),
        Err(fault) => (executor.finish(Some(fault)), None),
    }
}

/// Whether the options ask for a sample, and the grid has a workgroup for every WGP, without which there is none.
pub fn may_sample(program: &Program, launch: &Launch, options: &TimingOptions) -> bool {
    options.sample && launch.group_count() >= options.model.for_target(&program.target).chip.wgps.into()
}

/// What a run leaves behind, with its observer.
pub(crate) struct Timed<O> {
    pub execution: Execution,
    /// Absent after a fault.
    pub timing: Option<Timing>,
    pub observer: Option<O>,
    pub driver: DriverUsed,
}

/// Times a dispatch, or a `sample` of it. It is tried trace first if [`Driver`] and the other options allow that, and starts
/// again in lockstep if the attempt fails. Each attempt has a new observer from `observe`.
fn time<O: Divisible>(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observe: impl Fn() -> Option<O> + Sync,
    sample: Option<&Grid>,
) -> Timed<O> {
    time_trace_first(program, launch, exec, options, &observe, sample).unwrap_or_else(|reason| {
        let mut observer = observe();
        let executor = Executor::new(program, launch, exec, O::watching(&mut observer));
        let (execution, timing) = run_in_lockstep(program, launch, options, executor, sample);
        Timed { execution, timing, observer, driver: DriverUsed::Lockstep(reason) }
    })
}

pub(crate) fn time_whole<O: Divisible>(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observe: impl Fn() -> Option<O> + Sync,
) -> Timed<O> {
    time(program, launch, exec, options, observe, None)
}

/// Times a sample of the grid, and executes only that. Returns `None` if the grid is better timed whole.
pub(crate) fn time_sample<O: Divisible>(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observe: impl Fn() -> Option<O> + Sync,
) -> Option<Timed<O>> {
    let model = &options.model.for_target(&program.target);
    let (occupancy, survey) =
        (chip::fit(program, launch, model).ok()?, Survey::of(program, launch, &options.known_work));
    Choice::all(&survey, launch.group_count(), model, occupancy, options.sample_one_wgp).iter().find_map(|choice| {
        let grid = Grid::sampled(program, launch, &survey, choice.part, model, occupancy)?;
        let timed = time(program, launch, exec, options, &observe, Some(&grid));
        timed.timing.as_ref().is_none_or(|timing| choice.is_good_enough(timing)).then_some(timed)
    })
}

/// Times a dispatch or a `sample` of it from traces that are recorded ahead, or says why it must run in lockstep. Each
/// thread has an observer of its own from `observe`, and they are joined at the end.
fn time_trace_first<O: Divisible>(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
    observe: impl Fn() -> Option<O> + Sync,
    sample: Option<&Grid>,
) -> Result<Timed<O>, LockstepReason> {
    let (claim, mut observer) = (Claim::new(), observe());
    let plan = plan_trace_first(program, launch, exec, options)?;
    let model = &options.model.for_target(&program.target);
    let mut executor = Executor::new(program, launch, exec, O::watching(&mut observer)).ahead_of_timing(plan.clone());
    let run = |executor: &mut Executor<'_>, extent: Extent<'_>| {
        run_chip(program, launch, options, executor, Some(RunAhead::default()), extent)
    };
    let mut others = Vec::new();
    let mut on_threads = |executor: &mut Executor<'_>| {
        let crew = Crew::new(claim.threads(model, plan.instructions), launch, model);
        let help = |member: Member<'_>| {
            let mut observer = observe();
            let mut executor =
                Executor::new(program, launch, exec, O::watching(&mut observer)).ahead_of_timing(plan.clone());
            let counted = run(&mut executor, Extent::Arrays(member))?;
            Ok::<_, Box<Abort>>((counted, executor.into_part(), observer))
        };
        let (own, helped) = crew.work(|member| run(executor, Extent::Arrays(member)), help);
        // The first thread to give up knows why.
        let helped = helped
            .into_iter()
            .filter(|result| !result.as_ref().is_err_and(|abort| matches!(**abort, Abort::Elsewhere)));
        let (helped, (mut tally, ops)) = (helped.collect::<Result<Vec<_>, _>>()?, own?);
        for (thread, ((other_tally, other_ops), part, observer)) in (1..).zip(helped) {
            tally.absorb(other_tally, crew.arrays_of(thread));
            absorb_accounts(&ops, &other_ops);
            executor.absorb(part);
            others.extend(observer);
        }
        match executor.take_back_stores(crew.stores) && !executor.may_depend_on_order() {
            true => Ok((tally, ops)),
            false => Err(Abort::OrderDependent.into()),
        }
    };
    let counted = match sample {
        Some(grid) => run(&mut executor, Extent::Sample(grid)),
        None if epochs::suit(program, launch, model) => on_threads(&mut executor),
        None => run(&mut executor, Extent::Whole),
    };
    let (execution, timing) = match counted.map_err(|abort| *abort) {
        Ok((tally, ops)) => (executor.finish(None), Some(tally.into_timing(&ops))),
        Err(Abort::Fault(fault)) if fault.kind == FaultKind::Cancelled => (executor.finish(Some(*fault)), None),
        Err(Abort::Fault(_)) => return Err(LockstepReason::Faulted),
        Err(Abort::OrderDependent | Abort::Elsewhere) => return Err(LockstepReason::OrderDependent),
    };
    observer.iter_mut().for_each(|observer| others.drain(..).for_each(|other| observer.join(other)));
    Ok(Timed { execution, timing, observer, driver: DriverUsed::TraceFirst })
}

/// Decides whether to try trace first.
fn plan_trace_first(
    program: &Program,
    launch: &Launch,
    exec: &ExecOptions,
    options: &TimingOptions,
) -> Result<OrderPlan, LockstepReason> {
    let needs_order_of_issue = exec.writeback != Writeback::Early
        || crate::exec::has_side_effects(program)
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
    let (tally, _) =
        run_chip(program, launch, &options, &mut executor, None, Extent::FullWgp).map_err(lockstep_fault)?;
    Ok(FullGpu { cycles_per_group: tally.grid.cycles_per_group(), occupancy: tally.occupancy })
}

/// How much of the grid and the chip is timed.
enum Extent<'a> {
    Whole,
    /// The whole grid in epochs, of which this thread runs some shader arrays.
    Arrays(Member<'a>),
    Sample(&'a Grid),
    /// One WGP that never runs out of workgroups.
    FullWgp,
}

/// Runs the chip, in lockstep unless there is a `run_ahead`. The statements hold a part of the accounts.
fn run_chip(
    program: &Program,
    launch: &Launch,
    options: &TimingOptions,
    executor: &mut Executor<'_>,
    run_ahead: Option<RunAhead>,
    extent: Extent<'_>,
) -> Result<(Tally, Vec<Op>), Box<Abort>> {
    let model = &options.model.for_target(&program.target);
    let (occupancy, ops) = (chip::fit(program, launch, model)?, decode(program, model));
    let (grid, member) = match extent {
        Extent::Whole => (Grid::whole(launch, model, occupancy), None),
        Extent::Arrays(member) => (Grid::whole(launch, model, occupancy), Some(member)),
        Extent::Sample(grid) => (grid.clone(), None),
        Extent::FullWgp => (Grid::repeated(launch, model, occupancy), None),
    };
    let has_detail = options.trace.is_some() || options.timeline > 0;
    let is_fast =
        !has_detail && executor.writeback() != Writeback::Timed && !Disturbances::are_needed(program, options);
    let tally = match is_fast {
        true => Chip::<true>::new(program, launch, &ops, options, executor, run_ahead, grid).run(member),
        false => Chip::<false>::new(program, launch, &ops, options, executor, run_ahead, grid).run(member),
    };
    Ok((tally?, ops))
}

#[expect(clippy::boxed_local, reason = "the timing core boxes its errors")]
fn lockstep_fault(abort: Box<Abort>) -> Fault {
    match *abort {
        Abort::Fault(fault) => *fault,
        Abort::OrderDependent | Abort::Elsewhere => {
            unreachable!("only a run-ahead depends on the order, or has threads")
        }
    }
}
