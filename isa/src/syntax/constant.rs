//! Chooses between an inline constant and a literal, as LLVM does for each operand type.

use half::{bf16, f16};

use crate::error::{bail, ensure};
use crate::{Dword, Invalid, Operand, Type};

/// The type whose rules apply. A `Mixed` operand is written as an f16.
fn spelt_as(ty: Type) -> Type {
    match ty {
        Type::Mixed => Type::F16,
        Type::Mask | Type::WordF16 => Type::B32,
        other => other,
    }
}

impl Operand {
    /// The operand that supplies the integer, or bit pattern, `value` to an operand of type `ty`.
    pub fn from_integer(value: i64, ty: Type) -> Result<Operand, Invalid> {
        let bits = literal_for_integer(value, ty);
        let small = match spelt_as(ty) {
            Type::B64 | Type::I64 | Type::F64 => value,
            Type::F16 | Type::Bf16 if fits(value, 16) => (value as i16).into(),
            Type::F16 | Type::Bf16 => value,
            _ if fits(value, 32) => (value as i32).into(),
            _ => value,
        };
        if (-16..=64).contains(&small) {
            return Ok(Operand::Int(small as i8));
        }
        let supplied = bits.as_ref().ok().and_then(|&bits| Operand::Literal(Dword(bits)).constant(spelt_as(ty)));
        match inline_float(supplied.unwrap_or(value as u64), ty) {
            Some(inline) => Ok(inline),
            None => bits.map(Dword).map(Operand::Literal),
        }
    }

    /// The operand that supplies `value`, rounded to the format of `ty`.
    pub(super) fn from_float(value: f64, ty: Type) -> Result<Operand, Invalid> {
        let bits = float_bits(value, ty)?;
        match inline_float(bits, ty) {
            Some(inline) => Ok(inline),
            None if bits <= 64 => Ok(Operand::Int(bits as i8)),
            None => literal_for_float(value, ty).map(Dword).map(Operand::Literal),
        }
    }
}

/// `v_pk_fmac_f16` alone puts an inline constant in both halves. Like llvm-mc, we take `1.0` to mean
/// the low half only, and write the inline one as `0x3c003c00`.
pub(super) fn for_both_halves(operand: Operand) -> Operand {
    match operand {
        Operand::Float(_) => operand.constant(Type::F16).map_or(operand, |bits| Operand::Literal(Dword(bits as u32))),
        Operand::Literal(Dword(bits)) => match Operand::from_integer((bits >> 16).into(), Type::F16) {
            Ok(inline @ (Operand::Int(_) | Operand::Float(_))) if bits >> 16 == bits & 0xffff => inline,
            _ => operand,
        },
        _ => operand,
    }
}

fn inline_float(bits: u64, ty: Type) -> Option<Operand> {
    (0..9).map(Operand::Float).find(|float| float.constant(spelt_as(ty)) == Some(bits))
}

/// Whether `value` is a signed or an unsigned number of that many bits.
fn fits(value: i64, bits: u32) -> bool {
    (-1 << (bits - 1)..1 << bits).contains(&value)
}

pub(super) fn literal_for_integer(value: i64, ty: Type) -> Result<u32, Invalid> {
    match spelt_as(ty) {
        Type::F16 | Type::Bf16 if fits(value, 16) => Ok((value as u16).into()),
        Type::F16 | Type::Bf16 => bail!("{value:#x} does not fit a 16-bit operand"),
        _ if fits(value, 32) => Ok(value as u32),
        Type::F64 if value as u32 == 0 => Ok((value >> 32) as u32),
        _ => bail!("{value:#x} does not fit a 32-bit literal"),
    }
}

/// The literal of an f64 is its high half: like LLVM, this drops the rest.
pub(super) fn literal_for_float(value: f64, ty: Type) -> Result<u32, Invalid> {
    ensure!(!matches!(ty, Type::B64 | Type::I64), "a 64-bit integer operand takes no literal float such as {value}");
    float_bits(value, ty).map(|bits| if ty == Type::F64 { bits >> 32 } else { bits } as u32)
}

fn float_bits(value: f64, ty: Type) -> Result<u64, Invalid> {
    let (bits, rounded) = match spelt_as(ty) {
        Type::B64 | Type::I64 | Type::F64 => (value.to_bits(), value),
        Type::F16 | Type::PkF16 => (f16::from_f64(value).to_bits().into(), f16::from_f64(value).to_f64()),
        // The inline 1/2pi of bf16 is truncated, not rounded.
        Type::Bf16 | Type::PkBf16 if value == 0.15915494 => (0x3e22, value),
        Type::Bf16 | Type::PkBf16 => (bf16::from_f64(value).to_bits().into(), bf16::from_f64(value).to_f64()),
        _ => ((value as f32).to_bits().into(), (value as f32).into()),
    };
    ensure!(
        rounded.is_finite() && (rounded != 0.0 || value == 0.0),
        "{value:e} is outside the range of the operand's type"
    );
    Ok(bits)
}
