//! The card's `a0 * b0 + a1 * b1 + c` of 16-bit floats: a dot product, and each of the eight steps of a WMMA.
//!
//! The three terms are cut to a common unit and added as integers. A term whose sign is not that of `c` is
//! complemented but not incremented, so it comes out one unit too large: `1 * 1 + 1 * 1 - 2` is 2^-23. MODE has no say,
//! except for FP16_OVFL. AMD's rocjitsu inferred this model from captures.
//!
//! Nothing here branches on a value, so that loops over lanes vectorise.

use super::format::{F16, Float};

/// The formats of factors and sums. Each is held in the f32 of the same value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    F32,
    F16,
    Bf16,
}

/// A finite factor or product: `significand * 2^unit`. Each factor carries half the bias of a product's unit.
///
/// A zero keeps a leading bit, since its sign counts, but has so low a unit that all its bits are cut off.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub significand: i32,
    pub unit: i32,
}

const UNIT_OF_ZERO: i32 = -1000;
const FACTOR_FRACTION_BITS: i32 = 12;
const ADDEND_FRACTION_BITS: i32 = 26;
/// With this bias, the unit of an addend is its exponent field.
const UNIT_BIAS: i32 = f32::BIAS + ADDEND_FRACTION_BITS;
/// The shares of that bias in the units of the first and the second factor of a product.
const FACTOR_BIASES: [i32; 2] = [UNIT_BIAS / 2, UNIT_BIAS - UNIT_BIAS / 2];
const F16_LEAST_POWER: i32 = 1 - F16::BIAS;

impl Format {
    /// Reads the low bits of a word.
    #[inline(always)]
    pub fn widen(self, word: u32) -> f32 {
        match self {
            Format::F32 => f32::from_bits(word),
            Format::F16 => F16::new(word).to_f32(),
            Format::Bf16 => f32::from_bits(word << 16),
        }
    }

    /// The bits of a value that this format can hold.
    #[inline(always)]
    pub fn narrow(self, value: f32) -> u32 {
        match self {
            Format::F32 => value.to_bits(),
            Format::F16 => F16::round(value).word(),
            Format::Bf16 => value.to_bits() >> 16,
        }
    }

    /// The fraction bits and the bias of a 16-bit format.
    #[inline(always)]
    fn layout(self) -> (i32, i32) {
        if self == Format::F16 { (10, F16::BIAS) } else { (7, f32::BIAS) }
    }

    /// Reads the low half of a word of source 0 or 1. An f16 denormal counts, but a bf16 denormal is zero.
    #[inline(always)]
    pub fn factor(self, source: usize, word: u32) -> Term {
        let (fraction_bits, bias) = self.layout();
        let (exponent, fraction) = ((word & 0x7fff) >> fraction_bits, word & ((1 << fraction_bits) - 1));
        let is_zero = if self == Format::F16 { word & 0x7fff == 0 } else { exponent == 0 };
        let (is_denormal, sign) = ((exponent == 0) & !is_zero, (word << 16) as i32 >> 31);
        let size =
            ((fraction | u32::from(!is_denormal) << fraction_bits) << (FACTOR_FRACTION_BITS - fraction_bits)) as i32;
        let power = (exponent + u32::from(is_denormal)) as i32 - bias;
        Term {
            significand: (size ^ sign) - sign,
            unit: if is_zero { UNIT_OF_ZERO } else { power - FACTOR_FRACTION_BITS + FACTOR_BIASES[source] },
        }
    }

    /// Whether a factor is finite, and so far from the ends of the f32 range that no sum of products can reach them.
    #[inline(always)]
    pub fn is_moderate_factor(self, word: u32) -> bool {
        let exponent = (word & 0x7fff) as i32 >> self.layout().0;
        if self == Format::F16 { exponent != 31 } else { (exponent == 0) | ((exponent - f32::BIAS).abs() <= 38) }
    }

    /// The factor itself if it is infinite or a NaN, and otherwise 0 or 1 with its sign.
    #[inline(always)]
    pub fn class_of_factor(self, word: u32) -> f32 {
        let value = self.widen(word);
        let finite = if value.exponent() == 0 { 0f32 } else { 1f32 };
        if value.is_finite() { finite.copysign(value) } else { value }
    }

    /// The result when a factor is a NaN, whatever its payload.
    #[inline(always)]
    fn nan_of_factors(self) -> f32 {
        self.widen(match self {
            Format::F32 => 0xffc0_0a3d,
            Format::F16 => 0xfe3d,
            Format::Bf16 => 0xfffd,
        })
    }
}

/// Whether an addend is finite, and not so small that a sum could fall below the normal range. Denormals are zeros.
#[inline(always)]
pub(crate) fn is_moderate_addend(c: f32) -> bool {
    (c.exponent() == 0) | (1 + ADDEND_FRACTION_BITS..0xff).contains(&c.exponent())
}

impl Term {
    #[inline(always)]
    pub fn times(self, other: Term) -> Term {
        Term { significand: self.significand * other.significand, unit: self.unit + other.unit }
    }

