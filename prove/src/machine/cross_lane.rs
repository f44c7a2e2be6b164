//! The instructions that move values between lanes.

use wavesim_isa::Opcode::*;
use wavesim_isa::{Dpp, Family, Instruction, Modifiers, Operand, Part, Reg, Type};
use wavesim_sim::meaning::{self, Word};

use super::{Halt, Step};
use crate::Construct;
use crate::term::{Bits, Function, Op, Term, lanes};

/// A function of the lane's number, as a term.
fn by_lane(width: u32, function: impl Fn(usize) -> u64) -> Term {
    Term::concat((0..width).map(|bit| {
        let leaves: Vec<Term> = (0..lanes() as usize).map(|lane| Term::from(function(lane) >> bit & 1 == 1)).collect();
        let choose = |level: Vec<Term>, n: u32| {
            level.chunks(2).map(|pair| Term::lane().bit(n).select(pair[1], pair[0])).collect()
        };
        (0..lanes().ilog2()).fold(leaves, choose)[0]
    }))
}

/// The lane of this number among the 32 that the lane itself is in.
fn in_own_half(number: Term) -> Term {
    let number = number.extended(5);
    if lanes() == 64 { number.join(Term::lane().bit(5)) } else { number }
}

impl Step<'_, '_> {
    /// The value of `reg` in lane `source`, and whether that lane can be read. One that cannot gives zero.
    fn fetch(&self, reg: Reg, source: Term, reads_inactive: bool) -> (Term, Term) {
        let readable = if reads_inactive { Term::TRUE } else { self.exec };
        let value = self.state.vgprs(reg, self.path.seen_by_lane() & readable);
        (readable.select(value, Term::constant(value.width(), 0)).in_lane(source), readable.in_lane(source))
    }

    /// Returns the moved value, and the lanes that the instruction writes.
    pub(super) fn through_dpp(&self, dpp: Dpp, reg: Reg) -> (Term, Term) {
        let source = |lane: usize| meaning::dpp_source(dpp, lane);
        let in_range = by_lane(1, |lane| source(lane).is_some().into());
        let (enabled, missing_is_zero, reads_inactive) = match dpp {
            Dpp::Eight { fetch_inactive, .. } => (Term::TRUE, true, fetch_inactive),
            Dpp::Row { row_mask, bank_mask, bound_ctrl, fetch_inactive, .. } => {
                let enabled = by_lane(1, |lane| (row_mask >> (lane / 16) & bank_mask >> (lane / 4 % 4)).into());
                (enabled, bound_ctrl, fetch_inactive)
            }
        };
        let source = by_lane(lanes().ilog2(), |lane| source(lane).unwrap_or(lane) as u64);
        let (value, is_found) = self.fetch(reg, source, reads_inactive);
        let has_source = if missing_is_zero { Term::TRUE } else { is_found & in_range };
        (in_range.select(value, Term::constant(value.width(), 0)), self.exec & enabled & has_source)
    }

