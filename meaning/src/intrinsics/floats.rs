//! The intrinsics on floats that every target has.
//!
//! The Language Reference holds the elementary functions to the results of a maths library, with no stated accuracy. They
//! get the bounds of OpenCL here, except for `sin`, `cos` and `pow`, which the back end makes of the hardware's
//! approximations alone.

use std::cmp::{max_by, min_by};

use rustc_apfloat::Round;
use wavesim_llvm::ir::{Flags, ScalarType};

use super::Intrinsic;
use crate::operations::cast::to_integer;
use crate::operations::float::{self, are_moderate};
use crate::operations::{Accuracy, Rules};
use crate::value::{Bits, Floats, Format, Scalar};

const ELEMENTARY_ULPS: f64 = 3.5;

/// Field `field` of the result, which has the type `ty`. Returns `None` if the intrinsic is not known.
pub(super) fn evaluate(
    intrinsic: &Intrinsic,
    format: Format,
    operands: &[&Scalar],
    ty: ScalarType,
    field: usize,
) -> Option<Scalar> {
    let Intrinsic { name, rules, .. } = *intrinsic;
    let exactly =
        |x, to, function: &dyn Fn(f64) -> f64| rules.apply([format, to], [x], |_| Accuracy::Exact, |[x]| function(x));
    let whole = |x, function: fn(f64) -> f64| match exactly(x, format, &function) {
        Scalar::Poison => Scalar::Poison,
        // A value that does not fit gives an unspecified result, and not poison.
        rounded => match to_integer(Floats::of(format, &rounded), ty.bits(), true, false) {
            Scalar::Poison => Scalar::any(ty.bits()),
            fits => fits,
        },
    };
    Some(match (name, operands) {
        ("fabs", &[x]) => float::with_sign(rules, format, x, |_| Some(false)),
        ("copysign", &[x, sign]) => match rules.on_bits(format, sign.clone()).bits() {
            Some(sign) => float::with_sign(rules, format, x, |_| sign.sign()),
            None => Scalar::Poison,
        },
        ("fma", &[a, b, c]) => float::fused(rules, format, [a, b, c]),
        ("fmuladd", &[a, b, c]) => float::multiply_add(rules, format, [a, b, c]),
        ("sqrt", &[x]) => rules.apply([format; 2], [x], |x| float::of_quotient(rules, format, &x), |[x]| x.sqrt()),
        ("floor", &[x]) => exactly(x, format, &f64::floor),
        ("ceil", &[x]) => exactly(x, format, &f64::ceil),
        ("trunc", &[x]) => exactly(x, format, &f64::trunc),
        ("round", &[x]) => exactly(x, format, &f64::round),
        ("rint" | "nearbyint" | "roundeven", &[x]) => exactly(x, format, &f64::round_ties_even),
        ("canonicalize", &[x]) => exactly(x, format, &|x| x),
        ("lround" | "llround", &[x]) => whole(x, f64::round),
        ("lrint" | "llrint", &[x]) => whole(x, f64::round_ties_even),
        ("convert.to.fp16", &[x]) => exactly(x, Format::Half, &|x| x),
        ("convert.from.fp16", &[x]) => exactly(x, Format::of(ty)?, &|x| x),
        ("fptrunc.round", &[x]) => {
            let (to, mode) = (Format::of(ty)?, rounding(intrinsic.instruction.operands.get(1)?.text()?)?);
            exactly(x, to, &|x| to.round_towards(x, mode))
        }
        ("fptosi.sat" | "fptoui.sat", &[Scalar::Poison]) => Scalar::Poison,
        ("fptosi.sat" | "fptoui.sat", &[x]) => to_integer(Floats::of(format, x), ty.bits(), name == "fptosi.sat", true),
        ("is.fpclass", &[x, classes]) => float::is_in_class(format, x, classes.to_u64()?),
        ("ldexp", &[x, exponent]) => scale(rules, format, x, exponent),
        ("frexp", &[x]) if field == 0 => {
            rules.apply_at_points(format, [x], |_| Accuracy::Exact, |[x]| libm::frexp(x).0)
        }
        ("frexp", &[x]) => exponent(rules, format, x, ty.bits(), None),
        ("modf", &[x]) if field == 0 => rules.apply_at_points(format, [x], |_| Accuracy::Exact, |[x]| libm::modf(x).0),
        ("modf", &[x]) => exactly(x, format, &f64::trunc),
        ("sin" | "cos" | "sincos", &[x]) => {
            let function = if name == "cos" || field == 1 { libm::cos } else { libm::sin };
            rules.apply_at_points(format, [x], |[x]| of_sine(format, x), |[x]| function(x))
        }
        ("pow", &[x, y]) => {
            rules.apply_at_points(format, [x, y], |[x, y]| of_power(format, x, y), |[x, y]| libm::pow(x, y))
        }
        ("powi", &[x, n]) => {
            match n.bits().filter(|n| n.exact().is_some()).and_then(|n| i32::try_from(n.signed()).ok()) {
                Some(n) => rules.apply_at_points(
                    format,
                    [x],
                    |[x]| of_power(format, x, n.into()),
                    |[x]| libm::pow(x, n.into()),
                ),
                None => Scalar::Poison,
            }
        }
        (_, &[a, b]) => extremum(name, rules, format, [a, b])?,
        (_, &[x]) => {
            let function = elementary(name)?;
            let accuracy = |[x]: [f64; 1]| match float::approximate(format, &[x, function(x)]) {
                _ if !rules.has(Flags::AFN | Flags::REASSOC) => Accuracy::Ulps(ELEMENTARY_ULPS),
                approximate => approximate,
            };
            rules.apply([format; 2], [x], accuracy, |[x]| function(x))
        }
        _ => return None,
    })
}

