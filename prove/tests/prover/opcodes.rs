//! The terms of every opcode have the values that execution gives.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Class, Dpp, Dword, Flags, Format, Instruction, Opcode, Operand, Reg, Type, WaveSize};
use wavesim_prove::machine::{Cell, Flow, Input, Inputs, Machine, Region, Scratch};
use wavesim_prove::term::{Op, Space, with_terms};
use wavesim_prove::{Output, OutputPlace, Problem};
use wavesim_sim::{Launch, Preset};
use wavesim_testkit::samples::{any_word, program_of, sample, varied};

use crate::evaluation::Evaluation;
use crate::{BUFFER, memory_with, run};

const VGPRS: u8 = 42;
const SGPRS: u8 = 48;
const MEMORY_BYTES: u32 = 4096;
/// The lanes' addresses are this far apart, so that no two meet.
const STRIDE: u32 = 32;
/// The last word of the descriptor of a raw buffer.
const RAW_BUFFER: u64 = 0x3101_6000;

#[derive(PartialEq)]
enum Tested {
    Agrees,
    /// The prover has no meaning for it: it stops there, or asks both sides for the very same event.
    Skipped,
}

fn instruction(opcode: Opcode, wave: WaveSize, trial: u32, rng: &mut ChaCha8Rng) -> Instruction {
    let (mut instruction, class) = (sample(opcode, wave), opcode.class());
    if class.is_memory() {
        instruction.imm = match opcode.has(Flags::TWO_ADDRESSES) {
            true if opcode.name().contains("stride64") => 0x400,
            true => 0x301,
            false if opcode == Opcode::ds_swizzle_b32 => rng.next_u32() as u16 as i32,
            false => 16 * (trial as i32 % 2),
        };
        instruction.mods.offen = opcode.has(Flags::DESCRIPTOR) && class != Class::ScalarLoad;
        if opcode.format() == Format::Flat {
            instruction.src[Instruction::ADDRESS] = Reg::vector(0, 2).into();
        }
    } else if class.is_valu() && trial >= 2 {
        instruction = varied(instruction, rng);
        if instruction.dpp.is_some() && trial % 4 < 2 {
            let bits = rng.next_u32();
            let control = [0x1b, 0x103, 0x115, 0x12b, 0x140, 0x141, 0x153, 0x165][bits as usize % 8];
            let [row_mask, bank_mask] = [4, 8].map(|at| (bits >> at) as u8 & 15 | 1);
            let [bound_ctrl, fetch_inactive] = [12, 13].map(|at| bits >> at & 1 == 1);
            instruction.dpp = Some(Dpp::Row { control, row_mask, bank_mask, bound_ctrl, fetch_inactive });
        }
        let takes_constant = opcode.info().src.first().is_some_and(|&ty| ty != Type::Mask && ty.dwords(wave) <= 2);
        if trial.is_multiple_of(3) && takes_constant && instruction.dpp.is_none() && class != Class::Wmma {
            instruction.src[0] = [Reg::scalar(8, 2).into(), Operand::Literal(Dword(any_word(rng)))][trial as usize % 2];
        }
    } else if opcode.format() == Format::Sopk {
        instruction.imm = rng.next_u32() as i16 as i32;
    }
    instruction
}

fn launch(wave: WaveSize, trial: u32, rng: &mut ChaCha8Rng) -> (Launch, Vec<Preset>) {
    let lanes = wave.lanes() as u32;
    let scalar = |code: u8, value: u64| Preset::Scalar(Reg::scalar(code, 1), value);
    let mode = if trial < 4 { wavesim_sim::exec::COMPILED_MODE } else { rng.next_u32() & 0x3f0 };
    let given = vec![scalar(0, 0), scalar(1, 1), scalar(2, 700), scalar(3, RAW_BUFFER), Preset::Mode(mode)];
    let mut presets = given.clone();
    presets.extend((4..SGPRS).chain([Reg::VCC, Reg::VCC + 1]).map(|code| scalar(code, any_word(rng).into())));
    presets.extend((2..VGPRS).map(|index| Preset::Vector(index, (0..lanes).map(|_| any_word(rng)).collect())));
    presets.push(Preset::Vector(0, (0..lanes).map(|lane| lane * STRIDE).collect()));
    presets.extend([Preset::Vector(1, vec![1]), scalar(Reg::M0, 8), Preset::Scc(trial % 4 < 2)]);
    let exec = if trial == 0 { u64::MAX } else { rng.next_u64() };
    presets.push(Preset::Scalar(Reg::scalar(Reg::EXEC, 2), exec & wave.all_lanes()));
    let bytes: Vec<u8> = (0..MEMORY_BYTES).map(|_| rng.next_u32() as u8).collect();
    let launch = Launch {
        block: [lanes, 1, 1],
        presets,
        memory: memory_with(&bytes),
        lds: Some(bytes.into()),
        dynamic_lds_bytes: 2 * MEMORY_BYTES,
        scratch_bytes: MEMORY_BYTES,
        ..Launch::default()
    };
    (launch, given)
}