    /// Executes a lane read, write or permutation of the vector ALU. Returns `None` for any other instruction.
    pub(super) fn across_lanes(&mut self, instruction: &Instruction) -> Option<()> {
        let Instruction { opcode, dst, src, mods, .. } = *instruction;
        let scalar = |n: usize| self.scalar_operand(src[n], Type::B32);
        let in_lane = |given: Term, lane: Term| match src[0].vgpr() {
            Some(reg) => Term::concat(
                [Part::Lo, Part::Hi].map(|part| self.state.vgprs(Reg { part, ..reg }, given).in_lane(lane)),
            ),
            None => scalar(0),
        };
        match opcode {
            v_readlane_b32 => self.write_scalar(dst, in_lane(self.path.seen_by_lane(), scalar(1))),
            v_readfirstlane_b32 => {
                let first = Bits::<64>(self.exec.ballot().extended(64)).zeros_below().0;
                let of_lane_0 = in_lane(self.path.seen_by_lane(), Term::constant(32, 0));
                self.write_scalar(
                    dst,
                    self.exec.any().assuming(self.path).select(in_lane(self.guard, first), of_lane_0),
                );
            }
            v_writelane_b32 => {
                self.write_vgprs(dst.vgpr()?, scalar(0), Term::lane().equals(scalar(1).extended(lanes().ilog2())));
            }
            v_permlane64_b32 if lanes() == 32 => {}
            v_permlane64_b32 => {
                let (value, _) = self.fetch(src[0].vgpr()?, Term::lane() ^ Term::constant(6, 32), true);
                self.write_vgprs(dst.vgpr()?, value, self.exec);
            }
            v_permlane16_b32 | v_permlanex16_b32 => {
                let place = Term::constant(2, 0).join(Term::lane().slice(0, 4));
                let within = scalar(1).join(scalar(2)).shift(Op::ShiftRight, place).slice(0, 4);
                let row = Term::lane().bit(4) ^ Term::from(opcode == v_permlanex16_b32);
                let (value, is_found) = self.fetch(src[0].vgpr()?, in_own_half(within.join(row)), mods.op_sel & 1 != 0);
                self.write_vgprs(dst.vgpr()?, value, self.exec & (is_found | Term::from(mods.op_sel & 2 != 0)));
            }
            _ => return None,
        }
        Some(())
    }

    /// `ds_swizzle`, `ds_permute` and `ds_bpermute`.
    pub(super) fn permute(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let (Some(dst), Some(first)) = (instruction.dst.vgpr(), instruction.src[Instruction::ADDRESS].vgpr()) else {
            return self.unsupported(Construct::Instruction);
        };
        let (data, offset) = (instruction.src[Instruction::DATA].vgpr().unwrap_or(first), instruction.imm as u32);
        let addressed = self.state.vgprs(first, self.guard).offset(offset.into()).slice(2, 5);
        let value = match instruction.opcode {
            ds_swizzle_b32 => {
                let source = by_lane(5, |lane| meaning::swizzle_source(offset, lane as u32 % 32).into());
                self.fetch(first, in_own_half(source), false).0
            }
            ds_bpermute_b32 => self.fetch(data, in_own_half(addressed), false).0,
            opcode => {
                let address = Term::constant(2, 0).join(addressed).extended(32);
                let args = [address, self.state.vgprs(data, self.guard)]
                    .map(|value| self.exec.select(value, Term::constant(32, 0)));
                Term::apply(Function::new(opcode, Modifiers::default(), 0), 32, &[args[0], args[1], self.exec])
            }
        };
        self.state.pending.issue(instruction, false);
        self.write_vgprs(dst, value, self.exec);
        Ok(())
    }

    /// A WMMA ignores EXEC. Each dword of its result is an unknown function of all its sources, in all lanes.
    pub(super) fn matrix(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let Some(dst) = instruction.dst.vgpr() else { return self.unsupported(Construct::Instruction) };
        let Family::Matrix(_, ty) = instruction.opcode.family() else {
            return self.unsupported(Construct::Instruction);
        };
        let everywhere = self.path.seen_by_lane();
        let dwords = |operand: Operand| match operand.vgpr() {
            Some(reg) => reg.indices().map(|index| self.state.vgprs(Reg::vector(index as u8, 1), everywhere)).collect(),
            None => {
                let value = self.scalar_operand(operand, ty);
                vec![if ty.is_16_bit() { Term::concat([value.halves()[0]; 2]) } else { value }; dst.dwords.into()]
            }
        };
        let args: Vec<Term> = instruction.src[..3].iter().flat_map(|&operand| dwords(operand)).collect();
        let function = Function::new(instruction.opcode, instruction.mods, self.state.mode);
        // A 16-bit result leaves the other half of each register alone.
        let (width, part) = match (ty.is_16_bit(), instruction.mods.op_sel & 4 != 0) {
            (false, _) => (32, Part::Whole),
            (true, is_high) => (16, if is_high { Part::Hi } else { Part::Lo }),
        };
        for output in 0..dst.dwords {
            let value = Term::apply(Function { output, ..function }, width, &args);
            self.write_vgprs(Reg { part, ..Reg::vector(dst.first + output, 1) }, value, Term::TRUE);
        }
        Ok(())
    }
}
