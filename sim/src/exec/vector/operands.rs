//! Brings an instruction's sources into rows, with their modifiers applied.

use wavesim_isa::{Dpp, Family, Flags, Instruction, Opcode, Operand, Part, Reg, Type};

use super::cross_lane;
use super::lowering::{Lowering, is_float};
use super::ports::{Input, Row, Target};
use crate::exec::math::{F16, Float};
use crate::exec::scalar::Source;
use crate::exec::wave::{Lanes, slot};
use crate::meaning::bits::pack;
use crate::meaning::{fills_both_halves, moved_by_dpp};

impl Lowering {
    /// The sources in the order that the opcode's lane function takes them.
    pub(super) fn inputs(&mut self, instruction: &Instruction) -> [Input; 4] {
        let info = instruction.opcode.info();
        let mut inputs: [Input; 4] = [self.zero(); 4];
        for (n, &ty) in info.src.iter().enumerate() {
            let value = self.source(instruction, n, ty);
            inputs[n] = self.modified(instruction, n, ty, value);
        }
        let next = &mut inputs[info.src.len()];
        if let Some(ty) = info.dst.filter(|_| info.flags.contains(Flags::READS_DST)) {
            let accumulator = self.fetch(instruction.dst, ty);
            *next = self.modified_by(Signs::default(), in_high_half(instruction.dst), ty, accumulator);
            *next = self.flushed(info.opcode, ty, *next);
        } else if info.flags.contains(Flags::READS_VCC) {
            *next = self.fetch(Reg::vcc(self.layout.size).into(), Type::Mask);
        } else if matches!(info.opcode, Opcode::v_mbcnt_lo_u32_b32 | Opcode::v_mbcnt_hi_u32_b32) {
            let counted_half = usize::from(info.opcode == Opcode::v_mbcnt_hi_u32_b32);
            let below = |lane: usize| (((1u64 << (32 * self.half + lane)) - 1) >> (32 * counted_half)) as u32;
            next[0] = self.constant(Lanes::from_fn(below));
        }
        if info.family == Family::SubtractReversed {
            inputs.swap(0, 1);
        }
        inputs
    }

    /// Source `n` as it is in its register, after DPP.
    pub(super) fn source(&mut self, instruction: &Instruction, n: usize, ty: Type) -> Input {
        let operand = instruction.src[n];
        let mut value = self.fetch(operand, ty);
        if matches!(ty, Type::PkF16 | Type::PkBf16) && fills_both_halves(instruction.opcode, operand, self.is_pair) {
            value[0] = self.map(value[0], |low| pack(low, low));
        }
        if let Some(dpp) = instruction.dpp.filter(|_| n == moved_by_dpp(instruction.opcode)) {
            value[0] = self.through_dpp(dpp, value[0]).as_row();
        }
        value
    }

    /// Moves a row across lanes. From here on, the instruction writes only the lanes that DPP lets it.
    pub(super) fn through_dpp(&mut self, dpp: Dpp, row: Row) -> Target {
        let target = self.temporary();
        self.steps.push(cross_lane::dpp_step(dpp, row, target, self.half, self.host));
        self.active = slot::DPP_LANES;
        target
    }

    /// Picks the half, applies `abs` and `neg`, and flushes denormals.
    fn modified(&mut self, instruction: &Instruction, n: usize, ty: Type, value: Input) -> Input {
        let (mods, opcode) = (instruction.mods, instruction.opcode);
        if ty == Type::Mask {
            return value;
        }
        let high = in_high_half(instruction.src[n]) || ty.is_16_bit() && mods.op_sel >> n & 1 != 0;
        let signs = Signs { abs: mods.abs >> n & 1 != 0, neg: mods.neg >> n & 1 != 0 };
        let value = self.modified_by(signs, high, ty, value);
        let sees_denormals = opcode.has(Flags::READS_VCC) || opcode.family() == Family::ClassTest;
        if sees_denormals { value } else { self.flushed(opcode, ty, value) }
    }

    pub(super) fn modified_by(&mut self, signs: Signs, high_half: bool, ty: Type, mut value: Input) -> Input {
        let sign_bits = match ty {
            Type::PkF16 | Type::PkBf16 => 0x8000_8000,
            _ if ty.is_16_bit() => 0x8000,
            _ => 0x8000_0000,
        };
        let (shift, clear, flip) =
            (16 * u32::from(high_half), sign_bits * u32::from(signs.abs), sign_bits * u32::from(signs.neg));
        if shift | clear | flip != 0 {
            let signed = &mut value[usize::from(ty == Type::F64)];
            *signed = self.map(*signed, move |word| word >> shift & !clear ^ flip);
        }
        value
    }

    pub(super) fn flushed(&mut self, opcode: Opcode, ty: Type, mut value: Input) -> Input {
        match ty {
            _ if !is_float(ty) || !self.mode.seen_by(opcode).flushes_inputs(ty) => {}
            Type::F16 => value[0] = self.map(value[0], |word| F16::new(word).flushed().word()),
            Type::F32 => value[0] = self.map(value[0], |word| f32::from_bits(word).flushed().to_bits()),
            _ => value = self.map_value(value, |ports| ports.vector(f64::flushed)),
        }
        value
    }

    /// The whole dwords of an operand. A mask becomes a row of all ones and zeros.
    pub(super) fn fetch(&mut self, operand: Operand, ty: Type) -> Input {
        let wide = ty != Type::Mask && ty.dwords(self.layout.size) > 1;
        if let Some(reg) = operand.vgpr() {
            let low = self.register_target(reg, 0).as_row();
            return [low, if wide { self.register_target(reg, 1).as_row() } else { low }];
        }
        let source = Source::new(operand, ty);
        if ty == Type::Mask {
            return [self.expand_mask(source), Row::default()];
        }
        [self.broadcast(source, 0), if wide { self.broadcast(source, 1) } else { Row::default() }]
    }

    fn broadcast(&mut self, source: Source, dword: usize) -> Row {
        match source {
            Source::Constant(bits) => self.constant(Lanes([(bits >> (32 * dword)) as u32; 32])),
            Source::Slot(slot) => {
                let target = self.temporary();
                let (row, slot) = (usize::from(target.row), slot + dword as u8);
                self.steps.push(self.host.step(
                    #[inline(always)]
                    move |wave| wave.rows[row] = Lanes([wave.scalar(slot); 32]),
                ));
                target.as_row()
            }
        }
    }

    fn expand_mask(&mut self, source: Source) -> Row {
        let (target, source) = (self.temporary(), source.part(self.half));
        self.steps.push(self.host.step(
            #[inline(always)]
            move |wave| {
                let mask = source.dword(wave);
                let truth = Lanes::from_fn(|lane| u32::from(mask & Lanes::BIT[lane] != 0).wrapping_neg());
                wave.rows[usize::from(target.row)] = truth;
            },
        ));
        target.as_row()
    }

    pub(super) fn zero(&mut self) -> Input {
        [self.constant(Lanes::ZERO); 2]
    }
}

/// The source modifiers that touch the sign bit.
#[derive(Clone, Copy, Default)]
pub(super) struct Signs {
    pub abs: bool,
    pub neg: bool,
}

pub(super) fn in_high_half(operand: Operand) -> bool {
    operand.vgpr().is_some_and(|reg| reg.part == Part::Hi)
}
