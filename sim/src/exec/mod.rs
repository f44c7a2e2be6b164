//! Execution: the values that a program computes.
//!
//! A program is lowered once to steps, closures bound to their operands (`code`, `scalar`, `vector`,
//! `access`). A [`Executor`] holds the resident workgroups and moves one wave on by one [`Run`] at a
//! time. The order of the waves comes from the timing model, or from [`execute`] when there is none.
//! What no other wave can see may run ahead of that order (`early`), and all may where it cannot show (`order`).
//! Memory is sequentially consistent: no cache ever holds a stale value.

mod access;
mod code;
mod control;
mod early;
mod events;
mod host;
mod machine;
mod math;
mod mode;
mod order;
mod progress;
mod scalar;
mod start;
mod step;
mod summary;
mod untimed;
mod vector;
mod wave;
mod writeback;

use wavesim_isa::Opcode;

pub use events::{Access, GroupSlot, Observer, Run, Stop, WaveId};
pub(crate) use events::{Listener, Outline};
pub use host::Host;
pub use machine::Executor;
pub use mode::COMPILED_MODE;
pub(crate) use order::Watch;
pub(crate) use start::KERNARG_SEGMENT;
pub use start::defined_at_start;
pub(crate) use untimed::first_group_counts;
pub use untimed::{execute, execute_group};
pub use wave::Wave;
pub(crate) use wave::lanes_of;

use crate::memory::Memory;
use crate::{Fault, Fill};

/// When a load's result reaches its register. Memory is read at issue in every case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Writeback {
    /// At issue.
    #[default]
    Early,
    /// When the timing model returns it, lane group by lane group.
    Timed,
    /// At the wait that covers it.
    Late,
}

/// How the waves of a workgroup take turns in a run without timing. Code with no race gives one result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WaveOrder {
    /// Each runs on to a barrier or its end, wave 0 first.
    #[default]
    FirstToLast,
    LastToFirst,
    /// None passes an instruction before the others have reached it, as if a barrier stood before each.
    Abreast,
}

#[derive(Clone, Debug)]
pub struct ExecOptions {
    pub writeback: Writeback,
    pub wave_order: WaveOrder,
    /// The most instructions that the waves of one workgroup may execute.
    pub budget: u64,
    /// Keep the first workgroup's final registers and LDS.
    pub keep_first_group: bool,
    /// Makes every NaN that a float operation gives the positive quiet one, in place of the card's. Moves, selects and
    /// bit operations stay exact. It shows whether two runs differ in more than the signs and payloads of NaNs.
    pub canonical_nans: bool,
    pub host: Host,
    /// Stops the run soon after it is set.
    pub cancel: Option<std::sync::Arc<std::sync::atomic::AtomicBool>>,
}

impl Default for ExecOptions {
    fn default() -> Self {
        Self {
            writeback: Writeback::Early,
            wave_order: WaveOrder::default(),
            budget: 20_000_000,
            keep_first_group: false,
            canonical_nans: false,
            host: Host::default(),
            cancel: None,
        }
    }
}

/// What a dispatch left behind.
#[derive(Debug)]
pub struct Execution {
    pub memory: Memory,
    /// Executed by all waves.
    pub instructions: u64,
    /// How often each statement was executed.
    pub counts: Vec<u64>,
    pub first_group: Option<GroupState>,
    /// Opcodes that ran for which the card's last bits are not known.
    pub approximate: Vec<Opcode>,
    /// Under timed writeback, an instruction read a register that a load had filled only in part.
    pub torn: bool,
    /// A WMMA's upper lanes did not repeat lanes 0-15, so the hardware's result is unspecified.
    pub wmma_lanes_differ: bool,
    /// What else the user should know, such as LDS being used but not declared.
    pub notes: Vec<String>,
    pub fault: Option<Fault>,
}

/// A workgroup at its end.
#[derive(Clone, Debug)]
pub struct GroupState {
    pub waves: Vec<Wave>,
    pub lds: Vec<u8>,
    /// For each wave, as far as it was touched: dword 0 of every lane, then dword 1, and so on.
    pub scratch: Vec<Vec<u32>>,
    /// For each wave, the statement at which it ended.
    pub ends: Vec<usize>,
    fill: Fill,
}

impl GroupState {
    /// A dword of a wave's scratch, touched or not, in the order of [`scratch`](Self::scratch).
    pub fn scratch_dword(&self, wave: usize, index: usize) -> u32 {
        self.scratch[wave].get(index).copied().unwrap_or_else(|| self.initial_scratch_dword(index))
    }

    pub fn initial_scratch_dword(&self, index: usize) -> u32 {
        start::initial_dword(self.fill, start::Place::Scratch, index)
    }
}
