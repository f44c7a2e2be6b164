//! What must be the same in the two programs once they have been executed.

use rustc_hash::FxHashMap;
use wavesim_isa::{File, Part};

use super::Pair;
use crate::machine::{Access, Cell, Halt, Scratch, State};
use crate::term::{Place, Term};
use crate::{Obstacle, Output, OutputLanes, OutputPlace};

/// How many of the stores in which two memories differ are searched for an input that shows it.
const STORES_SEARCHED: usize = 3;

impl Pair<'_> {
    /// Whether two terms are equal where `given` holds. If not, the judge's last model is the best reason why.
    pub(super) fn require(&mut self, [a, b]: [Term; 2], given: Term) -> bool {
        self.judge.surely_equal(a, b, given) || {
            self.search([a, b], given);
            false
        }
    }

    fn search(&mut self, [a, b]: [Term; 2], given: Term) {
        let found = self.judge.difference(a, b, given);
        self.judge.models.extend(found);
    }

    pub(super) fn require_memories(&mut self, [before, after]: [Term; 2]) -> bool {
        if self.judge.surely_equal(before, after, Term::TRUE) {
            return true;
        }
        let [before, after] = [before, self.judge.aligned(before, after, Term::TRUE)].map(Term::history);
        let differing = before.into_iter().zip(after).map(|(a, b)| (a.args(), b.args()));
        let differing: Vec<_> =
            differing.filter(|(a, b)| a.len() == b.len() && a[1..] != b[1..]).take(STORES_SEARCHED).collect();
        for (a, b) in differing.into_iter().rev() {
            let first = (1..a.len()).find(|&n| a[n].width() == b[n].width() && a[n] != b[n]);
            first.into_iter().for_each(|n| self.search([a[n], b[n]], if n == 1 { Term::TRUE } else { a[1] }));
        }
        false
    }

    pub(super) fn compare_ends(&mut self, scratch: Scratch) -> Result<(), Halt> {
        let [before, after] = &self.machines;
        let sizes = self.problem.programs.map(|program| self.problem.launch.scratch_bytes(program));
        if scratch != Scratch::Slots && sizes[1] < sizes[0] {
            return Err(Obstacle::Resources.into());
        }
        let private = [before.private_memory, after.private_memory];
        if !self.require_memories([before.memory, after.memory])
            || !self.problem.live_scratch.is_empty() && !self.require_memories(private)
        {
            return Err(Obstacle::Memory.into());
        }
        if !self.compare_outputs() {
            return Err(Obstacle::Outputs.into());
        }
        self.compare_loads(0)?;
        self.compare_waits()
    }

    fn compare_outputs(&mut self) -> bool {
        let results = self.machines.each_mut().map(|machine| machine.result.take());
        let paths = results.each_ref().map(|result| result.as_ref().map_or(Term::FALSE, |state| state.path));
        if !self.require(paths, Term::TRUE) {
            return false;
        }
        let [Some(before), Some(after)] = &results else { return true };
        let everywhere = before.path.seen_by_lane();
        let entered = self.inputs.start(0).exec();
        let live = &self.problem.live_scratch;
        let is_live = |cell: &Cell| matches!(*cell, Cell::Slot(index) if live.contains(&(2 * index)));
        self.problem.outputs.iter().all(|output| {
            let given = match output.lanes {
                OutputLanes::All => everywhere,
                OutputLanes::Active => everywhere & entered & before.exec(),
                OutputLanes::Inactive => everywhere & !entered,
            };
            self.require([read(before, output, 0, given), read(after, output, 1, given)], given)
        }) && before
            .lane_cells(after)
            .filter(is_live)
            .all(|cell| self.require([before.get(cell), after.get(cell)], everywhere))
    }

    /// Checks that AFTER's accesses, from the one with this number on, are where BEFORE has been. They are then dropped.
    pub(super) fn compare_loads(&mut self, first: usize) -> Result<(), Halt> {
        let mut touched: FxHashMap<Term, Vec<Access>> = FxHashMap::default();
        for &access in &self.machines[0].accesses {
            touched.entry(access.place.address).or_default().push(access);
        }
        for Access { place, guard, statement } in self.machines[1].accesses.split_off(first) {
            let same =
                touched.get(&place.address).into_iter().flatten().filter(|other| other.place.bytes >= place.bytes);
            let is_repeated = guard.implies(same.fold(Term::FALSE, |any, other| any | other.guard));
            if !is_repeated
                && !(0..place.bytes)
                    .step_by((place.bytes as usize - 1).max(1))
                    .all(|byte| self.is_touched(place, byte, guard))
            {
                return Err(Obstacle::ExtraLoad { statement }.into());
            }
        }
        Ok(())
    }

    /// Whether BEFORE accesses one byte of a place wherever `guard` holds.
    fn is_touched(&mut self, place: Place, byte: u32, guard: Term) -> bool {
        let (address, mut covered) = (place.address.offset(byte.into()), Term::FALSE);
        for other in self.machines[0].accesses.clone() {
            let is_at =
                |skip: u32| self.judge.equal(other.place.address.offset(skip.into()), address, guard & other.guard);
            if (0..other.place.bytes).any(is_at) {
                // One lane is enough to touch an address that all have.
                let is_shared = other.place.address.is_uniform()
                    && address.is_uniform()
                    && (other.place.address - address).is_constant();
                covered = covered | if is_shared { other.guard.any().seen_by_lane() } else { other.guard };
                if guard.implies(covered) {
                    return true;
                }
            }
        }
        self.judge.holds(covered, guard)
    }

    /// The memories are the same, so the two sides have the same events in the same order.
    fn compare_waits(&self) -> Result<(), Halt> {
        let [before, after] = self.machines.each_ref().map(|machine| &machine.events);
        let is_weaker = |n: &usize| match before.len() == after.len() {
            true => after[*n].1.exceeds(before[*n].1),
            // Some events never happen, and it is not known which those are.
            false => before.iter().any(|other| after[*n].1.exceeds(other.1)),
        };
        (0..after.len()).find(is_weaker).map_or(Ok(()), |n| Err(Obstacle::WeakerWait { statement: after[n].0 }.into()))
    }
}

/// The bits of an output that matter, in 64.
fn read(state: &State, output: &Output, side: usize, given: Term) -> Term {
    let value = match output.places[side] {
        OutputPlace::Scc => state.get(Cell::Scc),
        OutputPlace::Mode => Term::constant(32, state.mode.into()),
        OutputPlace::Register(reg) if reg.file == File::Vector => state.vgprs(reg, given),
        OutputPlace::Register(reg) if reg.part == Part::Whole => {
            state.scalar(reg.first, 32 * u32::from(reg.dwords.min(2)))
        }
        OutputPlace::Register(reg) => state.get(Cell::Scalar(reg.first, (reg.part == Part::Hi).into())),
    };
    (value.assuming(given) & Term::constant(value.width(), output.mask)).extended(64)
}
