//! Integers of any width in which each bit is either known or free.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits {
    width: u32,
    /// The bits that are known to be 1.
    ones: BigUint,
    /// The bits that may have either value.
    free: BigUint,
}

/// The number whose low `width` bits are set.
pub(crate) fn mask(width: u32) -> BigUint {
    match width {
        0 => BigUint::ZERO,
        1..=64 => (u64::MAX >> (64 - width)).into(),
        _ => (BigUint::one() << width) - 1_u32,
    }
}

// Nearly all values fit a word, where the host's arithmetic is several times as quick as that of big integers.
fn low_word(value: &BigUint) -> u64 {
    value.iter_u64_digits().next().unwrap_or(0)
}

fn truncated(value: BigUint, width: u32) -> BigUint {
    match width {
        _ if value.bits() <= width.into() => value,
        1..=64 => (low_word(&value) & u64::MAX >> (64 - width)).into(),
        _ => value & mask(width),
    }
}

impl Bits {
    /// The low `width` bits of `value`.
    pub fn new(width: u32, value: impl Into<BigUint>) -> Bits {
        Bits { width, ones: truncated(value.into(), width), free: BigUint::ZERO }
    }

    /// The low `width` bits of `value` in two's complement.
    pub fn from_signed(width: u32, value: BigInt) -> Bits {
        let is_negative = value.sign() == num_bigint::Sign::Minus;
        let (_, magnitude) = value.into_parts();
        if width <= 64 {
            let low = low_word(&magnitude);
            return Bits::from_words(width, if is_negative { low.wrapping_neg() } else { low }, 0);
        }
        Bits::new(width, if is_negative { mask(width) ^ truncated(magnitude - 1_u32, width) } else { magnitude })
    }

    /// The low `width` bits of two words, where `width` is at most 64.
    fn from_words(width: u32, ones: u64, free: u64) -> Bits {
        let mask = u64::MAX.unbounded_shr(64 - width);
        Bits { width, ones: (ones & mask).into(), free: (free & mask).into() }
    }

    /// The ones and the free bits, if these bits and the `width` of a result both fit a word.
    fn words(&self, width: u32) -> Option<[u64; 2]> {
        (self.width.max(width) <= 64).then(|| [low_word(&self.ones), low_word(&self.free)])
    }

    pub fn any(width: u32) -> Bits {
        Bits { width, ones: BigUint::ZERO, free: mask(width) }
    }

    /// The bits of `value`, except that those of `free` are left open.
    pub fn partly(width: u32, value: BigUint, free: BigUint) -> Bits {
        let (value, free) = (truncated(value, width), truncated(free, width));
        Bits { width, ones: if free.is_zero() { value } else { (value | &free) ^ &free }, free }
    }

    /// A set that holds all the values between two, which are the bits that they start with in common.
    pub(crate) fn between(a: &Bits, b: &Bits) -> Bits {
        Bits::partly(a.width, a.ones.clone(), mask((&a.ones ^ &b.ones).bits() as u32))
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn free(&self) -> &BigUint {
        &self.free
    }

    pub fn exact(&self) -> Option<&BigUint> {
        self.free.is_zero().then_some(&self.ones)
    }

    /// The smallest unsigned value, in which every free bit is 0.
    pub fn least(&self) -> &BigUint {
        &self.ones
    }

    pub fn greatest(&self) -> BigUint {
        if self.free.is_zero() { self.ones.clone() } else { &self.ones | &self.free }
    }

    /// The value of [`least`](Self::least) in two's complement.
    pub fn signed(&self) -> BigInt {
        if let Some([ones, _]) = self.words(self.width) {
            return ((ones << (64 - self.width)) as i64 >> (64 - self.width)).into();
        }
        let value = BigInt::from(self.ones.clone());
        if self.ones.bit(u64::from(self.width) - 1) { value - mask_as_signed(self.width) - 1 } else { value }
    }

    /// The value of a bit, unless it is free.
    pub(crate) fn bit(&self, index: u32) -> Option<bool> {
        (!self.free.bit(index.into())).then(|| self.ones.bit(index.into()))
    }

    pub(crate) fn sign(&self) -> Option<bool> {
        self.bit(self.width - 1)
    }

    pub(crate) fn with_sign(&self, sign: Option<bool>) -> Bits {
        let (mut bits, top) = (self.clone(), u64::from(self.width) - 1);
        bits.ones.set_bit(top, sign == Some(true));
        bits.free.set_bit(top, sign.is_none());
        bits
    }

    pub fn allows(&self, value: &BigUint) -> bool {
        if self.free.is_zero() { *value == self.ones } else { value | &self.free == self.greatest() }
    }

    /// Whether some value is in both sets.
    pub(crate) fn meets(&self, other: &Bits) -> bool {
        let free = &self.free | &other.free;
        &self.ones | &free == &other.ones | &free
    }

    pub(crate) fn join(&self, other: &Bits) -> Bits {
        Bits::partly(self.width, self.ones.clone(), &self.free | &other.free | &self.ones ^ &other.ones)
    }

    /// `width` bits from bit `start` on. Those beyond the end are 0.
    pub fn slice(&self, start: u32, width: u32) -> Bits {
        if let Some([ones, free]) = self.words(width) {
            return Bits::from_words(width, ones.unbounded_shr(start), free.unbounded_shr(start));
        }
        Bits { width, ones: truncated(&self.ones >> start, width), free: truncated(&self.free >> start, width) }
    }

    /// These bits, with `high` above them.
    pub(crate) fn concatenated(self, high: &Bits) -> Bits {
        let whole = self.width + high.width;
        if let (Some(low), Some(high)) = (self.words(whole), high.words(whole)) {
            let [ones, free] = [0, 1].map(|part| low[part] | high[part].unbounded_shl(self.width));
            return Bits::from_words(whole, ones, free);
        }
        let Bits { width, ones, free } = self;
        Bits { width: whole, ones: ones | &high.ones << width, free: free | &high.free << width }
    }

    /// Truncates, or extends with the sign or with zeros.
    pub fn resized(&self, width: u32, is_signed: bool) -> Bits {
        let Some(added) = width.checked_sub(self.width).filter(|_| is_signed) else { return self.slice(0, width) };
        self.clone().concatenated(&match self.sign() {
            Some(true) => Bits::new(added, mask(added)),
            Some(false) => Bits::new(added, 0_u32),
            None => Bits::any(added),
        })
    }
}

fn mask_as_signed(width: u32) -> BigInt {
    mask(width).into()
}
