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

use wavesim_isa::Reg;

use super::super::op::{Op, Pace, Port, Read};
use super::super::{Cycle, LONG_AGO, Parameters};
use super::Wave;
use super::banks::{BANKS, Banks, Request};
use crate::exec::{Host, prefetch, prefetch_start};

/// Instructions that are remembered. Any older one has its result ready.
const HISTORY: u32 = 32;

/// Numbers a SIMD's VALU instructions in the order of their issue.
pub(super) type Serial = u32;

/// Which instructions produce one wave's vector results.
#[repr(C)]
pub(super) struct VectorResults {
    /// The latest first, without transcendentals.
    pub recent: [Serial; 4],
    pub recent_trans: [Serial; 3],
    pub sgpr_writer: Serial,
    pub vcc_writer: Serial,
    pub exec_writer: Serial,
    vgprs: [Serial; 256],
    scalars: [Serial; 128],
}

impl Default for VectorResults {
    fn default() -> Self {
        Self {
            recent: [0; 4],
            recent_trans: [0; 3],
            sgpr_writer: 0,
            vcc_writer: 0,
            exec_writer: 0,
            scalars: [0; 128],
            vgprs: [0; 256],
        }
    }
}

impl VectorResults {
    /// Has the host fetch what most instructions need: the first VGPRs and SGPRs, and VCC.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_start(self, std::mem::offset_of!(Self, vgprs) + size_of::<[Serial; 16]>());
        prefetch(&self.scalars[0]);
        prefetch(&self.scalars[usize::from(Reg::VCC)]);
    }

    /// `s_delay_alu` counts an instruction that was skipped, though there is nothing to wait for.
    pub fn skip(&mut self, op: &Op) {
        self.note(op.port, 0);
    }

    #[inline(always)]
    fn note(&mut self, port: Port, serial: Serial) {
        if port == Port::Trans {
            self.recent_trans = [serial, self.recent_trans[0], self.recent_trans[1]];
        } else {
            self.recent = [serial, self.recent[0], self.recent[1], self.recent[2]];
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Entry {
    pub issue: Cycle,
    /// The last pass.
    pub execute: Cycle,
    /// When it would execute, but for its dependencies.
    staged: Cycle,
    /// How often it reads each bank, and for those that it does read, the low bits of the cycle after the last time.
    reads: [u8; BANKS],
    banks: [u32; BANKS],
    /// The instruction whose result comes last, and the cycles from its execution to that result.
    producer: Serial,
    producer_latency: u16,
    pace: Pace,
}

impl Entry {
    /// When a dependent instruction can execute.
    #[inline(always)]
    pub fn result(&self) -> Cycle {
        self.execute + Cycle::from(self.pace.latency)
    }

    /// From the first pass to the result.
    #[inline(always)]
    pub fn duration(&self) -> Cycle {
        Cycle::from(self.pace.span + self.pace.latency)
    }

    #[inline(always)]
    fn leaves_bank(&self, bank: usize) -> Cycle {
        self.issue + Cycle::from(self.banks[bank].wrapping_sub(self.issue as u32))
    }
}

/// The operand that arrives last.
struct Operands {
    ready: Cycle,
    producer: Serial,
    latency: u16,
}

impl Operands {
    #[inline(always)]
    fn depend(&mut self, ready: Cycle, producer: Serial, latency: u16) {
        let is_later = ready > self.ready;
        self.producer = select_unpredictable(is_later, producer, self.producer);
        self.latency = select_unpredictable(is_later, latency, self.latency);
        self.ready = self.ready.max(ready);
    }
}

#[repr(C)]
pub(super) struct Valu {
    next: Serial,
    /// When the next instruction can execute.
    free: Cycle,
    /// The longest [reach](Pace::reach) in the program.
    reach: Cycle,
    banks: Banks,
    entries: [Entry; HISTORY as usize],
}

impl Valu {
    pub fn new(reach: u16) -> Self {
        let (past, reach) = (LONG_AGO, reach.into());
        let entry = Entry {
            issue: past,
            execute: past,
            staged: past,
            banks: [0; BANKS],
            producer: 0,
            producer_latency: 0,
            reads: [0; BANKS],
            pace: Pace::default(),
        };
        Self { entries: [entry; HISTORY as usize], next: HISTORY, free: past, reach, banks: Banks::IDLE }
    }

    /// An instruction, unless it is too old to matter.
    #[inline(always)]
    pub fn entry(&self, serial: Serial) -> Option<&Entry> {
        (self.next.wrapping_sub(serial) < HISTORY).then(|| self.at(serial))
    }

    #[inline(always)]
    fn at(&self, serial: Serial) -> &Entry {
        &self.entries[(serial % HISTORY) as usize]
    }

    #[inline(always)]
    fn at_mut(&mut self, serial: Serial) -> &mut Entry {
        &mut self.entries[(serial % HISTORY) as usize]
    }

    #[inline(always)]
    pub fn execute(&self, serial: Serial) -> Cycle {
        self.entry(serial).map_or(LONG_AGO, |entry| entry.execute)
    }

    #[inline(always)]
    pub fn result(&self, serial: Serial) -> Cycle {
        self.entry(serial).map_or(LONG_AGO, Entry::result)
    }

    /// When the queue has room for an instruction that needs `depth` of it.
    #[inline(always)]
    pub fn open(&self, depth: u32, model: &Parameters) -> Cycle {
        let back = |count: u32| self.at(self.next.wrapping_sub(count));
        let refill = Cycle::from(model.valu.queue_refill);
        (back(depth + 1).execute + 1).max(back(depth).staged) + refill
    }

    /// Has the host fetch what the next instruction will need.
    #[inline(always)]
    pub fn prefetch(&self, model: &Parameters) {
        prefetch_start(self, std::mem::offset_of!(Self, entries));
        for back in [0, 1, model.valu.read_ahead, model.valu.queue, model.valu.queue + 1] {
            prefetch(self.at(self.next.wrapping_sub(back)));
        }
    }

    /// Whether it is a dependency that keeps the queue full.
    #[inline(always)]
    pub fn stalled_by_dependency(&self, model: &Parameters) -> bool {
        let oldest = self.at(self.next.wrapping_sub(model.valu.queue + 1));
        oldest.execute > oldest.staged
    }

    #[inline(always)]
    pub fn issue(&mut self, wave: &mut Wave<'_>, port: Port, now: Cycle, model: &Parameters, host: Host) {
        let (op, slot, results, serial) = (wave.op, wave.slot, &mut wave.vector, self.next);
        let earliest = self.earliest_read(serial, now, model);
        let (mut operands, mut forwarded) = (Operands { ready: LONG_AGO, producer: 0, latency: 0 }, 0);
        let forwarded_after = earliest - Cycle::from(model.valu.forwarding);
        if self.may_be_computing(op, results, forwarded_after) {
            for (nth, read) in op.vector_reads.iter().enumerate() {
                let writer = results.vgprs[usize::from(read.vgpr)];
                let producer = self.at(writer);
                let passes_on = (serial.wrapping_sub(writer) < HISTORY) & (producer.result() > forwarded_after);
                operands.depend(
                    select_unpredictable(passes_on, producer.result(), LONG_AGO),
                    writer,
                    producer.pace.latency,
                );
                forwarded |= u8::from(passes_on) << nth;
            }
        }
        let (reads, placed) = (&op.vector_reads, op.reads_are_placed.then_some(&op.placed_reads));
        let cache_delay = model.valu.cache_delay as i16;
        let served = self.banks.read(Request { slot, reads, placed, forwarded, earliest, cache_delay }, host);
        if op.touches_scalars {
            self.track_scalars(op, results, &mut operands, model);
        }
        match op.vector_writes.padded() {
            // Without a loop, whose end the host could not predict.
            [first, second, ..] if (1..=2).contains(&op.vector_writes.len()) => {
                (results.vgprs[usize::from(*first)], results.vgprs[usize::from(*second)]) = (serial, serial);
            }
            _ => op.vector_writes.iter().for_each(|&vgpr| results.vgprs[usize::from(vgpr)] = serial),
        }

        results.note(port, serial);

        let entry = self.at_mut(serial);
        (entry.issue, entry.pace, entry.reads) = (now, op.pace, served.reads);
        (entry.producer, entry.producer_latency) = (operands.producer, operands.latency);
        self.plan(serial, now, op.pace, served.last_read, operands.ready);
        self.next = serial.wrapping_add(1);
    }

    /// False only if all the VGPRs that an instruction reads were written by the cycle `after`.
    #[inline(always)]
    fn may_be_computing(&self, op: &Op, results: &VectorResults, after: Cycle) -> bool {
        let age = |read: &Read| self.next.wrapping_sub(results.vgprs[usize::from(read.vgpr)]);
        let youngest = op.vector_reads.padded().iter().map(age).fold(HISTORY - 1, u32::min);
        self.at(self.next.wrapping_sub(youngest)).execute + self.reach > after
    }

    #[inline(always)]
    fn track_scalars(&self, op: &Op, results: &mut VectorResults, operands: &mut Operands, model: &Parameters) {
        let mut read = |code: u8, latency: u32| {
            let writer = results.scalars[usize::from(code & 127)];
            operands.depend(self.execute(writer) + Cycle::from(latency), writer, latency as u16);
        };
        op.scalar_reads.iter().for_each(|&code| read(code, model.valu.scalar_latency));
        if let Some(code) = op.mask_read {
            read(code, model.valu.mask_latency);
        }
        for &code in op.scalar_writes.iter() {
            results.scalars[usize::from(code & 127)] = self.next;
            *match code & !1 {
                Reg::VCC => &mut results.vcc_writer,
                Reg::EXEC => &mut results.exec_writer,
                _ => &mut results.sgpr_writer,
            } = self.next;
        }
    }

    /// Reads run only a few instructions ahead of execution.
    #[inline(always)]
    fn earliest_read(&self, serial: Serial, issue: Cycle, model: &Parameters) -> Cycle {
        let ahead = self.at(serial.wrapping_sub(model.valu.read_ahead)).execute + Cycle::from(model.valu.read_gap);
        ahead.max(issue + Cycle::from(model.valu.vector_lead))
    }

    /// Decides when an instruction executes, after those before it.
    #[inline(always)]
    fn plan(&mut self, serial: Serial, issue: Cycle, pace: Pace, last_read: Cycle, operands: Cycle) {
        let (free, entry) = (self.free, &mut self.entries[(serial % HISTORY) as usize]);
        entry.banks = self.banks.free.map(|free| free as u32);
        let staged = free.max(issue + Cycle::from(pace.lead)).max(last_read + Cycle::from(pace.extra));
        let start = staged.max(operands);
        entry.staged = staged + Cycle::from(pace.span);
        entry.execute = start + Cycle::from(pace.span);
        self.free = start + Cycle::from(pace.occupies);
    }

    /// Drops the registers that a load will replace from the operand cache.
    #[inline(always)]
    pub fn forget(&mut self, slot: usize, load: &Op) {
        self.banks.forget(slot, load.vector_writes.padded()[0], load.vector_writes.len() as u8);
    }

    /// Gives a bank to a memory instruction in the cycle `at`.
    #[inline(always)]
    pub fn yield_bank(&mut self, bank: usize, at: Cycle, model: &Parameters) {
        let at = self.banks.take(bank, at);
        if self.banks.free[bank] > at {
            self.plan_again(bank, at, model);
        }
    }

    /// Plans the queue anew, from the instruction that was to read `bank` in the cycle `at`, if there is one.
    #[inline(never)]
    fn plan_again(&mut self, bank: usize, at: Cycle, model: &Parameters) {
        let next = self.next;
        let readers = |bank: usize, from: u32| {
            let entries = (from..HISTORY * 3 / 4).map(|back| (back, self.at(next.wrapping_sub(back))));
            entries.filter(move |(_, entry)| entry.reads[bank] > 0)
        };
        let Some((first, reader)) = readers(bank, 1).take_while(|(_, entry)| entry.leaves_bank(bank) > at).last()
        else {
            return;
        };
        if self.earliest_read(next.wrapping_sub(first), reader.issue, model) > at {
            return;
        }
        self.banks.free = std::array::from_fn(|bank| {
            readers(bank, first + 1).next().map_or(LONG_AGO, |(_, entry)| entry.leaves_bank(bank))
        });
        let before = self.at(next.wrapping_sub(first + 1));
        self.free = before.execute - Cycle::from(before.pace.span) + Cycle::from(before.pace.occupies);
        for serial in (1..=first).rev().map(|back| next.wrapping_sub(back)) {
            let Entry { issue, reads, producer, producer_latency, pace, .. } = *self.at(serial);
            let last_read = self.banks.read_ports(reads, self.earliest_read(serial, issue, model));
            self.plan(serial, issue, pace, last_read, self.execute(producer) + Cycle::from(producer_latency));
        }
    }
}
