//! Runs the waves of a dispatch, one instruction at a time for all the lanes that have reached it.

mod access;
mod calls;
mod constants;
mod frame;
mod schedule;
mod step;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavesim_llvm::ir::Function;

pub(crate) use frame::{Lanes, lanes_of};

use crate::invocation::{Environment, Invocation, WorkItem};
use crate::memory::{Actor, Memory};
use crate::operations::promises::Promises;
use crate::outcome::{Outcome, Result, Stop, StopKind};
use crate::value::{Address, Value};
use frame::Frame;
use schedule::Schedule;

/// Computes what the IR allows on one set of inputs. `environment` makes the shared memory, anew for each attempt, and
/// the last one is returned.
pub fn run<E: Environment>(invocation: &Invocation, environment: impl Fn() -> E) -> (Result<Outcome>, E) {
    let attempt = |hides_updates| {
        let mut environment = environment();
        let mut interpreter = Interpreter::new(invocation, &mut environment, hides_updates);
        let finished = interpreter.dispatch();
        let took_one_order = interpreter.has_shown_update && interpreter.memory.has_contended_updates;
        let outcome = finished.map(|()| interpreter.outcome());
        (took_one_order, (outcome, environment))
    };
    // What a contended atomic returns depends on the order of the work-items, which shows only once all have run.
    match attempt(false) {
        (true, _) => attempt(true).1,
        (false, result) => result,
    }
}

struct Interpreter<'m, 'e> {
    invocation: &'m Invocation<'m>,
    memory: Memory<'e>,
    schedules: FxHashMap<&'m str, Rc<Schedule<'m>>>,
    /// The variables and functions whose addresses have been taken. Those in LDS are made anew for each workgroup.
    symbols: FxHashMap<&'m str, Address>,
    /// Whether atomic updates return any value, and whether one has returned the actual value.
    hides_updates: bool,
    has_shown_update: bool,
    /// Whether some float has been known only as an interval.
    has_intervals: bool,
    outcome: Outcome,
    /// Who is running, and on which line. The work-item is the wave's first.
    actor: Actor,
    /// Whether the wave has passed a fence since its last barrier.
    is_fenced: bool,
}

/// A wave between two of its barriers.
struct Wave<'m> {
    frames: Vec<Frame<'m>>,
    actor: Actor,
}

/// What a wave does after an instruction.
#[derive(PartialEq, Eq)]
enum Next {
    Continue,
    WaitAtBarrier,
}

impl<'m: 'e, 'e> Interpreter<'m, 'e> {
    fn new(invocation: &'m Invocation<'m>, environment: &'e mut dyn Environment, hides_updates: bool) -> Self {
        Interpreter {
            invocation,
            memory: Memory::new(environment, &invocation.implicit, invocation.racing_stores),
            schedules: FxHashMap::default(),
            symbols: FxHashMap::default(),
            hides_updates,
            has_shown_update: false,
            has_intervals: false,
            outcome: Outcome::default(),
            actor: Actor::default(),
            is_fenced: false,
        }
    }
}

