//! The latencies of all accesses, by statement and by the level that served them.

use std::collections::BTreeMap;

use super::op::{Kind, Op};
use super::{Latencies, Level};

/// Counts the usual latencies one by one, which is much quicker than entering each in a histogram.
#[derive(Clone, Default)]
struct Tally {
    /// By latency.
    counts: Vec<u32>,
    others: Latencies,
}

impl Tally {
    const LONGEST: u64 = 4095;

    #[cold]
    fn make_room_and_record(&mut self, cycles: u64) {
        if (self.counts.len() as u64..=Tally::LONGEST).contains(&cycles) {
            self.counts.resize(cycles as usize + 1, 0);
        }
        self.others.record(cycles);
    }

    fn into_histogram(mut self) -> Latencies {
        let seen = (0..).zip(self.counts).filter(|&(_, count)| count > 0);
        seen.for_each(|(cycles, count)| self.others.record_times(cycles, count.into()));
        self.others
    }
}

pub(super) struct Tallies {
    /// The counts are seldom in the host's caches, and it can wait for many as fast as for one.
    uncounted: Vec<(u32, Level, u64)>,
    /// By statement, then by level.
    tallies: Vec<Vec<Tally>>,
}

impl Tallies {
    const BATCH: usize = 256;

    pub fn new(statements: usize) -> Tallies {
        Tallies { uncounted: Vec::with_capacity(Tallies::BATCH), tallies: vec![Vec::new(); statements] }
    }

    #[inline(always)]
    pub fn record(&mut self, statement: u32, level: Level, cycles: u64) {
        if self.uncounted.len() == self.uncounted.capacity() {
            self.count();
        }
        self.uncounted.push((statement, level, cycles));
    }

    #[cold]
    fn count(&mut self) {
        for (statement, level, cycles) in self.uncounted.drain(..) {
            let tallies = &mut self.tallies[statement as usize];
            match tallies.get_mut(level as usize).and_then(|tally| tally.counts.get_mut(cycles as usize)) {
                Some(count) if *count < u32::MAX => *count += 1,
                _ => {
                    tallies.resize_with(tallies.len().max(level as usize + 1), Tally::default);
                    tallies[level as usize].make_room_and_record(cycles);
                }
            }
        }
    }

    /// By statement, and by level for the accesses that return something.
    pub fn close(mut self, ops: &[Op]) -> (BTreeMap<usize, Latencies>, [Latencies; Level::ALL.len()]) {
        self.count();
        let (mut statements, mut levels) =
            (BTreeMap::<usize, Latencies>::new(), <[Latencies; Level::ALL.len()]>::default());
        for (op, tallies) in ops.iter().zip(self.tallies) {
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
