//! Execution: the values that a program computes.

mod events;

use wavesim_isa::{Opcode, Program, RegSet};

pub use events::{Access, GroupSlot, Observer, Run, Stop, WaveId};

use crate::memory::Memory;
use crate::{Fault, Launch};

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

#[derive(Clone, Debug)]
pub struct Options {
    pub writeback: Writeback,
    /// The most instructions that the waves of one workgroup may execute.
    pub budget: u64,
    /// Keep the first workgroup's final registers and LDS.
    pub keep_first_group: bool,
    /// Stops the run soon after it is set.
    pub cancel: Option<std::sync::Arc<std::sync::atomic::AtomicBool>>,
}

impl Default for Options {
    fn default() -> Self {
        Self { writeback: Writeback::Early, budget: 20_000_000, keep_first_group: false, cancel: None }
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
    /// Opcodes that ran whose exact bits on the hardware are not published.
    pub approximate: Vec<Opcode>,
    /// Under timed writeback, an instruction read a register that a load had filled only in part.
    pub torn: bool,
    /// What else the user should know, such as LDS being used but not declared.
    pub notes: Vec<String>,
    pub fault: Option<Fault>,
}

/// A workgroup at its end.
#[derive(Clone, Debug)]
pub struct GroupState {
    pub waves: Vec<Wave>,
    pub lds: Vec<u8>,
}

/// The registers of one wave.
#[derive(Clone, Debug)]
pub struct Wave {}

impl Wave {
    /// A scalar register, by operand code.
    pub fn scalar(&self, _code: u8) -> u32 {
        unimplemented!()
    }
    pub fn vgpr(&self, _index: u8, _lane: usize) -> u32 {
        unimplemented!()
    }
    pub fn exec(&self) -> u64 {
        unimplemented!()
    }
    pub fn vcc(&self) -> u64 {
        unimplemented!()
    }
    pub fn scc(&self) -> bool {
        unimplemented!()
    }
}

/// The registers that hold a defined value when a wave starts.
pub fn defined_at_start(_program: &Program, _launch: &Launch) -> RegSet {
    unimplemented!()
}

/// Runs a dispatch without timing.
pub fn execute<'a>(
    _program: &'a Program,
    _launch: &'a Launch,
    _options: &Options,
    _observer: Option<&'a mut dyn Observer>,
) -> Execution {
    unimplemented!()
}

/// Executes waves in the order that its caller chooses.
pub struct Machine<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Machine<'a> {
    pub fn new(
        _program: &'a Program,
        _launch: &'a Launch,
        _options: &Options,
        _observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        unimplemented!()
    }
    /// Makes a workgroup resident, with its waves at the entry.
    pub fn start_group(&mut self, _group: u64) -> Result<GroupSlot, Fault> {
        unimplemented!()
    }
    /// EXEC of a wave now.
    pub fn exec_mask(&self, _id: WaveId) -> u64 {
        unimplemented!()
    }
    /// Executes the wave's next run, whose first instruction issues in cycle `now`.
    pub fn advance(&mut self, _id: WaveId, _now: u64) -> Result<Run, Fault> {
        unimplemented!()
    }
    /// Of the memory instruction that ran last.
    pub fn access(&self) -> &Access {
        unimplemented!()
    }
    /// Says when the first and the last lanes of the wave's latest load return.
    pub fn load_returns(&mut self, _id: WaveId, _first: u64, _last: u64) {
        unimplemented!()
    }
    /// To be called once every wave of the group is at the barrier or has ended.
    pub fn open_barrier(&mut self, _slot: GroupSlot) {
        unimplemented!()
    }
    /// To be called once every wave of the group has ended.
    pub fn end_group(&mut self, _slot: GroupSlot) {
        unimplemented!()
    }
    pub fn finish(self, _fault: Option<Fault>) -> Execution {
        unimplemented!()
    }
}
