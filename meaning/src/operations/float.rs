//! Float arithmetic and comparisons.
//!
//! The Language Reference gives `reassoc`, `arcp` and `afn` no bound. They get a margin here while the operands are far
//! from overflow and underflow, and otherwise allow anything.

use wavesim_llvm::ir::{Flags, FloatOp, FloatPredicate};

use super::{Accuracy, Rules};
use crate::value::{Floats, Format, Scalar};

/// The error that each reassociated operation may add, in units in the last place of its largest term.
const REASSOCIATION_ULPS: f64 = 4.0;

pub(crate) fn binary(op: FloatOp, rules: Rules, format: Format, operands: [&Scalar; 2]) -> Scalar {
    let formats = [format; 2];
    match op {
        FloatOp::Add => rules.apply(formats, operands, |terms| of_sum(rules, format, &terms), |[a, b]| a + b),
        FloatOp::Sub => rules.apply(formats, operands, |terms| of_sum(rules, format, &terms), |[a, b]| a - b),
        FloatOp::Mul => rules.apply(formats, operands, |factors| of_product(rules, format, factors), |[a, b]| a * b),
        FloatOp::Div => rules.apply(formats, operands, |point| of_quotient(rules, format, &point), |[a, b]| a / b),
        FloatOp::Rem => {
            let accuracy = if rules.has(Flags::AFN) { Accuracy::Unbounded } else { Accuracy::Exact };
            rules.apply_at_points(format, operands, |_| accuracy, |[a, b]| libm::fmod(a, b))
        }
    }
}

/// Whether a few operations on such values can neither overflow nor underflow, in whatever order.
pub(crate) fn are_moderate(format: Format, values: &[f64]) -> bool {
    let limit = libm::ldexp(1.0, format.max_exponent() / 3);
    values.iter().all(|value| *value == 0.0 || (1.0 / limit..=limit).contains(&value.abs()))
}

fn of_sum(rules: Rules, format: Format, terms: &[f64]) -> Accuracy {
    match rules.has(Flags::REASSOC) {
        false => Accuracy::Exact,
        true if !are_moderate(format, terms) => Accuracy::Unbounded,
        true => Accuracy::Absolute(REASSOCIATION_ULPS * terms.iter().map(|&term| format.ulp(term)).fold(0.0, f64::max)),
    }
}

/// A product that may be fused into a sum is not rounded. Its neighbours enclose that value, so the sum then holds the
/// fused result too.
fn of_product(rules: Rules, format: Format, [a, b]: [f64; 2]) -> Accuracy {
    let is_exact = || {
        let rounded = format.round(a * b);
        a == 0.0 || b == 0.0 || rounded.abs() > f64::MIN_POSITIVE.sqrt() && libm::fma(a, b, -rounded) == 0.0
    };
    match () {
        _ if rules.has(Flags::REASSOC) => margin(format, &[a, b], REASSOCIATION_ULPS),
        _ if rules.has(Flags::CONTRACT) && a.is_finite() && b.is_finite() && !is_exact() => Accuracy::Ulps(1.0),
        _ => Accuracy::Exact,
    }
}

/// The accuracy of a quotient or a square root, which may be merged into one operation or done by a reciprocal.
pub(crate) fn of_quotient(rules: Rules, format: Format, operands: &[f64]) -> Accuracy {
    match () {
        _ if rules.has(Flags::AFN) => approximate(format, operands),
        _ if rules.has(Flags::ARCP | Flags::REASSOC) => margin(format, operands, REASSOCIATION_ULPS),
        _ if rules.has(Flags::CONTRACT) => Accuracy::Ulps(1.0),
        _ => Accuracy::Exact,
    }
}

/// With `afn`, a third of the bits of a result must be right.
pub(crate) fn approximate(format: Format, operands: &[f64]) -> Accuracy {
    margin(format, operands, libm::ldexp(1.0, format.precision() * 2 / 3))
}

fn margin(format: Format, operands: &[f64], ulps: f64) -> Accuracy {
    let has_zero_divisor = operands.last() == Some(&0.0) && ulps > REASSOCIATION_ULPS;
    if are_moderate(format, operands) && !has_zero_divisor { Accuracy::Ulps(ulps) } else { Accuracy::Unbounded }
}

