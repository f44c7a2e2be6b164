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
mod conversion_ops;
mod cross_lane;
mod dot_ops;
mod float_ops;
mod integer_ops;
mod operands;
mod ports;
mod transcendental_ops;
mod wmma;

use rustc_apfloat::FloatConvert;
use rustc_apfloat::ieee::Quad;
use rustc_hash::FxHashMap;
use wavesim_isa::{Class, Flags, Format, Instruction, Opcode, Operand, Part, Reg, Type};

use self::accumulate::Product;
use self::ports::{Input, Ports, Row, Target};
use super::ExecOptions;
use super::host::Host;
use super::math::dot::Format as DotFormat;
use super::math::{F16, Float, float, soft};
use super::mode::Mode;
use super::step::Step;
use super::wave::{Lanes, Layout, slot};

pub(super) use cross_lane::{permute_lanes, swizzle_source};

/// There is no meaning for this opcode.
pub(super) struct Unknown;

/// Collects the steps of a program.
pub(super) struct Lowering {
    pub steps: Vec<Step>,
    pub host: Host,
    pub layout: Layout,
    pub mode: Mode,
    pub canonical_nans: bool,
    pub constants: Vec<Lanes>,
    /// Instructions share their constants, which keeps those in the host's cache.
    constant_rows: FxHashMap<[u32; 32], Row>,
    /// Each after the index of its step.
    products: Vec<(usize, Product)>,
    /// Whether the instruction is a dual-issue pair.
    is_pair: bool,
    /// The 32 lanes that steps are being made for.
    half: usize,
    /// The scalar slot that says which of them the instruction writes.
    active: u8,
    temporaries: usize,
    most_temporaries: usize,
}

impl Lowering {
    pub fn new(options: &ExecOptions, layout: Layout, mode: Mode) -> Self {
        let (steps, constants, constant_rows, products) = Default::default();
        Self {
            steps,
            host: options.host,
            layout,
            mode,
            canonical_nans: options.canonical_nans,
            constants,
            constant_rows,
            products,
            is_pair: false,
            half: 0,
            active: Reg::EXEC,
            temporaries: 0,
            most_temporaries: 0,
        }
    }

    /// How many rows beyond its registers a wave needs for the steps so far.
    pub fn temporaries_needed(&self) -> usize {
        self.most_temporaries
    }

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

    /// Both halves of a pair read before either writes.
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

