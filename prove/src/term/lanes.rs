//! The operations that look across the lanes of a wave.
//!
//! A lane mask in a scalar register is kept as the [ballot](Term::ballot) of a condition, so scalar logic on masks is
//! logic on conditions.

use super::table::{Call, lanes};
use super::{Op, Term, mask};

impl Term {
    /// The lane's number, in five or six bits.
    pub fn lane() -> Term {
        Term::node(Op::Lane, lanes().ilog2(), &[])
    }

    pub fn is_lane_mask(self) -> bool {
        self.op() == Op::Ballot
    }

    /// The mask of the lanes in which this condition holds.
    pub fn ballot(self) -> Term {
        match self.op() {
            _ if self.is_uniform() => self.repeated(lanes()),
            Op::LaneBit => self.arg(0),
            _ => Term::node(Op::Ballot, lanes(), &[self]),
        }
    }

    /// Each lane's own bit of this uniform mask.
    pub fn lane_bit(self) -> Term {
        debug_assert_eq!(self.width(), lanes());
        match self.op() {
            Op::Ballot => self.arg(0),
            Op::Constant(0) => Term::FALSE,
            Op::Constant(bits) if bits == mask(lanes()) => Term::TRUE,
            op => Call::LaneBit(self).or_else(|| match op {
                _ if !self.is_uniform() => self.shift(Op::ShiftRight, Term::lane()).bit(0),
                Op::Select => self.arg(0).seen_by_lane().select(self.arg(1).lane_bit(), self.arg(2).lane_bit()),
                Op::And | Op::Or | Op::Xor => {
                    let bits = self.args().into_iter().map(Term::lane_bit);
                    bits.reduce(|all, next| all.bitwise(op, next)).expect("an operation has operands")
                }
                _ => Term::node(Op::LaneBit, 1, &[self]),
            }),
        }
    }

    /// Whether this condition holds in some lane.
    pub fn any(self) -> Term {
        if self.is_uniform() { self } else { Term::node(Op::Any, 1, &[self]) }
    }

    /// The same condition, with each `any(p)` written as `p | any(p)`. Logic alone then shows that a lane in which `p`
    /// holds never takes the branch around the code for `p`.
    pub fn seen_by_lane(self) -> Term {
        match self.op() {
            Op::Any => self.arg(0) | self,
            Op::Select => Call::SeenByLane(self)
                .or_else(|| self.arg(0).seen_by_lane().select(self.arg(1).seen_by_lane(), self.arg(2).seen_by_lane())),
            _ => self,
        }
    }

    /// The value in the lane that `source` names, modulo the number of lanes.
    pub fn in_lane(self, source: Term) -> Term {
        let source = source.extended(lanes().ilog2());
        if self.is_uniform() || source.op() == Op::Lane {
            return self;
        }
        Call::InLane(self, source).or_else(|| match self.op() {
            Op::Lane => source,
            // A scalar that was spilled to a lane comes back as it was.
            Op::Select if source.is_constant() && self.arg(0).depends_on_lane_alone() => {
                match self.arg(0).in_lane(source) {
                    Term::TRUE => self.arg(1).in_lane(source),
                    Term::FALSE => self.arg(2).in_lane(source),
                    condition => condition.select(self.arg(1).in_lane(source), self.arg(2).in_lane(source)),
                }
            }
            Op::Equal if self.depends_on_lane_alone() => {
                self.arg(0).in_lane(source).equals(self.arg(1).in_lane(source))
            }
            _ => Term::node(Op::Shuffle, self.width(), &[self, source]),
        })
    }

    /// Whether this condition tells lanes apart only by their numbers.
    fn depends_on_lane_alone(self) -> bool {
        match self.op() {
            _ if self.is_uniform() => true,
            Op::Equal => self.args().iter().all(|arg| arg.op() == Op::Lane || arg.is_uniform()),
            Op::Select => self.arg(0).depends_on_lane_alone(),
            _ => false,
        }
    }
}
