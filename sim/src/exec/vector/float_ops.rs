//! The meaning of each floating-point opcode.
//!
//! Modifiers and the flushing of denormals happen around these functions, not in them.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::Type;

use super::ports::Ports;
use crate::exec::math::float::{self, convert_nan, dot2, halves_bf16, halves_f16, in_f32, to_normalised};
use crate::exec::math::integer::pack;
use crate::exec::math::transcendental::{self as trans, flushing, keeping};
use crate::exec::math::{Bf16, F16, Float, divide, graphics, soft};
use crate::exec::mode::Mode;
use crate::exec::step::Step;

/// Operations that round, where MODE asks for something else than the host does.
pub(super) fn directed(opcode: Opcode, mode: Mode, p: &Ports) -> Option<Step> {
    let Some(ty @ (Type::F16 | Type::F32 | Type::F64)) = opcode.info().dst else { return None };
    if mode.rounds_as_host(ty) {
        return None;
    }
    Some(match opcode {
        v_add_f16 => p.scalar(move |a: F16, b| soft::add(a, b, mode)),
        v_add_f32 => p.scalar(move |a: f32, b| soft::add(a, b, mode)),
        v_add_f64 => p.scalar(move |a: f64, b| soft::add(a, b, mode)),
        v_sub_f16 | v_subrev_f16 => p.scalar(move |a: F16, b| soft::sub(a, b, mode)),
        v_sub_f32 | v_subrev_f32 => p.scalar(move |a: f32, b| soft::sub(a, b, mode)),
        v_mul_f16 => p.scalar(move |a: F16, b| soft::mul(a, b, mode)),
        v_mul_f32 => p.scalar(move |a: f32, b| soft::mul(a, b, mode)),
        v_mul_f64 => p.scalar(move |a: f64, b| soft::mul(a, b, mode)),
        v_fma_f16 | v_fmac_f16 | v_fmaak_f16 | v_fmamk_f16 => p.scalar(move |a: F16, b, c| soft::fma(a, b, c, mode)),
        v_fma_f32 | v_fmac_f32 | v_fmaak_f32 | v_fmamk_f32 => p.scalar(move |a: f32, b, c| soft::fma(a, b, c, mode)),
        v_fma_f64 => p.scalar(move |a: f64, b, c| soft::fma(a, b, c, mode)),
        v_div_fmas_f32 => p.scalar(move |a: f32, b, c, scaled| {
            soft::scaled_fma(a, b, c, if scaled { divide::unscale(c) } else { 0 }, mode)
        }),
        v_div_fmas_f64 => p.scalar(move |a: f64, b, c, scaled| {
            soft::scaled_fma(a, b, c, if scaled { divide::unscale(c) } else { 0 }, mode)
        }),
        v_ldexp_f32 => p.scalar(move |a: f32, n| a.nan_or(soft::scale(a.widen(), n, mode))),
        v_cvt_f16_f32 => p.scalar(move |a: f32| convert_nan(a, soft::scale::<F16>(a.widen(), 0, mode))),
        v_cvt_f32_f64 => p.scalar(move |a: f64| convert_nan(a, soft::scale::<f32>(a, 0, mode))),
        v_cvt_f32_i32 => p.scalar(move |a: i32| soft::scale::<f32>(a.into(), 0, mode)),
        v_cvt_f32_u32 => p.scalar(move |a: u32| soft::scale::<f32>(a.into(), 0, mode)),
        v_cvt_f16_i16 => p.scalar(move |a: i16| soft::scale::<F16>(a.into(), 0, mode)),
        v_cvt_f16_u16 => p.scalar(move |a: u16| soft::scale::<F16>(a.into(), 0, mode)),
        _ => return None,
    })
}

