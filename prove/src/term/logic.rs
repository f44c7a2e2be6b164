//! Conditions, which are terms of one bit, kept as ordered binary decision diagrams.
//!
//! A compiler turns divergent control flow into logic on lane masks, and only a canonical form shows at once that, say,
//! the lanes of `then` and `else` make up those that entered. Any condition that is not a [`Op::Select`] is an *atom*.
//! A decision tests an atom, and those below it test only older ones. The diagrams are nodes of the term table, and not
//! a library's, so that they need no translation where conditions and words meet.

use super::table::{Call, is_exhausted};
use super::{Op, Term};

impl Term {
    /// The atom that a condition tests first. A constant is its own, and is older than all atoms.
    pub(super) fn first_atom(self) -> Term {
        if self.op() == Op::Select { self.arg(0) } else { self }
    }

    /// What is left of a condition if `atom` holds, and if it does not. It must test no newer atom.
    pub(super) fn cases(self, atom: Term) -> [Term; 2] {
        match self.first_atom() {
            _ if self == atom => [Term::TRUE, Term::FALSE],
            first if first == atom => [self.arg(1), self.arg(2)],
            _ => [self; 2],
        }
    }

    pub(super) fn decide(self, then: Term, otherwise: Term) -> Term {
        let then = if then == self { Term::TRUE } else { then };
        let otherwise = if otherwise == self { Term::FALSE } else { otherwise };
        match (self, then, otherwise) {
            (Term::TRUE, ..) => then,
            (Term::FALSE, ..) => otherwise,
            (_, Term::TRUE, Term::FALSE) => self,
            _ if then == otherwise => then,
            _ => Call::Select(self, then, otherwise).or_else(|| {
                // A diagram can grow exponentially. An unknown stands for any condition, so giving up is safe.
                if is_exhausted() {
                    return Term::per_lane(1);
                }
                let atom = self.first_atom().max(then.first_atom()).max(otherwise.first_atom());
                let [a, b, c] = [self, then, otherwise].map(|condition| condition.cases(atom));
                match [0, 1].map(|case| a[case].decide(b[case], c[case])) {
                    [Term::TRUE, Term::FALSE] => atom,
                    [yes, no] if yes == no => yes,
                    [yes, no] => Term::node(Op::Select, 1, &[atom, yes, no]),
                }
            }),
        }
    }

    /// A condition that agrees with this one wherever `given` holds. It is the same for all that so agree.
    pub(super) fn constrain(self, given: Term) -> Term {
        match (self, given) {
            (Term::TRUE | Term::FALSE, _) | (_, Term::TRUE | Term::FALSE) => self,
            _ if self == given => Term::TRUE,
            _ if is_exhausted() => self,
            _ => Call::Constrain(self, given).or_else(|| {
                let atom = self.first_atom().max(given.first_atom());
                let [yes, no] = self.cases(atom);
                match given.cases(atom) {
                    [if_yes, Term::FALSE] => yes.constrain(if_yes),
                    [Term::FALSE, if_no] => no.constrain(if_no),
                    [if_yes, if_no] => atom.decide(yes.constrain(if_yes), no.constrain(if_no)),
                }
            }),
        }
    }

    /// Whether `other` follows by logic alone.
    pub fn implies(self, other: Term) -> bool {
        self.decide(other, Term::TRUE) == Term::TRUE
    }

    /// Whether the condition holds if none of its atoms does. Exactly one of a condition and its negation is so.
    pub fn is_negated(self) -> bool {
        let mut rest = self;
        while rest.op() == Op::Select {
            rest = rest.arg(2);
        }
        rest == Term::TRUE
    }
}
