//! The latencies of all accesses, by statement and by the level that served them.

use std::collections::BTreeMap;

use crate::timing::latencies::Latencies;
use crate::timing::op::{Kind, Op};
use crate::timing::results::Level;

const LONGEST_COUNTED: u64 = 4095;

/// A statement gets its array only after this many accesses. Most in a long program make fewer.
const FEWEST_COUNTED: u64 = 60;

/// Counts the usual latencies in a plain array, which is much quicker than entering each in a histogram.
#[derive(Clone, Default)]
struct LatencyCounts {
    /// Indexed by latency, up to [`LONGEST_COUNTED`].
    counts: Vec<u32>,
    others: Latencies,
}

impl LatencyCounts {
    fn into_histogram(mut self) -> Latencies {
        let seen = (0..).zip(self.counts).filter(|&(_, count)| count > 0);
        seen.for_each(|(cycles, count)| self.others.record_times(cycles, count.into()));
        self.others
    }
}

#[cold]
fn make_room_and_record(latencies: &mut Vec<LatencyCounts>, level: usize, cycles: u64) {
    latencies.reserve_exact((level + 1).saturating_sub(latencies.len()));
    latencies.resize_with(latencies.len().max(level + 1), LatencyCounts::default);
    let LatencyCounts { counts, others } = &mut latencies[level];
    if (counts.len() as u64..=LONGEST_COUNTED).contains(&cycles) && others.count() >= FEWEST_COUNTED {
        counts.resize(cycles as usize + 1, 0);
    }
    others.record(cycles);
}

/// Indexed by statement, and then by level.
pub(super) struct LatencyTable(Vec<Vec<LatencyCounts>>);

impl LatencyTable {
    pub fn new(statements: usize) -> LatencyTable {
        LatencyTable(vec![Vec::new(); statements])
    }

    #[inline]
    pub fn record(&mut self, statement: u32, level: Level, cycles: u64) {
        let latencies = &mut self.0[statement as usize];
        match latencies.get_mut(level as usize).and_then(|counted| counted.counts.get_mut(cycles as usize)) {
            Some(count) if *count < u32::MAX => *count += 1,
            _ => make_room_and_record(latencies, level as usize, cycles),
        }
    }

    pub fn absorb(&mut self, other: LatencyTable) {
        for (own, others) in self.0.iter_mut().zip(other.0) {
            own.resize_with(own.len().max(others.len()), LatencyCounts::default);
            own.iter_mut().zip(others).for_each(|(own, other)| own.others.add(&other.into_histogram()));
        }
    }

    /// Returns a histogram for each statement, and for each level one of the accesses that return data.
    pub fn close(self, ops: &[Op]) -> (BTreeMap<usize, Latencies>, [Latencies; Level::ALL.len()]) {
        let (mut statements, mut levels) =
            (BTreeMap::<usize, Latencies>::new(), <[Latencies; Level::ALL.len()]>::default());
        for (op, latencies) in ops.iter().zip(self.0) {
            let returns = !matches!(op.kind, Kind::Lds(transfer) | Kind::Vmem(transfer) if !transfer.returns);
            for (level, seen) in levels.iter_mut().zip(latencies.into_iter().map(LatencyCounts::into_histogram)) {
                statements.entry(op.index as usize).or_default().add(&seen);
                if returns {
                    level.add(&seen);
                }
            }
        }
        (statements, levels)
    }
}
