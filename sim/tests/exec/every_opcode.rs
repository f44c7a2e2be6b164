//! What holds for each row of the opcode table. `wavesim-isa` tests that the table is all that llvm-mc knows.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Class, Opcode, Reg, WaveSize};
use wavesim_sim::exec::{ExecOptions, Host, execute};
use wavesim_sim::{FaultKind, Launch, Preset, SimOptions, simulate};
use wavesim_testkit::samples::{any_word, program_of, sample, varied};

use crate::{first_wave, keeping_state, lanes, sgprs};

const VGPRS: u8 = 40;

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

#[test]
fn every_host_agrees_with_the_scalar_path() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for opcode in Opcode::all().filter(|opcode| opcode.class().is_valu()) {
        for trial in 0..6 {
            let wave = if trial % 2 == 0 { WaveSize::Wave32 } else { WaveSize::Wave64 };
            let plain = sample(opcode, wave);
            let instruction = if trial < 2 { plain } else { varied(plain, rng) };
            let mut presets: Vec<Preset> =
                (0..VGPRS).map(|vgpr| Preset::Vector(vgpr, (0..64).map(|_| any_word(rng)).collect())).collect();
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
