//! Symbolic execution of one wave.
//!
//! All paths are followed at once, in an order in which each instruction comes after all that can lead to it, and their
//! states are merged where they meet. So code without loops takes one pass. A loop is handed to the caller, who may
//! unroll it or find an invariant.

mod access;
mod buffer;
mod cross_lane;
mod floats;
mod flow;
mod image;
mod inputs;
mod operands;
mod pending;
mod region;
mod scalar;
mod scratch;
mod state;
mod vector;

use wavesim_isa::{Class, Flags, Format, Instruction, Opcode, Program, message};
use wavesim_sim::Launch;

pub use flow::{Flow, LoopId};
pub use inputs::{Input, Inputs};
pub use pending::Pending;
pub use region::Region;
pub use state::{Cell, State};

use crate::term::{Function, Place, Term};
use crate::{Construct, Obstacle};

/// How scratch is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scratch {
    /// Every address is a constant, so each word is one more register, and spills may differ freely.
    Slots,
    /// It is a memory of its own.
    Memory,
    /// Flat accesses may reach it, so it is part of the one memory.
    Shared,
}

/// Why execution cannot go on.
#[derive(Debug)]
pub enum Halt {
    Obstacle(Obstacle),
    /// An address in scratch is not a constant, so [`Scratch::Slots`] will not do.
    ScratchIsIndexed,
}

impl From<Obstacle> for Halt {
    fn from(obstacle: Obstacle) -> Halt {
        Halt::Obstacle(obstacle)
    }
}

/// An access to global memory, which would fault at a wrong address.
#[derive(Clone, Copy)]
pub struct Access {
    pub place: Place,
    pub guard: Term,
    pub statement: usize,
}

/// One program, and what is not tied to a path of it. Each store is guarded by its path, so the paths share a memory.
pub struct Machine<'a> {
    pub program: &'a Program,
    pub flow: &'a Flow,
    launch: &'a Launch,
    inputs: &'a Inputs,
    /// 0 for BEFORE and 1 for AFTER.
    side: usize,
    scratch: Scratch,
    /// Whether a plain load or store may be an atomic one.
    every_access_is_event: bool,
    /// The condition on which the loops around the current instruction were entered. Paths start anew in each loop.
    pub context: Term,
    pub memory: Term,
    pub private_memory: Term,
    pub accesses: Vec<Access>,
    /// For each event, its statement and what may be unfinished there.
    pub events: Vec<(usize, Pending)>,
    /// The state in which later code takes over, if some path gets there.
    pub result: Option<State>,
}

/// One instruction being executed.
struct Step<'m, 'a> {
    machine: &'m mut Machine<'a>,
    state: &'m mut State,
    statement: usize,
    /// The condition on which the wave gets here.
    path: Term,
    exec: Term,
    /// The condition on which a lane executes the instruction.
    guard: Term,
}

impl<'a> Machine<'a> {
    pub fn new(
        side: usize,
        program: &'a Program,
        flow: &'a Flow,
        launch: &'a Launch,
        inputs: &'a Inputs,
        scratch: Scratch,
    ) -> Self {
        Machine {
            program,
            flow,
            launch,
            inputs,
            side,
            scratch,
            every_access_is_event: inputs.has_relaxed_accesses,
            context: Term::TRUE,
            memory: inputs.memory,
            private_memory: inputs.private_memory,
            accesses: Vec::new(),
            events: Vec::new(),
            result: None,
        }
    }

    fn step<'m>(&'m mut self, state: &'m mut State, statement: usize) -> Step<'m, 'a> {
        let (path, exec) = (self.context & state.path, state.exec());
        Step { machine: self, state, statement, path, exec, guard: path.seen_by_lane() & exec }
    }

    fn unsupported(&self, statement: usize, construct: Construct) -> Halt {
        Obstacle::Unsupported { side: self.side, statement, construct }.into()
    }
}

impl Step<'_, '_> {
    fn unsupported<T>(&self, construct: Construct) -> Result<T, Halt> {
        Err(self.machine.unsupported(self.statement, construct))
    }

    /// Executes an instruction that is not a branch.
    fn execute(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let (opcode, class) = (instruction.opcode, instruction.opcode.class());
        if let Some(wait) = instruction.wait() {
            self.state.pending.wait(wait);
            return Ok(());
        }
        if let Some(write) = instruction.mode_write() {
            return self.set_mode(write);
        }
        match class {
            _ if instruction.mods.gds || instruction.mods.tfe => self.unsupported(Construct::Instruction),
            _ if opcode.has(Flags::RELATIVE) => self.unsupported(Construct::IndexedRegister),
            _ if class.is_valu() => self.vector(instruction),
            _ if class.is_salu() && opcode != Opcode::s_getreg_b32 => self.scalar(instruction),
            Class::LdsPermute => self.permute(instruction),
            _ if class.is_memory() => self.access(instruction),
            Class::Barrier | Class::CacheControl => {
                self.event(Function::new(opcode, instruction.mods, 0), self.path.seen_by_lane(), &[]);
                Ok(())
            }
            _ if opcode == Opcode::s_sendmsg && instruction.imm == message::DEALLOC_VGPRS => Ok(()),
            _ if opcode == Opcode::s_trap => {
                self.event(
                    Function::new(opcode, instruction.mods, instruction.imm as u32),
                    self.path.seen_by_lane(),
                    &[],
                );
                Ok(())
            }
            Class::Wait | Class::Control if is_hint(opcode) => Ok(()),
            _ => self.unsupported(Construct::Instruction),
        }
    }

    fn event(&mut self, function: Function, guard: Term, operands: &[Term]) {
        if guard != Term::FALSE {
            self.machine.memory = self.machine.memory.event(function, guard, operands);
            self.machine.events.push((self.statement, self.state.pending));
        }
    }
}

/// Whether an opcode bears only on timing, or on the hazards that the checker judges.
fn is_hint(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.class() == Class::Wait
        || opcode.format() == Format::Sopp
            && matches!(
                opcode,
                s_nop | s_delay_alu | s_clause | s_set_inst_prefetch_distance | s_setprio | s_sleep | s_wakeup
            )
}
