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

use super::access::Spaces;
use super::code::{Block, Grain};
use super::{ExecOptions, Execution, Executor, GroupSlot, Observer, Stop, WaveId, WaveOrder};
use crate::{Fault, Launch};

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
    let mut machine = Executor::new(program, launch, options, observer).untimed();
    let done = if observed || machine.groups_interact || total < 3 {
        run_groups(&mut machine, 0..total.max(1))
    } else {
        run_groups(&mut machine, 0..1).and_then(|()| {
            let rest = run_in_parallel(&mut machine, program, launch, options);
            run_groups(&mut machine, rest)
        })
    };
    machine.finish(done.err())
}

/// Runs one workgroup of a dispatch alone. `group` counts along x, then y, then z.
pub fn execute_group(program: &Program, launch: &Launch, options: &ExecOptions, group: u64) -> Execution {
    let mut machine = Executor::new(program, launch, options, None).untimed();
    let fault = run_groups(&mut machine, group..group + 1).err();
    machine.finish(fault)
}

/// How often the first workgroup executes each statement when it runs alone, until its end or a fault.
pub(crate) fn first_group_counts(program: &Program, launch: &Launch) -> Vec<u64> {
    execute_group(program, launch, &ExecOptions::default(), 0).counts
}

/// Runs what it can of the workgroups after the first, and returns those that are left.
fn run_in_parallel(
    machine: &mut Executor<'_>,
    program: &Program,
    launch: &Launch,
    options: &ExecOptions,
) -> Range<u64> {
    let total = launch.group_count();
    let work = machine.instructions_of(GroupSlot(0)).saturating_mul(total - 1);
    if work < 2 * SMALLEST_PART || rayon::current_num_threads() == 1 {
        return 1..total;
    }
    let parts = (rayon::current_num_threads() as u64 * PARTS_PER_THREAD).min(work / SMALLEST_PART).min(total - 1);
    let boundary = |part: u64| 1 + (u128::from(total - 1) * u128::from(part) / u128::from(parts)) as u64;
    let memory = &machine.memory;
    let run_part = |part: u64| {
        let mut worker = Executor::new(program, launch, options, None).untimed();
        worker.memory = memory.fork();
        run_groups(&mut worker, boundary(part)..boundary(part + 1)).ok()?;
        worker.memory.forget_unwritten_pages();
        let remarks = worker.all_remarks();
        Some((worker.memory, (worker.run_counts, remarks)))
    };
    let results: Vec<_> = (0..parts).into_par_iter().map(run_part).collect();
    let (forks, tallies): (Vec<_>, Vec<_>) = results.into_iter().map_while(|result| result).unzip();
    let joined = machine.memory.join(forks);
    for (run_counts, remarks) in tallies.into_iter().take(joined) {
        machine.run_counts.iter_mut().zip(run_counts).for_each(|(sum, count)| *sum += count);
        machine.remarks |= remarks;
    }
    boundary(joined as u64)..total
}

pub(super) fn run_groups(machine: &mut Executor<'_>, mut groups: Range<u64>) -> Result<(), Fault> {
    // Stands in for the time when a wave reads a clock.
    let mut clock = 0;
    let (mut resident, mut wanted) = (Vec::new(), 1);
    loop {
        for group in groups.by_ref().take(wanted - resident.len()) {
            resident.push(machine.start_group(group)?);
        }
        if resident.is_empty() {
            return Ok(());
        }
        let (before, mut unfinished) = (resident.len(), 0);
        for n in 0..before {
            if !run_group(machine, resident[n], &mut clock)? {
                resident[unfinished] = resident[n];
                unfinished += 1;
            }
        }
        resident.truncate(unfinished);
        // Those that are resident may be waiting for one that is not.
        wanted = if machine.groups_interact && unfinished == before {
            (2 * before).min(MOST_RESIDENT)
        } else {
            unfinished.max(1)
        };
    }
}

