//! Instructions that are made of simpler ones: packed and mixed arithmetic, three-way minima, swaps.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::{Flags, Instruction, Operand, Part, Reg, Type};

use super::lowering::{Lowering, Unknown};
use super::operands::{Signs, in_high_half};
use super::ports::{Input, Ports, Row};
use crate::exec::math::integer;
use crate::exec::step::Step;
use crate::exec::wave::Lanes;
use crate::meaning::bits::pack;
use crate::meaning::{chain, on_each_half};

fn bit(mask: u8, n: usize) -> bool {
    mask >> n & 1 != 0
}

impl Lowering {
    /// Lowers an instruction that is made of simpler ones. Returns `None` for any other.
    pub(super) fn compound(&mut self, instruction: &Instruction) -> Option<Result<(), Unknown>> {
        let opcode = instruction.opcode;
        if let Some(simple) = on_each_half(opcode) {
            return Some(self.packed(instruction, simple));
        }
        if let Some(pair) = chain(opcode) {
            return Some(self.chained(instruction, pair));
        }
        match opcode {
            v_fma_mix_f32 | v_fma_mixlo_f16 | v_fma_mixhi_f16 => return Some(self.mixed(instruction)),
            v_dot2_f32_f16 | v_dot2_f32_bf16 => return Some(self.float_dot(instruction)),
            v_qsad_pk_u16_u8 | v_mqsad_pk_u16_u8 | v_mqsad_u32_u8 => self.sliding_distances(instruction),
            v_dot4_i32_iu8 | v_dot4_u32_u8 => self.integer_dot::<8>(instruction),
            v_dot8_i32_iu4 | v_dot8_u32_u4 => self.integer_dot::<4>(instruction),
            v_swap_b32 | v_swap_b16 => self.swap(instruction),
            _ if opcode.has(Flags::RELATIVE) => self.relative_move(instruction),
            _ => return None,
        }
        Some(Ok(()))
    }

    fn packed(&mut self, instruction: &Instruction, simple: Opcode) -> Result<(), Unknown> {
        let (info, mut mods) = (instruction.opcode.info(), instruction.mods);
        let mut sources: Vec<Input> = (0..info.src.len()).map(|n| self.source(instruction, n, info.src[n])).collect();
        if instruction.opcode == v_pk_fmac_f16 {
            sources.push(self.fetch(instruction.dst, Type::PkF16));
            (mods.op_sel_hi, mods.abs) = (7, mods.neg);
        }
        let ty = simple.info().src[0];
        let mut half = |select: u8, negate: u8| {
            let operands = sources.iter().enumerate().map(|(n, source)| {
                let signs = Signs { abs: false, neg: bit(negate, n) };
                let value = self.modified_by(signs, bit(select, n), ty, *source);
                self.flushed(simple, ty, value)
            });
            let operands: Vec<Input> = operands.collect();
            let value = self.evaluate(simple, mods.clamp, &operands)?;
            Ok(self.finish(&Instruction { opcode: simple, ..*instruction }, ty, value))
        };
        let (low, high) = (half(mods.op_sel, mods.neg)?, half(mods.op_sel_hi, mods.abs)?);
        let target = self.register_target(instruction.dst.vgpr().ok_or(Unknown)?, 0);
        let step = self.ports([low[0], high[0]], target).vector(pack::<u32>);
        self.steps.push(step);
        Ok(())
    }

    fn chained(&mut self, instruction: &Instruction, [first, second]: [Opcode; 2]) -> Result<(), Unknown> {
        let [a, b, c, unused] = self.inputs(instruction);
        let inner = self.evaluate(first, false, &[a, b])?;
        self.compute(&Instruction { opcode: second, ..*instruction }, [inner, c, unused, unused])
    }

