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

use super::super::op::{Op, Pace, Port};
use super::super::{Cycle, LONG_AGO, Parameters};

/// Instructions that are remembered. Any older one has its result ready.
const HISTORY: u32 = 32;
const BANKS: usize = 4;
const TAKEN_CYCLES: usize = 32;

/// Numbers a SIMD's VALU instructions in the order of their issue.
pub(super) type Serial = u32;

/// Which instructions produce one wave's vector results.
pub(super) struct VectorResults {
    /// The latest first, without transcendentals.
    pub recent: [Serial; 4],
    pub recent_trans: [Serial; 3],
    pub sgpr_writer: Serial,
    pub vcc_writer: Serial,
    pub exec_writer: Serial,
    scalars: [Serial; 128],
    vgprs: [Serial; 256],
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
    /// `s_delay_alu` counts an instruction that was skipped, though there is nothing to wait for.
    pub fn skip(&mut self, op: &Op) {
        self.note(op.port, 0);
    }

    #[inline]
    fn note(&mut self, port: Port, serial: Serial) {
        if port == Port::Trans {
            self.recent_trans = [serial, self.recent_trans[0], self.recent_trans[1]];
        } else {
            self.recent = [serial, self.recent[0], self.recent[1], self.recent[2]];
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub issue: Cycle,
    /// The last pass.
    pub execute: Cycle,
    /// When a dependent instruction can execute.
    pub result: Cycle,
    /// When the next instruction can execute.
    free: Cycle,
    /// When it would execute, but for its dependencies.
    staged: Cycle,
    /// When each bank can next be read.
    banks: [Cycle; BANKS],
    /// The instruction whose result comes last, and the cycles from its execution to that result.
    producer: Serial,
    producer_latency: u16,
    reads: [u8; BANKS],
    pace: Pace,
}

impl Entry {
    /// From the first pass to the result.
    pub fn duration(&self) -> Cycle {
        Cycle::from(self.pace.span + self.pace.latency)
    }
}

#[derive(Clone, Copy)]
struct Cached {
    key: u16,
    usable: Cycle,
}

const NO_KEY: u16 = u16::MAX;

fn cache_key(slot: usize, vgpr: u8) -> u16 {
    (slot as u16) << 8 | u16::from(vgpr)
}

pub(super) struct Valu {
    entries: [Entry; HISTORY as usize],
    next: Serial,
    /// For each bank and operand position, the register that was last read through it.
    cache: [[Cached; 3]; BANKS],
    /// By cycle, round and round: the cycle in which a memory instruction takes each bank.
    taken: [[Cycle; BANKS]; TAKEN_CYCLES],
    last_taken: Cycle,
}

impl Valu {
    pub fn new() -> Self {
        let past = LONG_AGO;
        let entry = Entry {
            issue: past,
            execute: past,
            result: past,
            free: past,
            staged: past,
            banks: [past; BANKS],
            producer: 0,
            producer_latency: 0,
            reads: [0; BANKS],
            pace: Pace::default(),
        };
        Self {
            entries: [entry; HISTORY as usize],
            next: HISTORY,
            cache: [[Cached { key: NO_KEY, usable: past }; 3]; BANKS],
            taken: [[past; BANKS]; TAKEN_CYCLES],
            last_taken: past,
        }
    }

    /// An instruction, unless it is too old to matter.
    #[inline]
    pub fn entry(&self, serial: Serial) -> Option<&Entry> {
        (self.next.wrapping_sub(serial) < HISTORY).then(|| self.at(serial))
    }

    #[inline]
    fn at(&self, serial: Serial) -> &Entry {
        &self.entries[(serial % HISTORY) as usize]
    }

    #[inline]
    pub fn execute(&self, serial: Serial) -> Cycle {
        self.entry(serial).map_or(LONG_AGO, |entry| entry.execute)
    }

    #[inline]
    pub fn result(&self, serial: Serial) -> Cycle {
        self.entry(serial).map_or(LONG_AGO, |entry| entry.result)
    }

    /// When the queue has room for an instruction that needs `depth` of it.
    #[inline]
    pub fn open(&self, depth: u32, model: &Parameters) -> Cycle {
        let back = |count: u32| self.at(self.next.wrapping_sub(count));
        let refill = Cycle::from(model.valu.queue_refill);
        (back(depth + 1).execute + 1).max(back(depth).staged) + refill
    }

    /// Whether it is a dependency that keeps the queue full.
    pub fn stalled_by_dependency(&self, model: &Parameters) -> bool {
        let oldest = self.at(self.next.wrapping_sub(model.valu.queue + 1));
        oldest.execute > oldest.staged
    }

    #[inline]
    pub fn issue(&mut self, op: &Op, slot: usize, results: &mut VectorResults, now: Cycle, model: &Parameters) {
        let serial = self.next;
        let earliest_read = self.earliest_read(serial, now, model);
        let (mut operands, mut producer, mut producer_latency) = (LONG_AGO, 0, 0);
        let mut depend = |ready: Cycle, on: Serial, latency: u16| {
            if ready > operands {
                (operands, producer, producer_latency) = (ready, on, latency);
            }
        };

        let mut reads = [0; BANKS];
        for read in op.vector_reads.iter() {
            let writer = results.vgprs[usize::from(read.vgpr)];
            let (bank, key) = (usize::from(read.vgpr) % BANKS, cache_key(slot, read.vgpr));
            if let Some(entry) = self.entry(writer) {
                depend(entry.result, writer, entry.pace.latency);
                if entry.result + Cycle::from(model.valu.forwarding) > earliest_read {
                    self.cache[bank][usize::from(read.position)] = Cached { key, usable: LONG_AGO };
                    continue;
                }
            }
            let cache = &mut self.cache[bank];
            match cache.iter().find(|cached| cached.key == key) {
                Some(cached) => reads[bank] += u8::from(cached.usable > earliest_read),
                None => {
                    let usable = earliest_read + Cycle::from(model.valu.cache_delay);
                    cache[usize::from(read.position)] = Cached { key, usable };
                    reads[bank] += 1;
                }
            }
        }
        if op.touches_scalars {
            let data = op.scalar_reads.iter().map(|&code| (code, model.valu.scalar_latency));
            for (code, latency) in data.chain(op.mask_read.map(|code| (code, model.valu.mask_latency))) {
                let writer = results.scalars[usize::from(code & 127)];
                depend(self.execute(writer) + Cycle::from(latency), writer, latency as u16);
            }
            op.scalar_writes.iter().for_each(|&code| results.scalars[usize::from(code & 127)] = serial);
            let writers = [
                (op.writes_sgpr, &mut results.sgpr_writer),
                (op.writes_vcc, &mut results.vcc_writer),
                (op.writes_exec, &mut results.exec_writer),
            ];
            writers.into_iter().filter(|(writes, _)| *writes).for_each(|(_, writer)| *writer = serial);
        }
        op.vector_writes.iter().for_each(|&vgpr| results.vgprs[usize::from(vgpr)] = serial);
        results.note(op.port, serial);

        let entry = &mut self.entries[(serial % HISTORY) as usize];
        (entry.issue, entry.reads, entry.pace) = (now, reads, op.pace);
        (entry.producer, entry.producer_latency) = (producer, producer_latency);
        self.plan(serial, earliest_read, operands);
        self.next = serial.wrapping_add(1);
    }

    /// Reads run only a few instructions ahead of execution.
    #[inline]
    fn earliest_read(&self, serial: Serial, issue: Cycle, model: &Parameters) -> Cycle {
        let ahead = self.at(serial.wrapping_sub(model.valu.read_ahead)).execute + Cycle::from(model.valu.read_gap);
        ahead.max(issue + Cycle::from(model.valu.vector_lead))
    }

    /// Decides when an instruction reads and executes, given those before it.
    #[inline]
    fn plan(&mut self, serial: Serial, earliest_read: Cycle, operands: Cycle) {
        let (before, entry) = (self.at(serial.wrapping_sub(1)), self.at(serial));
        let (mut banks, pace) = (before.banks, entry.pace);
        let mut start = before.free.max(entry.issue + Cycle::from(pace.lead));
        for (bank, free) in banks.iter_mut().enumerate().filter(|&(bank, _)| entry.reads[bank] > 0) {
            let first = earliest_read.max(*free);
            *free = first + Cycle::from(entry.reads[bank]);
            let mut cycle = first;
            while cycle < *free && cycle <= self.last_taken {
                *free += Cycle::from(self.is_taken(bank, cycle));
                cycle += 1;
            }
            start = start.max(*free - 1 + Cycle::from(pace.extra));
        }
        let entry = &mut self.entries[(serial % HISTORY) as usize];
        entry.banks = banks;
        entry.staged = start + Cycle::from(pace.span);
        let start = start.max(operands);
        entry.free = start + Cycle::from(pace.occupies);
        entry.execute = start + Cycle::from(pace.span);
        entry.result = entry.execute + Cycle::from(pace.latency);
    }

    /// Drops a register that a load will replace from the operand cache.
    pub fn forget(&mut self, slot: usize, vgpr: u8) {
        let cache = &mut self.cache[usize::from(vgpr) % BANKS];
        cache.iter_mut().filter(|cached| cached.key == cache_key(slot, vgpr)).for_each(|cached| cached.key = NO_KEY);
    }

    fn is_taken(&self, bank: usize, cycle: Cycle) -> bool {
        self.taken[cycle as usize % TAKEN_CYCLES][bank] == cycle
    }

    /// Gives the bank of `vgpr` to a memory instruction in the cycle `at`.
    pub fn yield_bank(&mut self, vgpr: u8, at: Cycle, model: &Parameters) {
        let bank = usize::from(vgpr) % BANKS;
        let at = (at..).find(|&cycle| !self.is_taken(bank, cycle)).unwrap_or(at);
        self.taken[at as usize % TAKEN_CYCLES][bank] = at;
        self.last_taken = self.last_taken.max(at);

        let affected = (1..=HISTORY / 2).take_while(|&back| self.at(self.next.wrapping_sub(back)).banks[bank] > at);
        for back in (1..=affected.count() as u32).rev() {
            let serial = self.next.wrapping_sub(back);
            let entry = self.at(serial);
            let operands = self.execute(entry.producer) + Cycle::from(entry.producer_latency);
            self.plan(serial, self.earliest_read(serial, entry.issue, model), operands);
        }
    }
}
