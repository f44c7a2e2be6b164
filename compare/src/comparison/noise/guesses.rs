//! The guessed parameters that could matter to a pair of runs, and the values that they are tried at.

use wavesim_isa::{Class, Instruction};
use wavesim_sim::timing::{Level, Model, Origin, Timing, Traffic};

use crate::run::Run;

/// A level's bandwidth cannot matter if all its bytes take less than this share of the run's time.
const IDLE: f64 = 0.01;

pub(super) struct Guess {
    pub parameter: String,
    pub value: u32,
    /// Below and above the value.
    pub tried: [u32; 2],
}

/// The guesses that either side exercises. Those about a level of memory come first, since they move times the most.
pub(super) fn exercised(runs: [&Run; 2]) -> Vec<Guess> {
    let mut guesses: Vec<Guess> = Vec::new();
    for run in runs {
        for (key, parameter) in run.model.parameters().filter(|(_, parameter)| parameter.origin == Origin::Guessed) {
            let is_new = guesses.iter().all(|guess| guess.parameter != key);
            if is_new && run.outcome.timing.as_ref().is_some_and(|timing| exercises(run, timing, key, parameter.value))
            {
                let tried = [0, 1].map(|end| value_of(&varied(&run.model, key, end), key));
                guesses.push(Guess { parameter: key.to_owned(), value: parameter.value, tried });
            }
        }
    }
    guesses.sort_by_key(|guess| level_of(&guess.parameter).is_none());
    guesses
}

impl Guess {
    /// A side's model with this parameter at its lower (0) or its upper (1) end.
    pub fn applied(&self, model: &Model, end: usize) -> Model {
        varied(model, &self.parameter, end)
    }
}

/// A factor of 1.5 each way is as far as the latencies of the caches can go and still keep their order. A value that the
/// model refuses is left as it is.
fn varied(model: &Model, key: &str, end: usize) -> Model {
    let (value, mut model) = (i64::from(value_of(model, key)), model.clone());
    model.set_value(key, [value * 2 / 3, (value * 3 / 2).max(value + 1)][end]).ok();
    model
}

pub(super) fn value_of(model: &Model, key: &str) -> u32 {
    model.parameters().find(|(name, _)| *name == key).map_or(0, |(_, parameter)| parameter.value)
}

fn level_of(key: &str) -> Option<Level> {
    Level::ALL.into_iter().find(|level| key.split('.').next() == Some(level.name()))
}

/// Whether a parameter could have a part in a run's time. One that is not known here is taken to.
fn exercises(run: &Run, timing: &Timing, key: &str, value: u32) -> bool {
    let (program, (group, name)) = (&run.kernel.program, key.split_once('.').unwrap_or_default());
    let ran = |test: &dyn Fn(&Instruction) -> bool| {
        let mut counted = program.code.iter().zip(&run.outcome.execution.counts);
        counted.any(|(statement, &count)| count > 0 && test(&statement.instruction))
    };
    let ran_class = |classes: &[Class]| ran(&|instruction| classes.contains(&instruction.opcode.class()));
    if let Some(level) = level_of(key) {
        let mut traffic = timing.levels.iter().filter(|traffic| traffic.level == level);
        return traffic.any(|traffic| exercises_level(traffic, name, f64::from(value) * timing.cycles as f64));
    }
    match (group, name) {
        ("chip", "clock") => false,
        ("chip", "launch_latency") => {
            run.inputs.launch.group_count() > u64::from(run.occupancy.groups_per_wgp) * u64::from(timing.wgps)
        }
        ("fetch", "preloaded") => program.code_bytes() > u64::from(value) * 2 / 3 * 1024,
        ("branch", _) => ran_class(&[Class::Branch]),
        ("valu", "double_latency") => ran_class(&[Class::Double, Class::TransDouble]),
        ("salu", "float_latency") => ran_class(&[Class::SaluFloat]),
        ("memory", "atomic_interval") => ran_class(&[Class::VmemAtomic]),
        ("memory", _) => ran(&|instruction| instruction.opcode.class().is_memory()),
        _ => true,
    }
}

/// If the parameter is a bandwidth, `capacity` is the bytes that it could move during the run.
fn exercises_level(traffic: &Traffic, name: &str, capacity: f64) -> bool {
    match name {
        // A load may wait for a line that it hit on, so every hit counts, and not only the farthest level of a load.
        "latency" => traffic.hits > 0,
        "bandwidth" => traffic.bytes as f64 >= IDLE * capacity,
        _ => true,
    }
}
