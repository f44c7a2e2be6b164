//! The vector ALU: one in-order pipeline that all of a SIMD's waves share.
//!
//! ```text
//! issue -> entry -> queue -> operand stages -> execution
//! ```
//!
//! Issue looks at no register. An instruction waits at the *entry* for room in the queue and, if it writes an SGPR, for a
//! place to keep that result; only a few more can issue behind it. The queue hands it on one pass at a time, unless it
//! is for the side unit, which makes its own passes. It then
//! gathers its VGPRs (see [`Banks`]), and executes once its producers have. Wherever it waits, it holds up every wave
//! behind it.
//!
//! All of this is worked out when the instruction issues. The one thing that can change it later is a memory
//! instruction, which takes a bank first.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use super::banks::{Banks, Request, WaveTag};
use super::hot_parameters::ValuParameters;
use super::producers::{Producers, Serial};
use crate::intrinsics::prefetch_start;
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{Dependency, Op, Port};

/// The number of recent instructions that are remembered. Any older one has its result ready.
const HISTORY: u32 = 32;

/// A value for each of the last `N` serial numbers.
#[derive(Clone, Copy)]
struct Ring<T, const N: usize>([T; N]);

impl<T, const N: usize> Index<Serial> for Ring<T, N> {
    type Output = T;
    #[inline]
    fn index(&self, serial: Serial) -> &T {
        &self.0[serial as usize % N]
    }
}

impl<T, const N: usize> IndexMut<Serial> for Ring<T, N> {
    #[inline]
    fn index_mut(&mut self, serial: Serial) -> &mut T {
        &mut self.0[serial as usize % N]
    }
}

/// An instruction's way through the pipeline.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Passage {
    /// When it leaves the entry, which is in the cycle of its issue if nothing holds it.
    entered: Cycle,
    /// When its first pass could execute but for its producers.
    staged: Cycle,
    /// Its last pass.
    executes: Cycle,
    span: u16,
    /// The places that it takes in the operand stages.
    passes: u16,
    latency: u16,
    /// The cycles from its last read to its first pass.
    after_reads: u16,
}

impl Passage {
    const PAST: Passage = Passage {
        entered: LONG_AGO,
        staged: LONG_AGO,
        executes: LONG_AGO,
        span: 0,
        passes: 1,
        latency: 0,
        after_reads: 0,
    };

    #[inline]
    fn start(&self) -> Cycle {
        self.executes - Cycle::from(self.span)
    }

    /// When an instruction that depends on it can execute.
    #[inline]
    fn result(&self) -> Cycle {
        self.executes + Cycle::from(self.latency)
    }
}

#[repr(C)]
pub(super) struct Valu {
    next: Serial,
    /// The latest instruction with more than one place in the operand stages.
    last_long: Serial,
    /// When few enough instructions wait before the entry for another to issue.
    room: Cycle,
    /// When the entry can take the next instruction.
    entry_free: Cycle,
    /// When the next instruction can leave the operand stages, and when it can execute.
    stages_free: Cycle,
    free: Cycle,
    /// When the latest instruction's last producer lets it execute.
    awaited: Cycle,
    /// When the next instruction for the side unit can issue, and when it can execute.
    side_open: Cycle,
    side_free: Cycle,
    model: ValuParameters,
    banks: Banks,
    /// The latest instructions that write a scalar register, indexed by their count.
    scalar_writers: Ring<Serial, 16>,
    scalar_writes: u32,
    passages: Ring<Passage, { HISTORY as usize }>,
    /// Each one's [`Passage::result`], which is looked up most.
    results: Ring<Cycle, { HISTORY as usize }>,
}

impl Valu {
    pub fn new(model: ValuParameters) -> Self {
        Self {
            next: HISTORY,
            last_long: 0,
            room: LONG_AGO,
            entry_free: LONG_AGO,
            stages_free: LONG_AGO,
            free: LONG_AGO,
            awaited: LONG_AGO,
            side_open: LONG_AGO,
            side_free: LONG_AGO,
            model,
            banks: Banks::new(),
            passages: Ring([Passage::PAST; _]),
            results: Ring([LONG_AGO; _]),
            scalar_writers: Ring([0; _]),
            scalar_writes: 0,
        }
    }

    #[inline]
    fn remembers(&self, serial: Serial) -> bool {
        self.next.wrapping_sub(serial) < HISTORY
    }

    #[inline]
    fn back(&self, count: u32) -> Serial {
        self.next.wrapping_sub(count)
    }

    /// One of an instruction's times, or long ago if it is no longer remembered.
    #[inline]
    fn time(&self, serial: Serial, of: impl Fn(&Passage) -> Cycle) -> Cycle {
        select_unpredictable(self.remembers(serial), of(&self.passages[serial]), LONG_AGO)
    }

    /// The last pass of an instruction.
    #[inline]
    pub fn execute(&self, serial: Serial) -> Cycle {
        self.time(serial, |passage| passage.executes)
    }

