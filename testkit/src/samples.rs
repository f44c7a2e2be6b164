//! Instructions and values for tests that go through the whole opcode table.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{
    Dpp, Dword, Flags, Format, Instruction, LoadOptions, Module, Opcode, Operand, Part, Program, Reg, Type, WaveSize,
};

pub fn fragment(text: &str, wave_size: WaveSize) -> Program {
    let module = Module::load("test.s", text.as_bytes(), LoadOptions::for_wave_size(wave_size));
    module.and_then(|module| module.program(None)).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The opcode with plain register operands. Source `n` starts at register `8 * (n + 1)`, and the result at 32.
pub fn sample(opcode: Opcode, wave: WaveSize) -> Instruction {
    let (info, class) = (opcode.info(), opcode.class());
    let operand = |ty: Type, place: u8, scalar: bool| {
        let (first, dwords) = (8 * place, ty.dwords(wave));
        let part = match ty {
            Type::Hi16 => Part::Hi,
            _ if ty.is_16_bit() => Part::Lo,
            _ => Part::Whole,
        };
        let is_vector = (class.is_valu() || class.is_lds() || class.is_vmem()) && ty != Type::Mask && !scalar;
        Operand::Reg(if is_vector { Reg { part, ..Reg::vector(first, dwords) } } else { Reg::scalar(first, dwords) })
    };
    let mut instruction = Instruction::new(opcode);
    instruction.dst = info.dst.map_or(Operand::None, |ty| operand(ty, 4, opcode.has(Flags::SCALAR_DST)));
    for (n, &ty) in info.src.iter().enumerate() {
        let picks_lanes = opcode == Opcode::v_writelane_b32 || n > 0 && info.name.contains("lane");
        instruction.src[n + usize::from(class.is_memory())] = operand(ty, n as u8 + 1, picks_lanes);
    }
    if opcode.has(Flags::CARRY_OUT) {
        instruction.carry_out = operand(Type::Mask, 5, true);
    }
    if class.is_memory() {
        instruction.src[Instruction::ADDRESS] = Reg::vector(0, 1).into();
        instruction.src[Instruction::BASE] = Reg::scalar(0, 4).into();
    }
    instruction
}

/// A program of one instruction, which need not have an encoding.
pub fn program_of(instruction: Instruction, wave: WaveSize) -> Program {
    let mut program = fragment("s_nop 0\ns_endpgm", wave);
    program.code[0].instruction = instruction;
    program
}

/// The instruction with random modifiers.
pub fn varied(mut instruction: Instruction, rng: &mut ChaCha8Rng) -> Instruction {
    let bits = rng.next_u32();
    let field = |at: u32| (bits >> at & 7) as u8;
    let mods = &mut instruction.mods;
    (mods.neg, mods.abs, mods.clamp, mods.omod) = (field(0), field(3), field(6) < 3, field(9) & 3);
    if instruction.opcode.format() == Format::Vop3p {
        (mods.op_sel, mods.op_sel_hi) = (field(12), field(15));
    }
    if field(18) < 2 && instruction.src[0].vgpr().is_some_and(|reg| reg.dwords == 1) {
        instruction.dpp = Some(Dpp::Eight { selectors: Dword(rng.next_u32() >> 8), fetch_inactive: field(21) < 4 });
    }
    instruction
}

/// A float that is often at an end of the range, or has few bits, so that ties and denormals are common.
pub fn any_float(rng: &mut ChaCha8Rng, width: usize) -> u64 {
    let fraction_bits = [10, 23, 0, 52][width / 16 - 1];
    let top = (1 << (width - 1 - fraction_bits)) - 1;
    let mut below = |limit: u64| rng.next_u64() % limit;
    let exponent = [below(3), top - below(4), top / 2 - 6 + below(13), below(top), below(top)][below(5) as usize];
    let all = (1 << fraction_bits) - 1;
    let fraction = [0, all, below(all), below(all), below(all) << below(fraction_bits as u64) & all][below(5) as usize];
    below(2) << (width - 1) | exponent << fraction_bits | fraction
}

pub fn any_word(rng: &mut ChaCha8Rng) -> u32 {
    match rng.next_u32() % 5 {
        0 => any_float(rng, 32) as u32,
        1 => (any_float(rng, 16) << 16 | any_float(rng, 16)) as u32,
        2 => (any_float(rng, 64) >> 32) as u32,
        3 => (rng.next_u32() % 80).wrapping_sub(8),
        _ => rng.next_u32(),
    }
}
