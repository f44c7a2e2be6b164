//! Checks that each instruction has the operands of its opcode, so that passes can rely on them.

use std::collections::HashSet;

use wavesim_isa::{Flags, Reg, Type};

use super::error::invalid;
use super::{Error, Field, Function, Inst, Op, Operand, Problem, Pseudo, RegOperand};

/// The kind of operand that an opcode expects at one position.
#[derive(Clone, Copy)]
enum OperandKind {
    Result,
    Register,
    /// A register, a constant or an address.
    Value,
    Number,
    /// A number, or its symbolic spelling.
    Immediate,
    Block,
    SubIndex,
    Stack,
}

impl OperandKind {
    fn of(field: Field) -> OperandKind {
        match field {
            _ if field.is_def() => OperandKind::Result,
            Field::Src(_) | Field::DualSrc(_) | Field::Unused => OperandKind::Value,
            Field::Tied(_) | Field::TiedData | Field::IndexedDst => OperandKind::Register,
            Field::Target => OperandKind::Block,
            Field::Imm => OperandKind::Immediate,
            _ => OperandKind::Number,
        }
    }

    fn accepts(self, operand: &Operand) -> bool {
        match (self, operand) {
            (OperandKind::Result, Operand::Reg(reg)) => reg.is_def(),
            (OperandKind::Register | OperandKind::Value, Operand::Reg(reg)) => !reg.is_def(),
            (OperandKind::Value | OperandKind::Number | OperandKind::Immediate, Operand::Imm(_))
            | (OperandKind::Value | OperandKind::Immediate, Operand::Other(_))
            | (OperandKind::Value | OperandKind::Stack, Operand::Stack(_))
            | (OperandKind::Block, Operand::Block(_))
            | (OperandKind::SubIndex, Operand::SubIndex(_)) => true,
            _ => false,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            OperandKind::Result => "a result, written before the `=`",
            OperandKind::Register => "a source register",
            OperandKind::Value => "a source register or a constant",
            OperandKind::Number | OperandKind::Immediate => "a number",
            OperandKind::Block => "a block",
            OperandKind::SubIndex => "a subregister index",
            OperandKind::Stack => "a stack object",
        }
    }
}

/// The operands that a pseudo-instruction expects, or `None` if it takes any. `count` is the number that it was given,
/// which sizes the lists of a `PHI` and a `REG_SEQUENCE`.
fn kinds(pseudo: Pseudo, count: usize) -> Option<Vec<OperandKind>> {
    use OperandKind::*;
    let pairs = |second| std::iter::once(Result).chain([Register, second].repeat(count / 2)).collect();
    Some(match pseudo {
        Pseudo::Copy => vec![Result, Register],
        Pseudo::Phi => pairs(Block),
        Pseudo::RegSequence => pairs(SubIndex),
        Pseudo::InsertSubreg => vec![Result, Register, Register, SubIndex],
        Pseudo::ExtractSubreg => vec![Result, Register, SubIndex],
        Pseudo::SubregToReg => vec![Result, Number, Register, SubIndex],
        Pseudo::ImplicitDef => vec![Result],
        Pseudo::If | Pseudo::Else => vec![Result, Register, Block],
        Pseudo::IfBreak => vec![Result, Register, Register],
        Pseudo::Loop => vec![Register, Block],
        Pseudo::EndCf => vec![Register],
        Pseudo::Call => vec![Result, Register, Value, Value],
        Pseudo::Address => vec![Result, Value, Value],
        Pseudo::Fence => vec![Number, Number],
        Pseudo::IndexedWrite => vec![Result, Register, Value, Number],
        Pseudo::Move64 => vec![Result, Value],
        Pseudo::Spill => vec![Register, Stack, Register, Number],
        Pseudo::Reload => vec![Result, Stack, Register, Number],
        Pseudo::Marker | Pseudo::Boundary | Pseudo::Return => return None,
    })
}