    #[inline]
    fn result(&self, serial: Serial) -> Cycle {
        select_unpredictable(self.remembers(serial), self.results[serial], LONG_AGO)
    }

    /// When an instruction has read its SGPRs, so that a scalar instruction may overwrite them.
    #[inline]
    pub fn sgprs_read(&self, serial: Serial) -> Cycle {
        self.time(serial, |passage| passage.entered + self.model.sgpr_read)
    }

    /// When an `s_delay_alu` stops waiting for an instruction. It counts from the entry, and sees no later stall.
    #[inline]
    pub fn delay_ends(&self, serial: Serial) -> Cycle {
        self.time(serial, |passage| passage.entered + Cycle::from(passage.span) + Cycle::from(passage.latency))
    }

    /// When an instruction from this port can issue, as far as the pipeline is concerned.
    #[inline]
    pub fn open(&self, port: Port) -> Cycle {
        if port == Port::Side { self.room.max(self.side_open) } else { self.room }
    }

    #[inline]
    pub fn side_open(&self) -> Cycle {
        self.side_open
    }

    /// When a memory instruction can have the results of all but the last `pending` of a wave's instructions.
    #[inline]
    pub fn written(&self, producers: &Producers, pending: u8) -> Cycle {
        let done = |first: usize, known: u8| match pending < known {
            true => self.result(producers.recent(first + usize::from(pending))),
            false => LONG_AGO,
        };
        let (plain, trans) = (done(0, 4), || done(Dependency::FIRST_TRANS, 3));
        self.model.to_memory + if self.model.has_trans { plain.max(trans()) } else { plain }
    }

    /// Prefetches what the next instruction will need.
    #[inline]
    pub fn prefetch(&self) {
        prefetch_start(self, size_of::<Self>());
    }

    /// Whether it is a dependency that keeps the pipeline full.
    #[inline]
    pub fn stalled_by_dependency(&self) -> bool {
        let passage = &self.passages[self.back(self.model.depth + 1)];
        passage.start() > passage.staged
    }

    /// Called at a wave's memory instruction. If none of the wave's results so far can still delay or be forwarded to a
    /// VALU instruction, this notes that in [`Producers::unsettled_from`].
    #[inline]
    pub fn settle(&self, producers: &mut Producers, statement: u32, now: Cycle) {
        if self.execute(producers.latest) + self.model.settles_in <= now {
            producers.unsettled_from = statement + 1;
        }
    }

    /// `port` is the instruction's. Callers know it as a constant, which spares the plain ones the side unit's code.
    #[inline(always)]
    pub fn issue(&mut self, op: &Op, port: Port, producers: &mut Producers, tag: WaveTag, now: Cycle) {
        let (serial, timing) = (self.next, &op.timing);
        let (mut entered, mut awaited) = (now.max(self.entry_free).max(self.queue_has_room()), LONG_AGO);
        if op.touches_scalars {
            (entered, awaited) = self.enter_with_scalars(op, producers, entered);
        }
        self.entry_free = entered + Cycle::from(timing.issue);

        let (earliest, mut forwarded) = (entered + self.model.vector_lead, 0);
        if op.last_producer >= producers.unsettled_from {
            let written = earliest - self.model.forwarding;
            for three in op.vector_reads.in_threes.iter().rev() {
                for &vgpr in three.iter().rev() {
                    let result = self.result(producers.vgprs[usize::from(vgpr)]);
                    awaited = select_unpredictable(result > awaited, result, awaited);
                    forwarded = forwarded << 1 | u8::from(result > written);
                }
            }
        }
        let previous = self.passages[self.back(1)].executes;
        let last_read = self.banks.gather(Request { tag, reads: &op.vector_reads, forwarded, earliest, previous });

        let after_reads = timing.extra + std::mem::take(&mut producers.read_delay);
        let staged = self.stages_free.max(entered + Cycle::from(timing.lead)).max(last_read + Cycle::from(after_reads));
        self.awaited = awaited + Cycle::from(timing.extra);
        let (mut start, mut passes) = (staged.max(self.awaited).max(self.free), 1);
        if port == Port::Side {
            start = start.max(self.side_free);
            (self.side_open, self.side_free) = (entered + Cycle::from(timing.side), start + Cycle::from(timing.side));
        } else if timing.occupies > 1 {
            (self.last_long, passes) = (serial, timing.occupies);
        }
        let (span, latency) = (timing.span, timing.latency);
        let executes = start + Cycle::from(span);
        self.record(serial, Passage { entered, staged, executes, span, passes, latency, after_reads });
        self.banks.release(executes + self.model.cache_reuse);
        (self.stages_free, self.free) = (start + Cycle::from(passes), start + Cycle::from(timing.occupies));
        self.next = serial.wrapping_add(1);
        self.room = self.passages[self.back(self.model.skid)].entered + Cycle::from(self.model.skid);
        producers.note(op, port == Port::Side && op.transcendental, serial);
    }