    /// The magnitude is cut to the larger unit, and complemented if the term is negative.
    #[inline(always)]
    fn aligned(self, unit: i32) -> i32 {
        (self.significand + (self.significand >> 31)) >> ((unit - self.unit) as u32).min(31)
    }
}

/// Adds two products to an addend of its format.
#[derive(Clone, Copy)]
pub(crate) struct Adder {
    pub format: Format,
    /// FP16_OVFL: an f16 sum that overflows becomes the largest finite value.
    pub saturates: bool,
}

impl Adder {
    /// The dot product of two words that each hold two factors.
    #[inline(always)]
    pub fn dot2(self, factors: Format, a: u32, b: u32, c: f32) -> f32 {
        let products = [
            factors.factor(0, a).times(factors.factor(1, b)),
            factors.factor(0, a >> 16).times(factors.factor(1, b >> 16)),
        ];
        let low = [factors.class_of_factor(a), factors.class_of_factor(b)];
        let high = [factors.class_of_factor(a >> 16), factors.class_of_factor(b >> 16)];
        self.add_any(products, [low, high], c)
    }

    /// `classes` are those of the factors of each product.
    #[inline(always)]
    pub fn add_any(self, products: [Term; 2], classes: [[f32; 2]; 2], c: f32) -> f32 {
        let [[a0, b0], [a1, b1]] = classes;
        let of_products = a0 * b0 + a1 * b1;
        let infinite = of_products + c;
        let finite = self.add::<false>(products, c);
        let unless_nan = if infinite.is_finite() { finite } else { infinite };
        let unless_invalid = if infinite.nan() { f32::invalid() } else { unless_nan };
        let unless_factors = if c.nan() & !of_products.nan() { c.quieted() } else { unless_invalid };
        if a0.nan() | b0.nan() | a1.nan() | b1.nan() { self.format.nan_of_factors() } else { unless_factors }
    }

    /// The fast path, for moderate factors and an addend that is moderate or came from this function.
    #[inline(always)]
    pub fn add_moderate(self, products: [Term; 2], c: f32) -> f32 {
        self.add::<true>(products, c)
    }

    #[inline(always)]
    fn add<const MODERATE: bool>(self, [first, second]: [Term; 2], c: f32) -> f32 {
        // A moderate sum loses a zero or denormal addend anyway, in aligning it or in scaling the result.
        let size = if !MODERATE && c.exponent() == 0 { 0 } else { (c.to_bits() << 8 | 1 << 31) >> 5 };
        let unit = c.exponent().max(first.unit).max(second.unit);
        let unit = if self.format == Format::F16 { unit.max(f32::BIAS + F16_LEAST_POWER) } else { unit };
        let addend = u32::unbounded_shr(size, (unit - c.exponent()) as u32) as i32;
        // The card sees the products from the side of a negative addend, which moves each of them up by a unit.
        // A third unit completes the negation of the addend.
        let sign = c.to_bits() as i32 >> 31;
        let sum = (addend ^ sign) + (sign & 3) + first.aligned(unit) + second.aligned(unit);

        // An f16 is rounded once, but a bf16 is cut from the rounded f32.
        let rounded = (if self.format == Format::F16 { shortened_to_odd(sum) } else { sum }) as f32;
        let value = if MODERATE || self.format == Format::F16 {
            // Adding zero makes a zero result positive.
            (rounded / (1 << ADDEND_FRACTION_BITS) as f32).mul_add(f32::from_bits((unit as u32) << 23), 0.0)
        } else {
            scaled(rounded, unit - UNIT_BIAS)
        };
        match self.format {
            Format::F32 => value,
            Format::F16 => self.nearest_f16(value),
            Format::Bf16 => f32::from_bits(value.to_bits() & 0xffff_0000),
        }
    }

    #[inline(always)]
    fn nearest_f16(self, value: f32) -> f32 {
        // The last place of this number is that of the f16, so adding it does the rounding.
        let binade = (value.to_bits() & f32::INFINITY.to_bits()).max(((f32::BIAS + F16_LEAST_POWER) as u32) << 23);
        let rounder = f32::from_bits(binade + (13 << 23 | 1 << 22));
        // Scaled by this, an f32 overflows just where an f16 does.
        let to_top = f32::from_bits(((2 * f32::BIAS - F16::BIAS) as u32) << 23);
        let rounded = (value + rounder - rounder) * to_top / to_top;
        if self.saturates { rounded.clamp(-65504.0, 65504.0) } else { rounded }
    }
}

/// Makes a sum of up to 29 bits fit an f32, keeping a trace of what is lost so that it rounds to an f16 correctly.
#[inline(always)]
fn shortened_to_odd(sum: i32) -> i32 {
    if sum.abs() < 1 << 24 { sum } else { (sum | ((sum & 31) + 31)) & !31 }
}

/// `value * 2^power`, where anything below the normal range is +0.
#[inline(always)]
fn scaled(value: f32, power: i32) -> f32 {
    let exponent = value.exponent() + power;
    let normal = f32::from_bits(value.to_bits().wrapping_add_signed(power << 23));
    let large = if exponent < 0xff { normal } else { f32::INFINITY.copysign(value) };
    if (value == 0.0) | (exponent <= 0) { 0.0 } else { large }
}
