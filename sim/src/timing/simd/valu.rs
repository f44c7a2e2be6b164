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

use super::super::op::{Dependency, Kind, Op, Pace, Port};
use super::super::{Cycle, LONG_AGO, Parameters};
use super::Wave;
use super::banks::{BANKS, Banks, Request};
use crate::exec::Host;
use crate::intrinsics::{prefetch, prefetch_start};

/// Instructions that are remembered. Any older one has its result ready.
const HISTORY: u32 = 32;

/// Numbers a SIMD's VALU instructions in the order of their issue.
pub(super) type Serial = u32;

/// Which instructions produce one wave's vector results.
#[repr(C)]
pub(super) struct VectorResults {
    /// Four that are not transcendental and four that are, each with the latest first.
    pub recent: [Serial; 8],
    pub sgpr_writer: Serial,
    pub vcc_writer: Serial,
    pub exec_writer: Serial,
    /// Of any kind that was not skipped.
    latest: Serial,
    /// The wave has run straight on from the statement before this, and all its results until then are long written.
    pub unsettled_from: u32,
    writers: Writers,
}

#[repr(C, align(64))]
struct Writers {
    vgprs: [Serial; 256],
    scalars: [Serial; 128],
}

impl Default for VectorResults {
    fn default() -> Self {
        Self {
            recent: [0; 8],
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
    /// Has the host fetch what most instructions need: the first VGPRs and SGPRs, and VCC.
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
        let first = if port == Port::Trans { Dependency::FIRST_TRANS } else { 0 };
        self.recent.copy_within(first..first + 3, first + 1);
        self.recent[first] = serial;
    }
}

/// What it takes to plan an instruction again.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Entry {
    /// When each bank is free after it.
    banks: [Cycle; BANKS],
    issue: Cycle,
    pace: Pace,
    /// How often it reads each bank.
    reads: [u8; BANKS],
    /// The instruction whose result comes last, and the cycles from its execution to that result.
    producer: Serial,
    producer_latency: u16,
}

/// A value for each instruction that is remembered.
#[derive(Clone, Copy)]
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
    producer: Serial,
    latency: u16,
}

impl Operands {
    const READY: Operands = Operands { ready: LONG_AGO, producer: 0, latency: 0 };

    #[inline(always)]
    fn depend(&mut self, ready: Cycle, producer: Serial, latency: u16) {
        if ready > self.ready {
            *self = Operands { ready, producer, latency };
        }
    }
}

/// The model's figures that most instructions need, in the types that they are used in.
#[derive(Clone, Copy)]
pub(in crate::timing) struct Figures {
    vector_lead: Cycle,
    read_gap: Cycle,
    forwarding: Cycle,
    queue_refill: Cycle,
    delay_slack: Cycle,
    /// A result is not forwarded to any instruction that issues more than this long after its execution.
    settles_in: Cycle,
    queue: u32,
    read_ahead: u32,
    scalar_latency: u16,
    mask_latency: u16,
    cache_delay: i16,
}

impl Figures {
    pub fn new(ops: &[Op], model: &Parameters) -> Figures {
        let reach = ops.iter().filter(|op| matches!(op.kind, Kind::Valu)).map(|op| op.pace.reach()).max().unwrap_or(0);
        let valu = &model.valu;
        Figures {
            vector_lead: valu.vector_lead.into(),
            read_gap: valu.read_gap.into(),
            forwarding: valu.forwarding.into(),
            queue_refill: valu.queue_refill.into(),
            delay_slack: valu.delay_slack.into(),
            settles_in: (u32::from(reach) + valu.forwarding).saturating_sub(valu.vector_lead).max(1).into(),
            queue: valu.queue,
            read_ahead: valu.read_ahead,
            scalar_latency: valu.scalar_latency as u16,
            mask_latency: valu.mask_latency as u16,
            cache_delay: valu.cache_delay as i16,
        }
    }
}

#[repr(C)]
pub(super) struct Valu {
    next: Serial,
    /// When the next instruction can execute.
    free: Cycle,
    model: Figures,
    banks: Banks,
    /// Whether a dependency holds it up.
    stalls: History<bool>,
    /// The last pass.
    executes: History<Cycle>,
    /// When a dependent instruction can execute.
    results: History<Cycle>,
    /// When its place in the queue can be given away.
    vacates: History<Cycle>,
    entries: History<Entry>,
}

impl Valu {
    pub fn new(model: Figures) -> Self {
        let past = History([LONG_AGO; _]);
        Self {
            next: HISTORY,
            free: LONG_AGO,
            model,
            banks: Banks::IDLE,
            stalls: History([false; _]),
            executes: past,
            results: past,
            vacates: past,
            entries: History([Entry { issue: LONG_AGO, banks: [LONG_AGO; _], ..Entry::default() }; _]),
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
        let Entry { issue, pace, .. } = self.entries[serial];
        (self.results[serial] - self.model.delay_slack).max(issue + Cycle::from(pace.span + pace.latency))
    }

    /// When the queue has room for an instruction that needs `depth` of it.
    #[inline(always)]
    pub fn open(&self, depth: u32) -> Cycle {
        self.vacates[self.back(depth)]
    }

    /// Has the host fetch what the next instruction will need.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_start(self, std::mem::offset_of!(Self, entries));
    }

    /// Whether it is a dependency that keeps the queue full.
    #[inline(always)]
    pub fn stalled_by_dependency(&self) -> bool {
        self.stalls[self.back(self.model.queue + 1)]
    }

