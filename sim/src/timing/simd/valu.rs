//! The vector ALU: a queue between issue and execution that all of a SIMD's waves share.
//!
//! Issue looks at no register. An instruction then reads its VGPRs, one from each bank in a cycle, unless the
//! operand cache has them or they are still being computed. It executes in order, once its operands are there, and so
//! holds up every wave behind it. Issue stalls only when the queue is full.
//!
//! All of this is worked out when the instruction issues. The one thing that can change it later is a memory
//! instruction, which takes a bank first; the queue is then planned again.
//!
//! The time of a read is given as the earliest cycle in which an instruction could execute with it.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use wavesim_isa::Reg;

use super::banks::{Banks, Counts, Request, WaveTag};
use super::hot_parameters::ValuParameters;
use crate::exec::Host;
use crate::intrinsics::{prefetch, prefetch_start};
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{BANKS, Dependency, Op, Port, UnitTiming};

/// The number of recent instructions that are remembered. Any older one has its result ready.
const HISTORY: u32 = 32;

/// Numbers a SIMD's VALU instructions in the order of their issue.
pub(super) type Serial = u32;

/// Which instructions produce one wave's vector results.
#[repr(C)]
pub(super) struct VectorResults {
    /// The wave's last four ordinary VALU instructions and its last four transcendentals, each with the latest first.
    /// They are packed in pairs and always stored so, which keeps the host's store forwarding working.
    recent: [u64; 4],
    pub sgpr_writer: Serial,
    pub vcc_writer: Serial,
    pub exec_writer: Serial,
    /// The wave's latest VALU instruction of any kind that was not skipped.
    latest: Serial,
    /// The results of all statements before this index are long written, and the wave has not branched since that was
    /// noted. An instruction whose [`Op::last_producer`] is lower has no dependency to look up.
    pub unsettled_from: u32,
    writers: Writers,
}

/// The instruction that last wrote each register.
#[repr(C, align(64))]
struct Writers {
    vgprs: [Serial; 256],
    scalars: [Serial; 128],
}

impl Default for VectorResults {
    fn default() -> Self {
        Self {
            recent: [0; 4],
            sgpr_writer: 0,
            vcc_writer: 0,
            exec_writer: 0,
            latest: 0,
            unsettled_from: 0,
            writers: Writers { scalars: [0; 128], vgprs: [0; 256] },
        }
    }
}

impl VectorResults {
    /// Prefetches what most instructions need: the entries of the first VGPRs and SGPRs, and of VCC.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.recent);
        prefetch(&self.writers.vgprs[0]);
        prefetch(&self.writers.scalars[0]);
        prefetch(&self.writers.scalars[usize::from(Reg::VCC)]);
    }

    /// `s_delay_alu` counts an instruction that was skipped, though there is nothing to wait for.
    pub fn skip(&mut self, op: &Op) {
        self.note(op.port, 0);
    }

    #[inline(always)]
    fn note(&mut self, port: Port, serial: Serial) {
        let first = if port == Port::Trans { Dependency::FIRST_TRANS / 2 } else { 0 };
        let [newer, older] = [self.recent[first], self.recent[first + 1]];
        [self.recent[first], self.recent[first + 1]] = [newer << 32 | u64::from(serial), older << 32 | newer >> 32];
    }

    /// A recent instruction, by the index that [`Dependency::Vector`] holds.
    #[inline(always)]
    pub fn recent(&self, place: usize) -> Serial {
        (self.recent[place / 2 % 4] >> (place % 2 * 32)) as Serial
    }
}

/// The instruction whose result comes last, and the cycles from its execution to that result.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Producer {
    serial: Serial,
    latency: u16,
    /// Whether that holds up the instruction that needs it.
    stalls: bool,
}

impl Producer {
    const NONE: Producer = Producer { serial: 0, latency: 0, stalls: false };
}

/// A value for each instruction that is remembered.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct History<T>([T; HISTORY as usize]);

impl<T> Index<Serial> for History<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, serial: Serial) -> &T {
        &self.0[(serial % HISTORY) as usize]
    }
}

impl<T> IndexMut<Serial> for History<T> {
    #[inline(always)]
    fn index_mut(&mut self, serial: Serial) -> &mut T {
        &mut self.0[(serial % HISTORY) as usize]
    }
}

/// The operand that arrives last.
#[derive(Clone, Copy)]
struct Operands {
    ready: Cycle,
    producer: Producer,
}

impl Operands {
    /// The earliest of all times, so that the compiler can drop the comparisons with it.
    const READY: Operands = Operands { ready: Cycle::MIN, producer: Producer::NONE };

    #[inline(always)]
    fn depend(&mut self, ready: Cycle, serial: Serial, latency: u16) {
        if ready > self.ready {
            *self = Operands { ready, producer: Producer { serial, latency, stalls: false } };
        }
    }
}

