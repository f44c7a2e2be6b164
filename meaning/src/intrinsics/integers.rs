//! The intrinsics on integers that every target has.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::operations::integer::as_integer;
use crate::value::{Bits, Scalar};

/// Field `field` of the result, which has `width` bits. Returns `None` if the intrinsic is not known.
pub(super) fn evaluate(name: &str, operands: &[&Scalar], width: u32, field: usize) -> Option<Scalar> {
    // The function is evaluated even if an operand is left open, to learn whether it is known.
    let or_zero = |scalar: &&Scalar| scalar.bits().unwrap_or_else(|| Bits::new(width, 0_u32));
    let bits: Vec<Bits> = operands.iter().map(or_zero).collect();
    let result = exactly(name, &bits, width, field)?;
    let may_give_poison =
        matches!(name, "ctlz" | "cttz" | "abs") && bits.get(1).is_some_and(|flag| flag.bit(0) != Some(false));
    Some(match () {
        _ if operands.contains(&&Scalar::Poison) => Scalar::Poison,
        _ if operands.iter().all(|operand| operand.exact().is_some()) => result,
        _ if may_give_poison || name.ends_with("shl.sat") => Scalar::Poison,
        _ => Scalar::any(width),
    })
}

fn exactly(name: &str, operands: &[Bits], width: u32, field: usize) -> Option<Scalar> {
    let is_signed = name.starts_with('s') || name == "abs";
    let values: Vec<BigInt> = operands.iter().map(|bits| as_integer(bits, is_signed)).collect();
    let (first, size) = (operands.first()?, operands.first()?.width());
    let end = BigInt::from(1) << (size - u32::from(is_signed));
    let (least, greatest) = (if is_signed { -&end } else { BigInt::ZERO }, end - 1);
    let saturated = |exact: BigInt| exact.clamp(least.clone(), BigInt::clone(&greatest));
    let with_overflow = |exact: BigInt| if field == 0 { exact } else { (saturated(exact.clone()) != exact).into() };
    let reversed = |unit: u32| {
        let parts = (0..size / unit).rev().map(|at| first.slice(at * unit, unit));
        parts.reduce(|low, high| low.concatenated(&high)).map(|bits| as_integer(&bits, false))
    };
    let result = match (name, &values[..]) {
        ("ctlz" | "cttz", [a, is_poison]) if a.is_zero() && !is_poison.is_zero() => return Some(Scalar::Poison),
        ("abs", [a, is_poison]) if *a == least && !is_poison.is_zero() => return Some(Scalar::Poison),
        ("ctpop", [_]) => first.least().count_ones().into(),
        ("ctlz", [a, ..]) => (u64::from(size) - a.bits()).into(),
        ("cttz", [a, ..]) => a.trailing_zeros().unwrap_or(size.into()).into(),
        ("bitreverse", [_]) => reversed(1)?,
        ("bswap", [_]) => reversed(8)?,
        ("abs", [a, ..]) => a.abs(),
        ("smax" | "umax", [a, b]) => a.max(b).clone(),
        ("smin" | "umin", [a, b]) => a.min(b).clone(),
        ("scmp" | "ucmp", [a, b]) => (a.cmp(b) as i8).into(),
        ("ptrmask", [a, b]) if operands[1].width() == size => a & b,
        ("fshl" | "fshr", [high, low, amount]) => {
            let by = u32::try_from(amount % size).ok()?;
            (high << size | low) >> if name == "fshl" { size - by } else { by }
        }
        ("sadd.sat" | "uadd.sat", [a, b]) => saturated(a + b),
        ("ssub.sat" | "usub.sat", [a, b]) => saturated(a - b),
        ("sshl.sat" | "ushl.sat", [a, _]) => match u32::try_from(operands[1].least()) {
            Ok(by) if by < size => saturated(a << by),
            _ => return Some(Scalar::Poison),
        },
        ("sadd.with.overflow" | "uadd.with.overflow", [a, b]) => with_overflow(a + b),
        ("ssub.with.overflow" | "usub.with.overflow", [a, b]) => with_overflow(a - b),
        ("smul.with.overflow" | "umul.with.overflow", [a, b]) => with_overflow(a * b),
        // These three are operations of `atomicrmw` alone.
        ("uinc_wrap", [old, limit]) => {
            if old >= limit {
                BigInt::ZERO
            } else {
                old + 1
            }
        }
        ("udec_wrap", [old, limit]) => {
            if old.is_zero() || old > limit {
                limit.clone()
            } else {
                old - 1
            }
        }
        ("usub_cond", [old, step]) => {
            if old >= step {
                old - step
            } else {
                old.clone()
            }
        }
        _ => return None,
    };
    Some(Bits::from_signed(width, result).into())
}
