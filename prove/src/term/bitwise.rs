//! The operations that treat each bit alike.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use smallvec::SmallVec;

use super::node::Args;
use super::{Op, Term, mask};

/// A constant with more runs of equal bits than this is a pattern, and not a way to cut a word into fields.
const MOST_FIELDS: u32 = 6;
/// An operation with more operands than this stays whole inside another.
const MOST_OPERANDS: usize = 8;

impl Term {
    /// `op` is [`Op::And`], [`Op::Or`] or [`Op::Xor`].
    pub(super) fn bitwise(self, op: Op, other: Term) -> Term {
        let width = self.width();
        debug_assert_eq!(width, other.width());
        if width == 1 {
            return match op {
                Op::And => self.decide(other, Term::FALSE),
                Op::Or => self.decide(Term::TRUE, other),
                _ => self.decide(other.decide(Term::FALSE, Term::TRUE), other),
            };
        }
        let is_mask = |term: Term| term.is_lane_mask() || term.is_repeated_bit();
        if self.is_uniform()
            && other.is_uniform()
            && (self.is_lane_mask() || other.is_lane_mask() || is_mask(self) && is_mask(other))
        {
            return self.lane_bit().bitwise(op, other.lane_bit()).ballot();
        }
        let (a, b) = if self.is_constant() { (other, self) } else { (self, other) };
        match (op, b.value()) {
            (_, Some(_)) if a.is_constant() => return Term::node(op, width, &[a, b]),
            (Op::And, Some(kept)) if kept | a.zeros() == mask(width) => return a,
            (Op::And, Some(0)) => return b,
            (Op::Or | Op::Xor, Some(0)) => return a,
            (Op::Or, Some(set)) if set == mask(width) => return b,
            _ => {}
        }
        if width == 64 {
            let ([a_low, a_high], [b_low, b_high]) = (a.halves(), b.halves());
            return a_low.bitwise(op, b_low).join(a_high.bitwise(op, b_high));
        }
        // Bits that never meet are added, so that `a << n | b` and `(a << n) + b` are one term.
        if op != Op::And && a.zeros() | b.zeros() == mask(width) {
            return a + b;
        }
        if let Some(fields) = a.by_fields(op, b) {
            return fields;
        }
        for (bit, word) in [(a, b), (b, a)] {
            if op == Op::And && bit.op() == Op::Select && bit.is_all_or_nothing() {
                return bit.arg(0).select(bit.arg(1) & word, bit.arg(2) & word);
            }
        }
        a.flattened(op, b)
    }

    fn is_all_or_nothing(self) -> bool {
        let is_extreme = |term: Term| term.value().is_some_and(|value| value == 0 || value == mask(term.width()));
        is_extreme(self) || self.op() == Op::Select && is_extreme(self.arg(1)) && is_extreme(self.arg(2))
    }

    /// Whether it is a lane mask that is full or empty by a condition.
    fn is_repeated_bit(self) -> bool {
        self.width() == super::lanes() && self.is_all_or_nothing()
    }

    /// Works field by field, if `other` is a constant that marks fields, or if both are narrow values.
    fn by_fields(self, op: Op, other: Term) -> Option<Term> {
        let width = self.width();
        let top = |term: Term| term.parts().last().filter(|(_, part)| part.is_constant()).map(|(start, _)| start);
        let cuts = match other.value() {
            Some(bits) => (bits ^ bits << 1) & mask(width) & !1,
            None => 1 << top(self)?.max(top(other)?),
        };
        if cuts == 0 || cuts.count_ones() >= MOST_FIELDS {
            return None;
        }
        let ends: SmallVec<[u32; 8]> = (1..width).filter(|bit| cuts >> bit & 1 != 0).chain([width]).collect();
        let starts = [0].into_iter().chain(ends.iter().copied());
        Some(Term::concat(
            starts
                .zip(&ends)
                .map(|(start, &end)| self.slice(start, end - start).bitwise(op, other.slice(start, end - start))),
        ))
    }

    fn flattened(self, op: Op, other: Term) -> Term {
        let (width, mut operands) = (self.width(), Args::new());
        let neutral = Term::constant(width, if op == Op::And { u64::MAX } else { 0 });
        let mut constant = neutral;
        for term in [self, other] {
            let is_open = term.op() == op && term.args().len() < MOST_OPERANDS;
            for operand in if is_open { term.args() } else { Args::from_slice(&[term]) } {
                match operands.binary_search(&operand) {
                    _ if operand.is_constant() => constant = Term::node(op, width, &[constant, operand]),
                    Ok(at) if op == Op::Xor => drop(operands.remove(at)),
                    Ok(_) => {}
                    Err(at) => operands.insert(at, operand),
                }
            }
        }
        operands.extend((constant != neutral || operands.is_empty()).then_some(constant));
        if let [only] = operands[..] { only } else { Term::node(op, width, &operands) }
    }

    pub fn count_ones(self) -> Term {
        Term::node(Op::CountOnes, self.width(), &[self])
    }
}

impl BitAnd for Term {
    type Output = Term;

    fn bitand(self, other: Term) -> Term {
        self.bitwise(Op::And, other)
    }
}

impl BitOr for Term {
    type Output = Term;

    fn bitor(self, other: Term) -> Term {
        self.bitwise(Op::Or, other)
    }
}

impl BitXor for Term {
    type Output = Term;

    fn bitxor(self, other: Term) -> Term {
        self.bitwise(Op::Xor, other)
    }
}

impl Not for Term {
    type Output = Term;

    fn not(self) -> Term {
        match self.width() {
            1 => self.decide(Term::FALSE, Term::TRUE),
            width => self ^ Term::constant(width, u64::MAX),
        }
    }
}
