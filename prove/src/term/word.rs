//! Terms as machine words, so that the opcodes' own definitions build them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use wavesim_sim::meaning::{Dword, Word};

use super::{Op, Term};

/// A term of `N` bits.
#[derive(Clone, Copy)]
pub struct Bits<const N: u32>(pub Term);

impl<const N: u32> Bits<N> {
    /// The lesser and the greater of two words. The test does not depend on the order in which they are given.
    fn sorted(self, other: Self, is_less: fn(Term, Term) -> Term) -> [Self; 2] {
        let (a, b) = (self.0.min(other.0), self.0.max(other.0));
        [Bits(is_less(a, b).select(a, b)), Bits(is_less(a, b).select(b, a))]
    }
}

impl<const N: u32> Word for Bits<N> {
    type Bit = Term;
    const BITS: u64 = N as u64;

    fn of(value: u64) -> Self {
        Bits(Term::constant(N, value))
    }

    fn select(condition: Term, then: Self, otherwise: Self) -> Self {
        Bits(condition.select(then.0, otherwise.0))
    }

    fn plus(self, other: Self) -> Self {
        Bits(self.0 + other.0)
    }

    fn minus(self, other: Self) -> Self {
        Bits(self.0 - other.0)
    }

    fn times(self, other: Self) -> Self {
        Bits(self.0 * other.0)
    }

    fn add_with_carry(self, other: Self, carry: Term) -> (Self, Term) {
        let (sum, carry) = self.0.add_with_carry(other.0, carry);
        (Bits(sum), carry)
    }

    fn shift_left(self, count: Self) -> Self {
        Bits(self.0.shift(Op::ShiftLeft, count.0))
    }

    fn shift_right(self, count: Self) -> Self {
        Bits(self.0.shift(Op::ShiftRight, count.0))
    }

    fn shift_right_signed(self, count: Self) -> Self {
        Bits(self.0.shift(Op::ShiftRightSigned, count.0))
    }

    fn equals(self, other: Self) -> Term {
        self.0.equals(other.0)
    }

    fn below(self, other: Self) -> Term {
        self.0.below(other.0)
    }

    fn less(self, other: Self) -> Term {
        self.0.less(other.0)
    }

    fn is_negative(self) -> Term {
        self.0.sign()
    }

    fn ones(self) -> Self {
        Bits(self.0.count_ones())
    }

    fn zeros_above(self) -> Self {
        let smeared = (0..N.ilog2()).fold(self, |word, step| word | word.shift_right(Self::of(1 << step)));
        (!smeared).ones()
    }

    fn zeros_below(self) -> Self {
        (!self & self.minus(Self::of(1))).ones()
    }

    fn reversed(self) -> Self {
        Bits(Term::concat((0..N).rev().map(|bit| self.0.bit(bit))))
    }

    fn min_unsigned(self, other: Self) -> Self {
        self.sorted(other, Term::below)[0]
    }

    fn max_unsigned(self, other: Self) -> Self {
        self.sorted(other, Term::below)[1]
    }

    fn min_signed(self, other: Self) -> Self {
        self.sorted(other, Term::less)[0]
    }

    fn max_signed(self, other: Self) -> Self {
        self.sorted(other, Term::less)[1]
    }

    fn high_product(self, other: Self, signed: bool) -> Self {
        assert_eq!(N, 32, "no opcode multiplies into more than 64 bits");
        let [a, b] = [self, other].map(|word| Bits::<32>(word.0).extend(signed).0);
        Bits((a * b).halves()[1])
    }
}

impl Dword for Bits<32> {
    type Pair = Bits<64>;

    fn extend(self, signed: bool) -> Bits<64> {
        Bits(if signed { self.0.sign_extended(64) } else { self.0.extended(64) })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: u32> $operator for Bits<N> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Bits(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: u32> Not for Bits<N> {
    type Output = Self;

    fn not(self) -> Self {
        Bits(!self.0)
    }
}