impl<'m> Interpreter<'m, '_> {
    fn dispatch(&mut self) -> Result<()> {
        let groups = self.invocation.groups.iter().fold(1_u32, |count, &size| count.saturating_mul(size));
        (0..groups).try_for_each(|group| self.workgroup(group).map_err(|stop| self.completed(stop)))
    }

    fn completed(&self, stop: Stop) -> Stop {
        // A set that is too large may hold a value that is undefined, and that no run would ever have.
        let is_imprecise = self.has_intervals || self.outcome.has_unknown_values;
        let is_doubtful = stop.kind == StopKind::Undefined && is_imprecise && stop.message.contains("poison");
        Stop {
            kind: if is_doubtful { StopKind::Undecided } else { stop.kind },
            line: if stop.line == 0 { self.actor.line } else { stop.line },
            work: self.outcome.work,
            ..stop
        }
    }

    fn workgroup(&mut self, group: u32) -> Result<()> {
        let objects = &self.memory.objects;
        self.symbols.retain(|_, address| objects[address.object].address_space != 3);
        let (items, width) = (self.invocation.block.iter().product::<u32>(), self.invocation.wave_size);
        let mut waves = Vec::new();
        for (wave, index) in (0..).zip((0..items).step_by(width as usize)) {
            let line = self.invocation.function.lines.start as u32 + 1;
            self.actor = Actor { item: WorkItem { group, index }, wave, line, ..Actor::default() };
            let lanes = self.invocation.active & u64::MAX >> (64 - width.min(items - index));
            waves.push(Wave { frames: vec![self.entry_frame(lanes)?], actor: self.actor });
        }
        while !waves.is_empty() {
            waves.iter_mut().try_for_each(|wave| self.run_to_barrier(wave))?;
            waves.retain(|wave| !wave.frames.is_empty());
        }
        Ok(())
    }

    fn entry_frame(&mut self, lanes: u64) -> Result<Frame<'m>> {
        let Invocation { function, arguments, liberties, .. } = self.invocation;
        let mut frame = Frame::new(self.schedule(function)?, *liberties, lanes);
        for (at, (parameter, values)) in function.parameters.iter().zip(arguments).enumerate() {
            let promises = Promises::of(&parameter.attributes);
            let held = self.each_lane(lanes, |this, lane| {
                let value = &values[this.actor_in(lane).item.index as usize % values.len()];
                promises.hold(&parameter.ty, value.clone())
            })?;
            frame.set(wavesim_llvm::ir::LocalId(at), lanes, held);
        }
        Ok(frame)
    }

    fn schedule(&mut self, function: &'m Function) -> Result<Rc<Schedule<'m>>> {
        if !self.schedules.contains_key(&*function.name) {
            self.schedules.insert(&function.name, Schedule::of(function)?.into());
        }
        Ok(self.schedules[&*function.name].clone())
    }

    fn run_to_barrier(&mut self, wave: &mut Wave<'m>) -> Result<()> {
        (self.actor, self.is_fenced) = (wave.actor, false);
        while let Some(frame) = wave.frames.last_mut() {
            if let Some((instruction, rest)) = frame.rest.split_first() {
                (frame.rest, self.actor.line) = (rest, instruction.line);
                self.spend(instruction.ty.scalar_count().max(1) * u64::from(frame.active.count_ones()))?;
                if self.step(&mut wave.frames, instruction)? == Next::WaitAtBarrier {
                    break;
                }
            } else if frame.enter_next_block() {
                self.phis(frame)?;
            } else {
                frame.allocas.iter().for_each(|&id| self.memory.objects[id].is_dead = true);
                wave.frames.pop();
            }
        }
        wave.actor = Actor { group_barriers: self.actor.group_barriers + 1, ..self.actor };
        Ok(())
    }

    fn spend(&mut self, work: u64) -> Result<()> {
        self.outcome.work = self.outcome.work.saturating_add(work);
        match self.outcome.work > self.invocation.budget || self.memory.is_full() {
            true => Err(Stop::new(StopKind::Budget, "is as far as the IR gets within its budget")),
            false => Ok(()),
        }
    }

    fn actor_in(&self, lane: usize) -> Actor {
        Actor { item: WorkItem { index: self.actor.item.index + lane as u32, ..self.actor.item }, ..self.actor }
    }

    /// Computes a value for each lane in turn. A stop is blamed on the work-item that meets it.
    fn each_lane(&mut self, mask: u64, mut value: impl FnMut(&mut Self, usize) -> Result<Value>) -> Result<Lanes> {
        Lanes::try_from_fn(mask, |lane| {
            value(self, lane).map_err(|stop| Stop { work_item: Some(self.actor_in(lane).item), ..stop })
        })
    }

    fn outcome(self) -> Outcome {
        let has_harmless_races =
            self.outcome.has_harmless_races || self.memory.has_harmless_races || self.hides_updates;
        let has_racing_stores = self.memory.has_racing_stores;
        Outcome { stores: self.memory.stores(), has_harmless_races, has_racing_stores, ..self.outcome }
    }
}
