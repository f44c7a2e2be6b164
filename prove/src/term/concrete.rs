//! The value of an unknown function at given arguments, from executing its instruction.

use std::cell::RefCell;

use wavesim_isa::{File, Flags, Instruction, LoadOptions, Module, Opcode, Operand, Part, Program, Reg, Type, WaveSize};
use wavesim_sim::exec::{ExecOptions, Wave, execute};
use wavesim_sim::{Launch, Preset};

use super::{Function, Op, Term, lanes, mask, spend};

/// What executing one instruction counts for.
const EXECUTION_STEPS: u64 = 600;
/// The most work-items in a workgroup.
const MOST_ITEMS: usize = 1024;
/// Operand `n` starts at register `n` times this.
const OPERAND_SPACING: u8 = 8;

fn wave_size() -> WaveSize {
    if lanes() == 32 { WaveSize::Wave32 } else { WaveSize::Wave64 }
}

thread_local! {
    /// A program whose first instruction is there to be replaced.
    static PROGRAM: RefCell<Program> = {
        let module = Module::load("", b"s_nop 0\ns_endpgm", LoadOptions::for_wave_size(wave_size()));
        module.and_then(|module| module.program(None)).expect("the text is a program").into()
    };
}

impl Function {
    /// The instruction, with a register of its own for each operand.
    fn instruction(self) -> Instruction {
        let (opcode, info) = (self.opcode, self.opcode.info());
        let operand = |n: u8, ty: Type| {
            let (first, dwords) = (OPERAND_SPACING * n, ty.dwords(wave_size()));
            Operand::Reg(match () {
                _ if ty == Type::Mask || opcode.class().is_salu() => Reg::scalar(first, dwords),
                _ if ty.is_16_bit() => Reg { part: Part::Lo, ..Reg::vector(first, dwords) },
                _ => Reg::vector(first, dwords),
            })
        };
        let mut instruction = Instruction { mods: self.mods, ..Instruction::new(opcode) };
        let address = opcode.class().is_lds().then_some(&Type::B32);
        for (&ty, n) in address.into_iter().chain(info.src).zip(0..) {
            instruction.src[usize::from(n)] = operand(n, ty);
        }
        instruction.dst = info.dst.map_or(Operand::None, |ty| operand(3, ty));
        if opcode.has(Flags::CARRY_OUT) {
            instruction.carry_out = operand(4, Type::Mask);
        }
        instruction
    }
}

/// Puts the arguments of a function into the operands of its instruction. Each has a value for every work-item.
fn presets(instruction: &Instruction, args: &[Term], values: &[&[u64]]) -> Vec<Preset> {
    let mask_at = |first: u8| Reg::scalar(first, Type::Mask.dwords(wave_size())).into();
    let implicit = match instruction.opcode {
        opcode if opcode.has(Flags::READS_VCC) => mask_at(Reg::VCC),
        opcode if opcode.class().is_lds() => mask_at(Reg::EXEC),
        _ => instruction.dst,
    };
    let operands = instruction.src.into_iter().chain([implicit]).filter_map(Operand::reg);
    let registers = operands.flat_map(|reg| reg.indices().map(move |index| (reg.file, index as u8)));
    let dwords = args.iter().zip(values).flat_map(|(arg, values)| {
        let (width, values) = match arg.width() {
            1 => (lanes(), vec![values.iter().rev().fold(0, |ballot, bit| ballot << 1 | bit)]),
            width => (width, values.to_vec()),
        };
        (0..width).step_by(32).map(move |low| values.iter().map(|value| (value >> low) as u32).collect::<Vec<u32>>())
    });
    let preset = |((file, index), dwords): (_, Vec<u32>)| match file {
        File::Vector => Preset::Vector(index, dwords),
        _ => Preset::Scalar(Reg::scalar(index, 1), dwords[0].into()),
    };
    registers.zip(dwords).map(preset).collect()
}

