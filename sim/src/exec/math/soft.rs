//! Arithmetic in the rounding modes that the host does not have.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float as _, FloatConvert, Round, Status, StatusAnd};

use super::format::Float;
use super::{float, nan};
use crate::exec::mode::Mode;

fn soft<F: Float>(value: F) -> F::Soft {
    F::Soft::from_bits(value.bits().into())
}

/// A NaN comes out as the soft float's own.
fn finish<F: Float>(result: StatusAnd<F::Soft>, mode: Mode) -> F {
    let value = F::with_bits(result.value.to_bits() as u64);
    let overflowed = value.infinite() && result.status.contains(Status::OVERFLOW);
    if overflowed && mode.saturates(F::TYPE) { F::with_bits(value.bits() - 1) } else { value }
}

/// Flushes a result that reached the normal range only by being rounded as a denormal.
fn unless_tiny<F: Float>(result: F, mode: Mode, doubled: impl FnOnce() -> F) -> F {
    let is_doubtful = mode.flushes_outputs(F::TYPE) && result.bits() & !F::SIGN == F::LEAST_NORMAL;
    if is_doubtful { float::unless_tiny(result, doubled()) } else { result }
}

pub(crate) fn add<F: Float>(a: F, b: F, mode: Mode) -> F {
    let sum: F = finish(soft(a).add_r(soft(b), mode.rounding(F::TYPE)), mode);
    if sum.nan() { nan::of_two(a, b, mode.ieee()) } else { sum }
}

pub(crate) fn mul<F: Float>(a: F, b: F, mode: Mode) -> F
where
    Quad: FloatConvert<F::Soft>,
{
    let product: F = finish(soft(a).mul_r(soft(b), mode.rounding(F::TYPE)), mode);
    match product.nan() {
        true => nan::of_two(a, b, mode.ieee()),
        false => unless_tiny(product, mode, || scaled_fma(a, b, F::with_bits(0), 1, mode)),
    }
}

pub(crate) fn fma<F: Float>(a: F, b: F, c: F, mode: Mode) -> F
where
    Quad: FloatConvert<F::Soft>,
{
    let sum: F = finish(soft(a).mul_add_r(soft(b), soft(c), mode.rounding(F::TYPE)), mode);
    match sum.nan() {
        true => nan::of_fma(a, b, c, mode.ieee()),
        false => unless_tiny(sum, mode, || scaled_fma(a, b, c, 1, mode)),
    }
}

fn quad(value: f64) -> Quad {
    Double::from_bits(value.to_bits().into()).convert(&mut false).value
}

/// `value * 2^power`, rounded once.
pub(crate) fn scale<F: Float>(value: f64, power: i32, mode: Mode) -> F
where
    Quad: FloatConvert<F::Soft>,
{
    // Far enough to leave the range of f64 either way, and still exact in a quad.
    let exact = quad(value).scalbn(power.clamp(-4000, 4000));
    let rounded = |exact: Quad| finish(exact.convert_r(mode.rounding(F::TYPE), &mut false), mode);
    unless_tiny(rounded(exact), mode, || rounded(exact.scalbn(1)))
}

/// `(a * b + c) * 2^power`, rounded once.
pub(crate) fn scaled_fma<F: Float>(a: F, b: F, c: F, power: i32, mode: Mode) -> F
where
    Quad: FloatConvert<F::Soft>,
{
    let fused = |round| quad(a.widen()).mul_add_r(quad(b.widen()), quad(c.widen()), round);
    let truncated = fused(Round::TowardZero);
    // Rounding to odd keeps the second rounding correct. An exact sum may be a zero, whose sign needs the real mode.
    let sum = match truncated.status.contains(Status::INEXACT) {
        true => Quad::from_bits(truncated.value.to_bits() | 1),
        false => fused(mode.rounding(F::TYPE)).value,
    };
    let result: F = finish(sum.scalbn(power).convert_r(mode.rounding(F::TYPE), &mut false), mode);
    if result.nan() { nan::of_fma(a, b, c, mode.ieee()) } else { result }
}