fn test(instruction: Instruction, wave: WaveSize, launch: &Launch, given: &[Preset]) -> Result<Tested, String> {
    let program = program_of(instruction, wave);
    let [start, execution] = [&program_of(Instruction::new(Opcode::s_nop), wave), &program].map(|it| run(it, launch));
    let (Ok(flow), None) = (Flow::new(&program), &execution.fault) else { return Ok(Tested::Skipped) };
    let [start, end] = [&start, &execution].map(|execution| execution.first_group.as_ref().unwrap());
    let outputs = [Output::whole(OutputPlace::Register(Reg::vector(VGPRS - 1, 1)))];
    let problem = Problem { given, outputs: &outputs, end_is_nominal: true, ..Problem::new([&program; 2], launch, 0) };
    with_terms(wave, u64::MAX, || {
        let inputs = Inputs::new(&problem);
        let mut machine = Machine::new(0, &program, &flow, launch, &inputs, Scratch::Shared);
        let stopped = Region::new(None, inputs.start(0)).advance(&mut machine).is_err();
        let has_event = machine.memory.history().iter().any(|step| matches!(step.op(), Op::Event(_)));
        let Some(state) = machine.result.filter(|_| !stopped && !has_event) else { return Ok(Tested::Skipped) };

        let (mut evaluation, before, after) = (Evaluation::default(), &start.waves[0], &end.waves[0]);
        evaluation.launch = launch.clone();
        evaluation.launch.lds = Some(start.lds.clone().into());
        for (&input, &variable) in &inputs.words {
            evaluation.assign(variable, |lane| match input {
                Input::Scalar(code) => before.scalar(code).into(),
                Input::Vector(index) => before.vgpr(index, lane).into(),
                Input::Scc => before.scc().into(),
                _ => before.exec() >> lane,
            });
        }
        let mut check = |name: String, term, expected: &dyn Fn(usize) -> u32| {
            let values = evaluation.value(term);
            match (0..values.len()).find(|&lane| values[lane] != expected(lane).into()) {
                Some(lane) => Err(format!("{name} is {:#x} in lane {lane}, not {:#x}", values[lane], expected(lane))),
                None => Ok(()),
            }
        };
        for index in 0..VGPRS {
            check(format!("v{index}"), state.vgprs(Reg::vector(index, 1), true.into()), &|at| after.vgpr(index, at))?;
        }
        for code in (0..SGPRS).chain([Reg::VCC, Reg::VCC + 1, Reg::M0, Reg::EXEC, Reg::EXEC + 1]) {
            check(format!("s{code}"), state.scalar(code, 32), &|_| after.scalar(code))?;
        }
        check("scc".into(), state.get(Cell::Scc), &|_| after.scc().into())?;

        let stored = evaluation.stored(machine.memory);
        let mut global = vec![0; MEMORY_BYTES as usize];
        execution.memory.read(BUFFER, &mut global);
        let global = (BUFFER..).zip(global).map(|(address, byte)| ((Space::Global, None, address), byte));
        let lds = (0..).zip(&end.lds).map(|(address, &byte)| ((Space::Lds, None, address), byte));
        let scratch = (0..wave.lanes()).flat_map(|lane| (0..u64::from(STRIDE)).map(move |skip| (lane, skip)));
        let scratch = scratch.map(|(lane, skip)| {
            let address = lane as u64 * u64::from(STRIDE) + skip;
            let dword = end.scratch_dword(0, address as usize / 4 * wave.lanes() + lane);
            ((Space::Private, Some(lane), address), dword.to_le_bytes()[address as usize % 4])
        });
        let is_scratch = instruction.opcode.format() == Format::Scratch;
        let mut bytes = global.chain(lds).chain(scratch.filter(|_| is_scratch));
        match bytes.find(|&(at, byte)| stored.get(&at).copied().unwrap_or_else(|| evaluation.initial(at)) != byte) {
            Some((at, _)) => Err(format!("{at:?} differs")),
            None => Ok(Tested::Agrees),
        }
    })
}

#[test]
fn the_terms_of_every_opcode_agree_with_execution() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (mut failures, mut skipped) = (Vec::new(), BTreeSet::new());
    for opcode in Opcode::all().filter(|opcode| !matches!(opcode.class(), Class::Branch | Class::End)) {
        for trial in 0..6 {
            let wave = if trial % 2 == 0 { WaveSize::Wave32 } else { WaveSize::Wave64 };
            let (instruction, (launch, given)) = (instruction(opcode, wave, trial, rng), launch(wave, trial, rng));
            match test(instruction, wave, &launch, &given) {
                Ok(Tested::Agrees) => continue,
                Ok(Tested::Skipped) if trial > 0 => continue,
                Ok(Tested::Skipped) => skipped.extend((!opcode.class().is_memory()).then_some(opcode.name())),
                Err(why) => failures.push(format!("trial {trial} of `{instruction}`: {why}")),
            }
            break;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    skipped.retain(|name| name.starts_with("v_") && !name.contains("interp") && !name.contains("rel"));
    assert_eq!(Vec::from_iter(skipped), ["v_mqsad_pk_u16_u8", "v_mqsad_u32_u8", "v_qsad_pk_u16_u8"]);
}
