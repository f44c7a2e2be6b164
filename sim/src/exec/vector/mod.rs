//! Lowers a VALU instruction to steps.
//!
//! A step is one loop over 32 lanes. A plain instruction is a single step from register rows to a
//! register row. Whatever else it asks for (a scalar source, a 16-bit half, a modifier, DPP, flushing
//! denormals) is one more step through a temporary row, so that each of those is written once and
//! the opcodes stay pure functions of one lane. A wave64 gets the steps twice, once for each half.

mod accumulate;
mod carry;
mod compare_ops;
mod compound;
mod compute;
mod conversion_ops;
mod cross_lane;
mod dot_ops;
mod float_ops;
mod integer_ops;
mod lowering;
mod operands;
mod ports;
mod transcendental_ops;
mod wmma;

use wavesim_isa::{Class, Instruction, Opcode, Reg};

use self::lowering::{Unknown, mask_destination};
use super::step::Step;
use super::wave::slot;

pub(super) use cross_lane::permute_lanes;
pub(super) use lowering::Lowering;

impl Lowering {
    /// Appends the steps of a VALU instruction.
    pub fn instruction(&mut self, instruction: &Instruction) -> Result<(), Unknown> {
        if matches!(instruction.opcode, Opcode::v_nop | Opcode::v_pipeflush) {
            return Ok(());
        }
        if instruction.opcode.class() == Class::Wmma {
            self.steps.push(wmma::step(instruction, self));
            return Ok(());
        }
        if let Some(step) = cross_lane::whole_wave_step(instruction, self.layout) {
            self.steps.push(step);
            return Ok(());
        }
        self.is_pair = instruction.dual.is_some();
        // A wave64 skips a dual-issue pair.
        let halves = if self.is_pair { 2 - self.layout.size.halves() } else { self.layout.size.halves() };
        for half in 0..halves {
            (self.half, self.active, self.temporaries) = (half, Reg::EXEC + half as u8, 0);
            match instruction.dual {
                Some(_) => self.dual(instruction)?,
                None => self.operation(instruction)?,
            }
        }
        if let Some(mask) = mask_destination(instruction).filter(|_| halves == 2) {
            self.steps.push(Step::new(move |wave| wave.set_pair(mask, wave.pair(slot::NEW_MASK))));
        }
        Ok(())
    }

    /// Lowers a VOPD pair. Both operations read their sources before either writes.
    fn dual(&mut self, pair: &Instruction) -> Result<(), Unknown> {
        let halves: Vec<Instruction> = pair.operations().collect();
        let (x, y, wave) = (&halves[0], &halves[1], self.layout.size);
        let feeds = |first: &Instruction, second: &Instruction| first.writes(wave).intersects(&second.reads(wave));
        if !feeds(x, y) {
            return self.operation(x).and_then(|()| self.operation(y));
        }
        if !feeds(y, x) {
            return self.operation(y).and_then(|()| self.operation(x));
        }
        let mut inputs = self.inputs(y);
        for input in &mut inputs {
            input[0] = self.map(input[0], |a: u32| a);
        }
        self.operation(x).and_then(|()| self.compute(y, inputs))
    }

    fn operation(&mut self, instruction: &Instruction) -> Result<(), Unknown> {
        if let Some(done) = self
            .addition(instruction)
            .or_else(|| self.accumulation(instruction))
            .map(Ok)
            .or_else(|| self.compound(instruction))
        {
            return done;
        }
        let inputs = self.inputs(instruction);
        self.compute(instruction, inputs)
    }
}
