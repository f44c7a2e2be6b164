//! AMDGPU's intrinsics for arithmetic and conversion, after LLVM's guide to the target and AMD's reference for RDNA3.

use std::f64::consts::TAU;

use rustc_apfloat::Round;
use smallvec::smallvec;
use wavesim_llvm::ir::{FloatOp, ScalarType};

use super::{Intrinsic, floats};
use crate::operations::{Accuracy, float};
use crate::value::{Bits, Floats, Format, Scalar, Value, regroup};

/// The intrinsics that do not work element by element. Returns `None` for any other.
pub(super) fn on_vectors(intrinsic: &Intrinsic, operands: &[&Value]) -> Option<Value> {
    let rules = intrinsic.rules;
    let scalars: Vec<&Scalar> = operands.iter().flat_map(|value| value.iter()).collect();
    let saturate = |x: &Scalar, is_signed| match x.bits() {
        Some(bits) if bits.exact().is_some() && is_signed => {
            Bits::from_signed(16, bits.signed().clamp(i16::MIN.into(), i16::MAX.into())).into()
        }
        Some(bits) if bits.exact().is_some() => Scalar::new(16, bits.greatest().min(u16::MAX.into())),
        Some(_) => Scalar::any(16),
        None => Scalar::Poison,
    };
    let normalise = |x: &Scalar, least: f64, scale: f64| match rules.operand(Format::Single, x).map(|set| set.single())
    {
        Some(Some(x)) => Bits::from_signed(16, ((x.clamp(least, 1.0) * scale).round_ties_even() as i32).into()).into(),
        Some(None) => Scalar::any(16),
        None => Scalar::Poison,
    };
    let truncate = |x: &Scalar| {
        let round = |[x]: [f64; 1]| Format::Half.round_towards(x, Round::TowardZero);
        rules.apply([Format::Single, Format::Half], [x], |_| Accuracy::Exact, round)
    };
    Some(match (intrinsic.name.strip_prefix("amdgcn.")?, &scalars[..]) {
        ("cvt.pkrtz", &[a, b]) => smallvec![truncate(a), truncate(b)],
        ("cvt.pk.i16", &[a, b]) => smallvec![saturate(a, true), saturate(b, true)],
        ("cvt.pk.u16", &[a, b]) => smallvec![saturate(a, false), saturate(b, false)],
        ("cvt.pknorm.i16", &[a, b]) => [a, b].map(|x| normalise(x, -1.0, 32767.0)).into_iter().collect(),
        ("cvt.pknorm.u16", &[a, b]) => [a, b].map(|x| normalise(x, 0.0, 65535.0)).into_iter().collect(),
        ("make.buffer.rsrc", &[base, stride, records, flags]) => {
            let fields = [(base, 48), (stride, 16), (records, 32), (flags, 32)];
            let mut fields = fields.into_iter().map(|(field, width)| Some(field.bits()?.slice(0, width)));
            let resource = fields.try_fold(Bits::new(0, 0_u32), |low, high| Some(low.concatenated(&high?)));
            let offset = Bits::new(intrinsic.instruction.ty.element()?.bits().checked_sub(128)?, 0_u32);
            smallvec![resource.map_or(Scalar::Poison, |resource| offset.concatenated(&resource).into())]
        }
        ("fdot2", &[a, b, c, d, sum, clamp]) if clamp.to_u64() == Some(0) => {
            let rules = rules.flushing();
            let widen = |x| rules.apply([Format::Half, Format::Single], [x], |_| Accuracy::Exact, |[x]| x);
            let product = |a, b| float::binary(FloatOp::Mul, rules, Format::Single, [&widen(a), &widen(b)]);
            // The order of the additions and their rounding are not specified. The terms are aligned by the exponents
            // of their factors, among which a zero or a denormal has that of the least normal value.
            let reach = |x| {
                let bounds = Floats::of(Format::Half, x).bounds.into_iter().flatten();
                bounds.map(f64::abs).fold(Format::Half.smallest_normal(), f64::max)
            };
            let accuracy = |[.., sum]: [f64; 3]| match reach(a) * reach(c) + reach(b) * reach(d) + sum.abs() {
                size if size < Format::Single.largest() => Accuracy::Absolute(2.0 * Format::Single.ulp(size)),
                _ => Accuracy::Unbounded,
            };
            smallvec![
                rules
                    .apply([Format::Single; 2], [&product(a, c), &product(b, d), sum], accuracy, |[x, y, z]| x + y + z)
            ]
        }
        _ => return None,
    })
}

