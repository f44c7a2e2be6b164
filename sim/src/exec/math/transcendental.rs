//! Transcendental functions.
//!
//! The hardware's are good to 1 ULP, and their bits are not published. These are worked out in f64
//! to about 40 bits and rounded once, so they are nearly always the correctly rounded value. They
//! are series without tables or branches, because calls to a maths library would not vectorise.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2, TAU};

use super::Float;
use super::float::power_of_two;

/// Evaluates a function the way the f32 unit does: denormals are zeros on both sides.
#[inline(always)]
pub(crate) fn flushing(value: f32, function: impl Fn(f32) -> f32) -> f32 {
    keeping(value.flushed(), function).flushed()
}

/// Evaluates a function, with the hardware's NaNs.
#[inline(always)]
pub(crate) fn keeping<F: Float>(value: F, function: impl Fn(F) -> F) -> F {
    let result = function(value);
    value.nan_or(if result.nan() { F::invalid() } else { result })
}

#[inline(always)]
pub(crate) fn rsq(value: f32) -> f32 {
    (1.0 / f64::from(value).sqrt()) as f32
}

/// The sum of `coefficient(n) * x^n` for n below `N`.
#[inline(always)]
fn series<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut sum = 0.0;
    for coefficient in coefficients.into_iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

/// `1 / n!` for n = `first`, `first + stride`, ...
const fn inverse_factorials<const N: usize>(first: usize, stride: usize) -> [f64; N] {
    let (mut table, mut factorial, mut n, mut filled) = ([0.0; N], 1.0, 0, 0);
    while filled < N {
        if n == first + filled * stride {
            table[filled] = 1.0 / factorial;
            filled += 1;
        }
        n += 1;
        factorial *= n as f64;
    }
    table
}

#[inline(always)]
pub(crate) fn exp2(value: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let x = f64::from(value.clamp(-200.0, 200.0));
    let rounded = x + ROUNDER;
    let fraction = (x - (rounded - ROUNDER)) * LN_2;
    let scale = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    (series(fraction, const { inverse_factorials::<11>(0, 1) }) * scale) as f32
}

/// Of a value that is not denormal.
#[inline(always)]
pub(crate) fn log2(value: f32) -> f32 {
    let lowest = (SQRT_2 as f32 / 2.0).to_bits();
    let power = (value.to_bits().wrapping_sub(lowest) as i32) >> 23;
    let near_one = f64::from(f32::from_bits(value.to_bits().wrapping_sub((power << 23) as u32)));
    // ln x = 2 atanh((x - 1) / (x + 1))
    let z = (near_one - 1.0) / (near_one + 1.0);
    let atanh =
        z * series(z * z, [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0, 1.0 / 15.0]);
    let ordinary = (f64::from(power) + 2.0 * LOG2_E * atanh) as f32;
    let positive = if value == f32::INFINITY { value } else { ordinary };
    let other = if value == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if value > 0.0 { positive } else { other }
}

/// Of an angle of at most a quarter turn either way.
#[inline(always)]
fn sine_near_zero(turns: f64) -> f32 {
    let angle = turns * TAU;
    (angle * series(-angle * angle, const { inverse_factorials::<9>(1, 2) })) as f32
}

#[inline(always)]
pub(crate) fn sin(turns: f32) -> f32 {
    let within = f64::from(turns - turns.round_ties_even());
    let folded = if within.abs() > 0.25 { 0.5f64.copysign(within) - within } else { within };
    if turns == 0.0 { turns } else { sine_near_zero(folded) }
}

#[inline(always)]
pub(crate) fn cos(turns: f32) -> f32 {
    sine_near_zero(0.25 - f64::from(turns - turns.round_ties_even()).abs())
}

/// The first 1201 bits of 2 / pi after the point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// `v_trig_preop_f64`: the 53-bit piece number `segment` of those bits of 2 / pi that matter for `value`.
pub(crate) fn two_over_pi_segment(value: f64, segment: u32) -> f64 {
    let skipped = (segment & 31) as i32 * 53 + (value.exponent() - 1077).max(0);
    let word = |n: i32| u128::from(TWO_OVER_PI.get((skipped / 64 + n) as usize).copied().unwrap_or(0));
    let piece = ((word(0) << 64 | word(1)) << (skipped % 64) >> (128 - 53)) as u64;
    let power = -53 - skipped + if value.exponent() >= 1968 { 128 } else { 0 };
    // The hardware truncates a piece that comes out denormal.
    let lost = (-1074 - power).clamp(0, 63);
    let power = (power + lost).max(-1074);
    (piece >> lost) as f64 * power_of_two(power / 2) * power_of_two(power - power / 2)
}