/// An accumulator arrives as the third source, and the sources of a `subrev` arrive swapped.
pub(super) fn arithmetic(opcode: Opcode, mode: Mode, p: &Ports) -> Option<Step> {
    let ieee = mode.ieee();
    let legacy_mul = move |a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { soft::mul(a, b, mode) };
    Some(match opcode {
        v_add_f32 => p.f32_arithmetic(|a: f32, b: f32| a + b),
        v_sub_f32 | v_subrev_f32 => p.f32_arithmetic(|a: f32, b: f32| a - b),
        v_mul_f32 => p.f32_arithmetic(|a: f32, b: f32| a * b),
        v_fma_f32 | v_fmac_f32 | v_fmaak_f32 | v_fmamk_f32 => p.f32_arithmetic(|a: f32, b, c| a.mul_add(b, c)),
        v_add_f64 => p.vector(|a: f64, b: f64| (a + b).canonical()),
        v_mul_f64 => p.vector(|a: f64, b: f64| (a * b).canonical()),
        v_fma_f64 => p.vector(|a: f64, b, c| a.mul_add(b, c).canonical()),
        v_add_f16 => p.vector(
            #[inline(always)]
            |a, b| in_f32(a, b, |a, b| a + b),
        ),
        v_sub_f16 | v_subrev_f16 => p.vector(
            #[inline(always)]
            |a, b| in_f32(a, b, |a, b| a - b),
        ),
        v_mul_f16 => p.vector(
            #[inline(always)]
            |a, b| in_f32(a, b, |a, b| a * b),
        ),
        v_fma_f16 | v_fmac_f16 | v_fmaak_f16 | v_fmamk_f16 => p.vector(float::fma_f16),
        v_mul_dx9_zero_f32 => p.scalar(legacy_mul),
        v_fma_dx9_zero_f32 | v_fmac_dx9_zero_f32 => {
            p.scalar(move |a: f32, b: f32, c| if a == 0.0 || b == 0.0 { c } else { soft::fma(a, b, c, mode) })
        }

        v_min_f16 => p.vector(
            #[inline(always)]
            move |a: F16, b| float::min(a, b, ieee),
        ),
        v_min_f32 => p.vector(
            #[inline(always)]
            move |a: f32, b| float::min(a, b, ieee),
        ),
        v_min_f64 => p.vector(
            #[inline(always)]
            move |a: f64, b| float::min(a, b, ieee),
        ),
        v_max_f16 => p.vector(
            #[inline(always)]
            move |a: F16, b| float::max(a, b, ieee),
        ),
        v_max_f32 => p.vector(
            #[inline(always)]
            move |a: f32, b| float::max(a, b, ieee),
        ),
        v_max_f64 => p.vector(
            #[inline(always)]
            move |a: f64, b| float::max(a, b, ieee),
        ),
        v_med3_f16 => p.scalar(move |a: F16, b, c| float::median(a, b, c, ieee)),
        v_med3_f32 => p.vector(
            #[inline(always)]
            move |a: f32, b, c| float::median(a, b, c, ieee),
        ),

        v_floor_f32 => p.vector(|a: f32| a.nan_or(a.floor())),
        v_ceil_f32 => p.vector(|a: f32| a.nan_or(a.ceil())),
        v_trunc_f32 => p.vector(|a: f32| a.nan_or(a.trunc())),
        v_rndne_f32 => p.vector(|a: f32| a.nan_or(a.round_ties_even())),
        v_fract_f32 => p.vector(|a: f32| float::fract(a, a - a.floor())),
        v_floor_f64 => p.scalar(|a: f64| a.nan_or(a.floor())),
        v_ceil_f64 => p.scalar(|a: f64| a.nan_or(a.ceil())),
        v_trunc_f64 => p.scalar(|a: f64| a.nan_or(a.trunc())),
        v_rndne_f64 => p.scalar(|a: f64| a.nan_or(a.round_ties_even())),
        v_fract_f64 => p.scalar(|a: f64| float::fract(a, a - a.floor())),
        v_floor_f16 => half_function(p, mode, f32::floor),
        v_ceil_f16 => half_function(p, mode, f32::ceil),
        v_trunc_f16 => half_function(p, mode, f32::trunc),
        v_rndne_f16 => half_function(p, mode, f32::round_ties_even),
        v_fract_f16 => p.scalar(|a: F16| float::fract(a, F16::round(a.to_f32() - a.to_f32().floor()))),

        v_frexp_mant_f16 => p.scalar(|a: F16| float::frexp(a).0),
        v_frexp_mant_f32 => p.vector(
            #[inline(always)]
            |a: f32| float::frexp(a).0,
        ),
        v_frexp_mant_f64 => p.scalar(|a: f64| float::frexp(a).0),
        v_frexp_exp_i16_f16 => p.scalar(|a: F16| float::frexp(a).1),
        v_frexp_exp_i32_f32 => p.vector(
            #[inline(always)]
            |a: f32| float::frexp(a).1,
        ),
        v_frexp_exp_i32_f64 => p.scalar(|a: f64| float::frexp(a).1),
        v_ldexp_f16 => p.scalar(move |a: F16, n: i16| a.nan_or(soft::scale(a.widen(), n.into(), mode))),
        v_ldexp_f32 => p.vector(float::ldexp_f32),
        v_ldexp_f64 => p.scalar(move |a: f64, n: i32| a.nan_or(ldexp_f64(a, n, mode))),

        v_div_scale_f32 => p.vector(
            #[inline(always)]
            |a: f32, denominator, numerator| {
                let (power, rescale) = divide::scale(a, denominator, numerator);
                (power.map_or(f32::invalid(), |power| float::ldexp_f32(a, power)), rescale)
            },
        ),
        v_div_scale_f64 => p.vector(
            #[inline(always)]
            |a: f64, denominator, numerator| {
                let (power, rescale) = divide::scale(a, denominator, numerator);
                (power.map_or(f64::invalid(), |power| a.nan_or(a * float::power_of_two(power))), rescale)
            },
        ),
        v_div_fmas_f32 => p.vector(
            #[inline(always)]
            move |a: f32, b, c, scaled| match scaled {
                true => soft::scaled_fma(a, b, c, divide::unscale(c), mode),
                false => a.mul_add(b, c).canonical(),
            },
        ),
        v_div_fmas_f64 => p.vector(
            #[inline(always)]
            move |a: f64, b, c, scaled| match scaled {
                true => soft::scaled_fma(a, b, c, divide::unscale(c), mode),
                false => a.mul_add(b, c).canonical(),
            },
        ),
        v_div_fixup_f16 => p.scalar(divide::fix_up::<F16>),
        v_div_fixup_f32 => p.vector(divide::fix_up::<f32>),
        v_div_fixup_f64 => p.vector(divide::fix_up::<f64>),

        v_dot2_f32_f16 | v_dot2acc_f32_f16 => p.vector(
            #[inline(always)]
            |a, b, c| dot2(halves_f16(a), halves_f16(b), c),
        ),
        v_dot2_f32_bf16 | v_dot2acc_f32_bf16 => p.vector(|a, b, c| dot2(halves_bf16(a), halves_bf16(b), c)),
        v_dot2_f16_f16 => p.scalar(|a, b, c: F16| F16::round(dot2(halves_f16(a), halves_f16(b), c.to_f32()))),
        v_dot2_bf16_bf16 => p.scalar(|a, b, c| Bf16::round(dot2(halves_bf16(a), halves_bf16(b), Bf16::to_f32(c)))),

        v_cubeid_f32 => p.scalar(|x, y, z| graphics::cube(x, y, z).face),
        v_cubesc_f32 => p.scalar(|x, y, z| graphics::cube(x, y, z).s),
        v_cubetc_f32 => p.scalar(|x, y, z| graphics::cube(x, y, z).t),
        v_cubema_f32 => p.scalar(|x, y, z| graphics::cube(x, y, z).major),
        v_mullit_f32 => p.scalar(move |a, b, c| if graphics::is_unlit(b, c) { f32::MIN } else { legacy_mul(a, b) }),
        _ => return None,
    })
}

