//! No false proof: whatever is proved of a random program and its mutant must hold in execution.
//!
//! `WAVESIM_PAIRS=100000 cargo test -p wavesim-prove pairs -- --nocapture` makes a long run.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{LoadOptions, Module, Program, Reg, WaveSize};
use wavesim_prove::{Output, OutputPlace, Problem, Proof, prove};
use wavesim_sim::{Launch, Preset};
use wavesim_testkit::samples::any_word;

use crate::programs::{MEMORY_BYTES, NARROWING, STRIDE, mutant, program};
use crate::{BUFFER, memory_with, run};

const PAIRS: u64 = 600;
const STEPS: u64 = 1_000_000;
const RANDOM_TRIALS: u32 = 64;
/// The waves that it takes to try all inputs of a narrowed program.
const EXHAUSTIVE_TRIALS: u32 = 64;
const OUTPUTS: [Reg; 4] = [Reg::vector(0, 2), Reg::vector(2, 1), Reg::scalar(4, 1), Reg::scalar(Reg::EXEC, 1)];

fn assembled(text: &str) -> Option<Program> {
    Module::load("test.s", text.as_bytes(), LoadOptions::for_wave_size(WaveSize::Wave32)).ok()?.program(None).ok()
}

fn given() -> Vec<Preset> {
    vec![Preset::Scalar(Reg::scalar(0, 2), BUFFER), Preset::Vector(8, (0..32).map(|lane| lane * STRIDE).collect())]
}

/// The first trials go through all values of the bits that [`NARROWING`] keeps.
fn launch(trial: u32, rng: &mut ChaCha8Rng) -> Launch {
    let is_exhaustive = trial < EXHAUSTIVE_TRIALS;
    let mut word = |low: u32| match trial % 3 {
        _ if is_exhaustive => any_word(rng) & !15 | low & 15,
        0 => rng.next_u32() % 4,
        1 => [0, 1, 2, 3, 7, 15, 31, 1 << 24, 1 << 31, u32::MAX][rng.next_u32() as usize % 10],
        _ => any_word(rng),
    };
    let mut presets: Vec<Preset> = (0..13)
        .map(|n| Preset::Vector(n, (0..32).map(|lane| word((32 * trial + lane) >> (4 * n.min(3)))).collect()))
        .collect();
    presets.extend((4..13).chain([Reg::VCC]).map(|code| Preset::Scalar(Reg::scalar(code, 1), word(trial >> 5).into())));
    let bytes: Vec<u8> = (0..MEMORY_BYTES / 4).flat_map(|n| word(n).to_le_bytes()).collect();
    presets.extend((0..8).map(|slot| Preset::Scratch(4 * slot, vec![word(slot)])));
    let exec = if is_exhaustive { u32::MAX } else { [rng.next_u32(), 1 << (trial % 32), 0][trial as usize % 7 / 3] };
    presets.extend([Preset::Scalar(Reg::scalar(Reg::EXEC, 1), exec.into()), Preset::Scc(trial % 3 == 1)]);
    presets.extend(given());
    let (memory, lds) = (memory_with(&bytes), Some(bytes.into()));
    Launch { presets, memory, lds, dynamic_lds_bytes: MEMORY_BYTES, scratch_bytes: 32, ..Launch::default() }
}

/// All that later code could see, or `None` after a fault.
fn results(program: &Program, launch: &Launch) -> Option<impl PartialEq + use<>> {
    let execution = run(program, launch);
    let mut group = execution.first_group.filter(|_| execution.fault.is_none())?;
    let (wave, mut global) = (group.waves.remove(0), vec![0; MEMORY_BYTES as usize]);
    execution.memory.read(BUFFER, &mut global);
    let vgprs = [0, 1, 2].map(|index| *wave.lanes(index, 0));
    Some((vgprs, wave.scalar(4), wave.exec(), group.lds, global, execution.memory.written()))
}

#[test]
fn what_is_proved_holds_in_every_trial() {
    let pairs = std::env::var("WAVESIM_PAIRS").map_or(PAIRS, |count| count.parse().unwrap());
    let outputs = OUTPUTS.map(|reg| Output::whole(OutputPlace::Register(reg)));
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let launches: Vec<Launch> = (0..EXHAUSTIVE_TRIALS + RANDOM_TRIALS).map(|trial| launch(trial, rng)).collect();
    let (given, mut proved, mut refuted, mut open) = (given(), 0, 0, 0);
    for seed in 0..pairs {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let before = program(rng);
        let start = if seed % 2 == 0 { NARROWING } else { "" };
        let texts =
            [before.clone(), mutant(&before, rng)].map(|lines| format!("{start}{}\ns_endpgm", lines.join("\n")));
        let before = assembled(&texts[0]).unwrap_or_else(|| panic!("this does not assemble:\n{}", texts[0]));
        let Some(after) = assembled(&texts[1]).filter(|_| texts[0] != texts[1]) else { continue };

        let problem = Problem::new([&before, &after], &launches[0], STEPS);
        let proof = prove(&Problem { given: &given, outputs: &outputs, end_is_nominal: true, ..problem }).proof;
        let differing = launches.iter().position(|launch| {
            results(&before, launch).is_some_and(|expected| results(&after, launch) != Some(expected))
        });
        match (proof, differing) {
            (Proof::Complete, Some(trial)) => panic!("seed {seed}, trial {trial}:\n{}\n\n{}", texts[0], texts[1]),
            (Proof::Complete, None) => proved += 1,
            (_, Some(_)) => refuted += 1,
            (_, None) => open += 1,
        }
    }
    println!("{proved} pairs proved, {refuted} refuted by a trial, and {open} neither");
    assert!(proved > pairs / 8 && refuted > pairs / 8 && open < proved / 2, "the pairs are too one-sided for a test");
}
