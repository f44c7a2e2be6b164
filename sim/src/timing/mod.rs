//! Timing: the cycle in which each instruction issues, and why not sooner.
//!
//! The core is one SIMD (`simd`), which sees only statements (`op`) and knows nothing of values. [`time`] drives many
//! of them from a running dispatch (`chip`, `dispatch`, `memory`), which may be executed well ahead (`rehearsal`,
//! `script`); [`replay`] drives one from a recorded path. Every cycle of every wave goes to one account (`ledger`).
//! All figures come from a [`Model`].

mod chip;
mod detail;
mod dispatch;
mod holds;
mod ledger;
mod memory;
mod model;
mod occupancy;
mod op;
mod options;
mod rehearsal;
mod replay;
mod results;
mod sample;
mod script;
mod sharing;
mod simd;
mod tally;
mod wgp;

use wavesim_isa::Program;

pub use model::{Model, ModelChoice, ModelError, Origin, Parameter, Parameters, Unit};
pub use occupancy::{Footprint, Limiter, Occupancy, occupancy};
pub use options::{Caches, CsvTrace, Jitter, TimingOptions};
pub use replay::{Path, Step, replay};
pub use results::{
    Cause, InFlight, Latencies, Level, Limit, Resource, Sample, Span, Stalls, Timing, Traffic, Usage, WaitedFor,
    WaveTimeline,
};

use crate::exec::{self, Executor};
use crate::{Fault, Launch};
use chip::{Chip, Part};
use holds::Holds;
use op::Op;
use sample::Grid;

/// Signed, since many rules count back from a time.
type Cycle = i64;

/// Both leave room to add and to scale without overflow.
const NEVER: Cycle = 1 << 60;
const LONG_AGO: Cycle = -(1 << 40);

/// A smaller grid would not repay the look at its first workgroups.
const FEWEST_REHEARSED_GROUPS: u64 = 16;

/// Whether the options allow a rehearsal, and the grid is worth one.
pub(crate) fn may_rehearse(
    program: &Program,
    launch: &Launch,
    exec: &exec::ExecOptions,
    options: &TimingOptions,
) -> bool {
    launch.group_count() >= FEWEST_REHEARSED_GROUPS
        && exec.writeback == exec::Writeback::Early
        && !options.sample
        && !Holds::are_needed(program, options)
        // A trace that has been written cannot be taken back.
        && options.trace.is_none()
}

/// Times a dispatch, and has `machine` execute each instruction as it issues, or ahead of that if it watches the order.
pub fn time(
    program: &Program,
    launch: &Launch,
    options: &TimingOptions,
    machine: &mut Executor<'_>,
) -> Result<Timing, Fault> {
    let model = &options.model.for_target(&program.target);
    let (occupancy, ops) = (chip::fit(program, launch, model)?, op::decode(program, model));
    let grid = match options.sample {
        true => Grid::sampled(program, launch, &ops, model, occupancy),
        false => Grid::whole(launch, model, occupancy),
    };
    run_chip(program, launch, &ops, options, machine, grid).map(|(timing, _)| timing)
}

/// Also returns the [pace](Grid::cycles_per_group).
fn run_chip(
    program: &Program,
    launch: &Launch,
    ops: &[Op],
    options: &TimingOptions,
    machine: &mut Executor<'_>,
    grid: Grid,
) -> Result<(Timing, f64), Fault> {
    let has_detail = options.trace.is_some() || options.timeline > 0;
    match !has_detail && machine.writeback() != exec::Writeback::Timed && !Holds::are_needed(program, options) {
        true => Chip::<true>::new(program, launch, ops, options, machine, grid).run(),
        false => Chip::<false>::new(program, launch, ops, options, machine, grid).run(),
    }
    .map_err(|fault| *fault)
}

/// The pace of a kernel on a GPU that is kept full of it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct FullGpu {
    /// A WGP finishes one workgroup in this many cycles, on average.
    pub cycles_per_group: f64,
    pub occupancy: Occupancy,
}

/// Times one WGP that is kept full of the launch's workgroups, with its share of the caches and bandwidth.
///
/// A small grid is repeated, and each repeat is timed as if it had data of its own. This executes up to three times
/// [`Occupancy::groups_per_wgp`] workgroups.
pub fn time_full_gpu(
    program: &Program,
    launch: &Launch,
    exec: &exec::ExecOptions,
    options: &TimingOptions,
) -> Result<FullGpu, Fault> {
    let model = &options.model.for_target(&program.target);
    let (occupancy, ops) = (chip::fit(program, launch, model)?, op::decode(program, model));
    let options = TimingOptions { trace: None, timeline: 0, ..options.clone() };
    let mut machine = Executor::new(program, launch, exec, None);
    let grid = Grid::repeated(launch, model, occupancy);
    let (_, cycles_per_group) = run_chip(program, launch, &ops, &options, &mut machine, grid)?;
    Ok(FullGpu { cycles_per_group, occupancy })
}
