//! What is the same in the two programs at the start of every trip of a pair of loops.
//!
//! The invariant is guessed from the best case, in which nothing changes, and weakened until one trip preserves it. It
//! sorts the cells that the loops change into classes whose members are equal, whichever registers each side has them
//! in. A class starts with the value that it has at the entry, and gets an unknown once a trip changes that. Classes only
//! ever split, so this ends, and it needs no trial to suggest the pairs.
//!
//! In a divergent loop, a VGPR holds different things in different lanes: a loop variable in those that are still
//! active, a result in those that have left, and some older value in those that never entered. So each of the three has
//! classes of its own. The same goes for a lane mask, which is how the mask of the lanes that have left is known.

use std::collections::BTreeSet;

use wavesim_isa::Reg;

use crate::machine::{Cell, Pending, State};
use crate::solver::Judge;
use crate::term::{self, Pointer, Term};

/// Alignment beyond this is of no use, and each bit of it may take one more trip to disprove.
const MOST_LOW_ZEROS: u32 = 8;

/// The lanes that a class is about. A scalar is always in a class of the active ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lanes {
    Active,
    Left,
    Outside,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    cell: Cell,
    side: usize,
}

struct Class {
    lanes: Lanes,
    /// The scalars come first.
    members: Vec<Member>,
    value: Term,
    /// Whether `value` is an unknown that was made for this class.
    varies: bool,
}

/// What stays known of a value that changes from trip to trip.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    is_uniform: bool,
    low_zeros: u32,
    pointer: Option<Pointer>,
}

impl Shape {
    fn of(value: Term, lanes: Lanes) -> Shape {
        let pointer = value.pointer().filter(|_| lanes == Lanes::Active);
        Shape { is_uniform: value.is_uniform(), low_zeros: value.zeros().trailing_ones().min(MOST_LOW_ZEROS), pointer }
    }

    fn shared_with(self, other: Shape) -> Shape {
        Shape {
            is_uniform: self.is_uniform && other.is_uniform,
            low_zeros: self.low_zeros.min(other.low_zeros),
            pointer: self.pointer.filter(|_| self.pointer == other.pointer),
        }
    }

    fn unknown(self, width: u32) -> Term {
        match self.low_zeros.min(width - 1) {
            0 => Term::variable(width, self.is_uniform, self.pointer),
            zeros => Term::constant(zeros, 0).join(Term::variable(width - zeros, self.is_uniform, self.pointer)),
        }
    }
}

/// The states of both sides at some point, and for each the conditions on which a lane is active, has left, or is outside.
struct Point<'s> {
    states: [&'s State; 2],
    paths: [Term; 2],
    lanes: [[Term; 3]; 2],
}

pub(super) struct Invariant<'s> {
    entries: &'s [State; 2],
    /// The conditions on which the loops are entered.
    contexts: [Term; 2],
    /// Which of the lanes that entered are still active, once some have been seen to leave.
    staying: Option<Term>,
    pending: [Pending; 2],
    /// The SGPRs that are known to hold lane masks, each with its side.
    masks: BTreeSet<(usize, u8)>,
    tracked: BTreeSet<(Lanes, Member)>,
    classes: Vec<Class>,
}

impl Point<'_> {
    fn given(&self, lanes: Lanes, member: Member) -> Term {
        let path = self.paths[member.side];
        if member.cell.is_uniform() { path } else { path.seen_by_lane() & self.lanes[member.side][lanes as usize] }
    }

    fn value(&self, lanes: Lanes, member: Member) -> Term {
        self.states[member.side].get(member.cell).assuming(self.given(lanes, member))
    }

    fn has(&self, lanes: Lanes, member: Member, value: Term, judge: &mut Judge<'_>) -> bool {
        let own = self.value(lanes, member);
        own.width() == value.width() && judge.equal(value, own, self.given(lanes, member))
    }

    /// Sorts members by their values here. The first of each group gives its value.
    fn groups(&self, lanes: Lanes, members: &[Member], judge: &mut Judge<'_>) -> Vec<(Term, Vec<Member>)> {
        let mut groups: Vec<(Term, Vec<Member>)> = Vec::new();
        for &member in members {
            let own = self.value(lanes, member);
            let same_form = groups.iter().position(|&(value, _)| value == own);
            match same_form.or_else(|| groups.iter().position(|&(value, _)| self.has(lanes, member, value, judge))) {
                Some(at) => groups[at].1.push(member),
                None => groups.push((own, vec![member])),
            }
        }
        groups
    }
}

impl<'s> Invariant<'s> {
    pub fn new(entries: &'s [State; 2], contexts: [Term; 2]) -> Self {
        let (masks, tracked, classes) = Default::default();
        Invariant {
            entries,
            contexts,
            staying: None,
            pending: entries.each_ref().map(|entry| entry.pending),
            masks,
            tracked,
            classes,
        }
    }

