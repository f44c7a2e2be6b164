//! Why a run stopped without an answer.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// An access to an address that nothing is mapped at, or a misaligned atomic.
    Memory,
    /// Control left the code.
    WildJump,
    /// Waves wait for something that can no longer happen, or repeat themselves forever.
    Deadlock,
    /// A workgroup used up its instructions, or the run its memory.
    Budget,
    /// The kernel aborted itself.
    Trap,
    /// An instruction that wavesim does not execute.
    Unsupported,
    /// The launch cannot run on the machine.
    Launch,
    /// The caller asked for the run to stop.
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    /// Index of the statement at fault.
    pub at: usize,
    pub message: String,
}
