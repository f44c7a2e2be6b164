//! The choice between two words, and the simplification of a term where a condition is known to hold.
//!
//! A vector instruction leaves the inactive lanes of its destination as they were, so a register is a chain of choices
//! that ends in whatever the allocator had there before. Reading it under EXEC drops that history.

use super::table::{Call, is_exhausted};
use super::{Op, Term};

impl Term {
    /// `then` where this condition holds, and `otherwise` elsewhere.
    pub fn select(self, then: Term, otherwise: Term) -> Term {
        match self {
            Term::TRUE => then,
            Term::FALSE => otherwise,
            _ if then == otherwise => then,
            _ if then.width() == 1 => self.decide(then, otherwise),
            _ if self.orders_against_age(then, otherwise) => {
                let (lesser, greater) = (self.first_atom().arg(0), self.first_atom().arg(1));
                let [if_below, if_not] = self.cases(self.first_atom());
                greater.below(lesser).select(if_not, if_below).select(then, otherwise)
            }
            _ if self.is_negated() => (!self).select(otherwise, then),
            _ => {
                Call::Select(self, then, otherwise).or_else(|| self.choose(then.pruned(self), otherwise.pruned(!self)))
            }
        }
    }

    /// Whether the condition tests `new < old` to choose between like parts of the two. It may as well test
    /// `new <= old`, so that all ways to write a minimum or a maximum have one form.
    fn orders_against_age(self, then: Term, otherwise: Term) -> bool {
        let (atom, width) = (self.first_atom(), then.width());
        if atom.op() != Op::Below || atom.arg(0) < atom.arg(1) || atom.args().iter().any(|arg| arg.is_constant()) {
            return false;
        }
        let mut starts = (0..=atom.arg(0).width().saturating_sub(width)).step_by(width.max(16) as usize);
        width <= atom.arg(0).width()
            && starts.any(|low| {
                let parts = [0, 1].map(|n| atom.arg(n).slice(low, width));
                parts == [then, otherwise] || parts == [otherwise, then]
            })
    }

    fn choose(self, then: Term, otherwise: Term) -> Term {
        if then == otherwise {
            return then;
        }
        if self.is_uniform()
            && (then.is_lane_mask() || otherwise.is_lane_mask())
            && then.is_uniform()
            && otherwise.is_uniform()
        {
            return self.seen_by_lane().select(then.lane_bit(), otherwise.lane_bit()).ballot();
        }
        match (then.value(), otherwise.value()) {
            (Some(1), Some(0)) => return self.extended(then.width()),
            (Some(0), Some(1)) => return (!self).extended(then.width()),
            _ => {}
        }
        // Two choices that share a value are one choice.
        for (condition, inner, other) in [(self, then, otherwise), (!self, otherwise, then)] {
            match inner.args()[..] {
                _ if inner.op() != Op::Select => {}
                [second, yes, no] if no == other => return (condition & second).select(yes, other),
                [second, yes, no] if yes == other => return (condition & !second).select(no, other),
                _ => {}
            }
        }
        Term::node(Op::Select, then.width(), &[self, then, otherwise])
    }

    /// Drops the outermost choices that `given` decides.
    fn pruned(mut self, given: Term) -> Term {
        while self.op() == Op::Select {
            match self.arg(0).constrain(given) {
                Term::TRUE => self = self.arg(1),
                Term::FALSE => self = self.arg(2),
                _ => break,
            }
        }
        self
    }

    /// A simpler term that has the same value in the lanes where `given` holds.
    pub fn assuming(self, given: Term) -> Term {
        match self.op() {
            _ if given == Term::TRUE || given == Term::FALSE || is_exhausted() => self,
            _ if self.width() == 1 => self.constrain(given),
            Op::Select => Call::Assume(self, given).or_else(|| {
                let (condition, then, otherwise) = (self.arg(0), self.arg(1), self.arg(2));
                match condition.constrain(given) {
                    Term::TRUE => then.assuming(given),
                    Term::FALSE => otherwise.assuming(given),
                    // A uniform value must stay uniform, since it may be a lane mask.
                    simpler if condition.is_uniform() && !simpler.is_uniform() => self,
                    // Going on with each branch's own condition as well would take exponential time.
                    simpler => simpler.select(
                        then.pruned(given & condition).assuming(given),
                        otherwise.pruned(given & !condition).assuming(given),
                    ),
                }
            }),
            _ => self,
        }
    }
}
