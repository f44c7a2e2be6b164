//! What a program does, and when.
//!
//! Three parts are kept apart. [`exec`] gives values. [`timing`] gives cycles, from a compact trace of the executed
//! instructions and their addresses (`trace`). [`check`] watches execution for broken rules. [`simulate()`] connects those
//! that are switched on. [`meaning`] is the part of the opcodes' semantics that the prover shares.

pub mod check;
pub mod exec;
mod fault;
mod intrinsics;
mod launch;
pub mod meaning;
pub mod memory;
mod simulate;
pub mod timing;
mod trace;

pub use fault::{Fault, FaultKind};
pub use launch::{Fill, Launch, Preset};
pub use simulate::{Outcome, SimOptions, simulate};
