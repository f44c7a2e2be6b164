//! Takes the loops of the two programs in pairs, and shows that each pair runs in step.
//!
//! The body of both loops is executed from a state that only an [`Invariant`] is known of. If that holds again at the
//! back edges, and both loops go on or stop together, it holds at the start of every trip. The states in which the
//! bodies are left are then those after the last trip, whichever that was.

use super::Pair;
use super::invariant::Invariant;
use crate::machine::{Halt, LoopId, Region, State};
use crate::term::Term;
use crate::{Construct, Obstacle};

/// What is known of the two sides' memories at the start of a trip.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memories {
    /// The loops store nothing.
    Unchanged,
    Same,
    Unrelated,
}

impl Memories {
    fn at_header(self, at_entry: [Term; 2]) -> [Term; 2] {
        match self {
            Memories::Unchanged => at_entry,
            Memories::Same => [Term::unknown_memory(); 2],
            Memories::Unrelated => [Term::unknown_memory(), Term::unknown_memory()],
        }
    }
}

impl Pair<'_> {
    pub(super) fn induct(&mut self) -> Result<(), Halt> {
        self.run_in_step(&mut [0, 1].map(|side| Region::new(None, self.inputs.start(side))))
    }

    fn run_in_step(&mut self, regions: &mut [Region; 2]) -> Result<(), Halt> {
        loop {
            match [regions[0].advance(&mut self.machines[0])?, regions[1].advance(&mut self.machines[1])?] {
                [None, None] => return Ok(()),
                [Some((before, of_before)), Some((after, of_after))] => {
                    self.run_loops([before, after], [of_before, of_after], regions)?
                }
                [Some((id, _)), None] => return Err(self.unmatched(0, id)),
                [None, Some((id, _))] => return Err(self.unmatched(1, id)),
            }
        }
    }

    fn unmatched(&self, side: usize, id: LoopId) -> Halt {
        Obstacle::UnmatchedLoop { side, statement: self.machines[side].flow.statement_of(id) }.into()
    }

    fn memories(&self) -> [[Term; 2]; 2] {
        let [before, after] = &self.machines;
        [[before.memory, after.memory], [before.private_memory, after.private_memory]]
    }

    /// Goes through a pair of loops, and delivers the states in which they are left to the regions around them.
    fn run_loops(&mut self, ids: [LoopId; 2], mut entries: [State; 2], outer: &mut [Region; 2]) -> Result<(), Halt> {
        let outer_contexts = self.machines.each_ref().map(|machine| machine.context);
        let contexts = [0, 1].map(|side| outer_contexts[side] & entries[side].path);
        let in_lane = contexts.map(Term::seen_by_lane);
        if !self.require(contexts, Term::TRUE) || !self.require(entries.each_ref().map(State::exec), in_lane[0]) {
            return Err(self.unmatched(1, ids[1]));
        }
        self.align_entries(&mut entries);
        let marks = self.machines.each_ref().map(|machine| (machine.accesses.len(), machine.events.len()));
        let (at_entry, mut known) = (self.memories(), [Memories::Unchanged; 2]);
        let mut invariant = Invariant::new(&entries, contexts);
        let bodies = loop {
            let at_header = [0, 1].map(|kind| known[kind].at_header(at_entry[kind]));
            for (side, machine) in self.machines.iter_mut().enumerate() {
                (machine.context, machine.memory, machine.private_memory) =
                    (contexts[side], at_header[0][side], at_header[1][side]);
                machine.accesses.truncate(marks[side].0);
                machine.events.truncate(marks[side].1);
            }
            let headers = invariant.states();
            let mut bodies = [0, 1].map(|side| Region::new(Some(ids[side]), headers[side].clone()));
            self.run_in_step(&mut bodies)?;
            let paths = [0, 1].map(|side| bodies[side].back.as_ref().map_or(Term::FALSE, |back| back.path));
            if !self.require(paths, in_lane[0]) {
                return Err(self.unmatched(1, ids[1]));
            }
            let [Some(before), Some(after)] = bodies.each_ref().map(|body| body.back.as_ref()) else { break bodies };
            self.check_back_edges(ids, &entries, [before, after], in_lane[0] & paths[0].seen_by_lane())?;
            let is_weaker = invariant.weaken(&headers, [before, after], &mut self.judge);
            let (at_back, was_known) = (self.memories(), known);
            // Only scratch may differ between the sides, as it does when they spill differently.
            known[0] = if at_back[0] == at_header[0] { known[0] } else { Memories::Same };
            known[1] = match known[1] {
                kind if kind == Memories::Unrelated || at_back[1] == at_header[1] => kind,
                _ if [at_entry[1], at_back[1]].iter().all(|&[a, b]| self.judge.equal(a, b, Term::TRUE)) => {
                    Memories::Same
                }
                _ => Memories::Unrelated,
            };
            if is_weaker || known != was_known {
                continue;
            }
            if known[0] == Memories::Same && !(self.require_memories(at_entry[0]) && self.require_memories(at_back[0]))
            {
                return Err(Obstacle::Memory.into());
            }
            break bodies;
        };
        self.compare_loads(marks[1].0)?;
        for (side, Region { back, exits, .. }) in bodies.into_iter().enumerate() {
            self.machines[side].context = outer_contexts[side];
            // BEFORE finishes on a fair input, so the last trip does not go back.
            let is_last = !back.map_or(Term::FALSE, |back| back.path);
            for (node, mut state) in exits {
                state.path = entries[side].path & state.path.assuming(is_last);
                outer[side].deliver(&self.machines[side], node, state)?;
            }
        }
        Ok(())
    }

    /// An invariant relates only values that look alike, so those that take execution to tell are matched first.
    fn align_entries(&mut self, [before, after]: &mut [State; 2]) {
        let cells = Vec::from_iter(before.lane_cells(after));
        let [targets, mut values] =
            [&*before, &*after].map(|state| Vec::from_iter(cells.iter().map(|&cell| state.get(cell))));
        self.judge.align_narrow_floats(&targets, &mut values);
        cells.into_iter().zip(values).for_each(|(cell, value)| after.set(cell, value));
    }

    /// Both loops must go on with the same lanes, which are among those that entered, and in the MODE of the first trip.
    fn check_back_edges(
        &mut self,
        ids: [LoopId; 2],
        entries: &[State; 2],
        backs: [&State; 2],
        given: Term,
    ) -> Result<(), Halt> {
        for side in 0..2 {
            let construct = match () {
                _ if backs[side].mode != entries[side].mode => Construct::VaryingMode,
                _ if !self.judge.holds(entries[side].exec(), given & backs[side].exec()) => Construct::GrowingExec,
                _ => continue,
            };
            return Err(Obstacle::Unsupported {
                side,
                statement: self.machines[side].flow.statement_of(ids[side]),
                construct,
            }
            .into());
        }
        if self.require(backs.map(State::exec), given) { Ok(()) } else { Err(self.unmatched(1, ids[1])) }
    }
}
