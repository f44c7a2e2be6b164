//! A machine function: blocks of instructions on virtual or physical registers.

use std::sync::Arc;

use wavesim_isa::{File, Part, Reg, Source, Target, WaveSize};

use super::header::{Header, StackObject};
use super::{Error, Inst, KernelInfo, Lanes, Problem, RegClass, RegOperand, Register, Span, VReg};

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub target: Target,
    /// What the user should know about how the target was chosen.
    pub target_note: Option<String>,
    pub wave_size: WaveSize,
    /// The blocks in layout order. The first is the entry block.
    pub blocks: Vec<Block>,
    pub registers: Vec<VirtualRegister>,
    pub stack: Vec<StackObject>,
    /// The size of the stack frame in bytes, if LLVM has already laid it out and written the prologue.
    pub frame_size: Option<u32>,
    /// What is needed to launch the function, if it is an entry point whose header has an `argumentInfo`.
    pub kernel: Option<KernelInfo>,
    pub source: Arc<Source>,
    pub(super) header: Header,
    /// The number that the next new virtual register is given.
    pub(super) next_number: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VirtualRegister {
    /// The register's number or name, without the `%`.
    pub name: String,
    pub class: RegClass,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The N of `bb.N`.
    pub number: u32,
    /// What follows the number in the block's label: the IR block's name, and attributes.
    pub suffix: String,
    pub successors: Vec<Successor>,
    /// The live-in registers, each with the text of its lane mask if it has one.
    pub live_ins: Vec<(Register, Option<String>)>,
    pub code: Vec<Inst>,
    /// The slot index of the block's start.
    pub slot: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Successor {
    /// An index into [`Function::blocks`].
    pub block: usize,
    pub probability: Option<String>,
}

impl Block {
    /// The position of the first terminator, or the end.
    pub fn first_terminator(&self) -> usize {
        self.code.iter().position(Inst::is_terminator).unwrap_or(self.code.len())
    }

    pub fn successors(&self) -> impl Iterator<Item = usize> {
        self.successors.iter().map(|successor| successor.block)
    }
}

impl Function {
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.code)
    }

    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.iter_mut().flat_map(|block| &mut block.code)
    }

    pub fn class(&self, vreg: VReg) -> &RegClass {
        &self.registers[vreg.index()].class
    }

    pub fn new_register(&mut self, class: RegClass) -> VReg {
        self.registers.push(VirtualRegister { name: self.next_number.to_string(), class });
        self.next_number += 1;
        VReg(self.registers.len() as u32 - 1)
    }

    /// The register file of an operand. Special registers count as scalar.
    pub fn file(&self, reg: &RegOperand) -> File {
        match reg.register {
            Register::Virtual(vreg) => self.class(vreg).file,
            Register::Physical(reg) => reg.file,
            Register::Scc | Register::Other(_) => File::Scalar,
        }
    }

    /// The part of its register that an operand names.
    pub fn span(&self, reg: &RegOperand) -> Span {
        reg.sub.unwrap_or_else(|| match reg.register {
            Register::Virtual(vreg) => Span::whole(self.class(vreg).width),
            Register::Physical(reg) if reg.part == Part::Whole => Span::dwords(0, reg.dwords),
            Register::Physical(_) => Span::LO16,
            Register::Other(name) if name.ends_with("_base") || name.ends_with("_limit") => Span::dwords(0, 2),
            Register::Scc | Register::Other(_) => Span::dwords(0, 1),
        })
    }

    pub fn lanes(&self, reg: &RegOperand) -> Lanes {
        self.span(reg).lanes()
    }

    /// An operand for the lanes `inner` of `reg`, counted from the first lane that `reg` names.
    pub fn part(&self, reg: RegOperand, inner: Span) -> RegOperand {
        let span = self.span(&reg).compose(inner);
        match reg.register {
            Register::Virtual(vreg) => RegOperand { sub: (span.count < self.class(vreg).width).then_some(span), ..reg },
            Register::Physical(whole) if whole.part == Part::Whole => {
                let first = 2 * u16::from(whole.first) + u16::from(span.first);
                RegOperand { register: Register::Physical(Reg::from_lanes(whole.file, first, span.count)), ..reg }
            }
            _ => reg,
        }
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            block.successors().for_each(|successor| predecessors[successor].push(index));
        }
        predecessors
    }

    /// Gives every block and instruction its slot index, as LLVM numbers them.
    pub fn renumber(&mut self) {
        let mut slots = (0..).step_by(16);
        for block in &mut self.blocks {
            let all = std::iter::once(&mut block.slot).chain(block.code.iter_mut().map(|inst| &mut inst.slot));
            all.zip(&mut slots).for_each(|(slot, next)| *slot = next);
        }
    }

    /// The slot index at which a block ends, which is where the next one starts.
    pub fn end_slot(&self, index: usize) -> u32 {
        let block = &self.blocks[index];
        let after_last = || block.code.last().map_or(block.slot, |inst| inst.slot) + 16;
        self.blocks.get(index + 1).map_or_else(after_last, |next| next.slot)
    }

    /// Sets a property in the function's header, such as `isSSA`.
    pub fn set_property(&mut self, key: &str, value: bool) {
        self.header.set(key, &value.to_string());
    }

    /// An error that says that the MIR at this line is wrong.
    pub fn invalid(&self, line: u32, message: impl Into<String>) -> Error {
        Problem::Invalid(message.into()).at(&self.source, line)
    }

    /// An error that says that `what`, at this line, is not implemented.
    pub fn unsupported(&self, line: u32, what: impl Into<String>) -> Error {
        Problem::Unsupported(what.into()).at(&self.source, line)
    }
}
