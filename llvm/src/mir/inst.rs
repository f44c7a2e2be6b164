//! One instruction of MIR.

use std::sync::Arc;

use wavesim_isa::{Class, Flags, Instruction, Opcode, Reg, Type};

use super::{Access, Field, Form, Operand, Pseudo, RegFlags, RegOperand, Register};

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

impl Op {
    fn known(name: &str) -> Op {
        Op::from_name(name).unwrap_or_else(|| panic!("{name} is not an opcode"))
    }

    pub fn from_name(name: &str) -> Option<Op> {
        Pseudo::from_name(name).map(Op::Pseudo).or_else(|| Form::parse(name).map(|form| Op::Real(form.into())))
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
    pub(super) fn implied_operands(&self) -> Vec<RegOperand> {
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
    pub(super) fn stands_for(&self, implied: &RegOperand) -> bool {
        let same = match (self.register, implied.register) {
            (Register::Physical(a), Register::Physical(b)) => (a.file, a.first) == (b.file, b.first),
            (a, b) => a == b,
        };
        same && self.is_implicit() && self.is_def() == implied.is_def()
    }
}
