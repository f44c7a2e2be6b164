//! The meaning of each integer opcode.

use wavesim_isa::Opcode::{self, *};

use super::carry::add_with_carry;
use super::ports::Ports;
use crate::exec::math::integer::{self as int, i24, pack, u24};
use crate::exec::step::Step;

/// The saturating forms, which the clamp modifier selects. Other integer opcodes ignore it.
pub(super) fn clamped(opcode: Opcode, p: &Ports) -> Option<Step> {
    let to_u32 = |exact: u64| exact.min(u32::MAX.into()) as u32;
    let to_i32 = |exact: i64| exact.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    let unsigned_sum = |exact: i64| (exact.clamp(0, u32::MAX.into()) as u32, exact >> 32 != 0);
    Some(match opcode {
        v_add_nc_u32 => p.vector(u32::saturating_add),
        v_sub_nc_u32 | v_subrev_nc_u32 => p.vector(u32::saturating_sub),
        v_add_nc_i32 => p.vector(i32::saturating_add),
        v_sub_nc_i32 => p.vector(i32::saturating_sub),
        v_add_nc_u16 => p.vector(u16::saturating_add),
        v_sub_nc_u16 => p.vector(u16::saturating_sub),
        v_add_nc_i16 => p.vector(i16::saturating_add),
        v_sub_nc_i16 => p.vector(i16::saturating_sub),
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
        _ => return None,
    })
}

