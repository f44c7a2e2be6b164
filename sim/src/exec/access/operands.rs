//! Questions about a memory instruction that several addressing modes ask.

use wavesim_isa::{Instruction, Operand, Type};

pub(super) fn vgpr(operand: Operand) -> Option<u8> {
    operand.vgpr().map(|reg| reg.first)
}

/// The type of a memory instruction's data in its registers.
pub(super) fn data_type(instruction: &Instruction) -> Option<Type> {
    let info = instruction.opcode.info();
    info.dst.or(info.src.first().copied())
}
