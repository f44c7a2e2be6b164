//! Taking words apart and putting them together. Shifts and masks by constants become these too.

use super::node::Args;
use super::sum::Linear;
use super::table::Call;
use super::{Op, Term, mask};

impl Term {
    /// `width` bits, from bit `low`.
    pub fn slice(self, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width());
        match self.op() {
            _ if width == self.width() => self,
            Op::Constant(value) => Term::constant(width, value >> low),
            _ if !self.zeros() >> low & mask(width) == 0 => Term::constant(width, 0),
            Op::Slice { low: first } => self.arg(0).slice(low + u32::from(first), width),
            op => Call::Slice(self, low, width).or_else(|| match op {
                Op::Concat => self.slice_of_parts(low, width),
                Op::Select => self.arg(0).select(self.arg(1).slice(low, width), self.arg(2).slice(low, width)),
                Op::Sum if low == 0 => Linear::of_args(width, &self.args()).term(),
                Op::Product if (low, width) == (0, 32) => self.arg(0).slice(0, 32) * self.arg(1).slice(0, 32),
                _ => Term::node(Op::Slice { low: low as u8 }, width, &[self]),
            }),
        }
    }

    fn slice_of_parts(self, low: u32, width: u32) -> Term {
        Term::concat(self.parts().filter_map(|(start, part)| {
            let (from, to) = (low.max(start), (low + width).min(start + part.width()));
            (from < to).then(|| part.slice(from - start, to - from))
        }))
    }

    /// The parts of a concatenation, each with its lowest bit. Any other term is its own one part.
    pub fn parts(self) -> impl Iterator<Item = (u32, Term)> {
        let parts = if self.op() == Op::Concat { self.args() } else { Args::from_slice(&[self]) };
        parts.into_iter().scan(0, |start, part| Some((std::mem::replace(start, *start + part.width()), part)))
    }

    pub fn bit(self, n: u32) -> Term {
        self.slice(n, 1)
    }

    pub fn sign(self) -> Term {
        self.bit(self.width() - 1)
    }

    /// The lower and the upper half. Joining them gives back this very term, whatever their normal forms are.
    pub fn halves(self) -> [Term; 2] {
        let width = self.width() / 2;
        let [low, high] = [0, width].map(|start| self.slice(start, width));
        Call::Join(low, high).remember(self);
        [low, high]
    }

    /// Joins parts, from the least significant.
    pub fn concat(parts: impl IntoIterator<Item = Term>) -> Term {
        parts.into_iter().reduce(Term::join).expect("a word has a part")
    }

    /// This term with `high` above it.
    pub fn join(self, high: Term) -> Term {
        Call::Join(self, high).or_else(|| {
            let mut parts: Args = self.parts().map(|(_, part)| part).collect();
            for (_, next) in high.parts() {
                match parts.last().and_then(|&last| last.merged(next)) {
                    Some(merged) => {
                        parts.pop();
                        parts.extend(merged.parts().map(|(_, part)| part));
                    }
                    None => parts.push(next),
                }
            }
            if let [only] = parts[..] { only } else { Term::node(Op::Concat, self.width() + high.width(), &parts) }
        })
    }

    /// One term for two neighbouring parts, if there is one.
    fn merged(self, high: Term) -> Option<Term> {
        let (below, width) = (self.width(), self.width() + high.width());
        match (self.op(), high.op()) {
            (Op::Constant(low), Op::Constant(high)) => Some(Term::constant(width, high << below | low)),
            (Op::Select, Op::Select) if below > 1 && high.width() > 1 && self.arg(0) == high.arg(0) => {
                Some(self.arg(0).select(self.arg(1).join(high.arg(1)), self.arg(2).join(high.arg(2))))
            }
            (_, Op::Slice { low }) => {
                let start = u32::from(low).checked_sub(below)?;
                (high.arg(0).slice(start, below) == self).then(|| high.arg(0).slice(start, width))
            }
            _ => None,
        }
    }

    /// Extends with zeros, or cuts.
    pub fn extended(self, width: u32) -> Term {
        match width.checked_sub(self.width()) {
            Some(spare @ 1..) => self.join(Term::constant(spare, 0)),
            _ => self.slice(0, width),
        }
    }

    pub fn sign_extended(self, width: u32) -> Term {
        match width.checked_sub(self.width()) {
            Some(spare @ 1..) => self.join(self.sign().repeated(spare)),
            _ => self.slice(0, width),
        }
    }

    /// A word with this condition in every bit.
    pub fn repeated(self, width: u32) -> Term {
        self.select(Term::constant(width, u64::MAX), Term::constant(width, 0))
    }

    /// The word with `part` in place of its bits from `low`.
    pub fn with_slice(self, low: u32, part: Term) -> Term {
        let (above, width) = (low + part.width(), self.width());
        let lower = (low > 0).then(|| self.slice(0, low));
        Term::concat(lower.into_iter().chain([part]).chain((above < width).then(|| self.slice(above, width - above))))
    }

    /// Shifts a word of 32 or 64 bits by a count that is taken modulo the width.
    pub fn shift(self, op: Op, count: Term) -> Term {
        let width = self.width();
        let count = count.extended(width.ilog2());
        let op = if op == Op::ShiftRightSigned && self.sign() == Term::FALSE { Op::ShiftRight } else { op };
        match (count.value().map(|count| count as u32), op) {
            (None, _) => Term::node(op, width, &[self, count]),
            (Some(0), _) => self,
            (Some(count), Op::ShiftLeft) => self * Term::constant(width, 1 << count),
            (Some(count), Op::ShiftRight) => self.slice(count, width - count).extended(width),
            (Some(count), _) => self.slice(count, width - count).sign_extended(width),
        }
    }
}
