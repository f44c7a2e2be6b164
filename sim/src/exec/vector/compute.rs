//! Applies an opcode's lane function to prepared inputs, and the output modifiers to its result.

use rustc_apfloat::FloatConvert;
use rustc_apfloat::ieee::Quad;
use wavesim_isa::{Family, Instruction, Opcode, Part, Type};

use super::lowering::{Lowering, Unknown, is_float, mask_destination};
use super::ports::{self, Input, Ports, Target};
use super::{compare_ops, conversion_ops, dot_ops, float_ops, integer_ops, transcendental_ops};
use crate::exec::math::dot::Format as DotFormat;
use crate::exec::math::{F16, Float, float, soft};

impl Lowering {
    /// Applies the opcode to prepared inputs, and writes the results.
    pub(super) fn compute(&mut self, instruction: &Instruction, inputs: [Input; 4]) -> Result<(), Unknown> {
        let opcode = instruction.opcode;
        let ty = opcode.info().dst.unwrap_or(Type::Mask);
        let dwords = if ty == Type::Mask { 0 } else { usize::from(ty.dwords(self.layout.size)) };
        let direct = instruction.dst.vgpr().filter(|reg| reg.part == Part::Whole && !self.finishes(instruction, ty));
        let mask = mask_destination(instruction);
        let mut outputs = [Target::default(); 3];
        for (n, output) in outputs.iter_mut().enumerate().take(dwords + usize::from(mask.is_some())) {
            *output = match direct {
                Some(reg) if n < dwords => self.register_target(reg, n),
                _ => self.temporary(),
            };
        }
        self.apply(opcode, instruction.mods.clamp, inputs, outputs)?;
        if dwords > 0 && direct.is_none() {
            let value = self.finish(instruction, ty, [outputs[0].as_row(), outputs[1].as_row()]);
            self.write(instruction.dst, value);
        }
        if let Some(mask) = mask {
            self.collect_mask(outputs[dwords].as_row(), mask);
        }
        Ok(())
    }

    /// Appends the step that computes the opcode itself.
    pub(super) fn apply(
        &mut self,
        opcode: Opcode,
        clamp: bool,
        inputs: [Input; 4],
        outputs: [Target; 3],
    ) -> Result<(), Unknown> {
        let (ports, mode) = (&Ports { host: self.host, inputs, outputs }, self.mode.seen_by(opcode));
        let step = (if clamp { integer_ops::clamped(opcode, ports) } else { None })
            .or_else(|| integer_ops::wrapping(opcode, ports))
            .or_else(|| float_ops::directed(opcode, mode, ports))
            .or_else(|| float_ops::arithmetic(opcode, mode, ports))
            .or_else(|| conversion_ops::conversion(opcode, mode, ports))
            .or_else(|| transcendental_ops::transcendental(opcode, mode, ports))
            .or_else(|| dot_ops::float_dot(opcode, mode, ports))
            .or_else(|| compare_ops::compare(opcode, ports));
        self.steps.push(step.ok_or(Unknown)?);
        Ok(())
    }

    /// Applies an opcode with one result, which goes to temporaries.
    pub(super) fn evaluate(&mut self, opcode: Opcode, clamp: bool, operands: &[Input]) -> Result<Input, Unknown> {
        let inputs = std::array::from_fn(|n| operands.get(n).copied().unwrap_or_else(|| self.zero()));
        let low = self.temporary();
        let high = if opcode.info().dst == Some(Type::F64) { self.temporary() } else { low };
        self.apply(opcode, clamp, inputs, [low, high, low])?;
        Ok([low.as_row(), high.as_row()])
    }

    /// Whether the result needs more work before it is written.
    fn finishes(&self, instruction: &Instruction, ty: Type) -> bool {
        let (mode, mods) = (self.mode.seen_by(instruction.opcode), instruction.mods);
        let is_modified = mods.clamp || mods.omod != 0 || mode.flushes_outputs(ty);
        is_float(ty) && is_modified || self.canonical_nans && (is_float(ty) || matches!(ty, Type::PkF16 | Type::Bf16))
    }

    /// Flushes, scales and clamps a float result.
    pub(super) fn finish(&mut self, instruction: &Instruction, ty: Type, value: Input) -> Input {
        match ty {
            Type::F16 => self.finish_as::<F16>(instruction, value),
            Type::F32 => self.finish_as::<f32>(instruction, value),
            Type::F64 => self.finish_as::<f64>(instruction, value),
            Type::PkF16 if self.canonical_nans => {
                let half = |word: u32| F16::new(word).canonical().word();
                [self.map(value[0], move |word| half(word) | half(word >> 16) << 16), value[1]]
            }
            Type::Bf16 if self.canonical_nans => {
                [self.map(value[0], |word| DotFormat::Bf16.canonical(word & 0xffff)), value[1]]
            }
            _ => value,
        }
    }

    fn finish_as<F>(&mut self, instruction: &Instruction, mut value: Input) -> Input
    where
        F: Float + ports::Operand + ports::Output,
        Quad: FloatConvert<F::Soft>,
    {
        let (mode, mods, family) =
            (self.mode.seen_by(instruction.opcode), instruction.mods, instruction.opcode.family());
        let selects = family == Family::MinMax;
        if mode.flushes_outputs(F::TYPE) && !selects {
            value = self.map_value(value, |ports| ports.vector(F::flushed));
        }
        if mods.omod != 0 && mode.applies_omod(instruction.opcode, F::TYPE) {
            let power = [1, 2, -1][usize::from(mods.omod - 1) % 3];
            // A zero loses its sign, but a result that only the scaling makes too small keeps it.
            let scale = move |a: F| match () {
                _ if a.nan() => a,
                _ if a.exponent() == 0 => F::with_bits(0),
                _ if a.exponent() + power == 0 => a.zeroed(),
                _ => soft::scale(a.widen(), power, mode),
            };
            value = self.map_value(value, |ports| ports.scalar(scale));
        }
        if mods.clamp && family != Family::Dot {
            value = self.map_value(value, |ports| ports.vector(move |a: F| float::clamp(a, mode.dx10_clamp())));
        }
        if self.canonical_nans {
            value = self.map_value(value, |ports| ports.vector(F::canonical));
        }
        value
    }
}
