//! Runs a dispatch without a timing model.
//!
//! Workgroups run in order, and within one each wave runs until a barrier or its end. A wave that
//! loops for long gives way to the others, so that polling works.
//!
//! A large grid is cut into parts that run in parallel, each on its own fork of memory. The forks
//! are then joined in order; from the first part that may have read what an earlier one wrote, or
//! that faulted, the grid is run again serially. So the result is always that of the serial order.

use std::ops::Range;

use rayon::prelude::*;
use wavesim_isa::Program;

use super::code::Granularity;
use super::events::{GroupSlot, Stop, WaveId};
use super::execution::Execution;
use super::executor::Executor;
use super::fast_forward::Unobserved;
use super::observer::Observer;
use super::options::{ExecOptions, WaveOrder};
use crate::fault::Fault;
use crate::launch::Launch;

/// The fewest instructions that are worth a part of their own.
const SMALLEST_PART: u64 = 200_000;
/// More parts than threads even out workgroups of different lengths.
const PARTS_PER_THREAD: u64 = 16;
/// How many workgroups that wait for each other can be resident: about what the largest chip holds.
const MOST_RESIDENT: usize = 1536;

/// Runs a dispatch without timing.
pub fn execute<'a>(
    program: &'a Program,
    launch: &'a Launch,
    options: &ExecOptions,
    observer: Option<&'a mut dyn Observer>,
) -> Execution {
    let (observed, total) = (observer.is_some(), launch.group_count());
    let mut executor = Executor::new(program, launch, options, observer).untimed();
    let done = if observed || executor.groups_interact || total < 3 {
        run_groups(&mut executor, 0..total.max(1))
    } else {
        run_groups(&mut executor, 0..1).and_then(|()| {
            let rest = run_in_parallel(&mut executor, program, launch, options);
            run_groups(&mut executor, rest)
        })
    };
    executor.finish(done.err())
}

/// Runs one workgroup of a dispatch alone. `group` counts along x, then y, then z.
pub fn execute_group(program: &Program, launch: &Launch, options: &ExecOptions, group: u64) -> Execution {
    let mut executor = Executor::new(program, launch, options, None).untimed();
    let fault = run_groups(&mut executor, group..group + 1).err();
    executor.finish(fault)
}

/// Runs workgroups one at a time, each when it is asked for, and gives the instructions that each executes. It ends at
/// a fault.
pub fn work_of_groups<'a>(
    program: &'a Program,
    launch: &'a Launch,
    groups: impl Iterator<Item = u64> + 'a,
) -> impl Iterator<Item = u64> + 'a {
    let mut executor = Executor::new(program, launch, &ExecOptions::default(), None).untimed();
    let work = move |group| {
        run_groups(&mut executor, std::iter::once(group)).ok().map(|()| executor.instructions_of(GroupSlot(0)))
    };
    groups.map_while(work)
}

/// Runs some workgroups of a dispatch in this order, as if the others had not started yet.
pub fn execute_groups<'a>(
    program: &'a Program,
    launch: &'a Launch,
    options: &ExecOptions,
    groups: impl Iterator<Item = u64>,
    observer: &'a mut dyn Observer,
) -> Execution {
    let mut executor = Executor::new(program, launch, options, Some(observer));
    let fault = run_groups(&mut executor, groups).err();
    executor.finish(fault)
}