fn elementary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "exp" => libm::exp,
        "exp2" => libm::exp2,
        "exp10" => libm::exp10,
        "log" => libm::log,
        "log2" => libm::log2,
        "log10" => libm::log10,
        _ => return None,
    })
}

fn rounding(name: &str) -> Option<Round> {
    Some(match name.strip_prefix("round.")? {
        "tonearest" => Round::NearestTiesToEven,
        "tonearestaway" => Round::NearestTiesToAway,
        "upward" => Round::TowardPositive,
        "downward" => Round::TowardNegative,
        "towardzero" => Round::TowardZero,
        _ => return None,
    })
}

/// The angle is first turned into revolutions, so the error grows with it.
pub(super) fn of_sine(format: Format, angle: f64) -> Accuracy {
    let error = (2.0 + angle.abs()) * libm::ldexp(4.0, -format.precision().min(20));
    if error < 0.5 { Accuracy::Absolute(error) } else { Accuracy::Unbounded }
}

/// A power is `exp2(y * log2(x))`, which has no answer for a negative base and magnifies the error of the logarithm.
fn of_power(format: Format, x: f64, y: f64) -> Accuracy {
    match x > 0.0
        && y.is_finite()
        && are_moderate(format, &[x])
        && (y * libm::log2(x)).abs() < f64::from(format.max_exponent() / 3)
    {
        true => Accuracy::Ulps(16.0 * (1.0 + y.abs() + (y * libm::log2(x)).abs())),
        false => Accuracy::Unbounded,
    }
}

/// `minnum`, `maximum` and their kin. Returns `None` for any other name.
pub(super) fn extremum(name: &str, rules: Rules, format: Format, operands: [&Scalar; 2]) -> Option<Scalar> {
    let (is_least, kind) =
        name.strip_prefix("min").map(|kind| (true, kind)).or(name.strip_prefix("max").map(|kind| (false, kind)))?;
    let choose = |passes_nan: bool, orders_zeros: bool| {
        let function = |[a, b]: [f64; 2]| match (a.is_nan(), b.is_nan()) {
            (false, false) if is_least == (orders_zeros || a != b) => min_by(a, b, f64::total_cmp),
            (false, false) => max_by(a, b, f64::total_cmp),
            _ if passes_nan => f64::NAN,
            (true, _) => b,
            (_, true) => a,
        };
        rules.apply([format; 2], operands, |_| Accuracy::Exact, function)
    };
    Some(match kind {
        "imum" => choose(true, true),
        "imumnum" => choose(false, true),
        // LLVM regroups these as if no NaN signalled, and one that does then hides other operands than the nearest.
        "num" if operands.iter().any(|operand| float::is_in_class(format, operand, 1).to_u64() == Some(1)) => {
            rules.apply([format; 2], operands, |_| Accuracy::Unbounded, |_| f64::NAN)
        }
        // Either zero may come out, and a signalling NaN may give a NaN. Arithmetic may pass one on without quieting it.
        "num" => {
            let may_signal = operands.iter().any(|operand| float::is_in_class(format, operand, 1).to_u64() != Some(0));
            match [choose(false, true), choose(may_signal, false)] {
                [Scalar::Poison, _] | [_, Scalar::Poison] => Scalar::Poison,
                [one, other] => Floats::of(format, &one).join(Floats::of(format, &other)).into(),
            }
        }
        _ => return None,
    })
}

/// `ldexp`.
pub(super) fn scale(rules: Rules, format: Format, x: &Scalar, exponent: &Scalar) -> Scalar {
    const FAR: i32 = 1 << 12;
    let Some(exponent) = exponent.bits() else { return Scalar::Poison };
    let accuracy = if exponent.exact().is_some() { Accuracy::Exact } else { Accuracy::Unbounded };
    let exponent = i32::try_from(exponent.signed().clamp((-FAR).into(), FAR.into())).unwrap_or_default();
    rules.apply([format; 2], [x], |_| accuracy, |[x]| libm::ldexp(x, exponent))
}

/// The exponent that `frexp` gives. `otherwise` is that of an infinity or a NaN, if it is specified.
pub(super) fn exponent(rules: Rules, format: Format, x: &Scalar, width: u32, otherwise: Option<i32>) -> Scalar {
    let Some(set) = rules.operand(format, x) else { return Scalar::Poison };
    let of = |x: f64| if x.is_finite() { Some(libm::frexp(x).1) } else { otherwise };
    let exponents: Option<Vec<i32>> = set.corners().into_iter().map(of).collect();
    match exponents.as_deref() {
        Some([first, rest @ ..]) if rest.iter().all(|other| other == first) && !(set.is_spread() && *first == 0) => {
            Bits::from_signed(width, (*first).into()).into()
        }
        _ => Scalar::any(width),
    }
}
