//! What a simulation costs the host, in units of one ordinary wave-instruction.
//!
//! The number of trials and other limits on effort depend on this measure. It is counted from the instructions
//! that ran, and never read from a clock, so that results are the same on every host.

use wavesim_isa::{Class, Program};
use wavesim_sim::exec::Execution;

/// A WMMA takes the host about as long as this many other instructions. The second figure is for timed runs.
pub(crate) const WMMA_WORK: u64 = 50;
pub(crate) const TIMED_WMMA_WORK: u64 = 10;

/// The instructions executed, with each WMMA counted `wmma` times.
pub(crate) fn weighted(program: &Program, execution: &Execution, wmma: u64) -> u64 {
    let counts = program.code.iter().zip(&execution.counts);
    let wmmas: u64 = counts.filter(|(s, _)| s.instruction.opcode.class() == Class::Wmma).map(|(_, count)| count).sum();
    execution.instructions + (wmma - 1) * wmmas
}
