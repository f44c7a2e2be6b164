//! Execution, held against soft float, the host's arithmetic and the plain scalar path.

mod accumulation;
mod captures;
mod control;
mod every_opcode;
mod float;
mod lanes;
mod memory;
mod nans;
mod scalar_float;
mod wmma;

use wavesim_isa::{Reg, WaveSize};
use wavesim_sim::exec::{ExecOptions, Execution, Wave, execute};
use wavesim_sim::{Launch, Preset};
use wavesim_testkit::samples::fragment;

fn keeping_state() -> ExecOptions {
    ExecOptions { keep_first_group: true, ..ExecOptions::default() }
}

/// Runs a fragment, as wave64 if the workgroup has exactly 64 work-items.
fn run_with(text: &str, launch: &Launch, options: &ExecOptions) -> Execution {
    let size = if launch.group_size() == 64 { WaveSize::Wave64 } else { WaveSize::Wave32 };
    execute(&fragment(text, size), launch, options, None)
}

fn first_wave(execution: Execution) -> Wave {
    assert_eq!(execution.fault, None);
    execution.first_group.unwrap().waves.remove(0)
}

fn run(text: &str, launch: &Launch) -> Wave {
    first_wave(run_with(text, launch, &keeping_state()))
}

fn with(presets: impl IntoIterator<Item = Preset>) -> Launch {
    Launch { presets: presets.into_iter().collect(), ..Launch::default() }
}

fn wave64(launch: Launch) -> Launch {
    Launch { block: [64, 1, 1], ..launch }
}

fn sgprs(first: u8, value: u64) -> Preset {
    Preset::Scalar(Reg::scalar(first, 2), value)
}

fn lanes(wave: &Wave, vgpr: u8, count: usize) -> Vec<u32> {
    (0..count).map(|lane| wave.vgpr(vgpr, lane)).collect()
}

fn each(count: u32, value: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..count).map(value).collect()
}
