//! Memory as one wave sees it: a history of its own stores, and of the events at which other waves' stores may appear.
//!
//! Between two events no other wave touches what this one uses, or the input would have a race and not be fair. What
//! the others have done by an event is an unknown function of the history up to it.
//!
//! Stores that miss each other are kept in one order, and a load depends only on those that it may hit. So a change of
//! schedule that respects the dependences gives the same terms.

use super::node::Args;
use super::{Function, Op, Place, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Global,
    Lds,
    /// Scratch, of which each lane has its own.
    Private,
    /// Any of the three, as the address says.
    Flat,
}

impl Term {
    /// A memory of which nothing is known.
    pub fn unknown_memory() -> Term {
        Term::uniform(64)
    }

    /// Where the last store of this memory went, if it ends in a store.
    pub fn last_store(self) -> Option<Place> {
        let Op::Store { space, .. } = self.op() else { return None };
        Some(Place { space, address: self.arg(2), bytes: self.arg(3).width() / 8 })
    }

    /// The stores and events that this memory is made of, from the first.
    pub fn history(self) -> Vec<Term> {
        let all = std::iter::successors(Some(self), |memory| memory.args().first().copied());
        let mut history: Vec<Term> = all.take_while(|memory| memory.op().is_memory()).collect();
        history.reverse();
        history
    }

    /// Puts stores back on top of this memory. They are given from the last to the first.
    fn followed_by(self, stores: &[Term]) -> Term {
        stores.iter().rev().fold(self, |memory, store| {
            let mut args = store.args();
            args[0] = memory;
            Term::node(store.op(), 64, &args)
        })
    }

    /// Loads up to four bytes from this memory.
    pub fn load(self, place: Place) -> Term {
        let (mut base, mut hits) = (self, Vec::new());
        while let Some(stored) = base.last_store() {
            if hits.is_empty() && stored == place && place.space == Space::Private {
                return base.arg(1).select(base.arg(3), base.arg(0).load(place));
            }
            if !place.misses(stored) {
                hits.push(base);
            }
            base = base.arg(0);
            super::spend(1);
        }
        let memory = hits.iter().rev().fold(base, |memory, &store| {
            let mut args = store.args();
            args[0] = memory;
            store.with_args(&args)
        });
        Term::node(Op::Load(place.space), 8 * place.bytes, &[memory, place.address])
    }

    /// This memory after one instruction has stored `pieces`, each a guard, an address and up to four bytes.
    pub fn store(self, space: Space, pieces: &[[Term; 3]]) -> Term {
        let place = |&[_, address, value]: &[Term; 3]| Place { space, address, bytes: value.width() / 8 };
        // If the lanes of a wide store may overlap, it is not the same as its dwords stored one after another.
        let is_separable =
            (0..pieces.len()).all(|n| pieces[..n].iter().all(|other| place(other).misses(place(&pieces[n]))));
        let tag = |n: usize| if is_separable { 0 } else { (4 * pieces.len() + n) as u8 };
        pieces.iter().enumerate().fold(self, |memory, (n, &piece)| memory.store_piece(space, tag(n), piece))
    }

    pub(super) fn store_piece(self, space: Space, piece: u8, [guard, address, value]: [Term; 3]) -> Term {
        if guard == Term::FALSE {
            return self;
        }
        let place = Place { space, address, bytes: value.width() / 8 };
        // The store moves back, past stores that it misses, to before the earliest one that has a later address term.
        let (mut base, mut passed, mut moved) = (self, Vec::new(), 0);
        while let Some(earlier) = base.last_store().filter(|&earlier| place.misses(earlier)) {
            passed.push(base);
            if earlier.address > address {
                moved = passed.len();
            }
            base = base.arg(0);
            super::spend(1);
        }
        let before = passed[..moved].last().map_or(self, |store| store.arg(0));
        Term::node(Op::Store { space, piece }, 64, &[before, guard, address, value]).followed_by(&passed[..moved])
    }

    /// This memory after an event, in which the lanes where `guard` holds take part.
    pub fn event(self, function: Function, guard: Term, operands: &[Term]) -> Term {
        if guard == Term::FALSE {
            return self;
        }
        let args: Args = [self, guard].iter().chain(operands).copied().collect();
        Term::node(Op::Event(function), 64, &args)
    }

    /// Dword `n` of what the event that this memory ends in gave to each lane.
    pub fn returned(self, n: u8) -> Term {
        Term::node(Op::Returned(n), 32, &[self])
    }
}
