//! Makes steps of the integer opcodes. Most have their meaning in [`meaning`]; the rare ones here have it on numbers only.

use wavesim_isa::Opcode::{self, *};

use super::ports::Ports;
use crate::exec::math::integer as int;
use crate::exec::step::Step;
use crate::meaning::bits::{signed, unsigned};
use crate::meaning::{self, VectorUnit};

/// A mask arrives as a row of all ones and zeros.
impl VectorUnit<u32> for &Ports {
    type Output = Step;

    fn unary(self, function: impl Fn(u32) -> u32 + 'static) -> Step {
        self.vector(function)
    }

    fn binary(self, function: impl Fn(u32, u32) -> u32 + 'static) -> Step {
        self.vector(function)
    }

    fn ternary(self, function: impl Fn(u32, u32, u32) -> u32 + 'static) -> Step {
        self.vector(function)
    }

    fn masked(self, function: impl Fn(u32, u32, bool) -> u32 + 'static) -> Step {
        self.vector(function)
    }

    fn carrying(self, function: impl Fn(u32, u32, bool) -> (u32, bool) + 'static) -> Step {
        self.vector(function)
    }

    fn wide_shift(self, function: impl Fn(u32, u64) -> u64 + 'static) -> Step {
        self.vector(function)
    }

    fn wide_multiply(self, function: impl Fn(u32, u32, u64) -> (u64, bool) + 'static) -> Step {
        self.vector(function)
    }
}

/// The saturating forms, which the clamp modifier selects. Other integer opcodes ignore it.
pub(super) fn clamped(opcode: Opcode, p: &Ports) -> Option<Step> {
    let to_u32 = |exact: u64| exact.min(u32::MAX.into()) as u32;
    let to_i32 = |exact: i64| exact.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    let (u24, i24) = (|a: u32| unsigned(a, 24), |a: u32| signed(a, 24) as i32);
    let unsigned_sum = |exact: i64| (exact.clamp(0, u32::MAX.into()) as u32, exact >> 32 != 0);
    Some(match opcode {
        v_add_co_u32 | v_add_co_ci_u32 => {
            p.scalar(move |a: u32, b: u32, c: bool| unsigned_sum(i64::from(a) + i64::from(b) + i64::from(c)))
        }
        v_sub_co_u32 | v_subrev_co_u32 | v_sub_co_ci_u32 | v_subrev_co_ci_u32 => {
            p.scalar(move |a: u32, b: u32, c: bool| unsigned_sum(i64::from(a) - i64::from(b) - i64::from(c)))
        }
        v_mul_u32_u24 | v_mad_u32_u24 => {
            p.scalar(move |a, b, c: u32| to_u32(u64::from(u24(a)) * u64::from(u24(b)) + u64::from(c)))
        }
        v_mul_i32_i24 | v_mad_i32_i24 => {
            p.scalar(move |a, b, c: i32| to_i32(i64::from(i24(a)) * i64::from(i24(b)) + i64::from(c)))
        }
        v_mad_u16 => p.scalar(|a: u16, b: u16, c: u16| a.saturating_mul(b).saturating_add(c)),
        v_mad_i16 => {
            p.scalar(|a: i16, b: i16, c: i16| (i32::from(a) * i32::from(b) + i32::from(c)).clamp(-32768, 32767) as i16)
        }
        v_mad_u32_u16 => p.scalar(|a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).saturating_add(c)),
        v_mad_i32_i16 => p.scalar(|a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).saturating_add(c)),
        v_mad_u64_u32 => p.scalar(|a: u32, b: u32, c: u64| {
            let product = u64::from(a) * u64::from(b);
            (product.saturating_add(c), product.checked_add(c).is_none())
        }),
        v_mad_i64_i32 => p.scalar(|a: i32, b: i32, c: i64| {
            let sum = (i64::from(a) * i64::from(b)).saturating_add(c);
            (sum, sum < 0)
        }),
        v_sad_u8 => p.scalar(|a, b, c: u32| int::byte_distance(a, b, false).saturating_add(c)),
        v_msad_u8 => p.scalar(|a, b, c: u32| int::byte_distance(a, b, true).saturating_add(c)),
        v_sad_hi_u8 => p.scalar(|a, b, c: u32| (int::byte_distance(a, b, false) << 16).saturating_add(c)),
        v_sad_u16 => p.scalar(|a, b, c: u32| half_distance(a, b).saturating_add(c)),
        v_sad_u32 => p.scalar(|a: u32, b: u32, c: u32| a.abs_diff(b).saturating_add(c)),
        _ => return meaning::saturating(opcode, p),
    })
}

pub(super) fn wrapping(opcode: Opcode, p: &Ports) -> Option<Step> {
    Some(match opcode {
        v_lerp_u8 => p.scalar(int::average_bytes),
        v_sad_u8 => p.vector(
            #[inline(always)]
            |a, b, c: u32| int::byte_distance(a, b, false).wrapping_add(c),
        ),
        v_msad_u8 => p.scalar(|a, b, c: u32| int::byte_distance(a, b, true).wrapping_add(c)),
        v_sad_hi_u8 => p.scalar(|a, b, c: u32| (int::byte_distance(a, b, false) << 16).wrapping_add(c)),
        v_sad_u16 => p.scalar(|a, b, c: u32| half_distance(a, b).wrapping_add(c)),
        _ => return meaning::vector(opcode, p),
    })
}

fn half_distance(a: u32, b: u32) -> u32 {
    (a & 0xffff).abs_diff(b & 0xffff) + (a >> 16).abs_diff(b >> 16)
}
