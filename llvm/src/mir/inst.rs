//! One instruction of MIR.

use std::sync::Arc;

use wavesim_isa::{Class, Flags, Instruction, Opcode, Reg, Type};

use super::{Access, Field, Form, Operand, Pseudo, RegFlags, RegOperand, Register};

#[derive(Clone, Debug)]
pub struct Inst {
    /// LLVM's name for the opcode.
    pub name: Arc<str>,
    pub op: Op,
    /// The operands in LLVM's order: the results, the other explicit operands, and then the implicit ones.
    pub operands: Vec<Operand>,
    /// The flags that precede the opcode, such as `nofpexcept`.
    pub flags: String,
    /// The items that follow the operands, such as `debug-location !7`.
    pub annotations: Vec<String>,
    pub memory: Vec<Access>,
    /// The line that it was read from. An instruction that a pass adds takes the line of the one that caused it.
    pub line: u32,
    /// Its slot index, a multiple of 16 as in LLVM. Deleting an instruction does not renumber the others.
    pub slot: u32,
}

/// An opcode: either a machine instruction, or a pseudo-instruction that has yet to be lowered.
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

    /// The register operand at this position.
    ///
    /// # Panics
    ///
    /// If that operand is not a register. The reader has checked each operand against its opcode.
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

    /// The tied operands, as positions `(source, destination)`.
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

    /// Whether the instruction has an effect other than writing its results, so that it must stay even if they are
    /// dead.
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

    /// The implicit operands that every instruction with this opcode has, such as the use of EXEC by a vector
    /// instruction.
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

    /// Adds the implicit operands and the early-clobber flag that hand-written MIR may leave out, so that passes see
    /// every dependence as an operand.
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
    /// Whether this is the implicit operand `implied`. In wave32 it may name only the low half of VCC or EXEC.
    pub(super) fn stands_for(&self, implied: &RegOperand) -> bool {
        let same = match (self.register, implied.register) {
            (Register::Physical(a), Register::Physical(b)) => (a.file, a.first) == (b.file, b.first),
            (a, b) => a == b,
        };
        same && self.is_implicit() && self.is_def() == implied.is_def()
    }
}