/// The name has no `amdgcn.`, and the first operand is a float of this format.
pub(super) fn on_floats(intrinsic: Intrinsic, format: Format, operands: &[&Scalar], ty: ScalarType) -> Option<Scalar> {
    let Intrinsic { name, rules, .. } = intrinsic;
    // The approximations of `double` are good to about the precision of `float`, and those of `float` flush denormals.
    let approximate = |x, function: fn(f64) -> f64| {
        let accuracy = Accuracy::Ulps(if format == Format::Double { f64::from(1 << 30) } else { 1.5 });
        rules.flushing().apply([format; 2], [x], |_| accuracy, |[x]| function(x))
    };
    // The legacy operations take zero times anything for +0.
    let legacy = |[a, b]: [f64; 2]| if a == 0.0 || b == 0.0 { [0.0; 2] } else { [a, b] };
    Some(match (name, operands) {
        ("rcp", &[x]) => approximate(x, f64::recip),
        ("sqrt", &[x]) => approximate(x, f64::sqrt),
        ("rsq", &[x]) => approximate(x, |x| x.sqrt().recip()),
        ("log", &[x]) => approximate(x, libm::log2),
        ("exp2", &[x]) => approximate(x, libm::exp2),
        ("sin" | "cos", &[x]) => {
            let function = if name == "sin" { libm::sin } else { libm::cos };
            rules.apply_at_points(format, [x], |[x]| floats::of_sine(format, x * TAU), |[x]| function(x * TAU))
        }
        ("fdiv.fast", &[a, b]) => {
            let accuracy = |point: [f64; 2]| {
                if float::are_moderate(format, &point) { Accuracy::Ulps(3.0) } else { Accuracy::Unbounded }
            };
            rules.flushing().apply([format; 2], [a, b], accuracy, |[a, b]| a / b)
        }
        ("fract", &[x]) => {
            let below_one = 1.0 - format.ulp(0.5);
            let fraction = |[x]: [f64; 1]| if x.is_finite() { (x - x.floor()).min(below_one) } else { f64::NAN };
            rules.apply_at_points(format, [x], |_| Accuracy::Exact, fraction)
        }
        ("frexp.mant", &[x]) => rules.apply_at_points(format, [x], |_| Accuracy::Exact, |[x]| libm::frexp(x).0),
        ("frexp.exp", &[x]) => floats::exponent(rules, format, x, ty.bits(), Some(0)),
        ("class", &[x, classes]) => match classes.bits().map(|classes| Scalar::from(classes.slice(0, 10)).to_u64()) {
            Some(Some(classes)) => float::is_in_class(format, x, classes),
            Some(None) => Scalar::any(1),
            None => Scalar::Poison,
        },
        ("fmul.legacy", &[a, b]) => {
            rules.apply([format; 2], [a, b], |_| Accuracy::Exact, |point| legacy(point).iter().product())
        }
        ("fma.legacy", &[a, b, c]) => rules.flushing().apply(
            [format; 2],
            [a, b, c],
            |_| Accuracy::Exact,
            |[a, b, c]| {
                let [a, b] = legacy([a, b]);
                format.fused([a, b, c])
            },
        ),
        ("fmad.ftz", &[a, b, c]) => float::multiply_add(rules.flushing(), format, [a, b, c]),
        ("fmed3", &[a, b, c]) => {
            let extremum = |name, a: &Scalar, b: &Scalar| floats::extremum(name, rules, format, [a, b]);
            let (low, high) = (extremum("minnum", a, b)?, extremum("maxnum", a, b)?);
            // With a NaN among the operands, the result is the least of the others.
            let (least, median) =
                (extremum("minnum", &low, c)?, extremum("maxnum", &low, &extremum("minnum", &high, c)?)?);
            let sets = [a, b, c].map(|x| Floats::of(format, x));
            match (sets.iter().any(|set| set.has_nan), sets.iter().all(|set| set.bounds.is_some())) {
                (false, _) => median,
                (true, false) => least,
                (true, true) => least.join(&median, ty),
            }
        }
        _ => return None,
    })
}

