//! Sums and products. A sum is kept flat and sorted, so the order of the additions does not show.

use std::ops::{Add, Mul, Sub};

use smallvec::SmallVec;

use super::node::Args;
use super::{Op, Term, mask};

/// A sum with more addends than this stays whole inside another, or a long chain of additions would be quadratic.
const MOST_ADDENDS: usize = 16;

/// `constant + Σ factor × term`, modulo `2^width`.
#[derive(Clone)]
pub(super) struct Linear {
    pub width: u32,
    pub constant: u64,
    /// Sorted by term.
    pub addends: SmallVec<[(Term, u64); 8]>,
}

impl Linear {
    pub fn zero(width: u32) -> Linear {
        Linear { width, constant: 0, addends: SmallVec::new() }
    }

    pub fn of(term: Term) -> Linear {
        let mut linear = Linear::zero(term.width());
        linear.add(term, 1);
        linear
    }

    /// From the arguments of an [`Op::Sum`].
    pub fn of_args(width: u32, args: &[Term]) -> Linear {
        let mut linear = Linear::zero(width);
        linear.add_args(args, 1);
        linear
    }

    fn add_args(&mut self, args: &[Term], factor: u64) {
        self.add(args[0], factor);
        for pair in args[1..].chunks(2) {
            self.add(pair[1], factor.wrapping_mul(pair[0].bound()));
        }
    }

    pub fn add(&mut self, term: Term, factor: u64) {
        let factor = factor & mask(self.width);
        if factor == 0 {
            return;
        }
        // The bits of the term above these are multiplied out of the sum.
        let fills = term.width() >= self.width - factor.trailing_zeros();
        match term.op() {
            Op::Constant(value) => {
                self.constant = self.constant.wrapping_add(factor.wrapping_mul(value)) & mask(self.width)
            }
            Op::Concat => term.parts().for_each(|(start, part)| self.add(part, factor << start)),
            Op::Sum if term.args().len() <= 2 * MOST_ADDENDS && (fills || never_wraps(term)) => {
                self.add_args(&term.args(), factor);
            }
            Op::Slice { low: 0 } if fills && term.arg(0).op() != Op::Sum => self.add(term.arg(0), factor),
            Op::Product if term.width() > 32 && self.width <= 32 => self.add(term.slice(0, 32), factor),
            _ => match self.addends.binary_search_by_key(&term, |&(term, _)| term) {
                Ok(at) => match self.addends[at].1.wrapping_add(factor) & mask(self.width) {
                    0 => drop(self.addends.remove(at)),
                    sum => self.addends[at].1 = sum,
                },
                Err(at) => self.addends.insert(at, (term, factor)),
            },
        }
    }

    /// The exact upper bound, as if nothing wrapped.
    fn bound(&self) -> u128 {
        let products = self.addends.iter().map(|&(term, factor)| u128::from(term.bound()) * u128::from(factor));
        products.fold(self.constant.into(), u128::saturating_add)
    }

    /// The sum divided by `2^bits`. Every factor must be a multiple of that.
    fn above(mut self, bits: u32) -> Linear {
        self.addends.iter_mut().for_each(|(_, factor)| *factor >>= bits);
        Linear { width: self.width - bits, constant: self.constant >> bits, ..self }
    }