    /// Notes, at a wave's memory instruction, if none of its results so far can matter to a later VALU instruction.
    #[inline(always)]
    pub fn settle(&self, wave: &mut Wave<'_>, now: Cycle) {
        if self.execute(wave.vector.latest) + self.model.settles_in <= now {
            wave.vector.unsettled_from = wave.op.index + 1;
        }
    }

    #[inline(always)]
    pub fn issue(&mut self, wave: &mut Wave<'_>, port: Port, now: Cycle, host: Host) {
        let (op, results, serial) = (wave.op, &mut wave.vector, self.next);
        let earliest = self.earliest_read(serial, now);
        let cache_delay = self.model.cache_delay;
        let mut request = Request { slot: wave.slot, reads: &op.vector_reads, forwarded: 0, earliest, cache_delay };
        // Apart, so that the simpler case has code of its own.
        if op.last_producer < results.unsettled_from {
            self.enqueue(op, request, Operands::READY, now, host);
        } else {
            let mut operands = Operands::READY;
            let forwarded_after = earliest - self.model.forwarding;
            for (nth, read) in op.vector_reads.iter().enumerate() {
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
            self.enqueue(op, request, operands, now, host);
        }
        let vgprs = &mut results.writers.vgprs;
        match op.vector_writes.padded() {
            // Without a loop, whose end the host could not predict.
            &[first, second, ..] if (1..=2).contains(&op.vector_writes.len()) => {
                (vgprs[usize::from(first)], vgprs[usize::from(second)]) = (serial, serial);
            }
            _ => op.vector_writes.iter().for_each(|&vgpr| vgprs[usize::from(vgpr)] = serial),
        }
        results.note(port, serial);
        results.latest = serial;
    }

    #[inline(always)]
    fn enqueue(&mut self, op: &Op, request: Request<'_>, operands: Operands, now: Cycle, host: Host) {
        let (serial, served) = (self.next, self.banks.read(request, host));
        let entry = &mut self.entries[serial];
        (entry.issue, entry.pace, entry.reads) = (now, op.pace, served.reads);
        (entry.producer, entry.producer_latency) = (operands.producer, operands.latency);
        self.plan(serial, now, &op.pace, served.last_read, operands.ready);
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

    /// Reads run only a few instructions ahead of execution.
    #[inline(always)]
    fn earliest_read(&self, serial: Serial, issue: Cycle) -> Cycle {
        let ahead = self.executes[serial.wrapping_sub(self.model.read_ahead)] + self.model.read_gap;
        ahead.max(issue + self.model.vector_lead)
    }

    /// Decides when an instruction executes, after those before it.
    #[inline(always)]
    fn plan(&mut self, serial: Serial, issue: Cycle, pace: &Pace, last_read: Cycle, operands: Cycle) {
        self.entries[serial].banks = self.banks.free;
        let staged = self.free.max(issue + Cycle::from(pace.lead)).max(last_read + Cycle::from(pace.extra));
        let (start, span) = (staged.max(operands), Cycle::from(pace.span));
        let after_previous = self.executes[serial.wrapping_sub(1)] + 1;
        self.vacates[serial] = after_previous.max(staged + span) + self.model.queue_refill;
        self.stalls[serial] = start > staged;
        self.executes[serial] = start + span;
        self.results[serial] = start + span + Cycle::from(pace.latency);
        self.free = start + Cycle::from(pace.occupies);
    }

    /// Drops the registers that a load will replace from the operand cache.
    #[inline(always)]
    pub fn forget(&mut self, slot: usize, load: &Op) {
        self.banks.forget(slot, load.vector_writes.padded()[0], load.vector_writes.len() as u8);
    }

    /// Gives a bank to a memory instruction in the cycle `at`.
    #[inline(always)]
    pub fn yield_bank(&mut self, bank: usize, at: Cycle, host: Host) {
        let at = self.banks.take(bank, at);
        if self.banks.free[bank] > at {
            self.plan_again(bank, at, host);
        }
    }

    /// Plans the queue anew, from the instruction that was to read `bank` in the cycle `at`, if there is one.
    #[inline(never)]
    fn plan_again(&mut self, bank: usize, at: Cycle, host: Host) {
        let leaves_later = |back: &u32| self.entries[self.back(*back)].banks[bank % BANKS] > at;
        let first = (2..HISTORY * 3 / 4).take_while(leaves_later).count() as u32 + 1;
        if self.earliest_read(self.back(first), self.entries[self.back(first)].issue) <= at {
            host.run(
                #[inline(always)]
                || self.plan_from(first, host),
            );
        }
    }

    /// From the instruction that is `first` from the end.
    #[inline(always)]
    fn plan_from(&mut self, first: u32, host: Host) {
        self.banks.free = self.entries[self.back(first + 1)].banks;
        let (before, pace) = (self.executes[self.back(first + 1)], self.entries[self.back(first + 1)].pace);
        self.free = before - Cycle::from(pace.span) + Cycle::from(pace.occupies);
        for back in (1..first + 1).rev() {
            let serial = self.back(back);
            let Entry { issue, reads, producer, producer_latency, pace, .. } = self.entries[serial];
            let last_read = self.banks.read_again(reads, self.earliest_read(serial, issue), host);
            self.plan(serial, issue, &pace, last_read, self.execute(producer) + Cycle::from(producer_latency));
        }
    }
}
