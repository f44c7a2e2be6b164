//! What a sample shares with the workgroups that it leaves out.
//!
//! Alone, a shader array would fetch much that its neighbours fetch for it, and any sample would fetch again what earlier
//! rounds left in the caches. This corrects for both, from the first addresses that the workgroups of two whole rounds
//! touch, and as many from all over the grid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wavesim_isa::Program;

use super::survey::scattered;
use crate::exec::{self, Executor, Stop};
use crate::fault::Fault;
use crate::launch::Launch;
use crate::timing::model::Parameters;
use crate::timing::results::Level;
use crate::trace::LINE_BYTES;

/// Finds how much of what each statement touches the part shares with the rest of the chip.
///
/// `own` are the part's workgroups among the `chip_round` of one round.
pub(super) fn probe(
    program: &Program,
    launch: &Launch,
    chip_round: u64,
    own: impl Iterator<Item = u64>,
    chip_share: f64,
) -> Vec<Sharing> {
    let later = if launch.group_count() >= 2 * chip_round { chip_round } else { 0 };
    let own: BTreeSet<u64> = own.map(|group| later + group).collect();
    let mut lines = vec![Lines::default(); program.code.len()];
    let mut executor = Executor::new(program, launch, &exec::ExecOptions::default(), None);
    let near = (later + chip_round).min(launch.group_count());
    let far = scattered(launch.group_count()).filter(|&group| group >= near + chip_round).take(chip_round as usize);
    // A fault is ignored here. The timed run reports it, if it gets that far.
    let (waves, longest) = (launch.waves_per_group(program), (2 * program.code.len() as u32).min(20_000));
    // One workgroup shows how far a wave must be followed to see all its accesses. That is seldom much of a long loop.
    let Ok(needed) = first_lines(&mut executor, program, near / 2, waves, longest, |_, _| ()) else {
        return Vec::new();
    };
    for group in (0..near).chain(far) {
        let touch = |statement: usize, line: u64| {
            let lines = &mut lines[statement];
            if group >= near {
                lines.recurs |= lines.chip.contains(&line);
                return;
            }
            if group < later { &mut lines.earlier } else { &mut lines.chip }.insert(line);
            if own.contains(&group) {
                lines.part.insert(line);
            }
        };
        if first_lines(&mut executor, program, group, waves, needed + needed / 4, touch).is_err() {
            return Vec::new();
        }
    }
    lines.iter().map(|lines| lines.sharing(chip_share, launch)).collect()
}

