//! Comparisons of integers and of floats, all in terms of equality and unsigned order.

use wavesim_isa::Relation;

use super::{Op, Term, mask};

impl Term {
    pub fn equals(self, other: Term) -> Term {
        let (a, b) = if self.is_constant() { (other, self) } else { (self, other) };
        match (a.op(), b.value()) {
            _ if a == b => Term::TRUE,
            _ if a.width() == 1 => !(a ^ b),
            (_, Some(value)) if value & a.zeros() != 0 || value > a.bound() => Term::FALSE,
            (Op::Ballot, Some(0)) => !a.arg(0).any(),
            (Op::Select, Some(_)) if a.arg(1).is_constant() || a.arg(2).is_constant() => {
                a.arg(0).select(a.arg(1).equals(b), a.arg(2).equals(b))
            }
            _ => match a.without_shared_top(b) {
                Some([a, b]) => a.equals(b),
                None => Term::node(Op::Equal, 1, &[a.min(b), a.max(b)]),
            },
        }
    }

    /// Less than, as unsigned numbers.
    pub fn below(self, other: Term) -> Term {
        let width = self.width();
        match (self.value(), other.value()) {
            _ if self == other => Term::FALSE,
            _ if width == 1 => !self & other,
            (_, Some(limit)) if self.bound() < limit => Term::TRUE,
            (Some(value), _) if value >= other.bound() => Term::FALSE,
            (_, Some(0)) => Term::FALSE,
            (_, Some(1)) => self.equals(Term::constant(width, 0)),
            (Some(value), None) => !other.below(Term::constant(width, value + 1)),
            _ => match self.without_shared_top(other) {
                Some([a, b]) => a.below(b),
                None => Term::node(Op::Below, 1, &[self, other]),
            },
        }
    }

    /// Less than, as signed numbers.
    pub fn less(self, other: Term) -> Term {
        match other.value() {
            Some(0) => self.sign(),
            _ if self.value() == Some(mask(self.width())) => !other.sign(),
            _ => (self.sign() ^ other.sign()).select(self.sign(), self.below(other)),
        }
    }

    /// The two without the upper bits that are zero in both, so that a narrow comparison and a wide one are the same.
    fn without_shared_top(self, other: Term) -> Option<[Term; 2]> {
        let needed = (64 - (self.bound() | other.bound()).leading_zeros()).max(1);
        (needed < self.width()).then(|| [self, other].map(|term| term.slice(0, needed)))
    }

    pub fn compare_integers(self, relation: Relation, signed: bool, other: Term) -> Term {
        let less = |a: Term, b: Term| if signed { a.less(b) } else { a.below(b) };
        match relation as u8 & 7 {
            0 => Term::FALSE,
            1 => less(self, other),
            2 => self.equals(other),
            3 => !less(other, self),
            4 => less(other, self),
            5 => !self.equals(other),
            6 => !less(self, other),
            _ => Term::TRUE,
        }
    }

    /// Compares floats of 16, 32 or 64 bits. With `flushes`, a denormal counts as zero.
    pub fn compare_floats(self, relation: Relation, flushes: bool, other: Term) -> Term {
        let width = self.width();
        let fraction = match width {
            16 => 10,
            32 => 23,
            _ => 52,
        };
        let constant = |value: u64| Term::constant(width - 1, value);
        let [a, b] = [self, other].map(|float| {
            let magnitude = float.slice(0, width - 1);
            if flushes { magnitude.below(constant(1 << fraction)).select(constant(0), magnitude) } else { magnitude }
        });
        let infinity = constant(mask(width - 1) >> fraction << fraction);
        let unordered = infinity.below(a) | infinity.below(b);
        let are_zeros = a.equals(constant(0)) & b.equals(constant(0));
        let less = |(a_sign, a): (Term, Term), (b_sign, b): (Term, Term)| {
            !are_zeros & a_sign.select(!b_sign | b.below(a), !b_sign & a.below(b))
        };
        let (a, b) = ((self.sign(), a), (other.sign(), b));
        let [if_less, if_equal, if_greater, if_unordered] =
            [1, 2, 4, 8].map(|bit| Term::from(relation as u8 & bit != 0));
        let ordered = match () {
            _ if if_equal == if_greater => less(a, b).select(if_less, if_equal),
            _ if if_equal == if_less => less(b, a).select(if_greater, if_equal),
            _ => (are_zeros | !(a.0 ^ b.0) & a.1.equals(b.1)).select(if_equal, if_less),
        };
        unordered.select(if_unordered, ordered)
    }
}
