//! Conversions between scalars.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed};
use wavesim_llvm::ir::{CastOp, Flags, ScalarType};

use super::integer::as_integer;
use super::{Accuracy, Rules};
use crate::invocation::ImplicitInputs;
use crate::outcome::{Result, Stop};
use crate::value::{Address, Bits, Floats, Format, Scalar};

pub(crate) fn cast(
    op: CastOp,
    rules: Rules,
    [from, to]: [ScalarType; 2],
    value: &Scalar,
    implicit: &ImplicitInputs,
) -> Result<Scalar> {
    use CastOp::*;
    let Some(bits) = value.bits() else { return Ok(Scalar::Poison) };
    let width = to.bits();
    let loses = |flag, is_signed| {
        let dropped = || bits.slice(width - u32::from(is_signed), bits.width() - width + u32::from(is_signed));
        let is_kept = || dropped().exact().is_some() && bits.slice(0, width).resized(bits.width(), is_signed) == bits;
        rules.has(flag) && width < bits.width() && !is_kept()
    };
    Ok(match (op, Format::of(from), Format::of(to)) {
        _ if rules.has(Flags::NNEG) && bits.sign() != Some(false) => Scalar::Poison,
        (Trunc, ..) if loses(Flags::NUW, false) || loses(Flags::NSW, true) => Scalar::Poison,
        (PtrToInt | PtrToAddr | IntToPtr, ..) if width == bits.width() => value.clone(),
        (Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr, ..) => bits.resized(width, op == SExt).into(),
        (FpTrunc | FpExt, Some(from), Some(to)) => {
            // A rounding that may be contracted can be left out, and with `afn` it can be done in two steps.
            let is_loose = op == FpTrunc && rules.has(Flags::CONTRACT | Flags::AFN);
            let accuracy = if is_loose { Accuracy::Ulps(1.0) } else { Accuracy::Exact };
            rules.apply([from, to], [value], |_| accuracy, |[x]| x)
        }
        (FpToUi | FpToSi, Some(from), None) => to_integer(Floats::of(from, value), width, op == FpToSi, false),
        (UiToFp | SiToFp, None, Some(to)) => to_float(&bits, op == SiToFp, to),
        (AddrSpaceCast, ..) => between_spaces([from, to], value, implicit)?,
        _ => return Err(Stop::unknown(format_args!("`{}` from {from} to {to}", op.keyword()))),
    })
}

/// Rounds towards zero. A value that does not fit gives poison, or with `saturates` the nearest that does.
pub(crate) fn to_integer(set: Floats, width: u32, is_signed: bool, saturates: bool) -> Scalar {
    let end = BigInt::from(1) << (width - u32::from(is_signed));
    let (least, greatest) = (if is_signed { -&end } else { BigInt::ZERO }, end - 1);
    let convert = |value: f64| {
        let whole = match BigInt::from_f64(value.trunc()) {
            Some(whole) if (&least..=&greatest).contains(&&whole) => whole,
            _ if !saturates => return None,
            _ if value.is_nan() => BigInt::ZERO,
            _ => if value < 0.0 { &least } else { &greatest }.clone(),
        };
        Some(whole)
    };
    let results: Option<Vec<BigInt>> = set.corners().into_iter().map(convert).collect();
    let Some((low, high)) = results.as_ref().and_then(|all| all.iter().min().zip(all.iter().max())) else {
        return Scalar::Poison;
    };
    Bits::between(&Bits::from_signed(width, low.clone()), &Bits::from_signed(width, high.clone())).into()
}

fn to_float(bits: &Bits, is_signed: bool, format: Format) -> Scalar {
    let ends = [Bits::new(bits.width(), bits.least().clone()), Bits::new(bits.width(), bits.greatest())];
    let signs = [false, true].into_iter().filter(|&sign| bits.sign() != Some(!sign));
    let ends = signs.flat_map(|sign| ends.each_ref().map(|end| as_integer(&end.with_sign(Some(sign)), is_signed)));
    let round = |end: BigInt| format.round_integer(end.magnitude()) * if end.is_negative() { -1.0 } else { 1.0 };
    ends.map(round).fold(Floats::none(format), Floats::with).into()
}

/// `addrspacecast`. LDS and scratch lie in windows of the flat space, and their null pointer is -1.
fn between_spaces([from, to]: [ScalarType; 2], value: &Scalar, implicit: &ImplicitInputs) -> Result<Scalar> {
    const SHORT_NULL: u64 = u32::MAX as u64;
    let width = to.bits();
    let aperture = |ty| match ty {
        ScalarType::LDS_POINTER => Some(implicit.lds_aperture),
        ScalarType::SCRATCH_POINTER => Some(implicit.scratch_aperture),
        _ => None,
    };
    let is_plain = |ty: ScalarType| ty.is_global_pointer() || ty == ScalarType::SHORT_CONSTANT_POINTER;
    let flat = ScalarType::Pointer(0);
    Ok(match (value, value.to_u64(), aperture(from), aperture(to)) {
        (&Scalar::Address(address), ..) => Scalar::Address(Address { width, ..address }),
        _ if [from, to] == [8, 7].map(ScalarType::Pointer) => {
            value.bits().map_or(Scalar::Poison, |resource| Bits::new(32, 0_u32).concatenated(&resource).into())
        }
        (_, None, ..) => Scalar::any(width),
        (_, Some(address), ..) if is_plain(from) && is_plain(to) => Scalar::new(width, address),
        (_, Some(SHORT_NULL), Some(_), _) if to == flat => Scalar::new(width, 0_u32),
        (_, Some(address), Some(base), _) if to == flat => Scalar::new(width, base + address),
        (_, Some(0), _, Some(_)) if from == flat => Scalar::new(width, SHORT_NULL),
        (_, Some(address), _, Some(base)) if from == flat && address >> 32 == base >> 32 => Scalar::new(width, address),
        _ => Scalar::Poison,
    })
}