    #[inline]
    fn record(&mut self, serial: Serial, passage: Passage) {
        (self.passages[serial], self.results[serial]) = (passage, passage.result());
    }

    /// When the queue has room for the next instruction. An entry is free once its last pass is in the operand stages,
    /// and so once the pass that was at the far end of those has gone on.
    #[inline]
    fn queue_has_room(&self) -> Cycle {
        let ValuParameters { past_entry, queue_refill, .. } = self.model;
        match self.next.wrapping_sub(self.last_long) > past_entry {
            true => self.passages[self.back(past_entry)].staged + queue_refill,
            false => self.queue_has_room_behind_long(),
        }
    }

    /// The same, if a recent instruction takes several places in the operand stages.
    #[inline(never)]
    fn queue_has_room_behind_long(&self) -> Cycle {
        let ValuParameters { queue, operand_stages, queue_refill, .. } = self.model;
        let (mut serial, mut passes_back) = (self.back(queue), operand_stages);
        while passes_back >= self.passages[serial].passes.into() {
            passes_back -= u32::from(self.passages[serial].passes);
            serial = serial.wrapping_sub(1);
        }
        let passage = &self.passages[serial];
        match u32::from(passage.passes) - 1 - passes_back {
            0 => passage.staged + queue_refill,
            pass => passage.start() + Cycle::from(pass) + queue_refill,
        }
    }

    /// When an instruction that touches scalar registers leaves the entry, and when those that it reads are ready.
    #[inline(never)]
    fn enter_with_scalars(&mut self, op: &Op, producers: &mut Producers, earliest: Cycle) -> (Cycle, Cycle) {
        let times = (earliest.max(self.scalar_result_has_room(op)), self.scalar_operands(op, producers));
        producers.note_scalars(op, self.next);
        times
    }

    /// Takes one of the places in which scalar results wait to be written, and returns when that is free.
    #[inline]
    fn scalar_result_has_room(&mut self, op: &Op) -> Cycle {
        if op.scalar_writes.is_empty() {
            return LONG_AGO;
        }
        let holder = self.scalar_writers[self.scalar_writes.wrapping_sub(self.model.scalar_results)];
        self.scalar_writers[self.scalar_writes] = self.next;
        self.scalar_writes = self.scalar_writes.wrapping_add(1);
        self.execute(holder) + self.model.scalar_release
    }

    /// When the SGPRs that an instruction reads are ready.
    #[inline]
    fn scalar_operands(&self, op: &Op, producers: &Producers) -> Cycle {
        let written = |code: u8| self.execute(producers.of_scalar(code));
        let mask = op.mask_read.map_or(LONG_AGO, |code| written(code) + self.model.mask_latency);
        op.scalar_reads.iter().fold(mask, |ready, &code| ready.max(written(code) + self.model.scalar_latency))
    }

    /// Lets a memory instruction that issues `now` read its VGPRs, one in each cycle from `first` on, and drops those
    /// that it will replace from the operand cache.
    #[inline(always)]
    pub fn yield_banks(&mut self, op: &Op, tag: WaveTag, now: Cycle, first: Cycle) {
        self.banks.close_before(now + self.model.vector_lead);
        for (cycle, vgpr) in (first..).zip(op.vector_reads.vgprs()) {
            if let Some(moved_to) = self.banks.take(vgpr, cycle) {
                self.delay(moved_to);
            }
        }
        if let Some(&first) = op.vector_writes.first() {
            self.banks.forget(tag, first, op.vector_writes.len() as u8);
        }
    }

    /// Delays the last two instructions, whose reads have been moved. Older ones keep their times.
    fn delay(&mut self, reads: [Cycle; 2]) {
        let [older, latest] = [self.back(2), self.back(1)].map(|serial| self.passages[serial]);
        let delayed = |passage: Passage, staged: Cycle, awaited: Cycle| {
            let staged = passage.staged.max(staged);
            Passage {
                staged,
                executes: passage.executes.max(staged.max(awaited) + Cycle::from(passage.span)),
                ..passage
            }
        };
        let first = delayed(older, reads[0] + Cycle::from(older.after_reads), LONG_AGO);
        if self.awaited >= older.result() {
            self.awaited = self.awaited.max(first.result());
        }
        let staged = (reads[1] + Cycle::from(latest.after_reads)).max(first.start() + Cycle::from(first.passes));
        let behind = (first.executes + 1).min(latest.start() + first.executes - older.executes);
        let second = delayed(latest, staged, self.awaited.max(behind));
        self.stages_free += second.executes - latest.executes;
        self.free += second.executes - latest.executes;
        for (back, before, after) in [(1, latest, second), (2, older, first)] {
            self.banks.postpone(before.executes + self.model.cache_reuse, after.executes + self.model.cache_reuse);
            self.record(self.back(back), after);
        }
    }
}