#[repr(C)]
pub(super) struct Valu<'a> {
    next: Serial,
    /// When the next instruction can execute.
    free: Cycle,
    /// The last pass of the latest instruction.
    last_execute: Cycle,
    model: ValuParameters,
    banks: Banks,
    /// The last pass of each instruction.
    executes: History<Cycle>,
    /// When an instruction that depends on each can execute.
    results: History<Cycle>,
    /// When each one's entry in the queue can be used again.
    vacates: History<Cycle>,
    issues: History<Cycle>,
    timings: History<&'a UnitTiming>,
    producers: History<Producer>,
    /// How often each one reads each bank.
    reads: History<Counts>,
    /// When each bank is free after each one's reads.
    banks_free: History<[Cycle; BANKS]>,
}

impl<'a> Valu<'a> {
    pub fn new(model: ValuParameters, host: Host) -> Self {
        let past = History([LONG_AGO; _]);
        Self {
            next: HISTORY,
            free: LONG_AGO,
            model,
            last_execute: LONG_AGO,
            banks: Banks::new(model.cache_delay, host),
            executes: past,
            results: past,
            vacates: past,
            issues: past,
            timings: History([&UnitTiming::NONE; _]),
            producers: History([Producer::NONE; _]),
            reads: History([[0; _]; _]),
            banks_free: History([[LONG_AGO; _]; _]),
        }
    }

    #[inline(always)]
    pub fn remembers(&self, serial: Serial) -> bool {
        self.next.wrapping_sub(serial) < HISTORY
    }

    #[inline(always)]
    fn back(&self, count: u32) -> Serial {
        self.next.wrapping_sub(count)
    }

    /// The last pass of an instruction, or long ago if it is no longer remembered.
    #[inline(always)]
    pub fn execute(&self, serial: Serial) -> Cycle {
        select_unpredictable(self.remembers(serial), self.executes[serial], LONG_AGO)
    }

    #[inline(always)]
    pub fn result(&self, serial: Serial) -> Cycle {
        select_unpredictable(self.remembers(serial), self.results[serial], LONG_AGO)
    }

    /// When an `s_delay_alu` stops waiting for an instruction. It counts from issue, unless that is stuck in the queue.
    #[inline(always)]
    pub fn delay_ends(&self, serial: Serial) -> Cycle {
        if !self.remembers(serial) {
            return LONG_AGO;
        }
        let (issue, timing) = (self.issues[serial], self.timings[serial]);
        (self.results[serial] - self.model.delay_slack)
            .max(issue + Cycle::from(timing.span) + Cycle::from(timing.latency))
    }

    /// When the queue has room for an instruction from this port.
    #[inline(always)]
    pub fn open(&self, port: Port) -> Cycle {
        self.vacates[self.back(if port == Port::Valu { self.model.queue } else { self.model.long_queue })]
    }

    /// When a memory instruction can have the results of all but the last `pending` of a wave's instructions.
    #[inline(always)]
    pub fn written(&self, results: &VectorResults, pending: u8) -> Cycle {
        let done = |first: usize, known: u8| match pending < known {
            true => self.result(results.recent(first + usize::from(pending))),
            false => LONG_AGO,
        };
        let (plain, trans) = (done(0, 4), || done(Dependency::FIRST_TRANS, 3));
        self.model.to_memory + if self.model.has_trans { plain.max(trans()) } else { plain }
    }

