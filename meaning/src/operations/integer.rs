//! Integer arithmetic and comparisons.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use wavesim_llvm::ir::{BinaryOp, Flags, IntPredicate};

use crate::outcome::{Result, Stop};
use crate::value::{Address, Bits, Scalar, mask};

pub(crate) fn binary(op: BinaryOp, flags: Flags, a: &Scalar, b: &Scalar) -> Result<Scalar> {
    use BinaryOp::*;
    if matches!(op, UDiv | URem | SDiv | SRem) {
        check_division(matches!(op, SDiv | SRem), a, b)?;
    }
    if let Some(result) = on_addresses(op, a, b) {
        return Ok(result);
    }
    let (Some(a), Some(b)) = (a.borrow_bits(), b.borrow_bits()) else { return Ok(Scalar::Poison) };
    let result = match op {
        And | Or | Xor => bitwise(op, flags, &a, &b),
        Shl | LShr | AShr => shift(op, flags, &a, &b),
        _ if a.exact().is_some() && b.exact().is_some() => arithmetic(op, flags, &a, &b),
        _ if !flags.is_empty() => None,
        // A carry moves only upwards, so the bits below the lowest free one are known.
        Add | Sub | Mul => arithmetic(op, flags, &a, &b).map(|sum| {
            let known = (a.free() | b.free()).trailing_zeros().unwrap_or(0) as u32;
            sum.slice(0, known).concatenated(&Bits::any(a.width() - known))
        }),
        _ => Some(Bits::any(a.width())),
    };
    Ok(result.map_or(Scalar::Poison, Scalar::Bits))
}

fn check_division(is_signed: bool, dividend: &Scalar, divisor: &Scalar) -> Result<()> {
    let Some(divisor) = divisor.bits() else { return Err(Stop::undefined("divides by poison")) };
    let width = divisor.width();
    let may_overflow = || {
        let least = BigUint::from(1_u32) << (width - 1);
        is_signed && divisor.allows(&mask(width)) && dividend.allows(&least)
    };
    let message = match () {
        _ if divisor.least().is_zero() => "divides by zero",
        _ if may_overflow() => "divides the least integer by -1",
        _ => return Ok(()),
    };
    Err(if divisor.exact().is_some() {
        Stop::undefined(message)
    } else {
        Stop::undecided(format!("perhaps {message}"))
    })
}

/// An address that went through `ptrtoint` is still followed while constants are added to it.
fn on_addresses(op: BinaryOp, a: &Scalar, b: &Scalar) -> Option<Scalar> {
    let moved = |address: &Address, step: &Scalar, sign: i64| {
        let step = i64::try_from(step.bits().filter(|step| step.exact().is_some())?.signed()).ok()?;
        Some(Scalar::Address(Address { offset: address.offset.checked_add(step.checked_mul(sign)?)?, ..*address }))
    };
    match (op, a, b) {
        (BinaryOp::Sub, Scalar::Address(a), Scalar::Address(b)) if a.object == b.object => {
            Some(Bits::from_signed(a.width, BigInt::from(a.offset) - b.offset).into())
        }
        (BinaryOp::Add, Scalar::Address(address), step) | (BinaryOp::Add, step, Scalar::Address(address)) => {
            moved(address, step, 1)
        }
        (BinaryOp::Sub, Scalar::Address(address), step) => moved(address, step, -1),
        _ => None,
    }
}

/// Computes on the least values of two sets. Returns `None` for poison.
fn arithmetic(op: BinaryOp, flags: Flags, a: &Bits, b: &Bits) -> Option<Bits> {
    use BinaryOp::*;
    let operands = |is_signed: bool| [a, b].map(|bits| as_integer(bits, is_signed));
    let exact = |is_signed: bool| {
        let [a, b] = operands(is_signed);
        match op {
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            UDiv | SDiv => a / b,
            _ => a % b,
        }
    };
    let is_signed = matches!(op, SDiv | SRem);
    let result = Bits::from_signed(a.width(), exact(is_signed));
    let wraps = |flag, is_signed| flags.contains(flag) && exact(is_signed) != as_integer(&result, is_signed);
    let has_remainder = || {
        let [a, b] = operands(is_signed);
        !b.is_zero() && !(a % b).is_zero()
    };
    let is_poison =
        wraps(Flags::NUW, false) || wraps(Flags::NSW, true) || flags.contains(Flags::EXACT) && has_remainder();
    (!is_poison).then_some(result)
}