    /// An f32 fma whose sources may be halves, and whose result may be rounded again to one.
    fn mixed(&mut self, instruction: &Instruction) -> Result<(), Unknown> {
        let mods = instruction.mods;
        let mut inputs: [Input; 4] = Default::default();
        for (n, input) in inputs.iter_mut().enumerate().take(3) {
            let ty = if bit(mods.op_sel_hi, n) { Type::F16 } else { Type::F32 };
            let value = self.source(instruction, n, ty);
            let signs = Signs { abs: bit(mods.abs, n), neg: bit(mods.neg, n) };
            let value = self.modified_by(signs, ty == Type::F16 && bit(mods.op_sel, n), ty, value);
            let value = self.flushed(instruction.opcode, ty, value);
            *input = if ty == Type::F16 { self.evaluate(v_cvt_f32_f16, false, &[value])? } else { value };
        }
        if instruction.opcode == v_fma_mix_f32 {
            return self.compute(&Instruction { opcode: v_fma_f32, ..*instruction }, inputs);
        }
        inputs[0] = self.evaluate(v_fma_f32, false, &inputs)?;
        let part = if instruction.opcode == v_fma_mixhi_f16 { Part::Hi } else { Part::Lo };
        let dst = Reg { part, ..instruction.dst.vgpr().ok_or(Unknown)? }.into();
        self.compute(&Instruction { opcode: v_cvt_f16_f32, dst, ..*instruction }, inputs)
    }

    /// `neg_hi` negates the high half of a factor, but takes the magnitude of the addend.
    fn float_dot(&mut self, instruction: &Instruction) -> Result<(), Unknown> {
        let (info, mods) = (instruction.opcode.info(), instruction.mods);
        let mut inputs: [Input; 4] = Default::default();
        for (n, input) in inputs.iter_mut().enumerate().take(2) {
            let flip = pack(u32::from(bit(mods.neg, n)) << 15, u32::from(bit(mods.abs, n)) << 15);
            input[0] = self.dot_factors(instruction, n, info.src[n], flip);
        }
        let addend = self.source(instruction, 2, Type::F32);
        inputs[2] = self.modified_by(Signs { abs: bit(mods.abs, 2), neg: bit(mods.neg, 2) }, false, Type::F32, addend);
        self.compute(instruction, inputs)
    }

    /// Source `n` of a dot product, with the halves that `op_sel` and `op_sel_hi` pick, and the bits of `flip` flipped.
    fn dot_factors(&mut self, instruction: &Instruction, n: usize, ty: Type, flip: u32) -> Row {
        let [row, _] = self.source(instruction, n, ty);
        let [low, high] =
            [instruction.mods.op_sel, instruction.mods.op_sel_hi].map(|select| 16 * u32::from(bit(select, n)));
        if (low, high, flip) == (0, 16, 0) {
            return row;
        }
        self.map(row, move |word| pack(word >> low, word >> high) ^ flip)
    }

    /// In the `iu` forms, `neg` marks a source as signed.
    fn integer_dot<const BITS: u32>(&mut self, instruction: &Instruction) {
        let Some(dst) = instruction.dst.vgpr() else { return };
        let mixed = matches!(instruction.opcode, v_dot4_i32_iu8 | v_dot8_i32_iu4);
        let signed = [0, 1].map(|n| mixed && bit(instruction.mods.neg, n));
        let [a, b] = [0, 1].map(|n| self.dot_factors(instruction, n, Type::B32, 0));
        let rows = [a, b, self.source(instruction, 2, Type::B32)[0]];
        let ports = self.ports(rows, self.register_target(dst, 0));
        self.steps.push(match (instruction.mods.clamp, mixed) {
            (false, _) => ports.vector(
                #[inline(always)]
                move |a, b, c| integer::dot::<BITS>(a, b, signed).wrapping_add(c),
            ),
            (true, true) => ports.scalar(move |a, b, c| integer::dot::<BITS>(a, b, signed).saturating_add(c)),
            (true, false) => ports.scalar(move |a, b, c| (integer::dot::<BITS>(a, b, signed) as u32).saturating_add(c)),
        });
    }