impl Inst {
    /// The operands that are not marked implicit.
    pub fn explicit(&self) -> &[Operand] {
        let implicit = self.operands.iter().position(|operand| operand.reg().is_some_and(RegOperand::is_implicit));
        &self.operands[..implicit.unwrap_or(self.operands.len())]
    }

    pub(super) fn check_shape(&self) -> Result<(), Problem> {
        let (name, given) = (&self.name, self.explicit());
        let is_implicit = |operand: &Operand| operand.reg().is_some_and(RegOperand::is_implicit);
        if !self.operands[given.len()..].iter().all(is_implicit) {
            return invalid(format!("the implicit operands of {name} must come last"));
        }
        let wanted = match &self.op {
            Op::Real(form) => form.fields.iter().map(|&field| OperandKind::of(field)).collect(),
            Op::Pseudo(pseudo) => match kinds(*pseudo, given.len()) {
                Some(kinds) => kinds,
                None => return Ok(()),
            },
        };
        if given.len() != wanted.len() {
            let (wanted, given) = (wanted.len(), given.len());
            return invalid(format!("{name} has {wanted} explicit operands in LLVM 22, results included, not {given}"));
        }
        match wanted.iter().zip(given).position(|(kind, operand)| !kind.accepts(operand)) {
            Some(at) => invalid(format!("operand {} of {name} must be {}", at + 1, wanted[at].describe())),
            None => Ok(()),
        }
    }

    /// The explicit operands that are lane masks, with one bit for each lane of the wave.
    pub fn masks(&self) -> impl Iterator<Item = RegOperand> {
        let is_mask = move |at: usize, reg: &RegOperand| match &self.op {
            Op::Real(form) => match form.fields[at] {
                Field::CarryOut => true,
                Field::Dst if form.opcode.class().is_salu() && form.opcode.has(Flags::WRITES_EXEC) => true,
                Field::Dst if reg.register.physical().is_some_and(|reg| reg.overlaps(Reg::scalar(Reg::EXEC, 1))) => {
                    true
                }
                Field::Dst => form.opcode.info().dst == Some(Type::Mask),
                Field::Src(slot) => form.opcode.info().src.get(slot) == Some(&Type::Mask),
                _ => false,
            },
            Op::Pseudo(pseudo) => {
                matches!(pseudo, Pseudo::If | Pseudo::Else | Pseudo::IfBreak | Pseudo::Loop | Pseudo::EndCf)
            }
        };
        let regs = self.explicit().iter().enumerate().filter_map(|(at, operand)| Some((at, *operand.reg()?)));
        regs.filter(move |(at, reg)| is_mask(*at, reg)).map(|(_, reg)| reg)
    }
}

impl Function {
    /// Checks subregister indexes and stack objects. This needs every register's class, so it runs after the whole body
    /// has been read.
    pub(super) fn check_operands(&self) -> Result<(), Error> {
        let stack = self.stack.iter().map(|object| object.id).collect();
        self.insts()
            .try_for_each(|inst| self.check_inst(inst, &stack).map_err(|problem| problem.at(&self.source, inst.line)))
    }

    fn check_inst(&self, inst: &Inst, stack: &HashSet<u32>) -> Result<(), Problem> {
        for operand in &inst.operands {
            let (holder, sub) = match operand {
                Operand::Reg(reg @ RegOperand { sub: Some(sub), .. }) => (RegOperand { sub: None, ..*reg }, sub),
                Operand::SubIndex(sub) if inst.is(Pseudo::ExtractSubreg) => (inst.reg(1), sub),
                Operand::SubIndex(sub) => match inst.defs().next() {
                    Some(def) => (*def, sub),
                    None => return invalid("a subregister index has no meaning here"),
                },
                Operand::Stack(id) if !stack.contains(id) => {
                    return invalid(format!("%stack.{id} is not among the function's `stack:` objects"));
                }
                _ => continue,
            };
            let bits = 16 * u32::from(self.span(&holder).count);
            if 16 * u32::from(sub.end()) > bits {
                return invalid(format!("{} has {bits} bits, so it has no {sub}", self.show_register(holder.register)));
            }
        }
        Ok(())
    }
}