pub(crate) fn fused(rules: Rules, format: Format, operands: [&Scalar; 3]) -> Scalar {
    let accuracy = |[a, b, c]: [f64; 3]| match of_sum(rules, format, &[a, b]) {
        Accuracy::Unbounded => Accuracy::Unbounded,
        _ => of_sum(rules, format, &[a * b, c]),
    };
    rules.apply([format; 2], operands, accuracy, |point| format.fused(point))
}

/// `fmuladd`, which may round its product or not.
pub(crate) fn multiply_add(rules: Rules, format: Format, operands @ [a, b, c]: [&Scalar; 3]) -> Scalar {
    let product = binary(FloatOp::Mul, rules, format, [a, b]);
    match [binary(FloatOp::Add, rules, format, [&product, c]), fused(rules, format, operands)] {
        [Scalar::Poison, _] | [_, Scalar::Poison] => Scalar::Poison,
        [apart, together] => Floats::of(format, &apart).join(Floats::of(format, &together)).into(),
    }
}

pub(crate) fn negate(rules: Rules, format: Format, value: &Scalar) -> Scalar {
    with_sign(rules, format, value, |sign| sign.map(|is_negative| !is_negative))
}

/// Changes nothing but the sign bit. That is `None` where it is free.
pub(crate) fn with_sign(
    rules: Rules,
    format: Format,
    value: &Scalar,
    sign: impl Fn(Option<bool>) -> Option<bool>,
) -> Scalar {
    let result = match rules.on_bits(format, value.clone()) {
        Scalar::Floats(set) if set.format == format => {
            let signed = |corner: f64| match sign(Some(corner.is_sign_negative())) {
                Some(is_negative) => [corner.copysign(if is_negative { -1.0 } else { 1.0 }); 2],
                None => [corner, -corner],
            };
            set.corners().into_iter().flat_map(signed).fold(Floats::none(format), Floats::with).into()
        }
        other => other.bits().map_or(Scalar::Poison, |bits| bits.with_sign(sign(bits.sign())).into()),
    };
    rules.on_bits(format, result)
}

pub(crate) fn compare(predicate: FloatPredicate, rules: Rules, format: Format, [a, b]: [&Scalar; 2]) -> Scalar {
    let (Some(a), Some(b)) = (rules.operand(format, a), rules.operand(format, b)) else { return Scalar::Poison };
    let ordered = a.bounds.zip(b.bounds).map_or(0, |([a_low, a_high], [b_low, b_high])| {
        u8::from(a_low <= b_high && b_low <= a_high) | u8::from(a_high > b_low) << 1 | u8::from(a_low < b_high) << 2
    });
    let possible = ordered | u8::from(a.has_nan || b.has_nan) << 3;
    Scalar::condition(possible & predicate as u8 != 0, possible & !(predicate as u8) != 0)
}

/// Whether a value is in one of the classes of `llvm.is.fpclass`. From bit 0, they are signalling NaN, quiet NaN, and
/// then infinity, normal, denormal and zero, first negative and then positive in the reverse order.
pub(crate) fn is_in_class(format: Format, value: &Scalar, classes: u64) -> Scalar {
    let class = |value: f64| {
        let bounds = [f64::from_bits(1), format.smallest_normal(), f64::INFINITY];
        let steps = bounds.iter().filter(|&&bound| value.abs() >= bound).count();
        if value.is_sign_negative() { 5 - steps } else { 6 + steps }
    };
    let set = Floats::of(format, value);
    let numbers = set.bounds.map_or(0, |[low, high]| (2 << class(high)) - (1 << class(low)));
    let nans = match value.to_u64() {
        _ if !set.has_nan => 0,
        Some(bits) => 1 << (bits >> (format.precision() - 2) & 1),
        None => 3,
    };
    let possible: u64 = numbers | nans;
    if *value == Scalar::Poison {
        Scalar::Poison
    } else {
        Scalar::condition(possible & classes != 0, possible & !classes != 0)
    }
}
