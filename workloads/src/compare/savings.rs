//! What a change wins where one lone workgroup would mislead: on a full GPU, and with other memory latencies.

use rayon::prelude::*;
use wavesim_sim::exec::Writeback;
use wavesim_sim::timing::{self, FullGpu};
use wavesim_sim::{exec, simulate};

use crate::experiment::Experiment;
use crate::{Run, Savings};

/// Memory latencies to try, as percentages of the model's.
const LATENCIES: [u32; 2] = [50, 200];
/// Unless it is asked for, a figure may cost this many timed instructions on each side.
const AFFORDABLE: u64 = 20_000;

/// Cycles under conditions other than those of the reported run. Pairs hold BEFORE, then AFTER.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Elsewhere {
    /// With the GPU kept full, at each side's own occupancy.
    pub full_gpu: Option<[FullGpu; 2]>,
    /// The launch's cycles with memory latency at this percentage of the model's.
    pub by_latency: Vec<(u32, [u64; 2])>,
    /// Something was left out because it would have been slow.
    pub abridged: bool,
}

pub fn measure(experiment: &Experiment<'_>, runs: [&Run; 2]) -> Elsewhere {
    let wanted = experiment.options.savings;
    let (Some(options), false) = (experiment.quiet_timing(), wanted == Savings::Never) else {
        return Elsewhere::default();
    };
    let options = timing::Options { sample: runs[0].is_sampled(), ..options };
    let exec = exec::Options { writeback: Writeback::Early, keep_first_group: false, ..experiment.exec_options() };
    let launch = &experiment.inputs.launch;
    let affords = |cost: fn(&Run) -> u64| wanted == Savings::Always || runs.iter().all(|run| cost(run) <= AFFORDABLE);
    let affords_full = affords(|run| {
        run.outcome.execution.instructions / run.inputs.launch.group_count()
            * 3
            * u64::from(run.occupancy.groups_per_wgp)
    });
    let affords_latency = affords(|run| 4 * run.outcome.execution.instructions);
    let waits_for_memory = runs.iter().flat_map(|run| &run.kernel.program.code).any(|statement| {
        let class = statement.instruction.opcode.class();
        class.is_memory() && !class.is_lds()
    });

    let on_full_gpu = |run: &Run| timing::time_full_gpu(&run.kernel.program, launch, &exec, &options).ok();
    let with_latency = |percent: u32| {
        let timing = timing::Options { model: options.model.with_memory_latency(percent), ..options.clone() };
        let options = wavesim_sim::Options { exec: exec.clone(), timing: Some(timing), checks: None };
        let cycles = |run: &Run| Some(simulate(&run.kernel.program, launch, &options).timing?.cycles);
        Some((percent, [cycles(runs[0])?, cycles(runs[1])?]))
    };
    // A fragment says nothing of the registers and LDS that its kernel has.
    let fills = !experiment.plan.is_fragment;
    let latencies = if affords_latency && waits_for_memory { &LATENCIES[..] } else { &[] };
    let (full_gpu, by_latency) = rayon::join(
        || (fills && affords_full).then(|| rayon::join(|| on_full_gpu(runs[0]), || on_full_gpu(runs[1]))),
        || latencies.par_iter().filter_map(|&percent| with_latency(percent)).collect(),
    );
    let full_gpu = full_gpu.and_then(|(before, after)| Some([before?, after?]));
    Elsewhere { full_gpu, by_latency, abridged: fills && !affords_full || waits_for_memory && !affords_latency }
}
