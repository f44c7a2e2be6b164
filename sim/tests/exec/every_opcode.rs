//! What holds for each row of the opcode table. `wavesim-isa` tests that the table is all that llvm-mc knows.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Class, Dpp, Flags, Format, Instruction, Opcode, Operand, Part, Program, Reg, Type, WaveSize};
use wavesim_sim::exec::{ExecOptions, Host, execute};
use wavesim_sim::{FaultKind, Launch, Preset, SimOptions, simulate};

use crate::{first_wave, float, fragment, keeping_state, lanes, sgprs};

const VGPRS: u8 = 40;

/// The opcode with plain register operands.
fn sample(opcode: Opcode, wave: WaveSize) -> Instruction {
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

fn program_of(instruction: Instruction, wave: WaveSize) -> Program {
    let mut program = fragment("s_nop 0\ns_endpgm", wave);
    program.code[0].instruction = instruction;
    program
}

#[test]
fn only_graphics_and_trap_handling_lack_semantics() {
    let lacks = |&opcode: &Opcode| {
        let program = program_of(sample(opcode, WaveSize::Wave32), WaveSize::Wave32);
        let fault = execute(&program, &Launch::default(), &ExecOptions::default(), None).fault;
        fault.is_some_and(|fault| fault.kind == FaultKind::Unsupported && fault.message.contains("cannot execute"))
    };
    let (graphics, compute): (Vec<Opcode>, Vec<Opcode>) = Opcode::all().partition(|op| op.class() == Class::Graphics);
    assert_eq!(compute.into_iter().filter(lacks).collect::<Vec<_>>(), [Opcode::s_rfe_b64, Opcode::s_setkill]);
    assert!(graphics.iter().all(lacks));
}

/// Timing keeps an instruction's registers in lists of a fixed capacity, and panics if one overflows.
#[test]
fn timing_has_room_for_the_operands_of_every_opcode() {
    let timed = SimOptions { timing: Some(Default::default()), ..Default::default() };
    for (opcode, wave) in Opcode::all().flat_map(|opcode| [(opcode, WaveSize::Wave32), (opcode, WaveSize::Wave64)]) {
        let program = program_of(sample(opcode, wave), wave);
        let [with, without] =
            [&timed, &SimOptions::default()].map(|options| simulate(&program, &Launch::default(), options));
        assert_eq!(with.execution.fault, without.execution.fault, "{opcode:?}");
        assert_eq!(with.timing.is_some(), with.execution.fault.is_none(), "{opcode:?}");
    }
}

fn varied(mut instruction: Instruction, rng: &mut ChaCha8Rng) -> Instruction {
    let bits = rng.next_u32();
    let field = |at: u32| (bits >> at & 7) as u8;
    let mods = &mut instruction.mods;
    (mods.neg, mods.abs, mods.clamp, mods.omod) = (field(0), field(3), field(6) < 3, field(9) & 3);
    if instruction.opcode.format() == Format::Vop3p {
        (mods.op_sel, mods.op_sel_hi) = (field(12), field(15));
    }
    if field(18) < 2 && instruction.src[0].vgpr().is_some_and(|reg| reg.dwords == 1) {
        instruction.dpp = Some(Dpp::Eight { selectors: rng.next_u32() >> 8, fetch_inactive: field(21) < 4 });
    }
    instruction
}

#[test]
fn every_host_agrees_with_the_scalar_path() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for opcode in Opcode::all().filter(|opcode| opcode.class().is_valu()) {
        for trial in 0..6 {
            let wave = if trial % 2 == 0 { WaveSize::Wave32 } else { WaveSize::Wave64 };
            let plain = sample(opcode, wave);
            let instruction = if trial < 2 { plain } else { varied(plain, rng) };
            let mut presets: Vec<Preset> =
                (0..VGPRS).map(|vgpr| Preset::Vector(vgpr, (0..64).map(|_| float::any_word(rng)).collect())).collect();
            presets.extend([8, 16, 24, Reg::VCC].map(|first| sgprs(first, rng.next_u64())));
            if trial > 0 {
                presets.push(sgprs(Reg::EXEC, rng.next_u64() & wave.all_lanes()));
            }
            if trial >= 4 {
                presets.push(Preset::Mode(rng.next_u32() & 0x3f0));
            }
            let launch = Launch { block: [wave.lanes() as u32, 1, 1], presets, ..Launch::default() };
            let program = program_of(instruction, wave);
            let state = |host| {
                let wave = first_wave(execute(&program, &launch, &ExecOptions { host, ..keeping_state() }, None));
                let vgprs: Vec<_> = (0..VGPRS).map(|vgpr| lanes(&wave, vgpr, 64)).collect();
                (vgprs, (0..128).map(|code| wave.scalar(code)).collect::<Vec<_>>())
            };
            let reference = state(Host::SCALAR);
            for host in Host::available() {
                assert!(state(host) == reference, "{host:?} differs in trial {trial} of {instruction:?}");
            }
        }
    }
}