pub(super) fn transcendental(opcode: Opcode, mode: Mode, p: &Ports) -> Option<Step> {
    Some(match opcode {
        v_rcp_f32 | v_rcp_iflag_f32 => p.vector(
            #[inline(always)]
            |a| flushing(a, f32::recip),
        ),
        v_sqrt_f32 => p.vector(
            #[inline(always)]
            |a| flushing(a, f32::sqrt),
        ),
        v_rsq_f32 => p.vector(
            #[inline(always)]
            |a| flushing(a, trans::rsq),
        ),
        v_exp_f32 => p.vector(
            #[inline(always)]
            |a| flushing(a, trans::exp2),
        ),
        v_log_f32 => p.vector(
            #[inline(always)]
            |a| flushing(a, trans::log2),
        ),
        v_sin_f32 => p.vector(
            #[inline(always)]
            |a| keeping(a, trans::sin),
        ),
        v_cos_f32 => p.vector(
            #[inline(always)]
            |a| keeping(a, trans::cos),
        ),
        v_rcp_f16 => half_function(p, mode, f32::recip),
        v_sqrt_f16 => half_function(p, mode, f32::sqrt),
        v_rsq_f16 => half_function(p, mode, trans::rsq),
        v_exp_f16 => half_function(p, mode, trans::exp2),
        v_log_f16 => half_function(p, mode, trans::log2),
        v_sin_f16 => half_function(p, mode, trans::sin),
        v_cos_f16 => half_function(p, mode, trans::cos),
        v_rcp_f64 => p.vector(
            #[inline(always)]
            |a| keeping(a, f64::recip),
        ),
        v_sqrt_f64 => p.vector(
            #[inline(always)]
            |a| keeping(a, f64::sqrt),
        ),
        v_rsq_f64 => p.vector(
            #[inline(always)]
            |a| keeping(a, |a: f64| a.sqrt().recip()),
        ),
        v_trig_preop_f64 => p.scalar(trans::two_over_pi_segment),
        _ => return None,
    })
}