    fn point<'p>(&self, states: [&'p State; 2], paths: [Term; 2]) -> Point<'p> {
        let lanes = [0, 1].map(|side| {
            let (entered, active) = (self.entries[side].exec(), states[side].exec());
            [active, entered & !active, !entered]
        });
        Point { states, paths, lanes }
    }

    /// The most general states that satisfy the invariant.
    pub fn states(&self) -> [State; 2] {
        let mut states = [0, 1].map(|side| {
            let mut state = self.entries[side].clone();
            (state.path, state.pending) = (Term::TRUE, self.pending[side]);
            state.set(Cell::Mask(Reg::EXEC), state.exec() & self.staying.unwrap_or(Term::TRUE));
            state
        });
        let lanes = self.point(states.each_ref(), self.contexts).lanes;
        for wanted in [Lanes::Outside, Lanes::Left, Lanes::Active] {
            for class in self.classes.iter().filter(|class| class.lanes == wanted) {
                for &Member { cell, side } in &class.members {
                    // The active lanes come last, and overwrite those of them that this takes for having left.
                    let [active, _, outside] = lanes[side];
                    let chosen = [active, !outside, Term::TRUE][wanted as usize];
                    let value = if cell.is_uniform() {
                        class.value
                    } else {
                        chosen.select(class.value, states[side].get(cell))
                    };
                    states[side].set(cell, value);
                }
            }
        }
        states
    }

    /// Takes in one trip from `headers`, which came from [`states`](Self::states). Returns false if the trip preserves
    /// the invariant as it is.
    pub fn weaken(&mut self, headers: &[State; 2], backs: [&State; 2], judge: &mut Judge<'_>) -> bool {
        let Some(changed) = self.changed(headers, backs) else {
            (self.staying, self.tracked, self.classes) = Default::default();
            return true;
        };
        let entry = self.point(self.entries.each_ref(), self.contexts);
        let back = self.point(backs, [0, 1].map(|side| self.contexts[side] & backs[side].path));
        let pending = [0, 1].map(|side| self.pending[side].merged(backs[side].pending));
        let mut is_weaker = std::mem::replace(&mut self.pending, pending) != pending;
        if self.staying.is_none()
            && (0..2)
                .any(|side| back.paths[side].seen_by_lane() & back.lanes[side][Lanes::Left as usize] != Term::FALSE)
        {
            (self.staying, is_weaker) = (Some(Term::per_lane(1)), true);
        }
        let has_outside = entry.lanes.iter().any(|lanes| lanes[Lanes::Outside as usize] != Term::FALSE);
        for lanes in [Lanes::Active, Lanes::Outside].into_iter().take(1 + usize::from(has_outside)) {
            let new = self.track(lanes, &changed);
            let groups = entry.groups(lanes, &new, judge).into_iter();
            self.classes.extend(groups.map(|(value, members)| Class { lanes, members, value, varies: false }));
        }
        for class in std::mem::take(&mut self.classes) {
            is_weaker |= self.split(class, &back, judge);
        }
        if self.staying.is_some() {
            // No lane has left at the entry, so only the trips decide these classes.
            let all: Vec<Member> =
                self.tracked.iter().filter(|(lanes, _)| *lanes == Lanes::Active).map(|&(_, member)| member).collect();
            for (value, members) in back.groups(Lanes::Left, &self.track(Lanes::Left, &all), judge) {
                let is_fixed =
                    value.is_constant() || members.iter().any(|&member| entry.value(Lanes::Active, member) == value);
                let value = if is_fixed { value } else { Term::per_lane(value.width()) };
                self.classes.push(Class { lanes: Lanes::Left, members, value, varies: !is_fixed });
                is_weaker = true;
            }
        }
        is_weaker
    }

    /// The cells that a trip changed, or `None` if one that has been taken for a number turns out to be a lane mask.
    fn changed(&mut self, headers: &[State; 2], backs: [&State; 2]) -> Option<Vec<Member>> {
        let (mut changed, mut is_consistent) = (Vec::new(), true);
        for side in 0..2 {
            for cell in
                headers[side].changes(backs[side], |code| code == Reg::EXEC || self.masks.contains(&(side, code)))
            {
                if let Cell::Mask(first) = cell
                    && self.masks.insert((side, first))
                {
                    let halves = (first..)
                        .take(term::lanes() as usize / 32)
                        .flat_map(|code| [0, 1].map(|half| Cell::Scalar(code, half)));
                    is_consistent &=
                        !halves.into_iter().any(|cell| self.tracked.contains(&(Lanes::Active, Member { cell, side })));
                }
                changed.extend((cell != Cell::Mask(Reg::EXEC)).then_some(Member { cell, side }));
            }
        }
        changed.sort_unstable();
        is_consistent.then_some(changed)
    }

    /// Those of the members that have no class for these lanes yet.
    fn track(&mut self, lanes: Lanes, members: &[Member]) -> Vec<Member> {
        let applies = |member: &Member| lanes == Lanes::Active || !member.cell.is_uniform();
        members.iter().copied().filter(applies).filter(|&member| self.tracked.insert((lanes, member))).collect()
    }

    /// Keeps of a class what holds at the back edges, and returns whether that is less.
    fn split(&mut self, class: Class, back: &Point<'_>, judge: &mut Judge<'_>) -> bool {
        let Class { lanes, value, varies, .. } = class;
        let (kept, moved): (Vec<Member>, Vec<Member>) =
            class.members.iter().partition(|&&member| !varies && back.has(lanes, member, value, judge));
        let groups = back.groups(lanes, &moved, judge);
        let shape = Shape::of(value, lanes);
        let is_kept = |next: Term| shape.shared_with(Shape::of(next, lanes)) == shape;
        if groups.is_empty() || varies && matches!(groups[..], [(next, _)] if is_kept(next)) {
            self.classes.push(class);
            return false;
        }
        self.classes.extend((!kept.is_empty()).then_some(Class { lanes, members: kept, value, varies }));
        for (next, members) in groups {
            let mut shape = shape.shared_with(Shape::of(next, lanes));
            shape.is_uniform |= members[0].cell.is_uniform();
            self.classes.push(Class { lanes, members, value: shape.unknown(value.width()), varies: true });
        }
        true
    }
}
