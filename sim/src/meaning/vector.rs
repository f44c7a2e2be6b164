//! The meaning of the integer opcodes of the vector ALU, as functions of one lane.

use wavesim_isa::Opcode::{self, *};

use super::bits::{self, signed, unsigned};
use super::word::{Dword, Word};

/// What makes use of an opcode's function. There is a method for each shape of function.
///
/// An operand that the opcode does not have reads as zero, so a product can share the code of a multiply-add. The
/// sources of a `subrev` arrive swapped. Above a 16-bit operand there may be anything, and so there may above a 16-bit
/// result.
pub trait VectorUnit<W: Dword>: Sized {
    type Output;

    fn unary(self, function: impl Fn(W) -> W + 'static) -> Self::Output;
    fn binary(self, function: impl Fn(W, W) -> W + 'static) -> Self::Output;
    fn ternary(self, function: impl Fn(W, W, W) -> W + 'static) -> Self::Output;
    /// The third operand is the lane's bit of a mask.
    fn masked(self, function: impl Fn(W, W, W::Bit) -> W + 'static) -> Self::Output;
    fn carrying(self, function: impl Fn(W, W, W::Bit) -> (W, W::Bit) + 'static) -> Self::Output;
    fn wide_shift(self, function: impl Fn(W, W::Pair) -> W::Pair + 'static) -> Self::Output;
    fn wide_multiply(self, function: impl Fn(W, W, W::Pair) -> (W::Pair, W::Bit) + 'static) -> Self::Output;
}

/// The saturating sums and differences, which the clamp modifier selects.
pub fn saturating<W: Dword, U: VectorUnit<W>>(opcode: Opcode, u: U) -> Option<U::Output> {
    let limit = |a: W| W::select(a.is_negative(), W::of(1 << 31), W::of((1 << 31) - 1));
    Some(match opcode {
        v_add_nc_u32 => u.binary(|a, b| a.min_unsigned(!b).plus(b)),
        v_sub_nc_u32 | v_subrev_nc_u32 => u.binary(|a, b| a.max_unsigned(b).minus(b)),
        v_add_nc_i32 => u.binary(move |a, b| W::select(bits::sum_overflows(a, b), limit(a), a.plus(b))),
        v_sub_nc_i32 => u.binary(move |a, b| W::select(bits::difference_overflows(a, b), limit(a), a.minus(b))),
        v_add_nc_u16 => u.binary(|a, b| unsigned(a, 16).plus(unsigned(b, 16)).min_unsigned(W::of(0xffff))),
        v_sub_nc_u16 => u.binary(|a, b| unsigned(a, 16).max_unsigned(unsigned(b, 16)).minus(b)),
        v_add_nc_i16 => u.binary(|a, b| bits::clamp_to_i16(signed(a, 16).plus(signed(b, 16)))),
        v_sub_nc_i16 => u.binary(|a, b| bits::clamp_to_i16(signed(a, 16).minus(signed(b, 16)))),
        _ => return None,
    })
}

/// The opcodes without the clamp modifier.
pub fn vector<W: Dword, U: VectorUnit<W>>(opcode: Opcode, u: U) -> Option<U::Output> {
    Some(match opcode {
        v_mov_b32 | v_mov_b16 => u.unary(|a| a),
        v_cndmask_b32 | v_cndmask_b16 => u.masked(|a, b, is_set| W::select(is_set, b, a)),

        v_not_b32 | v_not_b16 => u.unary(|a| !a),
        v_and_b32 | v_and_b16 => u.binary(|a, b| a & b),
        v_or_b32 | v_or_b16 => u.binary(|a, b| a | b),
        v_xor_b32 | v_xor_b16 => u.binary(|a, b| a ^ b),
        v_xnor_b32 => u.binary(|a, b| !(a ^ b)),
        v_or3_b32 => u.ternary(|a, b, c| a | b | c),
        v_xor3_b32 => u.ternary(|a, b, c| a ^ b ^ c),
        v_and_or_b32 => u.ternary(|a, b, c| a & b | c),
        v_bfi_b32 => u.ternary(|mask, a, b| mask & a | !mask & b),
        v_bfm_b32 => u.binary(|width, offset| bits::low_mask(width).shift_left(offset)),
        v_bfe_u32 => u.ternary(|a, offset, width| a.shift_right(offset) & bits::low_mask(width)),
        v_bfe_i32 => u.ternary(bits::signed_field),
        v_alignbit_b32 => u.ternary(bits::align),
        v_alignbyte_b32 => u.ternary(|high, low, bytes| bits::align(high, low, bytes.shift_left(W::of(3)))),
        v_perm_b32 => u.ternary(bits::permute_bytes),
        v_bfrev_b32 => u.unary(W::reversed),
        v_clz_i32_u32 => u.unary(bits::leading_zeros),
        v_ctz_i32_b32 => u.unary(bits::trailing_zeros),
        v_cls_i32 => u.unary(bits::leading_signs),
        v_bcnt_u32_b32 => u.binary(|a, b| a.ones().plus(b)),
        v_mbcnt_lo_u32_b32 | v_mbcnt_hi_u32_b32 => u.ternary(|a, b, lanes_below| (a & lanes_below).ones().plus(b)),

        v_lshlrev_b32 => u.binary(|n, a| a.shift_left(n)),
        v_lshrrev_b32 => u.binary(|n, a| a.shift_right(n)),
        v_ashrrev_i32 => u.binary(|n, a| a.shift_right_signed(n)),
        v_lshlrev_b16 => u.binary(|n, a| a.shift_left(unsigned(n, 4))),
        v_lshrrev_b16 => u.binary(|n, a| unsigned(a, 16).shift_right(unsigned(n, 4))),
        v_ashrrev_i16 => u.binary(|n, a| signed(a, 16).shift_right_signed(unsigned(n, 4))),
        v_lshlrev_b64 => u.wide_shift(|n, a| a.shift_left(n.extend(false))),
        v_lshrrev_b64 => u.wide_shift(|n, a| a.shift_right(n.extend(false))),
        v_ashrrev_i64 => u.wide_shift(|n, a| a.shift_right_signed(n.extend(false))),
        v_lshl_or_b32 => u.ternary(|a, n, c| a.shift_left(n) | c),
        v_lshl_add_u32 => u.ternary(|a, n, c| a.shift_left(n).plus(c)),
        v_add_lshl_u32 => u.ternary(|a, b, n| a.plus(b).shift_left(n)),

        v_add_nc_u32 | v_add_nc_i32 | v_add_nc_u16 | v_add_nc_i16 => u.binary(W::plus),
        v_sub_nc_u32 | v_subrev_nc_u32 | v_sub_nc_i32 | v_sub_nc_u16 | v_sub_nc_i16 => u.binary(W::minus),
        v_add3_u32 => u.ternary(|a, b, c| a.plus(b).plus(c)),
        v_xad_u32 => u.ternary(|a, b, c| (a ^ b).plus(c)),
        v_add_co_u32 | v_add_co_ci_u32 => u.carrying(W::add_with_carry),
        v_sub_co_u32 | v_subrev_co_u32 | v_sub_co_ci_u32 | v_subrev_co_ci_u32 => u.carrying(bits::subtract_with_borrow),

        v_mul_lo_u32 | v_mul_lo_u16 | v_mad_u16 | v_mad_i16 => u.ternary(|a, b, c| a.times(b).plus(c)),
        v_mul_hi_u32 => u.binary(|a, b| a.high_product(b, false)),
        v_mul_hi_i32 => u.binary(|a, b| a.high_product(b, true)),
        v_mul_u32_u24 | v_mad_u32_u24 => u.ternary(|a, b, c| unsigned(a, 24).times(unsigned(b, 24)).plus(c)),
        v_mul_i32_i24 | v_mad_i32_i24 => u.ternary(|a, b, c| signed(a, 24).times(signed(b, 24)).plus(c)),
        v_mul_hi_u32_u24 => u.binary(|a, b| unsigned(a, 24).high_product(unsigned(b, 24), false)),
        v_mul_hi_i32_i24 => u.binary(|a, b| signed(a, 24).high_product(signed(b, 24), true)),
        v_mad_u32_u16 => u.ternary(|a, b, c| unsigned(a, 16).times(unsigned(b, 16)).plus(c)),
        v_mad_i32_i16 => u.ternary(|a, b, c| signed(a, 16).times(signed(b, 16)).plus(c)),
        v_mad_u64_u32 => u.wide_multiply(|a, b, c| {
            let sum = a.extend(false).times(b.extend(false)).plus(c);
            (sum, sum.below(c))
        }),
        // The carry is bit 64 of the exact signed sum.
        v_mad_i64_i32 => u.wide_multiply(|a, b, c| {
            let product = a.extend(true).times(b.extend(true));
            let sum = product.plus(c);
            (sum, sum.is_negative() ^ bits::sum_overflows(product, c))
        }),

        v_min_u32 => u.binary(W::min_unsigned),
        v_max_u32 => u.binary(W::max_unsigned),
        v_min_i32 => u.binary(W::min_signed),
        v_max_i32 => u.binary(W::max_signed),
        v_min_u16 => u.binary(|a, b| unsigned(a, 16).min_unsigned(unsigned(b, 16))),
        v_max_u16 => u.binary(|a, b| unsigned(a, 16).max_unsigned(unsigned(b, 16))),
        v_min_i16 => u.binary(|a, b| signed(a, 16).min_signed(signed(b, 16))),
        v_max_i16 => u.binary(|a, b| signed(a, 16).max_signed(signed(b, 16))),
        v_med3_u32 => u.ternary(bits::median_unsigned),
        v_med3_i32 => u.ternary(bits::median_signed),
        v_med3_u16 => u.ternary(|a, b, c| bits::median_unsigned(unsigned(a, 16), unsigned(b, 16), unsigned(c, 16))),
        v_med3_i16 => u.ternary(|a, b, c| bits::median_signed(signed(a, 16), signed(b, 16), signed(c, 16))),

        v_cvt_u32_u16 => u.unary(|a| unsigned(a, 16)),
        v_cvt_i32_i16 => u.unary(|a| signed(a, 16)),
        v_cvt_pk_u16_u32 => u.binary(|a, b| bits::pack(a.min_unsigned(W::of(0xffff)), b.min_unsigned(W::of(0xffff)))),
        v_cvt_pk_i16_i32 => u.binary(|a, b| bits::pack(bits::clamp_to_i16(a), bits::clamp_to_i16(b))),
        v_sat_pk_u8_i16 => u.unary(|a| {
            let byte = |half: W| signed(half, 16).max_signed(W::of(0)).min_signed(W::of(0xff));
            byte(a) | byte(a.shift_right(W::of(16))).shift_left(W::of(8))
        }),
        v_sad_u32 => u.ternary(|a, b, c| a.max_unsigned(b).minus(a.min_unsigned(b)).plus(c)),
        _ => return None,
    })
}
