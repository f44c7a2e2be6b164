//! A machine function: blocks of instructions on virtual or physical registers.

use std::sync::Arc;

use super::header::{Header, StackObject};
use super::{
    Access, Error, Field, Form, Lanes, Operand, Problem, RegClass, RegFlags, RegOperand, Register, Span, VReg,
};
use super::{Kernel, names};
use crate::{Class, File, Flags, Instruction, Opcode, Part, Reg, Source, Type, WaveSize};

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub wave_size: WaveSize,
    /// In layout order; the first is the entry.
    pub blocks: Vec<Block>,
    pub registers: Vec<VirtualRegister>,
    pub stack: Vec<StackObject>,
    /// Present once the frame is laid out, and its prologue written.
    pub frame_size: Option<u32>,
    /// Absent unless the function is an entry point that says where its arguments arrive.
    pub kernel: Option<Kernel>,
    pub source: Arc<Source>,
    pub(super) header: Header,
    /// The number that the next new virtual register is given.
    pub(super) next_number: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VirtualRegister {
    /// Without the `%`: a number or a name.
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
    /// With the lane mask that each was written with, if any.
    pub live_ins: Vec<(Register, Option<String>)>,
    pub code: Vec<Inst>,
    /// The slot index of the block's start.
    pub slot: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Successor {
    pub block: usize,
    pub probability: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Inst {
    /// LLVM's name for the opcode.
    pub name: Arc<str>,
    pub op: Op,
    /// Results first, then the other explicit operands, then the implicit ones.
    pub operands: Vec<Operand>,
    /// Words before the opcode, such as `nofpexcept`.
    pub flags: String,
    /// Items after the operands, such as `debug-location !7`.
    pub annotations: Vec<String>,
    pub memory: Vec<Access>,
    /// The line that it was read from, or that of the instruction it was made for.
    pub line: u32,
    /// Its slot index, a multiple of 16. Deleting an instruction leaves the others' as they are.
    pub slot: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Real(Arc<Form>),
    Pseudo(Pseudo),
}

/// An instruction that the back end has to lower or remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pseudo {
    Copy,
    Phi,
    RegSequence,
    InsertSubreg,
    ExtractSubreg,
    SubregToReg,
    ImplicitDef,
    /// Emits nothing, but may keep registers alive: `KILL` and the like.
    Marker,
    /// Emits nothing, and nothing is scheduled across it.
    Boundary,
    If,
    Else,
    IfBreak,
    Loop,
    EndCf,
    Call,
    Return,
    /// The address of a symbol.
    Address,
    Fence,
    /// A 64-bit move that may take two instructions.
    Move64,
    /// Replaces the element of a tuple that M0 selects.
    IndexedWrite,
    /// Stores VGPRs to a stack object.
    Spill,
    Reload,
}

impl Op {
    fn known(name: &str) -> Op {
        Op::from_name(name).unwrap_or_else(|| panic!("{name} is not an opcode"))
    }

    pub fn from_name(name: &str) -> Option<Op> {
        names::pseudo(name).map(Op::Pseudo).or_else(|| Form::parse(name).map(|form| Op::Real(form.into())))
    }
}

impl Inst {
    /// An instruction with these explicit operands, and the implicit ones of its opcode.
    ///
    /// # Panics
    /// If `name` is not a known opcode.
    pub fn new(name: &str, operands: impl IntoIterator<Item = Operand>, line: u32) -> Inst {
        let op = Op::known(name);
        let (flags, annotations, memory) = Default::default();
        let operands = operands.into_iter().collect();
        let mut inst = Inst { name: name.into(), op, operands, flags, annotations, memory, line, slot: 0 };
        inst.add_implied_operands();
        inst
    }

    /// Changes the opcode to one that suits the operands as they are.
    ///
    /// # Panics
    /// If `name` is not a known opcode.
    pub fn rename(&mut self, name: &str) {
        (self.name, self.op) = (name.into(), Op::known(name));
    }

    pub fn form(&self) -> Option<&Form> {
        if let Op::Real(form) = &self.op { Some(form) } else { None }
    }

    pub fn pseudo(&self) -> Option<Pseudo> {
        if let Op::Pseudo(pseudo) = self.op { Some(pseudo) } else { None }
    }

    pub fn is(&self, pseudo: Pseudo) -> bool {
        self.pseudo() == Some(pseudo)
    }

    pub fn opcode(&self) -> Option<Opcode> {
        self.form().map(|form| form.opcode)
    }

    pub fn class(&self) -> Option<Class> {
        self.opcode().map(Opcode::class)
    }

    /// The register at a position where the opcode always has one; the reader has checked that.
    pub fn reg(&self, at: usize) -> RegOperand {
        *self.operands[at].reg().expect("the opcode has a register here")
    }

    pub fn regs(&self) -> impl Iterator<Item = &RegOperand> {
        self.operands.iter().filter_map(Operand::reg)
    }

    pub fn regs_mut(&mut self) -> impl Iterator<Item = &mut RegOperand> {
        self.operands.iter_mut().filter_map(Operand::reg_mut)
    }

    pub fn defs(&self) -> impl Iterator<Item = &RegOperand> {
        self.regs().filter(|reg| reg.is_def())
    }

    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> {
        self.form().into_iter().flat_map(Form::ties).chain(self.is(Pseudo::IndexedWrite).then_some((1, 0)))
    }

    pub fn is_terminator(&self) -> bool {
        match &self.op {
            Op::Real(form) => form.is_terminator(),
            Op::Pseudo(pseudo) => matches!(pseudo, Pseudo::If | Pseudo::Else | Pseudo::Loop | Pseudo::Return),
        }
    }

    /// Whether control never goes on to the next instruction.
    pub fn never_continues(&self) -> bool {
        self.is(Pseudo::Return) || self.class() == Some(Class::End) || self.opcode() == Some(Opcode::s_branch)
    }

    pub fn writes_exec(&self) -> bool {
        self.defs().any(|def| def.register.physical().is_some_and(|reg| reg.overlaps(Reg::scalar(Reg::EXEC, 2))))
    }

    /// Whether it does more than write its registers.
    pub fn has_side_effects(&self) -> bool {
        use Class::*;
        let sets_mode = self.defs().any(|def| matches!(def.register, Register::Other(_)));
        match &self.op {
            _ if sets_mode || self.writes_exec() || self.is_terminator() => true,
            Op::Real(form) => match form.opcode.class() {
                _ if form.opcode.has(Flags::RELATIVE) || self.defs().next().is_none() => true,
                ScalarLoad | LdsLoad | VmemLoad => self.memory.iter().any(Access::is_ordered),
                LdsPermute => false,
                class => !(class.is_valu() || class.is_salu()) || form.opcode == Opcode::s_getreg_b32,
            },
            Op::Pseudo(pseudo) => {
                matches!(
                    pseudo,
                    Pseudo::Marker | Pseudo::Boundary | Pseudo::EndCf | Pseudo::Fence | Pseudo::Spill | Pseudo::Call
                )
            }
        }
    }

    /// The implicit operands that the opcode itself stands for.
    pub fn implied_operands(&self) -> Vec<RegOperand> {
        let Some(form) = self.form() else { return Vec::new() };
        let opcodes = || std::iter::once(form.opcode).chain(form.dual);
        let has = |flags| opcodes().any(|opcode| opcode.has(flags));
        let mask_in = form.implies_vcc() && opcodes().any(|opcode| opcode.info().src.contains(&Type::Mask));
        let mask_out = form.implies_vcc() && (form.opcode.info().dst == Some(Type::Mask) || has(Flags::CARRY_OUT));
        let physical = |first, dwords| Register::Physical(Reg::scalar(first, dwords));
        let (vcc, exec) = (physical(Reg::VCC, 2), physical(Reg::EXEC, 2));
        let (def, read) = (RegFlags::IMPLICIT | RegFlags::DEF, RegFlags::IMPLICIT);
        let all = [
            (mask_out, vcc, def),
            (has(Flags::WRITES_EXEC), exec, def),
            (has(Flags::WRITES_SCC), Register::Scc, def),
            (has(Flags::READS_SCC), Register::Scc, read),
            (mask_in || has(Flags::READS_VCC), vcc, read),
            (has(Flags::READS_M0), physical(Reg::M0, 1), read),
            (has(Flags::READS_EXEC) || Instruction::new(form.opcode).obeys_exec(), exec, read),
        ];
        let present = all.into_iter().filter(|(present, ..)| *present);
        present.map(|(_, register, flags)| RegOperand { register, sub: None, flags }).collect()
    }

    /// Adds what a hand-written instruction left out, so that every dependence is an operand.
    pub(super) fn add_implied_operands(&mut self) {
        for implied in self.implied_operands() {
            if !self.regs().any(|reg| reg.stands_for(&implied)) {
                self.operands.push(implied.into());
            }
        }
        let early = self.form().filter(|form| form.clobbers_early()).and_then(|form| form.position(Field::Dst));
        if let Some(dst) = early.and_then(|at| self.operands[at].reg_mut()) {
            dst.flags |= RegFlags::EARLY_CLOBBER;
        }
    }
}

impl RegOperand {
    /// Whether this is the operand `implied`, or its wave32 half.
    pub fn stands_for(&self, implied: &RegOperand) -> bool {
        let same = match (self.register, implied.register) {
            (Register::Physical(a), Register::Physical(b)) => (a.file, a.first) == (b.file, b.first),
            (a, b) => a == b,
        };
        same && self.is_implicit() && self.is_def() == implied.is_def()
    }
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

    /// The file that an operand is in. Special registers count as scalar.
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

    /// The operand for a part of what `reg` names.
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

    /// A property from the function's header, such as `isSSA`.
    pub fn property(&self, key: &str) -> Option<bool> {
        self.header.value(key)?.parse().ok()
    }

    pub fn set_property(&mut self, key: &str, value: bool) {
        self.header.set(key, &value.to_string());
    }

    pub fn invalid(&self, line: u32, message: impl Into<String>) -> Error {
        Problem::Invalid(message.into()).at(&self.source, line)
    }

    pub fn unsupported(&self, line: u32, what: impl Into<String>) -> Error {
        Problem::Unsupported(what.into()).at(&self.source, line)
    }
}

impl Reg {
    /// Its first 16-bit lane in its file.
    pub fn first_lane(self) -> u16 {
        2 * u16::from(self.first) + u16::from(self.part == Part::Hi)
    }

    /// The register that holds `count` 16-bit lanes, from lane `first` of its file.
    pub fn from_lanes(file: File, first: u16, count: u8) -> Reg {
        let half = count == 1 && file == File::Vector;
        let part = if half { [Part::Lo, Part::Hi][usize::from(first % 2)] } else { Part::Whole };
        Reg { file, first: (first / 2) as u8, dwords: count.div_ceil(2), part }
    }
}
