//! Finds the loops in which a wave waits for another to change memory.
//!
//! An atomic load is often the same instruction as a plain one, so a flag or a lock can be known only
//! by the code around it.

use std::ops::RangeInclusive;

use crate::{Class, Format, Instruction, Program, RegSet, WaveSize};

/// The most instructions in a loop that counts as doing nothing but wait. Code at -O0 needs this many.
const LONGEST_LOOP: usize = 96;

/// A load or a returning atomic that is repeated at one address until its result lets the wave go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Poll {
    /// Index of its statement.
    pub read: usize,
    pub body: RangeInclusive<usize>,
    /// False if the address passes through scratch, as at -O0, and so may change from trip to trip.
    pub is_certain: bool,
}

impl Instruction {
    /// Whether it is an atomic on global memory, or a load that goes past the caches, as an atomic or volatile one does.
    pub fn is_coherent(&self) -> bool {
        match self.opcode.class() {
            Class::VmemLoad | Class::ScalarLoad => self.mods.cache.glc && !is_scratch(self),
            class => class == Class::VmemAtomic,
        }
    }
}

impl Program {
    pub fn polls(&self) -> Vec<Poll> {
        let loops = self.code.iter().enumerate().filter_map(|(last, statement)| {
            let first = statement.target.filter(|_| !statement.instruction.opcode.is_call())? as usize;
            (first <= last && last - first < LONGEST_LOOP).then_some(first..=last)
        });
        loops.flat_map(|body| self.polls_in(body)).collect()
    }

    /// Whether a workgroup may go on only once another has changed global memory.
    pub fn may_wait_for_other_groups(&self) -> bool {
        self.code.iter().any(|statement| statement.instruction.is_coherent())
            || self.polls().iter().any(|poll| !self.code[poll.read].instruction.opcode.class().is_lds())
    }

    /// A loop that stores, has a barrier or moves through memory is doing work, and has no polls.
    fn polls_in(&self, body: RangeInclusive<usize>) -> Vec<Poll> {
        let code = self.code[body.clone()].iter().map(|statement| &statement.instruction);
        let is_shared = |op: &Instruction| {
            let class = op.opcode.class();
            let is_argument_load = class == Class::ScalarLoad && !op.mods.cache.glc;
            class == Class::Barrier || class.is_memory() && !is_scratch(op) && !is_argument_load
        };
        if !code.clone().any(is_shared) || code.clone().any(|op| is_shared(op) && op.dst.reg().is_none()) {
            return Vec::new();
        }
        let mut polls = Vec::new();
        let mut flow = LoopFlow::new(code.clone(), self.wave_size);
        for (read, op) in body.clone().zip(code) {
            if is_shared(op) {
                let address = [Instruction::ADDRESS, Instruction::BASE].map(|slot| op.src[slot].reg());
                let address: RegSet = address.into_iter().flatten().collect();
                if flow.varying.intersects(&address) {
                    return Vec::new();
                }
                polls.push(Poll { read, body: body.clone(), is_certain: !flow.from_scratch.intersects(&address) });
            }
            flow.step(op, is_shared(op));
        }
        if flow.decides_a_branch { polls } else { Vec::new() }
    }
}

fn is_scratch(instruction: &Instruction) -> bool {
    instruction.opcode.format() == Format::Scratch
}

/// What the registers hold at a point of one trip round a loop.
struct LoopFlow {
    wave: WaveSize,
    /// These may differ from trip to trip.
    varying: RegSet,
    /// These were reloaded from scratch or from the lanes of a VGPR, which is not followed.
    from_scratch: RegSet,
    /// These depend on what was read from shared memory in this trip.
    from_memory: RegSet,
    decides_a_branch: bool,
}

impl LoopFlow {
    fn new<'a>(body: impl Iterator<Item = &'a Instruction>, wave: WaveSize) -> LoopFlow {
        let varying = body.fold(RegSet::default(), |written, op| written | op.writes(wave));
        let none = RegSet::default();
        LoopFlow { wave, varying, from_scratch: none, from_memory: none, decides_a_branch: false }
    }

    fn step(&mut self, op: &Instruction, reads_shared_memory: bool) {
        let (reads, writes) = (op.reads(self.wave), op.writes(self.wave));
        // Lanes that have left the loop do not move the addresses of the others.
        let operands = reads - RegSet::from_iter([crate::Reg::exec(self.wave)]);
        let is_reload = is_scratch(op) || op.opcode == crate::Opcode::v_readlane_b32;
        let assign = |set: &mut RegSet, is_member: bool| *set = if is_member { *set | writes } else { *set - writes };
        let is_varying = reads_shared_memory || !is_reload && self.varying.intersects(&operands);
        let is_from_scratch = is_reload || self.from_scratch.intersects(&operands);
        let is_from_memory = reads_shared_memory || self.from_memory.intersects(&reads);
        self.decides_a_branch |= op.opcode.class() == Class::Branch && (is_from_memory || is_from_scratch);
        assign(&mut self.varying, is_varying);
        assign(&mut self.from_scratch, is_from_scratch);
        assign(&mut self.from_memory, is_from_memory);
    }
}