pub(crate) fn as_integer(bits: &Bits, is_signed: bool) -> BigInt {
    if is_signed { bits.signed() } else { bits.least().clone().into() }
}

fn bitwise(op: BinaryOp, flags: Flags, a: &Bits, b: &Bits) -> Option<Bits> {
    if flags.contains(Flags::DISJOINT) && !(a.greatest() & b.greatest()).is_zero() {
        return None;
    }
    let (least, greatest) = match op {
        BinaryOp::And => (a.least() & b.least(), a.greatest() & b.greatest()),
        BinaryOp::Or => (a.least() | b.least(), a.greatest() | b.greatest()),
        _ => return Some(Bits::partly(a.width(), a.least() ^ b.least(), a.free() | b.free())),
    };
    let free = greatest ^ &least;
    Some(Bits::partly(a.width(), least, free))
}

fn shift(op: BinaryOp, flags: Flags, value: &Bits, amount: &Bits) -> Option<Bits> {
    let width = value.width();
    let by = u32::try_from(amount.greatest()).ok().filter(|&by| by < width)?;
    if amount.exact().is_none() {
        return flags.is_empty().then(|| Bits::any(width));
    }
    let right = |bits: &Bits, is_signed| bits.slice(by, width - by).resized(width, is_signed);
    let is_zero = |start| value.slice(start, by).greatest().is_zero();
    if op != BinaryOp::Shl {
        return (!flags.contains(Flags::EXACT) || is_zero(0)).then(|| right(value, op == BinaryOp::AShr));
    }
    let result = Bits::new(by, 0_u32).concatenated(value).slice(0, width);
    let keeps_sign = || by == 0 || result.sign().is_some() && right(&result, true) == *value;
    ((!flags.contains(Flags::NUW) || is_zero(width - by)) && (!flags.contains(Flags::NSW) || keeps_sign()))
        .then_some(result)
}

pub(crate) fn compare(predicate: IntPredicate, flags: Flags, a: &Scalar, b: &Scalar) -> Scalar {
    use IntPredicate::*;
    let (a, b, is_signed) = match (a, b) {
        (Scalar::Address(a), Scalar::Address(b)) if a.object == b.object => {
            (Bits::new(64, a.offset as u64), Bits::new(64, b.offset as u64), true)
        }
        // No object lies at the flat or global null. In LDS and scratch, one may lie at 0.
        (Scalar::Address(Address { width: 64, .. }), null) | (null, Scalar::Address(Address { width: 64, .. }))
            if null.to_u64() == Some(0) && matches!(predicate, Eq | Ne) =>
        {
            return Scalar::bool(predicate == Ne);
        }
        _ => match a.bits().zip(b.bits()) {
            Some((a, b)) if !flags.contains(Flags::SAMESIGN) || a.sign().is_some() && a.sign() == b.sign() => {
                (a, b, matches!(predicate, Sgt | Sge | Slt | Sle))
            }
            _ => return Scalar::Poison,
        },
    };
    // With the sign flipped, signed values have the order of unsigned ones.
    let [a, b] = [a, b].map(|bits| if is_signed { bits.with_sign(bits.sign().map(|sign| !sign)) } else { bits });
    let (less, equal, greater) = (*a.least() < b.greatest(), a.meets(&b), a.greatest() > *b.least());
    match predicate {
        Eq => Scalar::condition(equal, less || greater),
        Ne => Scalar::condition(less || greater, equal),
        Ult | Slt => Scalar::condition(less, equal || greater),
        Ule | Sle => Scalar::condition(less || equal, greater),
        Ugt | Sgt => Scalar::condition(greater, less || equal),
        Uge | Sge => Scalar::condition(greater || equal, less),
    }
}
