//! The properties of each statement that the rules need.

use wavesim_isa::{
    Class, Family, File, Format, Instruction, Opcode, Part, Program, Reg, RegSet, Target, Wait, WaveSize, message,
};

use super::breach::{AccessKind, Breach};
use super::finding::Finding;
use crate::exec::{Access, Wave};

/// A class of memory operations that a wait counter tracks. `lgkmcnt` counts both `Lds` and `Scalar`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Queue {
    /// Vector memory loads and returning atomics, which complete in order.
    Loads,
    /// Vector memory stores and other atomics, which complete in order.
    Stores,
    /// Every LDS instruction. They complete in order.
    Lds,
    /// Scalar loads and returning messages, which complete in any order.
    Scalar,
}

impl Queue {
    /// How many of its operations a wait leaves outstanding, if the wait covers it.
    pub fn count_in(self, wait: &Wait) -> Option<u8> {
        match self {
            Queue::Loads => wait.vmcnt,
            Queue::Stores => wait.vscnt,
            Queue::Lds => wait.lgkmcnt.or(wait.dscnt),
            Queue::Scalar => wait.lgkmcnt.or(wait.kmcnt),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Facts<'a> {
    pub at: u32,
    pub instruction: &'a Instruction,
    pub class: Class,
    pub target: &'a Target,
    pub wave_size: WaveSize,
    pub reads: RegSet,
    pub writes: RegSet,
    /// The queues that the instruction enters. A flat access enters two.
    pub queues: &'static [Queue],
    pub wait: Option<Wait>,
}

/// A memory instruction that a wave has just executed.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub facts: &'a Facts<'a>,
    pub access: &'a Access,
    /// The wave after the instruction.
    pub wave: &'a Wave,
}

/// What is known about the lanes of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    Unknown,
    /// Whether any is active and, for a flat access, whether any went to each space.
    Known {
        active: bool,
        global: bool,
        lds: bool,
        scratch: bool,
    },
}

impl<'a> Facts<'a> {
    pub fn of_program(program: &'a Program) -> Vec<Facts<'a>> {
        (0..program.code.len()).map(|index| Facts::of(program, index)).collect()
    }

    /// The facts are larger than their statement, so an analysis that visits it only a few times keeps no table.
    pub fn of(program: &'a Program, index: usize) -> Facts<'a> {
        Facts::new(&program.code[index].instruction, index as u32, program)
    }

    pub fn new(instruction: &'a Instruction, at: u32, program: &'a Program) -> Facts<'a> {
        let wave_size = program.wave_size;
        Facts {
            at,
            instruction,
            class: instruction.opcode.class(),
            target: &program.target,
            wave_size,
            reads: instruction.reads(wave_size),
            writes: instruction.writes(wave_size),
            queues: queues(instruction),
            wait: instruction.wait(),
        }
    }

    pub fn index(&self) -> usize {
        self.at as usize
    }

    pub fn opcode(&self) -> Opcode {
        self.instruction.opcode
    }

    /// A finding at this statement.
    pub fn finding(&self, breach: Breach) -> Finding {
        Finding::new(self.index(), breach)
    }

    /// Whether a memory instruction loads, stores or is an atomic.
    pub fn access_kind(&self) -> AccessKind {
        match self.class {
            Class::LdsStore | Class::VmemStore => AccessKind::Store,
            Class::LdsAtomic | Class::VmemAtomic => AccessKind::Atomic,
            _ => AccessKind::Load,
        }
    }

    pub fn is_flat(&self) -> bool {
        self.queues.len() == 2
    }

    pub fn accesses_memory(&self) -> bool {
        self.class.is_memory() && self.class != Class::LdsPermute
    }

    /// Whether it can read or write the contents of LDS.
    pub fn may_access_lds(&self) -> bool {
        self.queues.contains(&Queue::Lds) && self.class != Class::LdsPermute
    }

    /// Whether it is a vector access that can reach global memory.
    pub fn may_access_global(&self) -> bool {
        self.class.is_vmem() && self.opcode().format() != Format::Scratch
    }

    /// For a memory instruction: whether a register is added to its base address, or in scratch to the immediate.
    pub fn has_register_offset(&self) -> bool {
        let offsets: &[usize] = match self.opcode().format() {
            Format::Scratch => &[Instruction::ADDRESS, Instruction::BASE],
            _ if self.class == Class::ScalarLoad => &[Instruction::SOFFSET],
            _ => &[Instruction::ADDRESS],
        };
        offsets.iter().any(|&slot| self.instruction.src[slot].reg().is_some_and(|reg| !reg.is_null()))
    }

    pub fn releases_vgprs(&self) -> bool {
        self.opcode() == Opcode::s_sendmsg && self.instruction.imm & 0xff == message::DEALLOC_VGPRS
    }

    pub fn calls(&self) -> bool {
        self.opcode().is_call()
    }

    pub fn calls_or_returns(&self) -> bool {
        self.calls() || self.opcode() == Opcode::s_setpc_b64
    }

    pub fn writes_exec(&self) -> bool {
        scalar_bits(&self.writes) & EXEC_BITS != 0
    }

    pub fn read_regs(&self) -> impl Iterator<Item = Reg> + use<> {
        self.instruction.read_regs(self.wave_size)
    }

    pub fn written_regs(&self) -> impl Iterator<Item = Reg> + use<> {
        self.instruction.written_regs(self.wave_size)
    }

    pub fn written_vgprs(&self) -> impl Iterator<Item = Reg> + use<> {
        self.written_regs().filter(|reg| reg.file == File::Vector)
    }
}

fn queues(instruction: &Instruction) -> &'static [Queue] {
    let opcode = instruction.opcode;
    let returns = instruction.dst.reg().is_some();
    match (opcode.class(), opcode.format()) {
        (class, _) if class.is_lds() => &[Queue::Lds],
        (_, Format::Flat) if returns => &[Queue::Loads, Queue::Lds],
        (_, Format::Flat) => &[Queue::Stores, Queue::Lds],
        (class, _) if class.is_vmem() && returns => &[Queue::Loads],
        (class, _) if class.is_vmem() => &[Queue::Stores],
        (_, Format::Mimg) if opcode.family() == Family::ImageStore => &[Queue::Stores],
        (_, Format::Mimg) => &[Queue::Loads],
        (Class::ScalarLoad | Class::Message, _) if returns => &[Queue::Scalar],
        _ => &[],
    }
}

pub const EXEC_BITS: u128 = 3 << Reg::EXEC;

/// The scalar registers of a set, with a bit for each operand code.
pub fn scalar_bits(set: &RegSet) -> u128 {
    u128::from(set.scalar[1]) << 64 | u128::from(set.scalar[0])
}

/// Whether two operands have a bit in common: the halves of a VGPR do not.
pub fn share_bits(a: Reg, b: Reg) -> bool {
    a.overlaps(b) && (a.part == b.part || a.part == Part::Whole || b.part == Part::Whole)
}

/// The registers of a tuple, one at a time.
pub fn singles(reg: Reg) -> impl Iterator<Item = Reg> {
    reg.indices().map(move |index| Reg { first: index as u8, dwords: 1, ..reg })
}
