//! What timing remembers of one wave.

use super::super::memory::Tenant;
use super::super::op::{Dependency, Op};
use super::super::script::{Script, Stretch};
use super::super::{Cycle, LONG_AGO};
use super::banks::Owner;
use super::counters::Counters;
use super::figures::Figures;
use super::salu::ScalarResults;
use super::valu::VectorResults;
use crate::exec::{GroupSlot, WaveId};
use crate::intrinsics::prefetch_start;

/// A wave that is to start.
#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct Arrival {
    /// Counted in launch order, so a lower number is an older wave.
    pub number: u64,
    pub id: WaveId,
    pub tenant: Tenant,
    pub slot: usize,
    pub start: Cycle,
    pub entry: u32,
    /// EXEC is not zero.
    pub active: bool,
}

/// In the order written, so that what every instruction needs lies together.
#[repr(C, align(64))]
pub(in crate::timing) struct Wave<'a> {
    /// The statement that issues next.
    pub op: &'a Op,
    /// Those after it in its run.
    pub(super) rest: std::slice::Iter<'a, Op>,
    /// The first cycle that has no account yet, and so the earliest for the next instruction.
    pub ready: Cycle,
    /// The earliest cycle for an instruction that needs no unit.
    pub(super) immediate_from: Cycle,
    /// The cycle in which the instructions so far and a buffer more have been fetched, times the bytes fetched in a cycle.
    pub(super) fetched: i64,
    /// When the wave's memory instructions have read their VGPRs.
    pub(super) sources_read: Cycle,
    pub(super) exec_known: Cycle,
    pub(super) lds_sources_read: Cycle,
    pub slot: usize,
    pub simd: u32,
    pub(super) owner: Owner,
    /// The second dependency of an `s_delay_alu`, and the instructions to go until it applies.
    pub(super) delay: (Dependency, u8),
    /// Whether `op` is part of `run`, or is to start the next.
    pub(super) executed: bool,
    /// EXEC is not zero.
    pub active: bool,
    pub(super) after_immediate: bool,
    /// Something outside the SIMD held up the next instruction.
    pub held_outside: bool,
    pub(super) priority: u8,
    pub(super) clause_left: u8,
    pub script: Script,
    pub tenant: Tenant,
    pub id: WaveId,
    pub(super) run: Stretch,
    pub number: u64,
    pub start: Cycle,
    pub(super) scalar: ScalarResults,
    pub(super) counters: Counters,
    pub(super) vector: VectorResults,
    /// With a power of two for their size, all waves would compete for the same few sets of the host's cache.
    _stagger: [u8; 64],
}

impl<'a> Wave<'a> {
    pub(super) fn vacant(simd: u32, slot: usize, op: &'a Op) -> Self {
        Self {
            number: 0,
            id: WaveId { group: GroupSlot(0), wave: 0 },
            tenant: Tenant::default(),
            simd,
            slot,
            owner: Owner::of_slot(slot),
            start: 0,
            op,
            rest: [].iter(),
            executed: false,
            active: false,
            ready: 0,
            held_outside: false,
            run: Stretch::default(),
            priority: 0,
            immediate_from: LONG_AGO,
            after_immediate: false,
            fetched: LONG_AGO,
            delay: (Dependency::None, 0),
            clause_left: 0,
            sources_read: LONG_AGO,
            lds_sources_read: LONG_AGO,
            exec_known: LONG_AGO,
            counters: Counters::new(),
            scalar: ScalarResults::default(),
            vector: VectorResults::default(),
            script: Script::default(),
            _stagger: [0; _],
        }
    }

    /// The times that the slot's last wave left behind are past, so they need no clearing.
    pub(super) fn begin(&mut self, arrival: Arrival, ops: &'a [Op]) {
        (self.number, self.id, self.tenant) = (arrival.number, arrival.id, arrival.tenant);
        (self.op, self.executed, self.active) = (&ops[arrival.entry as usize], false, arrival.active);
        (self.start, self.ready) = (arrival.start, arrival.start);
        (self.priority, self.clause_left, self.delay) = (0, 0, (Dependency::None, 0));
        (self.after_immediate, self.held_outside) = (false, true);
        self.vector.unsettled_from = 0;
        self.counters.clear();
    }

    /// Has the host fetch what the next few instructions will need.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch_start(self, std::mem::offset_of!(Wave, vector));
        self.vector.prefetch();
    }

    /// The same for what it points to.
    #[inline(always)]
    pub(super) fn prefetch_further(&self) {
        self.script.prefetch();
        self.counters.prefetch();
    }

    /// Takes an instruction that issues `now` out of the buffer.
    #[inline(always)]
    pub(super) fn take_bytes(&mut self, op: &Op, now: Cycle, figures: &Figures) {
        self.fetched = self.fetched.max(now * figures.fetch_bandwidth) + i64::from(op.size);
    }

    /// The lower goes first.
    pub(super) fn rank(&self) -> u64 {
        u64::from(!self.priority & 3) << 62 | self.number
    }
}