/// Operands that an opcode does not have read as zero, so a product can share the code of a multiply-add.
/// The sources of a `subrev` arrive swapped.
pub(super) fn wrapping(opcode: Opcode, p: &Ports) -> Option<Step> {
    Some(match opcode {
        v_mov_b32 | v_mov_b16 => p.vector(|a: u32| a),
        v_cndmask_b32 | v_cndmask_b16 => p.vector(|a: u32, b: u32, mask: u32| a & !mask | b & mask),

        v_not_b32 | v_not_b16 => p.vector(|a: u32| !a),
        v_and_b32 | v_and_b16 => p.vector(|a: u32, b: u32| a & b),
        v_or_b32 | v_or_b16 => p.vector(|a: u32, b: u32| a | b),
        v_xor_b32 | v_xor_b16 => p.vector(|a: u32, b: u32| a ^ b),
        v_xnor_b32 => p.vector(|a: u32, b: u32| !(a ^ b)),
        v_or3_b32 => p.vector(|a: u32, b: u32, c: u32| a | b | c),
        v_xor3_b32 => p.vector(|a: u32, b: u32, c: u32| a ^ b ^ c),
        v_and_or_b32 => p.vector(|a: u32, b: u32, c: u32| a & b | c),
        v_bfi_b32 => p.vector(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        v_bfm_b32 => p.vector(|width, offset| int::ones(width).wrapping_shl(offset)),
        v_bfe_u32 => p.vector(|a: u32, offset, width| a.wrapping_shr(offset) & int::ones(width)),
        v_bfe_i32 => p.vector(int::extract_signed),
        v_alignbit_b32 => p.vector(int::align),
        v_alignbyte_b32 => p.vector(|high, low, bytes: u32| int::align(high, low, (bytes & 3) * 8)),
        v_perm_b32 => p.vector(int::permute_bytes),
        v_bfrev_b32 => p.vector(u32::reverse_bits),
        v_clz_i32_u32 => p.vector(int::leading_zeros),
        v_ctz_i32_b32 => p.vector(int::trailing_zeros),
        v_cls_i32 => p.vector(int::leading_signs),
        v_bcnt_u32_b32 => p.vector(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        v_mbcnt_lo_u32_b32 | v_mbcnt_hi_u32_b32 => {
            p.vector(|a: u32, b: u32, lanes_below: u32| (a & lanes_below).count_ones().wrapping_add(b))
        }

        v_lshlrev_b32 => p.vector(|n, a: u32| a.wrapping_shl(n)),
        v_lshrrev_b32 => p.vector(|n, a: u32| a.wrapping_shr(n)),
        v_ashrrev_i32 => p.vector(|n, a: i32| a.wrapping_shr(n)),
        v_lshlrev_b16 => p.vector(|n: u32, a: u32| a << (n & 15)),
        v_lshrrev_b16 => p.vector(|n: u32, a: u16| u32::from(a) >> (n & 15)),
        v_ashrrev_i16 => p.vector(|n: u32, a: i16| i32::from(a) >> (n & 15)),
        v_lshlrev_b64 => p.vector(int::shift_left_64),
        v_lshrrev_b64 => p.vector(|n, a: u64| a.wrapping_shr(n)),
        v_ashrrev_i64 => p.vector(|n, a: i64| a.wrapping_shr(n)),
        v_lshl_or_b32 => p.vector(|a: u32, n, c: u32| a.wrapping_shl(n) | c),
        v_lshl_add_u32 => p.vector(|a: u32, n, c: u32| a.wrapping_shl(n).wrapping_add(c)),
        v_add_lshl_u32 => p.vector(|a: u32, b: u32, n| a.wrapping_add(b).wrapping_shl(n)),

        v_add_nc_u32 | v_add_nc_i32 | v_add_nc_u16 | v_add_nc_i16 => p.vector(u32::wrapping_add),
        v_sub_nc_u32 | v_subrev_nc_u32 | v_sub_nc_i32 | v_sub_nc_u16 | v_sub_nc_i16 => p.vector(u32::wrapping_sub),
        v_add3_u32 => p.vector(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        v_xad_u32 => p.vector(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        v_add_co_u32 | v_add_co_ci_u32 => p.vector(add_with_carry),
        v_sub_co_u32 | v_subrev_co_u32 | v_sub_co_ci_u32 | v_subrev_co_ci_u32 => {
            p.vector(|a: u32, b: u32, borrow: u32| {
                let difference = a.wrapping_sub(b).wrapping_sub(borrow & 1);
                (difference, (!a & b | (!a | b) & difference) >> 31 != 0)
            })
        }

        v_mul_lo_u32 | v_mul_lo_u16 | v_mad_u16 | v_mad_i16 => {
            p.vector(|a: u32, b: u32, c: u32| a.wrapping_mul(b).wrapping_add(c))
        }
        v_mul_hi_u32 => p.vector(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        v_mul_hi_i32 => p.vector(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as u32),
        v_mul_u32_u24 | v_mad_u32_u24 => p.vector(|a, b, c| u24(a).wrapping_mul(u24(b)).wrapping_add(c)),
        v_mul_i32_i24 | v_mad_i32_i24 => p.vector(|a, b, c| i24(a).wrapping_mul(i24(b)).wrapping_add(c)),
        v_mul_hi_u32_u24 => p.vector(|a, b| ((u64::from(u24(a)) * u64::from(u24(b))) >> 32) as u32),
        v_mul_hi_i32_i24 => p.vector(|a, b| ((i64::from(i24(a)) * i64::from(i24(b))) >> 32) as u32),
        v_mad_u32_u16 => p.vector(|a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).wrapping_add(c)),
        v_mad_i32_i16 => p.vector(|a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).wrapping_add(c)),
        v_mad_u64_u32 => p.vector(|a: u32, b: u32, c: u64| {
            let sum = (u64::from(a) * u64::from(b)).wrapping_add(c);
            (sum, sum < c)
        }),
        // The carry is bit 64 of the exact signed sum.
        v_mad_i64_i32 => p.vector(|a: i32, b: i32, c: i64| {
            let product = i64::from(a) * i64::from(b);
            let sum = product.wrapping_add(c);
            (sum, product & c | (product | c) & !sum < 0)
        }),

        v_min_u32 => p.vector(u32::min),
        v_max_u32 => p.vector(u32::max),
        v_min_i32 => p.vector(i32::min),
        v_max_i32 => p.vector(i32::max),
        v_min_u16 => p.vector(u16::min),
        v_max_u16 => p.vector(u16::max),
        v_min_i16 => p.vector(i16::min),
        v_max_i16 => p.vector(i16::max),
        v_med3_u32 => p.vector(int::median::<u32>),
        v_med3_i32 => p.vector(int::median::<i32>),
        v_med3_u16 => p.vector(int::median::<u16>),
        v_med3_i16 => p.vector(int::median::<i16>),

        v_cvt_u32_u16 => p.vector(|a: u16| u32::from(a)),
        v_cvt_i32_i16 => p.vector(|a: i16| i32::from(a)),
        v_cvt_pk_u16_u32 => p.scalar(|a: u32, b: u32| pack(a.min(0xffff), b.min(0xffff))),
        v_cvt_pk_i16_i32 => {
            p.scalar(|a: i32, b: i32| pack(a.clamp(-32768, 32767) as u32, b.clamp(-32768, 32767) as u32))
        }
        v_sat_pk_u8_i16 => p.scalar(|a: i32| (a << 16 >> 16).clamp(0, 255) | (a >> 16).clamp(0, 255) << 8),

        v_lerp_u8 => p.scalar(int::average_bytes),
        v_sad_u8 => p.vector(
            #[inline(always)]
            |a, b, c: u32| int::byte_distance(a, b, false).wrapping_add(c),
        ),
        v_msad_u8 => p.scalar(|a, b, c: u32| int::byte_distance(a, b, true).wrapping_add(c)),
        v_sad_hi_u8 => p.scalar(|a, b, c: u32| (int::byte_distance(a, b, false) << 16).wrapping_add(c)),
        v_sad_u16 => p.scalar(|a, b, c: u32| half_distance(a, b).wrapping_add(c)),
        v_sad_u32 => p.scalar(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        _ => return None,
    })
}

fn half_distance(a: u32, b: u32) -> u32 {
    (a & 0xffff).abs_diff(b & 0xffff) + (a >> 16).abs_diff(b >> 16)
}