/// The name has no `amdgcn.`, and the result has `width` bits.
pub(super) fn on_integers(name: &str, operands: &[&Scalar], width: u32) -> Option<Scalar> {
    let values: Vec<u64> = operands.iter().map(|operand| operand.to_u64().unwrap_or(0)).collect();
    let signed = |value: u64, bits: u32| (value << (64 - bits)) as i64 >> (64 - bits);
    let fields = |value: u64, bits: u32, is_signed: bool| {
        let field = move |at: u32| signed(value >> (at * bits), bits) & if is_signed { -1 } else { (1 << bits) - 1 };
        (0..32 / bits).map(field)
    };
    let pairs = |a, b, bits| fields(a, bits, false).zip(fields(b, bits, false));
    let distance = |a, b, bits| pairs(a, b, bits).map(|(a, b)| a.abs_diff(b)).sum::<u64>();
    let dot = |[(a, a_signed), (b, b_signed)]: [(u64, bool); 2], sum: u64, is_signed: bool, clamps: u64| {
        let bits = if name.ends_with('4') { 8 } else { 4 };
        let products: i64 = fields(a, bits, a_signed).zip(fields(b, bits, b_signed)).map(|(a, b)| a * b).sum();
        let (total, least) =
            if is_signed { (products + signed(sum, 32), i32::MIN.into()) } else { (products + sum as i64, 0) };
        (if clamps == 1 { total.clamp(least, least + i64::from(u32::MAX)) } else { total }) as u64
    };
    let result = match (name, &values[..]) {
        _ if width > 64 => return None,
        ("ubfe" | "sbfe", &[value, offset, length]) => {
            let (offset, length) = (offset as u32 % width, length as u32 % 32);
            // The scalar and the vector instruction read the length differently from 32 on.
            if values[2] >= 32 || values[1] >= width.into() {
                return Some(Scalar::any(width));
            }
            match (length, name) {
                (0, _) => 0,
                (_, "ubfe") => value >> offset & ((1 << length) - 1),
                _ => signed((signed(value, width) >> offset) as u64, length) as u64,
            }
        }
        ("mul.i24", &[a, b]) => (signed(a, 24) * signed(b, 24)) as u64,
        ("mul.u24", &[a, b]) => (a & 0xff_ffff) * (b & 0xff_ffff),
        ("mulhi.i24", &[a, b]) => ((signed(a, 24) * signed(b, 24)) >> 32) as u64,
        ("mulhi.u24", &[a, b]) => ((a & 0xff_ffff) * (b & 0xff_ffff)) >> 32,
        ("alignbyte", &[high, low, bytes]) => (high << 32 | low) >> (8 * (bytes % 4)),
        ("sffbh", &[a]) => match if (a as i32) < 0 { !a as u32 } else { a as u32 } {
            0 => u64::MAX,
            magnitude => magnitude.leading_zeros().into(),
        },
        ("lerp", &[a, b, rounding]) => {
            let means =
                pairs(a, b, 8).zip(fields(rounding, 8, false)).map(|((a, b), up)| (a + b + (up & 1)) as u64 / 2);
            means.zip(0..).map(|(mean, at)| mean << (8 * at)).sum()
        }
        ("sad.u8", &[a, b, sum]) => distance(a, b, 8) + sum,
        ("sad.hi.u8", &[a, b, sum]) => (distance(a, b, 8) << 16) + sum,
        ("sad.u16", &[a, b, sum]) => distance(a, b, 16) + sum,
        ("msad.u8", &[a, b, sum]) => {
            pairs(a, b, 8).filter(|&(_, b)| b != 0).map(|(a, b)| a.abs_diff(b)).sum::<u64>() + sum
        }
        ("udot4" | "udot8", &[a, b, sum, clamps]) => dot([(a, false), (b, false)], sum, false, clamps),
        ("sdot4" | "sdot8", &[a, b, sum, clamps]) => dot([(a, true), (b, true)], sum, true, clamps),
        ("sudot4" | "sudot8", &[a_signed, a, b_signed, b, sum, clamps]) => {
            dot([(a, a_signed == 1), (b, b_signed == 1)], sum, true, clamps)
        }
        ("perm", &[_, _, _]) => return Some(permute(operands[0], operands[1], operands[2])),
        _ => return None,
    };
    Some(match () {
        _ if operands.contains(&&Scalar::Poison) => Scalar::Poison,
        _ if operands.iter().all(|operand| operand.exact().is_some()) => Scalar::new(width, result),
        _ => Scalar::any(width),
    })
}

/// Each byte of `selectors` picks a byte of the two words, the sign of one of their halves, or a constant.
fn permute(high: &Scalar, low: &Scalar, selectors: &Scalar) -> Scalar {
    let Some(source) = low.bits().zip(high.bits()).map(|(low, high)| low.concatenated(&high)) else {
        return Scalar::Poison;
    };
    let byte = |selector: &Scalar| match selector.to_u64().map(|selector| selector as u32) {
        Some(at @ 0..8) => source.slice(8 * at, 8).into(),
        Some(half @ 8..12) => source.slice(16 * (half - 8) + 15, 1).resized(8, true).into(),
        Some(constant) => Scalar::new(8, if constant == 12 { 0_u8 } else { 0xff }),
        None => selector.join(&Scalar::any(8), ScalarType::Int(8)),
    };
    regroup(&regroup(std::slice::from_ref(selectors), 32, 8).iter().map(byte).collect::<Value>(), 8, 32).remove(0)
}
