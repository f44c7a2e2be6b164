//! Addressing through a buffer descriptor.

use wavesim_isa::{Instruction, Reg, Type};

use super::Step;
use super::access::Piece;
use crate::term::{Function, Place, Space, Term};

/// The value of `OOB_SELECT` with which only the offset is held against the size.
const RAW_BOUNDS: u64 = 3;

impl Step<'_, '_> {
    /// The pieces of an access to a raw buffer. Returns `None` if the descriptor is, or may be, of another kind.
    pub(super) fn buffer_pieces(&self, instruction: &Instruction, bytes: u32) -> Option<Vec<Piece>> {
        let [low, high, records, flags] = self.dwords(instruction.src[Instruction::BASE])[..] else { return None };
        let field = |low: u32, width: u32| flags.slice(low, width).value();
        let is_swizzled = high.slice(30, 2).value() != Some(0);
        let (format, adds_lane, bounds) = (field(12, 6)?, field(23, 1)?, field(28, 2)?);
        if instruction.mods.idxen || is_swizzled || format == 0 || adds_lane != 0 || bounds != RAW_BOUNDS {
            return None;
        }
        let soffset = self.scalar_operand(instruction.src[Instruction::SOFFSET], Type::B32).extended(64);
        let base = low.join(high.slice(0, 16)).extended(64) + soffset;
        let register = instruction.src[Instruction::ADDRESS].vgpr().filter(|_| instruction.mods.offen);
        let offset =
            register.map_or(Term::constant(32, 0), |reg| self.state.vgprs(Reg::vector(reg.first, 1), self.guard));
        let piece = |skip: u32| {
            let (offset, bytes) = (offset.offset(u64::from(skip) + instruction.imm as u64).extended(64), bytes.min(4));
            let in_bounds = !records.extended(64).below((offset + soffset).offset(bytes.into()));
            Piece { place: Place { space: Space::Global, address: base + offset, bytes }, in_bounds }
        };
        Some((0..bytes).step_by(4).map(piece).collect())
    }

    /// The pieces of a load through any other descriptor. Where each leads, if anywhere, is an unknown function of the
    /// operands and the lane, so the other program must make the same load, but may make it earlier or later.
    pub(super) fn opaque_pieces(&self, instruction: &Instruction, bytes: u32) -> Option<Vec<Piece>> {
        instruction.dst.reg()?;
        let operands = instruction.src.iter().flat_map(|&operand| self.dwords(operand));
        let args: Vec<Term> = operands.chain([Term::lane()]).collect();
        let function = Function::new(instruction.opcode, instruction.mods, instruction.imm as u32);
        let piece = |output: u8| {
            let address = Term::apply(Function { output, ..function }, 64, &args);
            Piece { place: Place { space: Space::Global, address, bytes: bytes.min(4) }, in_bounds: Term::TRUE }
        };
        Some((0..bytes.div_ceil(4) as u8).map(piece).collect())
    }
}