/// Runs a workgroup until it ends (true), or one of its waves has given way (false).
fn run_group(machine: &mut Executor<'_>, slot: GroupSlot, clock: &mut u64) -> Result<bool, Fault> {
    let (waves, order) = (machine.groups[slot.0 as usize].contexts.len() as u32, machine.options.wave_order);
    loop {
        let (mut gave_way, mut at_barrier) = (false, false);
        if order == WaveOrder::Abreast {
            run_abreast(machine, slot, clock)?;
        }
        for turn in 0..waves {
            let id =
                WaveId { group: slot, wave: if order == WaveOrder::LastToFirst { waves - 1 - turn } else { turn } };
            if machine.stop(id) == Stop::None {
                run_wave(machine, id, clock)?;
            }
            gave_way |= machine.stop(id) == Stop::None;
            at_barrier |= machine.stop(id) == Stop::Barrier;
        }
        if gave_way {
            return Ok(false);
        }
        if !at_barrier {
            machine.end_group(slot);
            return Ok(true);
        }
        machine.open_barrier(slot);
    }
}

/// Moves on whichever waves are at the earliest instruction, until all have stopped. They take a backward branch
/// together, so one that leaves a loop sooner waits behind it for the others.
fn run_abreast(machine: &mut Executor<'_>, slot: GroupSlot, clock: &mut u64) -> Result<(), Fault> {
    loop {
        let contexts = machine.groups[slot.0 as usize].contexts.iter().zip(0..);
        let running = contexts.filter(|(context, _)| context.stop == Stop::None);
        let Some(earliest) = running.clone().map(|(context, _)| context.next).min() else { return Ok(()) };
        let due: Vec<u32> = running.filter(|(context, _)| context.next == earliest).map(|(_, wave)| wave).collect();
        for wave in due {
            *clock += u64::from(machine.run(WaveId { group: slot, wave }, *clock)?.len);
        }
    }
}

fn run_wave(machine: &mut Executor<'_>, id: WaveId, clock: &mut u64) -> Result<(), Fault> {
    loop {
        *clock += run_unobserved(machine, id)?;
        let run = machine.run(id, *clock)?;
        *clock += u64::from(run.len);
        let looped = run.next < run.first + run.len;
        if run.stop != Stop::None
            || looped && machine.groups[id.group.0 as usize].contexts[id.wave as usize].progress.lap_ended()
        {
            return Ok(());
        }
    }
}

/// With nobody watching, goes through the runs that end in an access or a branch, and returns their instructions.
/// They are nearly all runs, and need little of what [`Executor::run`] does.
#[inline(always)]
fn run_unobserved(machine: &mut Executor<'_>, id: WaveId) -> Result<u64, Fault> {
    let (group, host) = (&mut machine.groups[id.group.0 as usize], machine.options.host);
    let (wave, context) = (&mut group.waves[id.wave as usize], &mut group.contexts[id.wave as usize]);
    let (code, first) = (&machine.codes[context.code], context.next as usize);
    if machine.grain != Grain::Unobserved || matches!(code.blocks[first], Block { access: None, branch: None, .. }) {
        return Ok(0);
    }
    let mut spaces =
        Spaces { global: &mut machine.memory, lds: machine.lds.of(id.group), scratch: &mut context.scratch };
    let (blocks, counts, access) = (&code.blocks[..], &mut machine.run_counts[..], &mut machine.access);
    let (progress, allowed) = (&mut context.progress, machine.options.budget.saturating_sub(group.instructions));
    let (next, executed, stores) = host.run(
        #[inline(always)]
        move || {
            let (mut next, mut executed, mut stores) = (first, 0, 0);
            loop {
                while let block @ Block { access: Some(op), .. } = &blocks[next] {
                    code.run_steps(block, wave);
                    counts[next] += 1;
                    (next, executed) = (next + block.len as usize, executed + u64::from(block.len));
                    if op.direct.as_ref().and_then(|direct| direct.load_lds(host, wave, &mut spaces.lds)).is_some() {
                        continue;
                    }
                    op.run(host, wave, &mut spaces, access, false)
                        .map_err(|bad| bad.into_fault(next - 1, spaces.global))?;
                    stores += u64::from(op.stores);
                }
                let block = &blocks[next];
                let is_routine = executed + u64::from(block.len) <= allowed && !progress.look_is_due();
                let Some((condition, target)) = block.branch.filter(|_| is_routine) else {
                    return Ok((next, executed, stores));
                };
                code.run_steps(block, wave);
                counts[next] += 1;
                (next, executed) = (next + block.len as usize, executed + u64::from(block.len));
                if condition.holds(wave) {
                    if (target as usize) < next {
                        progress.count_branch_back();
                    }
                    next = target as usize;
                }
            }
        },
    )?;
    (context.next, group.instructions, group.stores) =
        (next as u32, group.instructions + executed, group.stores + stores);
    Ok(executed)
}
