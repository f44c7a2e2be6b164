//! The vector ALU: operands with their modifiers, and the opcodes that work on integers.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::{Class, Family, Flags, Format, Instruction, Modifiers, Part, Reg, Type};
use wavesim_sim::meaning::{self, VectorUnit};

use super::operands::width_of;
use super::{Halt, Step, floats};
use crate::Construct;
use crate::term::{Bits, Op, Term, lanes};

/// What one operation gives in each lane: its result, and its carry or the outcome of its comparison.
pub(super) type Results = (Term, Term);

/// The operands of an integer opcode, each extended to the width that its function takes.
struct Operands<'t>(&'t [Term]);

impl Operands<'_> {
    fn get<const N: u32>(&self, n: usize) -> Bits<N> {
        Bits(self.0.get(n).map_or_else(|| Term::constant(N, 0), |operand| operand.extended(N)))
    }
}

type W = Bits<32>;

impl VectorUnit<W> for Operands<'_> {
    type Output = Results;

    fn unary(self, function: impl Fn(W) -> W) -> Results {
        (function(self.get(0)).0, Term::FALSE)
    }

    fn binary(self, function: impl Fn(W, W) -> W) -> Results {
        (function(self.get(0), self.get(1)).0, Term::FALSE)
    }

    fn ternary(self, function: impl Fn(W, W, W) -> W) -> Results {
        (function(self.get(0), self.get(1), self.get(2)).0, Term::FALSE)
    }

    fn masked(self, function: impl Fn(W, W, Term) -> W) -> Results {
        (function(self.get(0), self.get(1), self.get::<1>(2).0).0, Term::FALSE)
    }

    fn carrying(self, function: impl Fn(W, W, Term) -> (W, Term)) -> Results {
        let (Bits(result), carry) = function(self.get(0), self.get(1), self.get::<1>(2).0);
        (result, carry)
    }

    fn wide_shift(self, function: impl Fn(W, Bits<64>) -> Bits<64>) -> Results {
        (function(self.get(0), self.get(1)).0, Term::FALSE)
    }

    fn wide_multiply(self, function: impl Fn(W, W, Bits<64>) -> (Bits<64>, Term)) -> Results {
        let (Bits(result), carry) = function(self.get(0), self.get(1), self.get(2));
        (result, carry)
    }
}

fn bit(mask: u8, n: usize) -> bool {
    mask >> n & 1 != 0
}

/// One half of a dual-issue pair, or an instruction that is alone, while its sources are read.
struct Operation {
    instruction: Instruction,
    is_dual_issue: bool,
    /// The lanes that it writes.
    active: Term,
}

impl Step<'_, '_> {
    pub(super) fn vector(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let (opcode, is_dual_issue) = (instruction.opcode, instruction.dual.is_some());
        match opcode {
            // A wave64 skips a dual-issue pair.
            _ if matches!(opcode, v_nop | v_pipeflush) || is_dual_issue && lanes() == 64 => return Ok(()),
            v_qsad_pk_u16_u8 | v_mqsad_pk_u16_u8 | v_mqsad_u32_u8 => return self.unsupported(Construct::Instruction),
            v_swap_b32 | v_swap_b16 => return self.swap(instruction),
            _ if opcode.class() == Class::Wmma => return self.matrix(instruction),
            _ if self.across_lanes(instruction).is_some() => return Ok(()),
            _ => {}
        }
        // Both halves of a pair read before either writes.
        let done = instruction.operations().map(|instruction| {
            let mut operation = Operation { instruction, is_dual_issue, active: self.exec };
            let results = self.compute(&mut operation);
            (operation, results)
        });
        for (Operation { instruction, active, .. }, (result, flag)) in done.collect::<Vec<_>>() {
            if let Some(reg) = instruction.dst.vgpr() {
                let part = match instruction.opcode.info().dst {
                    Some(Type::Lo16) => Part::Lo,
                    Some(Type::Hi16) => Part::Hi,
                    _ => reg.part,
                };
                self.write_vgprs(Reg { part, ..reg }, result, active);
            }
            let mask = match instruction.opcode {
                opcode if opcode.has(Flags::WRITES_EXEC) => Reg::scalar(Reg::EXEC, 1).into(),
                opcode if opcode.format() == Format::Vopc => instruction.dst,
                _ => instruction.carry_out,
            };
            if mask.reg().is_some_and(|reg| !reg.is_null()) {
                self.write_scalar(mask, (active & flag).ballot());
            }
        }
        Ok(())
    }

    fn swap(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let (Some(a), Some(b)) = (instruction.dst.vgpr(), instruction.src[0].vgpr()) else {
            return self.unsupported(Construct::Instruction);
        };
        let [of_a, of_b] = [a, b].map(|reg| self.state.vgprs(reg, self.guard));
        self.write_vgprs(a, of_b, self.exec);
        self.write_vgprs(b, of_a, self.exec);
        Ok(())
    }

