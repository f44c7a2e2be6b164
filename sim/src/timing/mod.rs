//! Timing: the cycle in which each instruction issues, and why not sooner.
//!
//! The core is one SIMD (`simd`), which sees only decoded statements (`op`) and knows nothing of values. A dispatch runs
//! on many of them (`chip`, `wgp`), fed by one of two [`Driver`]s (`drivers`, `dispatch`) and served by the caches
//! (`memory`); a large one goes by `epochs`, on several threads. [`replay()`] feeds one SIMD from a recorded path. Every cycle of every wave is charged to one account, and
//! every latency and capacity comes from a [`Model`].
//!
//! `docs/timing-core.md` describes the data structures and the main loop.

mod chip;
mod cycle;
mod dispatch;
mod disturbances;
mod drivers;
mod epochs;
mod latencies;
mod memory;
mod model;
mod occupancy;
mod op;
mod options;
mod part;
mod relief;
mod replay;
mod results;
mod sample;
mod simd;
mod tally;
mod wgp;

pub use drivers::{DriverUsed, FullGpu, LockstepReason, may_sample, time_full_gpu, time_in_lockstep};
pub(crate) use drivers::{Timed, time_sample, time_whole};
pub use latencies::Latencies;
pub use model::choice::ModelChoice;
pub use model::{Model, ModelError, Origin, Parameter, Parameters, Unit};
pub use occupancy::{Footprint, Limiter, Occupancy, occupancy};
pub use options::{Caches, CsvTrace, Driver, Jitter, TimingOptions};
pub use relief::Relief;
pub use replay::{Path, Step, replay};
pub use results::{
    Cause, InFlight, Level, Limit, Resource, Sample, Span, Stalls, Timing, Traffic, Usage, WaitedFor, WaveTimeline,
};