/// Runs what it can of the workgroups after the first, and returns those that are left.
fn run_in_parallel(
    executor: &mut Executor<'_>,
    program: &Program,
    launch: &Launch,
    options: &ExecOptions,
) -> Range<u64> {
    let total = launch.group_count();
    let work = executor.instructions_of(GroupSlot(0)).saturating_mul(total - 1);
    if work < 2 * SMALLEST_PART || rayon::current_num_threads() == 1 {
        return 1..total;
    }
    let parts = (rayon::current_num_threads() as u64 * PARTS_PER_THREAD).min(work / SMALLEST_PART).min(total - 1);
    let boundary = |part: u64| 1 + (u128::from(total - 1) * u128::from(part) / u128::from(parts)) as u64;
    let memory = &executor.memory;
    let run_part = |part: u64| {
        let mut worker = Executor::new(program, launch, options, None).untimed();
        worker.memory = memory.fork();
        run_groups(&mut worker, boundary(part)..boundary(part + 1)).ok()?;
        worker.memory.forget_unwritten_pages();
        let diagnostics = worker.all_diagnostics();
        Some((worker.memory, (worker.run_counts, diagnostics, worker.printed)))
    };
    let results: Vec<_> = (0..parts).into_par_iter().map(run_part).collect();
    let (forks, tallies): (Vec<_>, Vec<_>) = results.into_iter().map_while(|result| result).unzip();
    let joined = executor.memory.join(forks);
    for (run_counts, diagnostics, printed) in tallies.into_iter().take(joined) {
        executor.run_counts.iter_mut().zip(run_counts).for_each(|(sum, count)| *sum += count);
        executor.diagnostics |= diagnostics;
        executor.printed.append(printed);
    }
    boundary(joined as u64)..total
}

pub(super) fn run_groups(executor: &mut Executor<'_>, mut groups: impl Iterator<Item = u64>) -> Result<(), Fault> {
    // The count of instructions stands in for the time when a wave reads a clock.
    let mut clock = 0;
    let (mut resident, mut wanted) = (Vec::new(), 1);
    loop {
        for group in groups.by_ref().take(wanted - resident.len()) {
            resident.push(executor.start_group(group)?);
        }
        if resident.is_empty() {
            return Ok(());
        }
        let (before, mut unfinished) = (resident.len(), 0);
        for n in 0..before {
            let ended = executor.run_group(resident[n], |executor, id| match executor.options.wave_order {
                WaveOrder::Abreast => run_abreast(executor, id.group, &mut clock),
                _ => run_wave(executor, id, &mut clock),
            })?;
            if !ended {
                resident[unfinished] = resident[n];
                unfinished += 1;
            }
        }
        resident.truncate(unfinished);
        // If no workgroup ended, those that are resident may be waiting for one that is not, so more are started.
        wanted = if executor.groups_interact && unfinished == before {
            (2 * before).min(MOST_RESIDENT)
        } else {
            unfinished.max(1)
        };
    }
}

/// Moves on whichever waves are at the earliest instruction, until all have stopped. They take a backward branch
/// together, so one that leaves a loop sooner waits behind it for the others.
fn run_abreast(executor: &mut Executor<'_>, slot: GroupSlot, clock: &mut u64) -> Result<(), Fault> {
    loop {
        let controls = executor.groups[slot.0 as usize].controls.iter().zip(0..);
        let running = controls.filter(|(control, _)| control.stop == Stop::None);
        let Some(earliest) = running.clone().map(|(control, _)| control.next).min() else { return Ok(()) };
        let due: Vec<u32> = running.filter(|(control, _)| control.next == earliest).map(|(_, wave)| wave).collect();
        for wave in due {
            *clock += u64::from(executor.advance(WaveId { group: slot, wave }, *clock)?.len);
        }
    }
}

/// Runs a wave until it stops, or has looped for so long that it should give way to the others.
fn run_wave(executor: &mut Executor<'_>, id: WaveId, clock: &mut u64) -> Result<(), Fault> {
    loop {
        if executor.granularity == Granularity::Unobserved && executor.can_fast_forward(id) {
            let executed = executor.host().run(
                #[inline(always)]
                || executor.fast_forward(id, &mut Unobserved),
            );
            *clock += executed.map_err(|fault| *fault)?;
        }
        let run = executor.advance_inline(id, *clock)?;
        *clock += u64::from(run.len);
        let looped = run.next < run.first + run.len;
        if run.stop != Stop::None
            || looped && executor.groups[id.group.0 as usize].controls[id.wave as usize].loops.sample_ended()
        {
            return Ok(());
        }
    }
}