impl Term {
    /// The values of an [`Op::Apply`] in `count` work-items, in which its arguments have the given ones. Also returns
    /// whether just those bits are specified.
    pub fn executed(self, count: usize, values: &[&[u64]]) -> Option<(Vec<u64>, bool)> {
        // A mask is given to all waves alike, so then there may be only one.
        let most = if self.args().iter().any(|arg| arg.width() == 1) { lanes() as usize } else { MOST_ITEMS };
        (0..count).step_by(most).try_fold((Vec::new(), true), |(mut all, were_exact), first| {
            let items = first..count.min(first + most);
            let values: Vec<&[u64]> = values.iter().map(|values| &values[items.clone()]).collect();
            let (results, are_exact) = self.executed_in_workgroup(items.len(), &values)?;
            all.extend(results);
            Some((all, were_exact && are_exact))
        })
    }

    fn executed_in_workgroup(self, items: usize, values: &[&[u64]]) -> Option<(Vec<u64>, bool)> {
        let (Op::Apply(function), width) = (self.op(), self.width()) else { return None };
        let (opcode, instruction) = (function.opcode, function.instruction());
        if !opcode.class().is_valu() && !opcode.class().is_salu() && !self.op().crosses_lanes() {
            return None;
        }
        spend(EXECUTION_STEPS + items as u64);
        let presets = [presets(&instruction, &self.args(), values), vec![Preset::Mode(function.setting)]].concat();
        let launch = Launch { block: [items as u32, 1, 1], presets, ..Launch::default() };
        let options = ExecOptions { keep_first_group: true, canonical_nans: true, ..ExecOptions::default() };
        let execution = PROGRAM.with_borrow_mut(|program| {
            program.code[0].instruction = instruction;
            execute(program, &launch, &options, None)
        });
        let waves = &execution.first_group.as_ref().filter(|_| execution.fault.is_none())?.waves;
        let is_carry = width == 1 && opcode.has(Flags::CARRY_OUT);
        let result =
            |wave: &Wave, lane: usize| match if is_carry { instruction.carry_out } else { instruction.dst }.reg() {
                _ if opcode.has(Flags::WRITES_EXEC) => wave.exec() >> lane,
                Some(reg) if reg.file == File::Vector => {
                    let dword = |n: u8| u64::from(wave.vgpr(reg.first + function.output + n, lane));
                    // Only a WMMA has more than one register of 16-bit results, and it names their half.
                    let is_high = width == 16 && reg.dwords > 1 && function.mods.op_sel & 4 != 0;
                    if width == 64 { dword(0) | dword(1) << 32 } else { dword(0) >> (16 * u32::from(is_high)) }
                }
                Some(reg) if width == 1 => u64::from(wave.scalar(reg.first + lane as u8 / 32) >> (lane % 32)),
                Some(reg) => wave.scalar(reg.first).into(),
                None => wave.scc().into(),
            };
        let results = waves.iter().flat_map(|wave| (0..lanes() as usize).map(|lane| result(wave, lane) & mask(width)));
        // The rounding of `v_fma_mixlo_f16` has not been seen on a card, but AMD's manual defines it.
        let is_exact = execution.approximate.is_empty() || opcode == Opcode::v_fma_mixlo_f16;
        Some((results.take(items).collect(), is_exact))
    }

    /// Whether this is an unknown function of one lane's values, which [`at`](Self::at) may be able to work out.
    pub fn is_arithmetic(self) -> bool {
        matches!(self.op(), op @ Op::Apply(function) if function.opcode.class().is_valu() && !op.crosses_lanes())
    }

    /// The value of such a function at one point, if the card's is known exactly.
    pub fn at(self, point: &[u64]) -> Option<u64> {
        let (values, is_exact) = self.executed(1, &Vec::from_iter(point.chunks(1)))?;
        is_exact.then_some(values[0])
    }
}
