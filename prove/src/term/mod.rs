//! Terms: what a register holds, as a function of the inputs.
//!
//! A term has up to 64 bits. It stands for one value *in each lane* of a wave, so a vector instruction makes one term
//! and not 32. A term that cannot differ between lanes is *uniform*. [`lanes`] has the few operations that look at
//! other lanes, and [`memory`] the terms that stand for all of memory.
//!
//! Every constructor brings its result into a normal form, and equal nodes are stored once. So two programs that
//! compute the same thing in another order, or in other registers, mostly arrive at the very same [`Term`]. The forms
//! are not complete: terms that differ may still be equal, and then the solver decides.
//!
//! The nodes live in a table that belongs to the thread. [`with_terms`] provides one.

mod aliasing;
mod bitwise;
mod compare;
mod concrete;
mod lanes;
mod logic;
mod memory;
mod node;
mod select;
mod slices;
mod sum;
mod table;
mod word;

pub use aliasing::Place;
pub use memory::Space;
pub use node::{Function, Op, Pointer};
pub use table::{is_exhausted, lanes, remaining, spend, spent, with_terms};
pub use word::Bits;

use rustc_hash::FxHashSet;

use node::Args;

/// A node of the thread's table. Its arguments are always less than it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

/// The low `width` bits set.
pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    pub fn constant(width: u32, value: u64) -> Term {
        Term::node(Op::Constant(value & mask(width)), width, &[])
    }

    /// A new unknown that is the same in all lanes.
    pub fn uniform(width: u32) -> Term {
        Term::variable(width, true, None)
    }

    /// A new unknown with a value of its own in each lane.
    pub fn per_lane(width: u32) -> Term {
        Term::variable(width, false, None)
    }

    /// A new unknown, which may be the upper part of a pointer.
    pub fn variable(width: u32, is_uniform: bool, pointer: Option<Pointer>) -> Term {
        Term::node(Op::Variable { number: table::size(), is_uniform, pointer }, width, &[])
    }

    /// The result of an instruction whose meaning the prover does not know, beyond that it is a function.
    pub fn apply(function: Function, width: u32, args: &[Term]) -> Term {
        Term::node(Op::Apply(function), width, args)
    }

    pub fn value(self) -> Option<u64> {
        if let Op::Constant(value) = self.op() { Some(value) } else { None }
    }

    pub fn is_constant(self) -> bool {
        self.value().is_some()
    }

    /// The same operation on other arguments, in normal form.
    pub fn with_args(self, args: &[Term]) -> Term {
        match self.op() {
            _ if *self.args() == *args => self,
            Op::Sum => sum::Linear::of_args(self.width(), args).term(),
            Op::Product => args[0] * args[1],
            op @ (Op::And | Op::Or | Op::Xor) => args[1..].iter().fold(args[0], |all, &next| all.bitwise(op, next)),
            op @ (Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned) => args[0].shift(op, args[1]),
            Op::CountOnes => args[0].count_ones(),
            Op::Slice { low } => args[0].slice(low.into(), self.width()),
            Op::Concat => Term::concat(args.iter().copied()),
            Op::Select => args[0].select(args[1], args[2]),
            Op::Equal => args[0].equals(args[1]),
            Op::Below => args[0].below(args[1]),
            Op::Carry => args[0].carry(args[1]),
            Op::LaneBit => args[0].lane_bit(),
            Op::Ballot => args[0].ballot(),
            Op::Any => args[0].any(),
            Op::Shuffle => args[0].in_lane(args[1]),
            Op::Apply(function) if function.commutes => Term::commuting(function, self.width(), args),
            Op::Load(space) => args[0].load(Place { space, address: args[1], bytes: self.width() / 8 }),
            Op::Store { space, piece } => args[0].store_piece(space, piece, [args[1], args[2], args[3]]),
            Op::Event(function) => args[0].event(function, args[1], &args[2..]),
            op => Term::node(op, self.width(), args),
        }
    }

    /// As [`apply`](Self::apply), for a function whose first two arguments may change places.
    pub fn commuting(function: Function, width: u32, args: &[Term]) -> Term {
        let mut args = Args::from_slice(args);
        args[..2].sort();
        Term::apply(Function { commutes: true, ..function }, width, &args)
    }

    /// The roots and all that they are built from, each after its arguments.
    pub fn cone(roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                pending.extend(term.args());
            }
        }
        spend(seen.len() as u64);
        let mut cone = Vec::from_iter(seen);
        cone.sort_unstable();
        cone
    }
}

/// A name that no other term of the table has.
impl std::fmt::Display for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "t{}", self.0)
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Term {
        if truth { Term::TRUE } else { Term::FALSE }
    }
}
