//! What a sampled part of the chip shares with the rest.
//!
//! Alone, a shader array would fetch much that its neighbours fetch for it. This corrects for that, from the first
//! addresses that the workgroups of two whole rounds touch.

use std::collections::BTreeSet;

use wavesim_isa::Program;

use super::op::{Kind, Op};
use super::results::Level;
use crate::exec::{self, Executor, Stop};
use crate::fault::Fault;
use crate::launch::Launch;
use crate::trace::LINE_BYTES;

/// Finds how much of what each statement touches the part shares with the rest of the chip.
///
/// `own` are the part's workgroups among the `chip_round` of one round.
pub(super) fn probe(
    program: &Program,
    launch: &Launch,
    ops: &[Op],
    chip_round: u64,
    own: impl Iterator<Item = u64>,
    chip_share: f64,
) -> Vec<Sharing> {
    let later = if launch.group_count() >= 2 * chip_round { chip_round } else { 0 };
    let own: BTreeSet<u64> = own.map(|group| later + group).collect();
    let mut lines = vec![Lines::default(); ops.len()];
    let mut executor = Executor::new(program, launch, &exec::ExecOptions::default(), None);
    for group in 0..(later + chip_round).min(launch.group_count()) {
        let touch = |statement: usize, line: u64| {
            let lines = &mut lines[statement];
            if group < later { &mut lines.earlier } else { &mut lines.chip }.insert(line);
            if own.contains(&group) {
                lines.part.insert(line);
            }
        };
        // A fault is ignored here. The timed run reports it, if it gets that far.
        if first_lines(&mut executor, group, launch.waves_per_group(program), ops, touch).is_err() {
            return Vec::new();
        }
    }
    lines.iter().map(|lines| lines.sharing(chip_share)).collect()
}

/// How the lines of one statement are shared between the sample and the rest of the chip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sharing {
    /// The share of the bandwidth beyond L2 that the sample is charged for one of these lines.
    pub weight: f64,
    /// The share of the lines that the round before also touched.
    repeated: f64,
    /// The cache that still holds the repeated lines, if one does.
    pub earlier_round_is_in: Option<Level>,
    /// The number of distinct first lines, on the part and on the chip.
    lines: [usize; 2],
    /// Accumulates `repeated`, so that exactly that share of the misses is taken as seen before.
    credit: f64,
}

impl Sharing {
    /// For the next line that misses L2, the cache in which the round before left it, if it did.
    pub fn seen_before(&mut self) -> Option<Level> {
        let level = self.earlier_round_is_in?;
        self.credit += self.repeated;
        let seen = self.credit >= 1.0;
        self.credit -= f64::from(u8::from(seen));
        seen.then_some(level)
    }
}

/// The part's share of the lines that the chip touches, given how often each statement runs. 0 if there are none.
pub(super) fn cache_share(sharing: &[Sharing], counts: &[u64]) -> f64 {
    let [part, chip]: [f64; 2] = [0, 1]
        .map(|n| sharing.iter().zip(counts).map(|(sharing, &count)| sharing.lines[n] as f64 * count as f64).sum());
    part / chip.max(1.0)
}

/// The first lines of one statement: in one round, on the part and on the chip, and in the round before.
#[derive(Clone, Default)]
struct Lines {
    part: BTreeSet<u64>,
    chip: BTreeSet<u64>,
    earlier: BTreeSet<u64>,
}

impl Lines {
    fn sharing(&self, chip_share: f64) -> Sharing {
        let chip = self.chip.len().max(1) as f64;
        let weight = if self.part.is_empty() { 1.0 } else { (chip * chip_share / self.part.len() as f64).min(1.0) };
        let repeated = self.chip.intersection(&self.earlier).count() as f64 / chip;
        Sharing { weight, repeated, earlier_round_is_in: None, lines: [self.part.len(), self.chip.len()], credit: 0.0 }
    }
}

/// Executes the start of a workgroup, and reports the line that each wave first touches with each statement.
fn first_lines(
    executor: &mut Executor<'_>,
    group: u64,
    waves: u32,
    ops: &[Op],
    mut touch: impl FnMut(usize, u64),
) -> Result<(), Fault> {
    let budget = (2 * ops.len() as u32).min(20_000);
    let slot = executor.start_group(group)?;
    let mut progress = vec![(0, BTreeSet::new()); waves as usize];
    let ended = executor.run_group(slot, |executor, id| {
        let (executed, seen) = &mut progress[id.wave as usize];
        let mut stop = Stop::None;
        while stop == Stop::None && *executed < budget {
            let run = executor.advance(id, 0)?;
            (*executed, stop) = (*executed + run.len, run.stop);
            let lanes =
                if matches!(ops[run.first as usize].kind, Kind::Vmem(_)) { executor.access().global } else { 0 };
            if lanes != 0 && seen.insert(run.first) {
                touch(run.first as usize, executor.access().addresses[lanes.trailing_zeros() as usize] / LINE_BYTES);
            }
        }
        Ok(())
    })?;
    if !ended {
        executor.end_group(slot);
    }
    Ok(())
}