    fn compute(&self, operation: &mut Operation) -> Results {
        let Instruction { opcode, mods, dst, .. } = operation.instruction;
        let (info, mode) = (opcode.info(), self.state.mode);
        let mut sources: Vec<Term> =
            info.src.iter().enumerate().map(|(n, &ty)| self.source(operation, n, ty)).collect();
        if opcode.has(Flags::READS_DST) && !matches!(info.dst, Some(Type::Lo16 | Type::Hi16)) {
            sources.extend(dst.vgpr().map(|reg| self.state.vgprs(reg, self.guard)));
        } else if opcode.has(Flags::READS_VCC) {
            sources.push(self.state.mask(Reg::VCC).lane_bit().assuming(self.guard));
        }
        if let Some(simple) = meaning::on_each_half(opcode) {
            return (packed(opcode, simple, mods, mode, &sources), Term::FALSE);
        }
        if info.src.contains(&Type::Mixed) {
            return (floats::mixed(opcode, mods, mode, &sources), Term::FALSE);
        }
        if info.format == Format::Vop3p {
            return floats::unknown(opcode, mods, mode, &sources);
        }
        for (n, (source, &ty)) in sources.iter_mut().zip(info.src).enumerate().filter(|(_, (_, ty))| **ty != Type::Mask)
        {
            if ty.is_16_bit() && source.width() > 16 {
                *source = source.halves()[usize::from(bit(mods.op_sel, n))];
            }
            *source = floats::with_signs(*source, ty, bit(mods.abs, n), bit(mods.neg, n));
        }
        if info.family == Family::SubtractReversed {
            sources.swap(0, 1);
        }
        if matches!(opcode, v_mbcnt_lo_u32_b32 | v_mbcnt_hi_u32_b32) {
            let is_high = opcode == v_mbcnt_hi_u32_b32;
            if sources[0].value() == Some(u32::MAX.into()) && lanes() == 32 {
                return (if is_high { sources[1] } else { Term::lane().extended(32) + sources[1] }, Term::FALSE);
            }
            let below = Term::constant(64, 1).shift(Op::ShiftLeft, Term::lane()).offset(u64::MAX);
            sources.push(below.halves()[usize::from(is_high)]);
        }
        let outputs = Modifiers { clamp: mods.clamp, omod: mods.omod, ..Modifiers::default() };
        match meaning::chain(opcode) {
            Some([first, second]) => {
                let inner = apply(first, Modifiers::default(), mode, &sources[..2]).0;
                apply(second, outputs, mode, &[inner, sources[2]])
            }
            None => apply(opcode, outputs, mode, &sources),
        }
    }

    /// Source `n` after DPP. A half of a VGPR has 16 bits, and a mask has one.
    fn source(&self, operation: &mut Operation, n: usize, ty: Type) -> Term {
        let Instruction { opcode, src, dpp, .. } = operation.instruction;
        let Some(reg) = src[n].vgpr() else {
            let value = self.scalar_operand(src[n], ty);
            return match ty {
                Type::Mask => value.lane_bit().assuming(self.guard),
                Type::PkF16 | Type::PkBf16 if meaning::fills_both_halves(opcode, src[n], operation.is_dual_issue) => {
                    Term::concat([value.halves()[0]; 2])
                }
                _ => value,
            };
        };
        let part = if ty.is_16_bit() { reg.part } else { Part::Whole };
        let reg = Reg { part, dwords: (width_of(ty) / 32) as u8, ..reg };
        match dpp.filter(|_| n == meaning::moved_by_dpp(opcode)) {
            Some(dpp) => {
                let (value, active) = self.through_dpp(dpp, reg);
                operation.active = active;
                value
            }
            None => self.state.vgprs(reg, self.guard),
        }
    }
}

/// Applies an opcode to operands that have had their modifiers. Of `mods`, only those of the output are left.
fn apply(opcode: Opcode, mods: Modifiers, mode: u32, sources: &[Term]) -> Results {
    let info = opcode.info();
    if let Family::Compare(relation) = info.family {
        let holds = match info.src[0] {
            ty if ty.is_float() => sources[0].compare_floats(relation, floats::flushes_inputs(mode, ty), sources[1]),
            _ => sources[0].compare_integers(relation, opcode.has(Flags::SIGNED), sources[1]),
        };
        return (holds, holds);
    }
    let known = match mods.clamp {
        true => meaning::saturating(opcode, Operands(sources)),
        false => meaning::vector(opcode, Operands(sources)),
    };
    match known {
        Some((result, flag)) if info.dst.is_some_and(Type::is_16_bit) => (result.extended(16), flag),
        Some(results) => results,
        None => floats::arithmetic(opcode, mods, mode, sources),
    }
}

fn packed(opcode: Opcode, simple: Opcode, mut mods: Modifiers, mode: u32, sources: &[Term]) -> Term {
    if opcode == v_pk_fmac_f16 {
        (mods.op_sel_hi, mods.abs) = (7, mods.neg);
    }
    let outputs = Modifiers { clamp: mods.clamp, omod: mods.omod, ..Modifiers::default() };
    Term::concat([(mods.op_sel, mods.neg), (mods.op_sel_hi, mods.abs)].map(|(select, negate)| {
        let half = |(n, source): (usize, &Term)| {
            floats::with_signs(source.halves()[usize::from(bit(select, n))], Type::F16, false, bit(negate, n))
        };
        apply(simple, outputs, mode, &sources.iter().enumerate().map(half).collect::<Vec<Term>>()).0
    }))
}