    /// The normal form, in which the low bits that no carry reaches are split off.
    pub fn term(mut self) -> Term {
        let width = self.width;
        let Some(lowest) = (0..self.addends.len()).min_by_key(|&n| self.addends[n].1.trailing_zeros()) else {
            return Term::constant(width, self.constant);
        };
        let (first, factor) = self.addends[lowest];
        if let fixed @ 1.. = factor.trailing_zeros() {
            return Term::constant(fixed, self.constant).join(self.above(fixed).term());
        }
        let others = self
            .addends
            .iter()
            .filter(|&&(term, _)| term != first)
            .fold(self.constant, |all, &(_, factor)| all | factor);
        let (free, used) = (others.trailing_zeros().min(width), 64 - first.bound().leading_zeros());
        if factor == 1 && free == width {
            return first.extended(width);
        }
        if factor == 1 && used <= free {
            self.addends.remove(lowest);
            return first.extended(free).join(self.above(free).term());
        }
        if width == 1 {
            return self
                .addends
                .iter()
                .fold(Term::constant(1, self.constant), |parity, &(term, _)| parity ^ term.bit(0));
        }
        let needed = (128 - self.bound().leading_zeros()).min(width);
        let mut args = Args::from_slice(&[Term::constant(64, self.constant)]);
        args.extend(self.addends.iter().flat_map(|&(term, factor)| [Term::constant(64, factor), term]));
        Term::node(Op::Sum, needed, &args).extended(width)
    }
}

fn never_wraps(sum: Term) -> bool {
    let args = sum.args();
    let products = args[1..].chunks(2).map(|pair| u128::from(pair[0].bound()) * u128::from(pair[1].bound()));
    products.fold(args[0].bound().into(), u128::saturating_add) <= mask(sum.width()).into()
}

impl Term {
    fn plus_multiple(self, other: Term, factor: u64) -> Term {
        debug_assert_eq!(self.width(), other.width());
        if other.value() == Some(0) {
            return self;
        }
        let mut linear = Linear::of(self);
        linear.add(other, factor);
        linear.term()
    }

    pub fn offset(self, by: u64) -> Term {
        self + Term::constant(self.width(), by)
    }

    /// The constant part of a sum.
    pub fn constant_part(self) -> u64 {
        Linear::of(self).constant
    }

    /// Whether the unsigned sum overflows.
    pub fn carry(self, other: Term) -> Term {
        if self.bound().checked_add(other.bound()).is_some_and(|sum| sum <= mask(self.width())) {
            return Term::FALSE;
        }
        Term::node(Op::Carry, 1, &[self.min(other), self.max(other)])
    }

    /// Returns the sum and the carry out.
    pub fn add_with_carry(self, other: Term, carry: Term) -> (Term, Term) {
        let (plain, carry_in) = (self + other, carry.extended(self.width()));
        let carry_out = self.carry(other) | carry & plain.equals(Term::constant(self.width(), u64::MAX));
        if carry.op() != Op::Carry || self.width() != 32 || carry.arg(0).width() != 32 {
            return (if carry == Term::FALSE { plain } else { plain + carry_in }, carry_out);
        }
        // This is the upper half of a 64-bit addition, which is how addresses are made. Either pairing of the halves
        // gives the right sum, and the simpler is likely to be the one that the compiler meant.
        let [a, b] = [carry.arg(0), carry.arg(1)];
        let pairings = [[self, other], [other, self]].map(|[above_a, above_b]| {
            let mut linear = Linear::of(a.join(above_a));
            linear.add(b.join(above_b), 1);
            linear
        });
        let [first, second] = pairings;
        let sum = if second.addends.len() < first.addends.len() { second } else { first }.term();
        let high = sum.slice(32, 32);
        super::table::Call::Join(a + b, high).remember(sum);
        (high, carry_out)
    }
}

impl Add for Term {
    type Output = Term;

    fn add(self, other: Term) -> Term {
        if self.value() == Some(0) { other } else { self.plus_multiple(other, 1) }
    }
}

impl Sub for Term {
    type Output = Term;

    fn sub(self, other: Term) -> Term {
        self.plus_multiple(other, u64::MAX)
    }
}

impl Mul for Term {
    type Output = Term;

    fn mul(self, other: Term) -> Term {
        let zero = Term::constant(self.width(), 0);
        match (self.value(), other.value()) {
            (_, Some(factor)) => zero.plus_multiple(self, factor),
            (Some(factor), _) => zero.plus_multiple(other, factor),
            _ => Term::node(Op::Product, self.width(), &[self.min(other), self.max(other)]),
        }
    }
}