    /// Four sums of byte distances, the window over the first source moving by a byte each time.
    fn sliding_distances(&mut self, instruction: &Instruction) {
        let Some(dst) = instruction.dst.vgpr() else { return };
        let (masked, wide) = (instruction.opcode != v_qsad_pk_u16_u8, instruction.opcode == v_mqsad_u32_u8);
        let (width, clamp) = (if wide { 32 } else { 16 }, instruction.mods.clamp);
        let (window, reference) = (self.source(instruction, 0, Type::B64), self.source(instruction, 1, Type::B32));
        let pair = |reg: Reg, n: u8| Operand::from(Reg::vector(reg.first + 2 * n, 2));
        let results = (0..dst.dwords / 2).map(|n| {
            let sums = instruction.src[2].vgpr().map_or(instruction.src[2], |reg| pair(reg, n));
            let inputs = [window, reference, self.fetch(sums, Type::B64), Input::default()];
            let distances = move |window: u64, reference: u32, sums: u64| -> u64 {
                let most = u64::MAX >> (64 - width);
                let field = |at: u32| {
                    let bytes = (window >> (8 * (2 * u32::from(n) + at))) as u32;
                    let sum =
                        (sums >> (at * width) & most) + u64::from(integer::byte_distance(bytes, reference, masked));
                    (if clamp { sum.min(most) } else { sum & most }) << (at * width)
                };
                (0..64 / width).map(field).sum()
            };
            self.map_value(Input::default(), |ports| Ports { inputs, ..ports }.scalar(distances))
        });
        let results: Vec<Input> = results.collect();
        for (n, value) in results.into_iter().enumerate() {
            self.write(pair(dst, n as u8), value);
        }
    }

    fn swap(&mut self, instruction: &Instruction) {
        let operands = [instruction.dst, instruction.src[0]];
        let [of_dst, of_src] = operands.map(|operand| {
            let ([row, _], shift) = (self.fetch(operand, Type::B32), 16 * u32::from(in_high_half(operand)));
            [self.map(row, move |word| word >> shift), Row::default()]
        });
        self.write(operands[0], of_src);
        self.write(operands[1], of_dst);
    }

    /// Lowers a `v_movrel`, which adds M0 to a register number. Beyond the allocation, a source reads v0 and a write is
    /// dropped.
    fn relative_move(&mut self, instruction: &Instruction) {
        let (opcode, half) = (instruction.opcode, self.half);
        let offsets = move |m0: u32| match opcode {
            v_movrels_b32 => (m0, 0),
            v_movreld_b32 => (0, m0),
            v_movrelsd_b32 => (m0, m0),
            _ => (m0 & 0x3ff, m0 >> 16 & 0x3ff),
        };
        let [dst, src] = [instruction.dst, instruction.src[0]].map(|operand| operand.vgpr().map(|reg| reg.first));
        let fixed = (opcode == v_movreld_b32).then(|| self.source(instruction, 0, Type::B32)[0]);
        let moved = match fixed {
            Some(row) => row,
            None => {
                let mut moved = self.temporary();
                self.steps.push(Step::new(move |wave| {
                    let from = wave.relative(src, offsets(wave.scalar(Reg::M0)).0).unwrap_or(0);
                    wave.rows[usize::from(moved.row)] = *wave.row(from, half);
                }));
                if let Some(dpp) = instruction.dpp {
                    moved = self.through_dpp(dpp, moved.as_row());
                }
                moved.as_row()
            }
        };
        let active = self.active;
        self.steps.push(Step::new(move |wave| {
            let (src_offset, dst_offset) = offsets(wave.scalar(Reg::M0));
            let Some(to) = wave.relative(dst, dst_offset) else { return };
            let (new, old, lanes): (Lanes, Lanes, u32) = (*moved.read(wave), *wave.row(to, half), wave.scalar(active));
            wave.row_mut(to, half).update(&new, lanes);
            if let Some(from) = wave.relative(src, src_offset).filter(|_| opcode == v_swaprel_b32) {
                wave.row_mut(from, half).update(&old, lanes);
            }
        }));
    }
}
