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

use wavesim_isa::Reg;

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
    /// When it would execute, but for its dependencies.
    staged: Cycle,
    /// How often it reads each bank, and for those that it does read, the cycle after the last time.
    reads: [u8; BANKS],
    banks: [Cycle; BANKS],
    /// The instruction whose result comes last, and the cycles from its execution to that result.
    producer: Serial,
    producer_latency: u16,
    pace: Pace,
}

impl Entry {
    /// From the first pass to the result.
    pub fn duration(&self) -> Cycle {
        Cycle::from(self.pace.span + self.pace.latency)
    }
}

/// The operand that arrives last.
struct Operands {
    ready: Cycle,
    producer: Serial,
    latency: u16,
}

impl Operands {
    #[inline]
    fn depend(&mut self, ready: Cycle, producer: Serial, latency: u16) {
        if ready > self.ready {
            *self = Operands { ready, producer, latency };
        }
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
    /// When the next instruction can execute, and when each bank can next be read.
    free: Cycle,
    banks: [Cycle; BANKS],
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
            free: past,
            banks: [past; BANKS],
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
    fn at_mut(&mut self, serial: Serial) -> &mut Entry {
        &mut self.entries[(serial % HISTORY) as usize]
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

    #[inline(always)]
    pub fn issue(&mut self, op: &Op, slot: usize, results: &mut VectorResults, now: Cycle, model: &Parameters) {
        let serial = self.next;
        let earliest_read = self.earliest_read(serial, now, model);
        let (mut operands, mut last_read) = (Operands { ready: LONG_AGO, producer: 0, latency: 0 }, LONG_AGO);
        self.at_mut(serial).reads = [0; BANKS];
        for read in op.vector_reads.iter() {
            let writer = results.vgprs[usize::from(read.vgpr)];
            let (bank, key) = (usize::from(read.vgpr) % BANKS, cache_key(slot, read.vgpr));
            let place = usize::from(read.position).min(2);
            if let Some(entry) =
                self.entry(writer).filter(|entry| entry.result + Cycle::from(model.valu.forwarding) > earliest_read)
            {
                operands.depend(entry.result, writer, entry.pace.latency);
                self.cache[bank][place] = Cached { key, usable: LONG_AGO };
                continue;
            }
            match self.cache[bank].iter().find(|cached| cached.key == key) {
                Some(cached) if cached.usable <= earliest_read => continue,
                Some(_) => {}
                None => {
                    self.cache[bank][place] =
                        Cached { key, usable: earliest_read + Cycle::from(model.valu.cache_delay) }
                }
            }
            self.at_mut(serial).reads[bank] += 1;
            last_read = last_read.max(self.read(serial, bank, earliest_read));
        }
        if op.touches_scalars {
            self.track_scalars(op, results, &mut operands, model);
        }
        op.vector_writes.iter().for_each(|&vgpr| results.vgprs[usize::from(vgpr)] = serial);
        results.note(op.port, serial);

        let entry = self.at_mut(serial);
        (entry.issue, entry.pace) = (now, op.pace);
        (entry.producer, entry.producer_latency) = (operands.producer, operands.latency);
        self.plan(serial, last_read, operands.ready);
        self.next = serial.wrapping_add(1);
    }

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
    #[inline]
    fn earliest_read(&self, serial: Serial, issue: Cycle, model: &Parameters) -> Cycle {
        let ahead = self.at(serial.wrapping_sub(model.valu.read_ahead)).execute + Cycle::from(model.valu.read_gap);
        ahead.max(issue + Cycle::from(model.valu.vector_lead))
    }

    /// Gives an instruction the first free cycle of a bank.
    #[inline(always)]
    fn read(&mut self, serial: Serial, bank: usize, earliest: Cycle) -> Cycle {
        let mut cycle = earliest.max(self.banks[bank]);
        while cycle <= self.last_taken && self.is_taken(bank, cycle) {
            cycle += 1;
        }
        self.banks[bank] = cycle + 1;
        self.at_mut(serial).banks[bank] = cycle + 1;
        cycle
    }

    /// Decides when an instruction executes, after those before it.
    #[inline(always)]
    fn plan(&mut self, serial: Serial, last_read: Cycle, operands: Cycle) {
        let (free, entry) = (self.free, self.at_mut(serial));
        let pace = entry.pace;
        let staged = free.max(entry.issue + Cycle::from(pace.lead)).max(last_read + Cycle::from(pace.extra));
        let start = staged.max(operands);
        entry.staged = staged + Cycle::from(pace.span);
        entry.execute = start + Cycle::from(pace.span);
        entry.result = entry.execute + Cycle::from(pace.latency);
        self.free = start + Cycle::from(pace.occupies);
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
        if self.banks[bank] > at {
            self.plan_again(bank, at, model);
        }
    }

    /// Plans the queue anew, from the instruction that was to read `bank` in the cycle `at`, if there is one.
    fn plan_again(&mut self, bank: usize, at: Cycle, model: &Parameters) {
        let next = self.next;
        let readers = |bank: usize, from: u32| {
            let entries = (from..HISTORY * 3 / 4).map(|back| (back, self.at(next.wrapping_sub(back))));
            entries.filter(move |(_, entry)| entry.reads[bank] > 0)
        };
        let Some((first, reader)) = readers(bank, 1).take_while(|(_, entry)| entry.banks[bank] > at).last() else {
            return;
        };
        if self.earliest_read(next.wrapping_sub(first), reader.issue, model) > at {
            return;
        }
        self.banks = std::array::from_fn(|bank| {
            readers(bank, first + 1).next().map_or(LONG_AGO, |(_, entry)| entry.banks[bank])
        });
        let before = self.at(next.wrapping_sub(first + 1));
        self.free = before.execute - Cycle::from(before.pace.span) + Cycle::from(before.pace.occupies);
        for serial in (1..=first).rev().map(|back| next.wrapping_sub(back)) {
            let Entry { issue, reads, producer, producer_latency, .. } = *self.at(serial);
            let (earliest_read, mut last_read) = (self.earliest_read(serial, issue, model), LONG_AGO);
            for (bank, count) in reads.into_iter().enumerate() {
                (0..count).for_each(|_| last_read = last_read.max(self.read(serial, bank, earliest_read)));
            }
            self.plan(serial, last_read, self.execute(producer) + Cycle::from(producer_latency));
        }
    }
}