/// A float becomes an integer by truncation, saturating, with NaN as 0: what `as` does.
pub(super) fn conversion(opcode: Opcode, p: &Ports) -> Option<Step> {
    let snorm = |a: f32| to_normalised(a, -1.0, 32767.0) as u32;
    let unorm = |a: f32| to_normalised(a, 0.0, 65535.0) as u32;
    let byte = |p: &Ports, n: u32| p.vector(move |a: u32| (a >> (8 * n) & 0xff) as i32 as f32);
    Some(match opcode {
        v_cvt_f32_i32 => p.vector(|a: i32| a as f32),
        v_cvt_f32_u32 => p.vector(|a: u32| a as f32),
        v_cvt_i32_f32 => p.vector(|a: f32| a as i32),
        v_cvt_u32_f32 => p.vector(|a: f32| a as u32),
        v_cvt_floor_i32_f32 => p.scalar(|a: f32| a.floor() as i32),
        v_cvt_nearest_i32_f32 => p.scalar(|a: f32| (a.widen() + 0.5).floor() as i32),
        v_cvt_f32_ubyte0 => byte(p, 0),
        v_cvt_f32_ubyte1 => byte(p, 1),
        v_cvt_f32_ubyte2 => byte(p, 2),
        v_cvt_f32_ubyte3 => byte(p, 3),
        v_cvt_off_f32_i4 => p.scalar(|a: i32| (a << 28 >> 28) as f32 / 16.0),

        v_cvt_f32_f16 => p.vector(
            #[inline(always)]
            |a: F16| a.to_f32().nan_or(a.to_f32()),
        ),
        v_cvt_f16_f32 => p.vector(F16::round),
        v_cvt_f16_i16 => p.vector(
            #[inline(always)]
            |a: i16| F16::round(a.into()),
        ),
        v_cvt_f16_u16 => p.vector(
            #[inline(always)]
            |a: u16| F16::round(a.into()),
        ),
        v_cvt_i16_f16 => p.scalar(|a: F16| a.to_f32() as i16),
        v_cvt_u16_f16 => p.scalar(|a: F16| a.to_f32() as u16),

        v_cvt_f64_f32 => p.vector(|a: f32| convert_nan(a, a.widen())),
        v_cvt_f32_f64 => p.vector(|a: f64| convert_nan(a, a as f32)),
        v_cvt_f64_i32 => p.vector(|a: i32| f64::from(a)),
        v_cvt_f64_u32 => p.vector(|a: u32| f64::from(a)),
        v_cvt_i32_f64 => p.scalar(|a: f64| a as i32),
        v_cvt_u32_f64 => p.scalar(|a: f64| a as u32),

        v_cvt_pk_rtz_f16_f32 => p.vector(
            #[inline(always)]
            |a, b| pack(F16::truncate(a).word(), F16::truncate(b).word()),
        ),
        v_cvt_pk_i16_f32 => p.scalar(|a: f32, b: f32| pack(a as i16 as u32, b as i16 as u32)),
        v_cvt_pk_u16_f32 => p.scalar(|a: f32, b: f32| pack((a as u16).into(), (b as u16).into())),
        v_cvt_pk_u8_f32 => p.scalar(|a: f32, place: u32, word: u32| {
            let mut bytes = word.to_le_bytes();
            bytes[place as usize & 3] = a as u8;
            u32::from_le_bytes(bytes)
        }),
        v_cvt_norm_i16_f16 => p.scalar(move |a: F16| snorm(a.to_f32())),
        v_cvt_norm_u16_f16 => p.scalar(move |a: F16| unorm(a.to_f32())),
        v_cvt_pk_norm_i16_f16 => p.scalar(move |a: F16, b: F16| pack(snorm(a.to_f32()), snorm(b.to_f32()))),
        v_cvt_pk_norm_u16_f16 => p.scalar(move |a: F16, b: F16| pack(unorm(a.to_f32()), unorm(b.to_f32()))),
        v_cvt_pk_norm_i16_f32 => p.scalar(move |a, b| pack(snorm(a), snorm(b))),
        v_cvt_pk_norm_u16_f32 => p.scalar(move |a, b| pack(unorm(a), unorm(b))),
        _ => return None,
    })
}

/// An f16 operation as the f32 one, rounded to nearest.
fn half_function(p: &Ports, mode: Mode, function: fn(f32) -> f32) -> Step {
    p.scalar(move |a: F16| {
        keeping(a, |a| {
            let exact = function(a.to_f32());
            let rounded = F16::round(exact);
            let saturated = mode.saturates(Type::F16) && rounded.infinite() && a.to_f32().is_normal();
            F16::with_bits(rounded.bits() - u64::from(saturated))
        })
    })
}

fn ldexp_f64(value: f64, power: i32, mode: Mode) -> f64 {
    if mode.rounds_as_host(Type::F64) && (-1022..=1023).contains(&power) {
        value * float::power_of_two(power)
    } else {
        soft::scale(value, power, mode)
    }
}
