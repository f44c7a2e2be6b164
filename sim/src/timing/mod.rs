//! Timing: the cycle in which each instruction issues, and why not sooner.
#![allow(dead_code, unused_imports)]

mod model;
mod occupancy;
mod options;
mod results;

use wavesim_isa::Program;

pub use model::{Model, ModelError, Origin, Parameter, Parameters, Unit};
pub use occupancy::{Footprint, Limiter, Occupancy, occupancy};
pub use options::{Caches, Jitter, Options, Trace};
pub use results::{
    Cause, InFlight, Latencies, Level, Limit, Resource, Sample, Span, Stalls, Timing, Traffic, Usage, WaitedFor,
    WaveTimeline,
};

use crate::exec::{self, Machine};
use crate::{Fault, FaultKind, Launch};

/// Times a dispatch, and has `machine` execute each instruction as it issues.
pub fn time(
    _program: &Program,
    _launch: &Launch,
    _options: &Options,
    _machine: &mut Machine<'_>,
) -> Result<Timing, Fault> {
    Err(Fault { kind: FaultKind::Unsupported, at: 0, message: "no timing yet".into() })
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
/// A small grid is repeated, and each repeat is timed as if it had data of its own. This executes between one and
/// three times [`Occupancy::groups_per_wgp`] workgroups.
pub fn time_full_gpu(
    _program: &Program,
    _launch: &Launch,
    _exec: &exec::Options,
    _options: &Options,
) -> Result<FullGpu, Fault> {
    Err(Fault { kind: FaultKind::Unsupported, at: 0, message: "no timing yet".into() })
}
