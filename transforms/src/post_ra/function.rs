//! An editable form of machine code, in which branches and addresses name blocks and objects and not byte offsets.

use wavesim_isa::{
    Class, Delay, Descriptor, File, Instruction, Metadata, Opcode, Reg, Remark, SourceLine, Target, WaveSize, message,
};

/// A kernel with the functions that it calls, or a fragment.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub target: Target,
    pub wave_size: WaveSize,
    /// The blocks in layout order, starting with the entry. A fragment ends when control runs off the last block.
    pub blocks: Vec<Block>,
    /// The kernel descriptor, which a fragment does not have. When the function is written, the descriptor's register
    /// counts are raised to cover the code.
    pub descriptor: Option<Descriptor>,
    pub metadata: Option<Metadata>,
    /// The registers that are live at the end of a fragment.
    pub live_out: Vec<Reg>,
    pub data: Vec<Data>,
}

/// Straight-line code. Only the last item may be a branch, a call or an end.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub items: Vec<Item>,
    /// The name of the called function that starts here.
    pub symbol: Option<String>,
}

/// A machine instruction with its annotations, in the role of LLVM's `MachineInstr`.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub instruction: Instruction,
    /// The index of the block that a branch or call goes to.
    pub target: Option<usize>,
    /// For each of the two adds after an `s_getpc_b64`, the address that they compute.
    pub address_of: Option<Address>,
    /// Registers that must be ready here although the instruction does not name them.
    pub implicit_reads: Vec<Reg>,
    pub memory: MemoryFacts,
    /// Whether this is a wait that orders memory for other waves. No pass may move or weaken such a wait.
    pub fence: bool,
    /// The instruction's line in the input file, counted from 1.
    pub line: Option<u32>,
    /// The line of the kernel's source code that it was compiled from.
    pub origin: Option<SourceLine>,
    pub(super) hints: Hints,
}

/// What the compiler knew about a memory access. By default nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryFacts {
    /// Nothing writes these bytes while the kernel runs.
    pub invariant: bool,
    /// The access is volatile or atomic, so it keeps its place among all other accesses.
    pub ordered: bool,
}

/// The `s_delay_alu` and `s_clause` that apply to an instruction. Both refer to later instructions by counting, which
/// any edit would invalidate. So they are stored on the instruction that they apply to, and become instructions again
/// only when the text is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hints {
    pub delays: [Delay; 2],
    /// Whether its delay may be packed into the free second slot of the previous `s_delay_alu`.
    pub shares_delay: bool,
    /// Adjacent instructions with the same number form a clause.
    pub clause: Option<u32>,
}

impl Default for Hints {
    fn default() -> Self {
        Self { delays: [Delay::None; 2], shares_delay: false, clause: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Block(usize),
    /// An offset from the start of `Function::data[object]`.
    Data {
        object: usize,
        offset: i64,
    },
}

/// A constant table or a device global.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub symbol: Option<String>,
    pub bytes: Vec<u8>,
    pub align: u32,
    pub writable: bool,
    /// The pointers in `bytes`, each as its offset and its target, sorted by offset.
    pub pointers: Vec<(usize, Address)>,
}

impl Item {
    pub fn new(instruction: Instruction) -> Self {
        Self {
            instruction,
            target: None,
            address_of: None,
            implicit_reads: Vec::new(),
            memory: MemoryFacts::default(),
            fence: false,
            line: None,
            origin: None,
            hints: Hints::default(),
        }
    }

    /// A new item that is added for the sake of this one, and so takes its source location.
    pub(super) fn derived(&self, instruction: Instruction) -> Self {
        Self { line: self.line, origin: self.origin.clone(), ..Self::new(instruction) }
    }

    /// A new wait, `s_nop` or similar instruction with only an immediate operand, at this item's source location.
    pub(super) fn control(&self, opcode: Opcode, imm: i32) -> Self {
        self.derived(Instruction { imm, ..Instruction::new(opcode) })
    }

    /// How a report refers to the instruction.
    pub(super) fn describe(&self) -> String {
        match self.line {
            Some(line) => format!("`{}` on line {line}", self.opcode().name()),
            None => format!("`{}`", self.instruction),
        }
    }

    pub(super) fn remark(&self, message: String) -> Remark {
        Remark { line: self.line, message }
    }

    pub(super) fn opcode(&self) -> Opcode {
        self.instruction.opcode
    }

    pub(super) fn class(&self) -> Class {
        self.opcode().class()
    }

    pub(super) fn is_call(&self) -> bool {
        self.opcode().is_call()
    }

    pub(crate) fn ends_block(&self) -> bool {
        matches!(self.class(), Class::Branch | Class::End)
    }

    /// Whether this is the message that releases the wave's VGPRs before the wave ends.
    pub(super) fn frees_vgprs(&self) -> bool {
        self.opcode() == Opcode::s_sendmsg && self.instruction.imm == message::DEALLOC_VGPRS
    }

    pub(super) fn is_return(&self) -> bool {
        matches!(self.opcode(), Opcode::s_setpc_b64 | Opcode::s_rfe_b64) && self.target.is_none()
    }

    /// Whether the next instruction in the layout can be the next to run.
    pub(super) fn falls_through(&self) -> bool {
        !self.opcode().never_continues() && !self.is_call()
    }
}

impl Function {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.blocks.iter().flat_map(|block| &block.items)
    }

    /// The blocks whose address code or data holds.
    pub(super) fn addressed_blocks(&self) -> impl Iterator<Item = usize> {
        let pointers = self.data.iter().flat_map(|data| data.pointers.iter().map(|&(_, address)| address));
        self.items().filter_map(|item| item.address_of).chain(pointers).filter_map(|address| match address {
            Address::Block(block) => Some(block),
            Address::Data { .. } => None,
        })
    }

    /// Every register that the code reads or writes, as often as it is named.
    pub(super) fn named_regs(&self) -> impl Iterator<Item = Reg> {
        let wave = self.wave_size;
        self.items().flat_map(move |item| item.instruction.read_regs(wave).chain(item.instruction.written_regs(wave)))
    }

    /// The VGPRs that a wave needs: those that the code names, or more if the descriptor says so.
    pub fn vgprs(&self) -> u32 {
        let named = self.named_regs().filter(|reg| reg.file == File::Vector).map(|reg| reg.indices().end as u32);
        named.chain(self.descriptor.as_ref().map(|descriptor| descriptor.vgprs)).max().unwrap_or(0)
    }
}
