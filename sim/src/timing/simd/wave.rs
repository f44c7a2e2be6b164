//! What timing remembers of one wave.

use super::banks::WaveTag;
use super::counters::Counters;
use super::hot_parameters::HotParameters;
use super::producers::Producers;
use super::salu::ScalarResults;
use crate::exec::{GroupSlot, WaveId};
use crate::intrinsics::prefetch_start;
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{Dependency, FETCH_REACH, Op};
use crate::trace::{PackedRun, WaveTrace};

/// Where a wave's workgroup has its data, as far as the memory system cares.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::timing) struct Placement {
    /// The half of its WGP's LDS that it is in.
    pub half: usize,
    /// Added to the number of each cache line that it touches, so that a repeated workgroup has data of its own.
    pub salt: u64,
}

/// A wave that is to start.
#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct WaveLaunch {
    /// The wave's number in launch order. A lower number is an older wave.
    pub number: u64,
    pub id: WaveId,
    pub placement: Placement,
    pub slot: usize,
    pub start: Cycle,
    pub entry: u32,
    /// EXEC is not zero.
    pub active: bool,
}

/// The field order is fixed, so that what every instruction needs lies in the first cache lines.
#[repr(C, align(64))]
pub(in crate::timing) struct Wave<'a> {
    /// The statement that issues next.
    pub op: &'a Op,
    /// The statements after it in the current run.
    pub(super) rest: std::slice::Iter<'a, Op>,
    /// The first cycle that has not been charged to any account, and so the earliest for the next instruction.
    pub ready: Cycle,
    /// The earliest cycle for an instruction that needs no unit.
    pub(super) immediate_from: Cycle,
    /// When the wave's memory instructions have read their VGPRs.
    pub(super) sources_read: Cycle,
    /// When the last scalar write of EXEC becomes visible to vector instructions.
    pub(super) scalar_exec_known: Cycle,
    /// When the last write of EXEC by any unit is known outside the VALU.
    pub(super) exec_known: Cycle,
    /// When the wave's LDS instructions have read their VGPRs.
    pub(super) lds_sources_read: Cycle,
    pub slot: usize,
    pub simd: u32,
    /// The second dependency of an `s_delay_alu`, and the instructions to go until it applies.
    pub(super) delay: (Dependency, u8),
    /// Whether `op` is part of `run`. If not, it starts a run that the environment has yet to supply.
    pub(super) executed: bool,
    /// EXEC is not zero.
    pub active: bool,
    /// The last instruction was an immediate.
    pub(super) after_immediate: bool,
    /// Something outside the SIMD stalled the next instruction, so the CSV trace must give its `not_before`.
    pub stalled_externally: bool,
    pub(super) priority: u8,
    pub(super) clause_left: u8,
    pub(super) tag: WaveTag,
    pub trace: WaveTrace,
    pub placement: Placement,
    pub id: WaveId,
    pub(super) run: PackedRun,
    pub number: u64,
    pub start: Cycle,
    pub(super) scalar: ScalarResults,
    pub(super) counters: Counters,
    pub(super) vector: Producers,
    /// When the code arrives that a statement has made room for in the instruction buffer, by the statement's index.
    pub(super) refills: [Cycle; FETCH_REACH],
}

impl<'a> Wave<'a> {
    pub(super) fn vacant(simd: u32, slot: usize, op: &'a Op) -> Self {
        Self {
            number: 0,
            id: WaveId { group: GroupSlot(0), wave: 0 },
            placement: Placement::default(),
            simd,
            slot,
            tag: WaveTag::of_slot(slot),
            start: 0,
            op,
            rest: [].iter(),
            executed: false,
            active: false,
            ready: 0,
            stalled_externally: false,
            run: PackedRun::default(),
            priority: 0,
            immediate_from: LONG_AGO,
            after_immediate: false,
            scalar_exec_known: LONG_AGO,
            delay: (Dependency::None, 0),
            clause_left: 0,
            sources_read: LONG_AGO,
            lds_sources_read: LONG_AGO,
            exec_known: LONG_AGO,
            counters: Counters::new(),
            scalar: ScalarResults::default(),
            vector: Producers::default(),
            trace: WaveTrace::default(),
            refills: [LONG_AGO; _],
        }
    }

    /// Starts a new wave in this slot. The times that the last one left behind are all past, so they need no clearing.
    pub(super) fn begin(&mut self, arrival: WaveLaunch, ops: &'a [Op]) {
        (self.number, self.id, self.placement) = (arrival.number, arrival.id, arrival.placement);
        (self.op, self.executed, self.active) = (&ops[arrival.entry as usize], false, arrival.active);
        (self.start, self.ready) = (arrival.start, arrival.start);
        (self.priority, self.clause_left, self.delay) = (0, 0, (Dependency::None, 0));
        (self.after_immediate, self.stalled_externally) = (false, true);
        self.vector.unsettled_from = 0;
        self.counters.clear();
    }

    /// Prefetches what the next few instructions will need.
    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch_start(self, std::mem::offset_of!(Wave, vector));
        self.vector.prefetch();
    }

    /// Prefetches the wave's trace and counters, which are on the heap.
    #[inline]
    pub(super) fn prefetch_heap(&self) {
        self.trace.prefetch();
        self.counters.prefetch();
    }

    /// Takes an instruction that issues `now` out of the wave's instruction buffer.
    #[inline]
    pub(super) fn consume_fetched(&mut self, op: &Op, now: Cycle, params: &HotParameters) {
        if op.starts_refill {
            self.refills[op.index as usize % FETCH_REACH] = now + params.fetch_refill;
        }
    }

    /// The key for arbitration. The lowest wins: that is the highest priority, and then the oldest wave.
    pub(super) fn rank(&self) -> u64 {
        u64::from(!self.priority & 3) << 62 | self.number
    }
}