    /// Applies the opcode to prepared inputs, and writes the results.
    fn compute(&mut self, instruction: &Instruction, inputs: [Input; 4]) -> Result<(), Unknown> {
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

    /// The step that is the opcode itself.
    fn apply(&mut self, opcode: Opcode, clamp: bool, inputs: [Input; 4], outputs: [Target; 3]) -> Result<(), Unknown> {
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
    fn evaluate(&mut self, opcode: Opcode, clamp: bool, operands: &[Input]) -> Result<Input, Unknown> {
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
    fn finish(&mut self, instruction: &Instruction, ty: Type, value: Input) -> Input {
        match ty {
            Type::F16 => self.finish_as::<F16>(instruction, value),
            Type::F32 => self.finish_as::<f32>(instruction, value),
            Type::F64 => self.finish_as::<f64>(instruction, value),
            Type::PkF16 if self.canonical_nans => {
                let half = |word: u32| F16::new(word).canonical().word();
                [self.map(value[0], move |word| half(word) | half(word >> 16) << 16), value[1]]
            }
            Type::Bf16 if self.canonical_nans => {
                [self.map(value[0], |word| DotFormat::Bf16.widen(word).canonical().to_bits() >> 16), value[1]]
            }
            _ => value,
        }
    }

    fn finish_as<F>(&mut self, instruction: &Instruction, mut value: Input) -> Input
    where
        F: Float + ports::Operand + ports::Output,
        Quad: FloatConvert<F::Soft>,
    {
        let (mode, mods, name) = (self.mode.seen_by(instruction.opcode), instruction.mods, instruction.opcode.name());
        let selects = ["v_min", "v_max", "v_med"].iter().any(|prefix| name.starts_with(prefix));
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
        if mods.clamp && !name.starts_with("v_dot") {
            value = self.map_value(value, |ports| ports.vector(move |a: F| float::clamp(a, mode.dx10_clamp())));
        }
        if self.canonical_nans {
            value = self.map_value(value, |ports| ports.vector(F::canonical));
        }
        value
    }

    /// Writes the active lanes of a VGPR, or of one of its halves.
    fn write(&mut self, destination: Operand, value: Input) {
        let Some(reg) = destination.vgpr() else { return };
        for (n, row) in value.into_iter().enumerate().take(reg.dwords.into()) {
            let target = self.register_target(reg, n);
            let ports = self.ports([row, target.as_row()], target);
            self.steps.push(match reg.part {
                Part::Whole => ports.vector(|new: u32| new),
                Part::Lo => ports.vector(|new: u32, old: u32| old & 0xffff_0000 | new & 0xffff),
                Part::Hi => ports.vector(|new: u32, old: u32| old & 0xffff | new << 16),
            });
        }
    }

    /// Packs a row of truth values into a lane mask, with 0 for inactive lanes.
    fn collect_mask(&mut self, truth: Row, destination: u8) {
        let (active, slot) = (self.active, self.mask_slot(destination));
        if destination != slot::DISCARD {
            self.steps.push(self.host.step(
                #[inline(always)]
                move |wave| {
                    let (truth, mut mask) = (truth.read(wave), 0);
                    for lane in 0..32 {
                        mask |= truth[lane] & Lanes::BIT[lane];
                    }
                    wave.set_scalar(slot, mask & wave.scalar(active));
                },
            ));
        }
    }

    /// Where the present half leaves its part of a mask.
    fn mask_slot(&self, destination: u8) -> u8 {
        if self.layout.size.halves() == 2 { slot::NEW_MASK + self.half as u8 } else { destination }
    }

    fn constant(&mut self, lanes: Lanes) -> Row {
        *self.constant_rows.entry(lanes.0).or_insert_with(|| {
            self.constants.push(lanes);
            Row::constant(self.constants.len() - 1)
        })
    }

    fn register_target(&self, reg: Reg, dword: usize) -> Target {
        Target { row: self.layout.row(usize::from(reg.first) + dword, self.half) as u16, lanes: self.active }
    }

    fn temporary(&mut self) -> Target {
        self.temporaries += 1;
        self.most_temporaries = self.most_temporaries.max(self.temporaries);
        Target::whole(self.layout.register_rows() + self.temporaries - 1)
    }

    fn ports<const N: usize>(&mut self, rows: [Row; N], target: Target) -> Ports {
        let mut inputs: [Input; 4] = Default::default();
        inputs.iter_mut().zip(rows).for_each(|(input, row)| input[0] = row);
        Ports { host: self.host, inputs, outputs: [target; 3] }
    }

    /// A temporary row with `function` of each lane. Of a constant, it is worked out now.
    fn map(&mut self, row: Row, function: impl Fn(u32) -> u32 + 'static) -> Row {
        if let Some(index) = row.as_constant() {
            return self.constant(Lanes::from_fn(|lane| function(self.constants[index][lane])));
        }
        let target = self.temporary();
        let step = self.ports([row], target).vector(function);
        self.steps.push(step);
        target.as_row()
    }

    /// Passes a value of up to 64 bits through a step, into temporaries.
    fn map_value(&mut self, value: Input, step: impl FnOnce(Ports) -> Step) -> Input {
        let (low, high) = (self.temporary(), self.temporary());
        let inputs = [value, Input::default(), Input::default(), Input::default()];
        self.steps.push(step(Ports { host: self.host, inputs, outputs: [low, high, high] }));
        [low.as_row(), high.as_row()]
    }
}

fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::F32 | Type::F64)
}

/// The scalar slot that takes the instruction's compare result or carry.
fn mask_destination(instruction: &Instruction) -> Option<u8> {
    let opcode = instruction.opcode;
    let operand = match opcode.format() {
        _ if opcode.has(Flags::WRITES_EXEC) => return Some(Reg::EXEC),
        _ if opcode.has(Flags::CARRY_OUT) => instruction.carry_out,
        Format::Vopc => instruction.dst,
        _ => return None,
    };
    Some(super::scalar::destination(operand))
}
