//! The latencies of all accesses, by statement and by the level that served them.

use std::collections::BTreeMap;

use super::op::{Kind, Op};
use super::{Latencies, Level};

const LONGEST_COUNTED: u64 = 4095;

/// Counts the usual latencies one by one, which is much quicker than entering each in a histogram.
#[derive(Clone, Default)]
struct Tally {
    /// By latency.
    counts: Vec<u32>,
    others: Latencies,
}

impl Tally {
    fn into_histogram(mut self) -> Latencies {
        let seen = (0..).zip(self.counts).filter(|&(_, count)| count > 0);
        seen.for_each(|(cycles, count)| self.others.record_times(cycles, count.into()));
        self.others
    }
}

#[cold]
fn make_room_and_record(tallies: &mut Vec<Tally>, level: usize, cycles: u64) {
    tallies.resize_with(tallies.len().max(level + 1), Tally::default);
    let Tally { counts, others } = &mut tallies[level];
    if (counts.len() as u64..=LONGEST_COUNTED).contains(&cycles) {
        counts.resize(cycles as usize + 1, 0);
    }
    others.record(cycles);
}

/// By statement, then by level.
pub(super) struct Tallies(Vec<Vec<Tally>>);

impl Tallies {
    pub fn new(statements: usize) -> Tallies {
        Tallies(vec![Vec::new(); statements])
    }

    #[inline(always)]
    pub fn record(&mut self, statement: u32, level: Level, cycles: u64) {
        let tallies = &mut self.0[statement as usize];
        match tallies.get_mut(level as usize).and_then(|tally| tally.counts.get_mut(cycles as usize)) {
            Some(count) if *count < u32::MAX => *count += 1,
            _ => make_room_and_record(tallies, level as usize, cycles),
        }
    }

    /// By statement, and by level for the accesses that return something.
    pub fn close(self, ops: &[Op]) -> (BTreeMap<usize, Latencies>, [Latencies; Level::ALL.len()]) {
        let (mut statements, mut levels) =
            (BTreeMap::<usize, Latencies>::new(), <[Latencies; Level::ALL.len()]>::default());
        for (op, tallies) in ops.iter().zip(self.0) {
            let returns = !matches!(op.kind, Kind::Lds(transfer) | Kind::Vmem(transfer) if !transfer.returns);
            for (level, seen) in levels.iter_mut().zip(tallies.into_iter().map(Tally::into_histogram)) {
                statements.entry(op.index as usize).or_default().add(&seen);
                if returns {
                    level.add(&seen);
                }
            }
        }
        (statements, levels)
    }
}