    /// Prefetches what the next instruction will need.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_start(self, std::mem::offset_of!(Self, issues));
    }

    /// Whether it is a dependency that keeps the queue full.
    #[inline(always)]
    pub fn stalled_by_dependency(&self) -> bool {
        self.producers[self.back(self.model.queue + 1)].stalls
    }

    /// Called at a wave's memory instruction. If none of the wave's results so far can still delay or be forwarded to a
    /// VALU instruction, this notes that in [`VectorResults::unsettled_from`].
    #[inline(always)]
    pub fn settle(&self, results: &mut VectorResults, statement: u32, now: Cycle) {
        if self.execute(results.latest) + self.model.settles_in <= now {
            results.unsettled_from = statement + 1;
        }
    }

    #[inline(always)]
    pub fn issue(&mut self, op: &'a Op, results: &mut VectorResults, tag: &WaveTag, port: Port, now: Cycle) {
        let serial = self.next;
        let earliest = self.earliest_read(serial, now);
        let mut request = Request { tag, reads: &op.vector_reads, forwarded: 0, earliest };
        // The case without dependencies is a separate call, so that it is compiled without them.
        if op.last_producer < results.unsettled_from {
            self.enqueue(serial, op, request, Operands::READY, now);
        } else {
            let mut operands = Operands::READY;
            let forwarded_after = earliest - self.model.forwarding;
            for (nth, read) in op.vector_reads.in_order().iter().enumerate() {
                let writer = results.writers.vgprs[usize::from(read.vgpr)];
                let result = self.results[writer];
                if self.remembers(writer) & (result > forwarded_after) {
                    operands.depend(result, writer, (result - self.executes[writer]) as u16);
                    request.forwarded |= 1 << nth;
                }
            }
            if op.touches_scalars {
                self.track_scalars(op, results, &mut operands);
            }
            self.enqueue(serial, op, request, operands, now);
        }
        let vgprs = &mut results.writers.vgprs;
        match op.written_pair {
            Some([first, last]) => (vgprs[usize::from(first)], vgprs[usize::from(last)]) = (serial, serial),
            None => op.vector_writes.iter().for_each(|&vgpr| vgprs[usize::from(vgpr)] = serial),
        }
        results.note(port, serial);
        results.latest = serial;
    }

    #[inline(always)]
    fn enqueue(&mut self, serial: Serial, op: &'a Op, request: Request<'_>, operands: Operands, now: Cycle) {
        let served = self.banks.read(request);
        (self.issues[serial], self.timings[serial], self.producers[serial]) = (now, &op.timing, operands.producer);
        self.reads[serial] = served.reads;
        self.plan(serial, now, &op.timing, served.last_read, operands.ready);
        self.next = serial.wrapping_add(1);
    }

    #[inline(always)]
    fn track_scalars(&self, op: &Op, results: &mut VectorResults, operands: &mut Operands) {
        let mut read = |code: u8, latency: u16| {
            let writer = results.writers.scalars[usize::from(code & 127)];
            if self.remembers(writer) {
                operands.depend(self.executes[writer] + Cycle::from(latency), writer, latency);
            }
        };
        op.scalar_reads.iter().for_each(|&code| read(code, self.model.scalar_latency));
        if let Some(code) = op.mask_read {
            read(code, self.model.mask_latency);
        }
        for &code in op.scalar_writes.iter() {
            results.writers.scalars[usize::from(code & 127)] = self.next;
            *match code & !1 {
                Reg::VCC => &mut results.vcc_writer,
                Reg::EXEC => &mut results.exec_writer,
                _ => &mut results.sgpr_writer,
            } = self.next;
        }
    }

    /// The earliest cycle for an instruction's VGPR reads, which can run only a few instructions ahead of execution.
    #[inline(always)]
    fn earliest_read(&self, serial: Serial, issue: Cycle) -> Cycle {
        let ahead = self.executes[serial.wrapping_sub(self.model.read_ahead)] + self.model.read_gap;
        ahead.max(issue + self.model.vector_lead)
    }

    /// Decides when an instruction executes, after those before it.
    #[inline(always)]
    fn plan(&mut self, serial: Serial, issue: Cycle, timing: &UnitTiming, last_read: Cycle, operands: Cycle) {
        self.banks_free[serial] = self.banks.free;
        let staged = self.free.max(issue + Cycle::from(timing.lead)).max(last_read + Cycle::from(timing.extra));
        let (start, span) = (staged.max(operands), Cycle::from(timing.span));
        let after_previous = std::mem::replace(&mut self.last_execute, start + span) + 1;
        self.vacates[serial] = after_previous.max(staged + span) + self.model.queue_refill;
        self.producers[serial].stalls = start > staged;
        self.executes[serial] = start + span;
        self.results[serial] = start + span + Cycle::from(timing.latency);
        self.free = start + Cycle::from(timing.occupies);
    }

    /// Drops the registers that a load will replace from the operand cache.
    #[inline(always)]
    pub fn forget(&mut self, tag: &WaveTag, load: &Op) {
        if let Some(&first) = load.vector_writes.first() {
            self.banks.forget(tag, first, load.vector_writes.len() as u8);
        }
    }

    /// Gives a bank to a memory instruction in the cycle `at`.
    #[inline(always)]
    pub fn yield_bank(&mut self, bank: usize, at: Cycle) {
        let at = self.banks.take(bank, at);
        if self.banks.free[bank] > at {
            self.plan_again(bank, at);
        }
    }

    /// Plans the queue anew, from the instruction that was to read `bank` in the cycle `at`, if there is one.
    #[inline(never)]
    fn plan_again(&mut self, bank: usize, at: Cycle) {
        let leaves_later = |back: &u32| self.banks_free[self.back(*back)][bank % BANKS] > at;
        let first = (2..HISTORY * 3 / 4).take_while(leaves_later).count() as u32 + 1;
        if self.earliest_read(self.back(first), self.issues[self.back(first)]) <= at {
            self.banks.host.run(
                #[inline(always)]
                || self.plan_from(first),
            );
        }
    }

    /// Plans the last `first` instructions again, oldest first.
    #[inline(always)]
    fn plan_from(&mut self, first: u32) {
        self.banks.free = self.banks_free[self.back(first + 1)];
        let (before, timing) = (self.executes[self.back(first + 1)], self.timings[self.back(first + 1)]);
        self.last_execute = before;
        self.free = before - Cycle::from(timing.span) + Cycle::from(timing.occupies);
        for back in (1..first + 1).rev() {
            let serial = self.back(back);
            let (issue, timing, producer) = (self.issues[serial], self.timings[serial], self.producers[serial]);
            let last_read = self.banks.read_again(self.reads[serial], self.earliest_read(serial, issue));
            self.plan(serial, issue, timing, last_read, self.execute(producer.serial) + Cycle::from(producer.latency));
        }
    }
}
