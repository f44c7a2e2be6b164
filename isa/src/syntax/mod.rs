//! One instruction as text, in LLVM's spelling.

mod constant;
mod cursor;
mod expression;
mod graphics;
mod immediate;
mod modifiers;
mod operand;
mod parse;
mod print;
mod swizzle;

pub(crate) use cursor::Cursor;
pub(crate) use expression::{Expr, NoSymbols, Scope, Specifier};
pub(crate) use parse::Parsed;

use crate::slot::{ADDRESS, BASE, DATA, Role, SOFFSET};
use crate::{Class, Format, Instruction, WaveSize};

impl Instruction {
    /// The operands that the text has, in its order. A scalar load's offset is not among them.
    fn written_roles(&self) -> impl Iterator<Item = Role> + use<> {
        let order: &[Role] = match self.opcode.format() {
            Format::Smem => &[Role::Dst, BASE],
            // A buffer atomic names its data once, though it may also be the result.
            Format::Mubuf if self.opcode.class() == Class::VmemAtomic => &[DATA, ADDRESS, BASE, SOFFSET],
            Format::Mubuf | Format::Mtbuf | Format::Mimg => &[Role::Dst, DATA, ADDRESS, BASE, SOFFSET],
            _ => &Role::ALL,
        };
        let instruction = *self;
        order.iter().copied().filter(move |&role| instruction.slot(role, WaveSize::Wave32).is_some())
    }
}