/// How the lines of one statement are shared between the sample and the rest of the chip.
#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct Sharing {
    /// The share of the bandwidth beyond L2 that the sample is charged for one of these lines.
    pub weight: f64,
    /// The share of the lines that the round before also touched.
    repeated: f64,
    /// A workgroup far away in the grid touches some of the same lines.
    pub(super) recurs: bool,
    /// The buffer that the statement first touched. It is empty for scratch.
    buffer: Buffer,
    /// The shares of the lines that earlier rounds left in L2, and in it or the Infinity Cache.
    left: [f64; 2],
    /// The number of distinct first lines, on the part and on the chip.
    lines: [usize; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Buffer {
    address: u64,
    lines: u64,
}

impl Sharing {
    /// The cache in which an earlier round left a line, if one did. A hash picks the right share of them.
    #[inline(always)]
    pub fn left_in(&self, line: u64) -> Option<Level> {
        let lot = (line.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 40) as f64 / f64::from(1 << 24);
        std::iter::zip(self.left, [Level::L2, Level::Mall]).find(|&(share, _)| lot < share).map(|(_, level)| level)
    }
}

#[derive(Clone, Copy)]
pub(in crate::timing) struct Rounds {
    pub in_grid: f64,
    /// Those that a sample of the whole chip times one after another, or else 0.
    pub in_a_row: f64,
}

/// Adds what the caches keep from one round for a later one, given the lines that each statement `moved` beyond L2 in the
/// first round.
///
/// A line that the round before touched is still there if a whole round's lines fit. A grid that comes back to a buffer
/// does so when it has taken all of its lines, and finds them if all that it has touched meanwhile fits.
pub(in crate::timing) fn in_later_rounds(
    sharing: &[Sharing],
    moved: &[f64],
    Rounds { in_grid: rounds, in_a_row }: Rounds,
    model: &Parameters,
) -> Arc<[Sharing]> {
    let [in_l2, in_mall] = [model.l2.size, model.mall.size].map(|kib| f64::from(kib) * 1024.0 / LINE_BYTES as f64);
    let (round_lines, mut fresh) = (moved.iter().sum::<f64>(), BTreeMap::<Buffer, f64>::new());
    for (sharing, moved) in sharing.iter().zip(moved) {
        *fresh.entry(sharing.buffer).or_default() += moved * (1.0 - sharing.repeated);
    }
    let later = |sharing: &Sharing| {
        let period = sharing.buffer.lines as f64 / fresh[&sharing.buffer];
        let meanwhile: f64 = fresh.iter().map(|(buffer, lines)| (lines * period).min(buffer.lines as f64)).sum();
        let comes_back = sharing.recurs && period > 0.0 && period < rounds && meanwhile <= in_mall;
        let repeated = if in_a_row > 0.0 { 0.0 } else { sharing.repeated };
        // The sample is to miss as often as the grid does. Once it has come back to the buffer itself, it cannot.
        let again = if comes_back { (1.0 - repeated) * (1.0 - period.max(in_a_row).min(rounds) / rounds) } else { 0.0 };
        let repeated_in = |capacity: f64| if round_lines <= capacity { repeated } else { 0.0 };
        Sharing { left: [repeated_in(in_l2), repeated_in(in_mall.max(in_l2)) + again], ..*sharing }
    };
    sharing.iter().map(later).collect()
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
    /// See [`Sharing::recurs`].
    recurs: bool,
}

impl Lines {
    fn sharing(&self, chip_share: f64, launch: &Launch) -> Sharing {
        let chip = self.chip.len().max(1) as f64;
        let weight = if self.part.is_empty() { 1.0 } else { (chip * chip_share / self.part.len() as f64).min(1.0) };
        let repeated = self.chip.intersection(&self.earlier).count() as f64 / chip;
        let range =
            self.chip.first().and_then(|line| launch.memory.mapped().find(|range| line * LINE_BYTES < range.end));
        let buffer = range.map(|range| Buffer { address: range.start, lines: (range.end - range.start) / LINE_BYTES });
        let lines = [self.part.len(), self.chip.len()];
        Sharing { weight, repeated, recurs: self.recurs, buffer: buffer.unwrap_or_default(), left: [0.0; 2], lines }
    }
}

/// Executes the first `budget` instructions of each of a workgroup's waves, and reports the line that each first touches
/// with each statement. Returns the budget that would have been enough for that.
fn first_lines(
    executor: &mut Executor<'_>,
    program: &Program,
    group: u64,
    waves: u32,
    budget: u32,
    mut touch: impl FnMut(usize, u64),
) -> Result<u32, Fault> {
    let mut needed = 0;
    let slot = executor.start_group(group)?;
    let mut progress = vec![(0, BTreeSet::new()); waves as usize];
    let ended = executor.run_group(slot, |executor, id| {
        let (executed, seen) = &mut progress[id.wave as usize];
        let mut stop = Stop::None;
        while stop == Stop::None && *executed < budget {
            let run = executor.advance(id, 0)?;
            (*executed, stop) = (*executed + run.len, run.stop);
            let is_vmem = program.code[run.first as usize].instruction.opcode.class().is_vmem();
            let lanes = if is_vmem { executor.access().global } else { 0 };
            if lanes != 0 && seen.insert(run.first) {
                needed = needed.max(*executed);
                touch(run.first as usize, executor.access().addresses[lanes.trailing_zeros() as usize] / LINE_BYTES);
            }
        }
        Ok(())
    })?;
    if !ended {
        executor.end_group(slot);
    }
    Ok(needed)
}
