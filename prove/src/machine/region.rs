//! One pass through a whole program, or through the body of one loop.

use std::collections::BTreeMap;

use wavesim_isa::Opcode::*;
use wavesim_isa::{Class, Image, Instruction, Modifiers, Reg, Type};

use super::flow::LoopId;
use super::{Halt, Machine, State, Step};
use crate::term::{Function, Term, is_exhausted, spend};
use crate::{Construct, Obstacle};

/// What following one instruction counts for, beside its terms.
const INSTRUCTION_STEPS: u64 = 10;

pub struct Region {
    /// `None` for the whole program.
    id: Option<LoopId>,
    /// The states that wait at nodes which have not been executed.
    frontier: BTreeMap<u32, State>,
    /// The state in which the loop starts another trip.
    pub back: Option<State>,
    /// The states in which the loop is left, by the node that they go to.
    pub exits: BTreeMap<u32, State>,
}

impl Region {
    pub fn new(id: Option<LoopId>, start: State) -> Region {
        Region { id, frontier: BTreeMap::from([(id.unwrap_or(0), start)]), back: None, exits: BTreeMap::new() }
    }

    /// Executes up to the next inner loop, and returns that with the state in which it is entered. The caller must
    /// [deliver](Self::deliver) the states in which it is left.
    pub fn advance(&mut self, machine: &mut Machine<'_>) -> Result<Option<(LoopId, State)>, Halt> {
        while let Some((node, state)) = self.frontier.pop_first() {
            if machine.flow.is_header(node) && self.id != Some(node) {
                return Ok(Some((node, state)));
            }
            spend(INSTRUCTION_STEPS);
            if is_exhausted() {
                return Err(Obstacle::Effort.into());
            }
            self.execute(machine, node, state)?;
        }
        Ok(None)
    }

    /// Lets a state arrive at a node.
    pub fn deliver(&mut self, machine: &Machine<'_>, node: u32, state: State) -> Result<(), Halt> {
        let statement = machine.flow.nodes[node as usize].statement;
        let waiting = match self.id {
            _ if state.path == Term::FALSE => return Ok(()),
            Some(id) if id == node => {
                self.back = Some(machine.merge(statement, self.back.take(), state)?);
                return Ok(());
            }
            Some(id) if !machine.flow.contains(id, node) => &mut self.exits,
            _ => &mut self.frontier,
        };
        let merged = machine.merge(statement, waiting.remove(&node), state)?;
        waiting.insert(node, merged);
        Ok(())
    }

    fn execute(&mut self, machine: &mut Machine<'_>, node: u32, mut state: State) -> Result<(), Halt> {
        let (program, flow) = (machine.program, machine.flow);
        let (statement, successors) = (flow.nodes[node as usize].statement, flow.nodes[node as usize].successors);
        let instruction = &program.code[statement].instruction;
        let is_taken = match instruction.opcode.class() {
            Class::End => {
                if program.exit() == Some(statement) || machine.inputs.end_is_nominal {
                    let earlier = machine.result.take();
                    machine.result = Some(machine.merge(statement, earlier, state)?);
                }
                return Ok(());
            }
            Class::Branch => {
                let target = successors[1].map(|next| flow.nodes[next as usize].statement);
                machine.step(&mut state, statement).branch(instruction, target)?
            }
            _ => machine.step(&mut state, statement).execute(instruction).map(|()| Term::FALSE)?,
        };
        let states = match is_taken {
            Term::FALSE => [Some(state), None],
            Term::TRUE => [None, Some(state)],
            _ => [!is_taken, is_taken].map(|holds| Some(State { path: state.path & holds, ..state.clone() })),
        };
        for (state, next) in states.into_iter().zip(successors) {
            match (state, next) {
                (Some(state), Some(next)) => self.deliver(machine, next, state)?,
                // The wave runs off the code, as it does where the source is unreachable. The other must do so too.
                (Some(mut state), None) => {
                    let mut step = machine.step(&mut state, statement);
                    step.event(Function::new(s_code_end, Modifiers::default(), 0), step.path.seen_by_lane(), &[]);
                }
                (None, _) => {}
            }
        }
        Ok(())
    }
}

impl Machine<'_> {
    fn merge(&self, statement: usize, earlier: Option<State>, state: State) -> Result<State, Halt> {
        match earlier {
            Some(earlier) if earlier.mode != state.mode => Err(self.unsupported(statement, Construct::VaryingMode)),
            Some(earlier) => Ok(earlier.merged(&state)),
            None => Ok(state),
        }
    }
}

impl Step<'_, '_> {
    /// Returns the condition on which the branch is taken. `target` is the statement that the graph has it go to.
    fn branch(&mut self, instruction: &Instruction, target: Option<usize>) -> Result<Term, Halt> {
        let any_of = |mask: u8| self.state.mask(mask).assuming(self.path).lane_bit().any();
        let is_taken = match instruction.opcode {
            s_branch => Term::TRUE,
            s_cbranch_scc0 => !self.state.scc,
            s_cbranch_scc1 => self.state.scc,
            s_cbranch_vccz => !any_of(Reg::VCC),
            s_cbranch_vccnz => any_of(Reg::VCC),
            s_cbranch_execz => !any_of(Reg::EXEC),
            s_cbranch_execnz => any_of(Reg::EXEC),
            s_setpc_b64 | s_swappc_b64 | s_call_b64 => return self.jump(instruction, target).map(|()| Term::TRUE),
            _ => return self.unsupported(Construct::Instruction),
        };
        Ok(is_taken.assuming(self.path))
    }

    fn jump(&mut self, instruction: &Instruction, target: Option<usize>) -> Result<(), Halt> {
        let program = self.machine.program;
        let address_of = |statement: usize| Image::BASE + u64::from(program.code[statement].address);
        if instruction.opcode != s_call_b64 {
            let expected = match target {
                Some(exit) if program.exit() == Some(exit) => self.machine.inputs.return_address(),
                Some(statement) => Term::constant(64, address_of(statement)),
                None => return self.unsupported(Construct::UnknownCallee),
            };
            if self.scalar_operand(instruction.src[0], Type::B64) != expected {
                return self.unsupported(Construct::UnknownCallee);
            }
        }
        let next = address_of(self.statement) + u64::from(program.code[self.statement].size);
        self.write_scalar(instruction.dst, Term::constant(64, next));
        Ok(())
    }
}
