//! Integer and bit operations, shared by the scalar and the vector unit.

/// A count of bits, or all ones where there was no bit to find.
#[inline(always)]
fn or_none(count: u32, width: u32) -> u32 {
    if count == width { u32::MAX } else { count }
}

#[inline(always)]
pub(crate) fn leading_zeros(value: u32) -> u32 {
    or_none(value.leading_zeros(), 32)
}

#[inline(always)]
pub(crate) fn trailing_zeros(value: u32) -> u32 {
    or_none(value.trailing_zeros(), 32)
}

#[inline(always)]
pub(crate) fn leading_signs(value: i32) -> u32 {
    leading_zeros((value ^ value >> 31) as u32)
}

pub(crate) fn leading_zeros_64(value: u64) -> u32 {
    or_none(value.leading_zeros(), 64)
}

pub(crate) fn trailing_zeros_64(value: u64) -> u32 {
    or_none(value.trailing_zeros(), 64)
}

/// `width` ones, for a width of up to 31.
#[inline(always)]
pub(crate) fn ones(width: u32) -> u32 {
    (1 << (width & 31)) - 1
}

#[inline(always)]
pub(crate) fn extract_signed(value: i32, offset: u32, width: u32) -> i32 {
    let spare = width.wrapping_neg() & 31;
    if width & 31 == 0 { 0 } else { value >> (offset & 31) << spare >> spare }
}

#[inline(always)]
pub(crate) fn u24(value: u32) -> u32 {
    value & 0xff_ffff
}

#[inline(always)]
pub(crate) fn i24(value: i32) -> i32 {
    value << 8 >> 8
}

#[inline(always)]
pub(crate) fn pack(low: u32, high: u32) -> u32 {
    low & 0xffff | high << 16
}

/// 32 bits of `high:low`, from bit `shift`.
#[inline(always)]
pub(crate) fn align(high: u32, low: u32, shift: u32) -> u32 {
    low >> (shift & 31) | high << 1 << (!shift & 31)
}

#[inline(always)]
pub(crate) fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    a.min(b).max(a.max(b).min(c))
}

/// `v_perm_b32`: each byte of `selectors` picks a byte of `high:low`, a sign, or a constant.
#[inline(always)]
pub(crate) fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let mut result = 0;
    for byte in 0..4 {
        let selector = selectors >> (8 * byte) & 0xff;
        let copied = if selector & 4 == 0 { low } else { high } >> (8 * (selector & 3));
        let signed = if selector & 2 == 0 { low } else { high } << (16 * (!selector & 1));
        let picked = if selector < 8 { copied } else { (signed as i32 >> 31) as u32 };
        let constant = if selector == 12 { 0 } else { 0xff };
        result |= (if selector < 12 { picked } else { constant } & 0xff) << (8 * byte);
    }
    result
}

/// The sum of the products of `BITS`-wide elements, each operand signed or not.
#[inline(always)]
pub(crate) fn dot<const BITS: u32>(a: u32, b: u32, signed: [bool; 2]) -> i32 {
    let element = |word: u32, n: u32, signed: bool| {
        let sign = u32::from(signed) << (BITS - 1);
        ((word >> (n * BITS) & ones(BITS)) ^ sign) as i32 - sign as i32
    };
    let mut sum = 0;
    for n in 0..32 / BITS {
        sum += element(a, n, signed[0]) * element(b, n, signed[1]);
    }
    sum
}

/// The sum of the bytes' absolute differences. `masked` leaves out those whose reference is zero.
#[inline(always)]
pub(crate) fn byte_distance(value: u32, reference: u32, masked: bool) -> u32 {
    let mut sum = 0;
    for shift in [0, 8, 16, 24] {
        let (a, b) = (value >> shift & 0xff, reference >> shift & 0xff);
        sum += if masked && b == 0 { 0 } else { a.abs_diff(b) };
    }
    sum
}

/// The average of each pair of bytes, rounded up where the low bit of that byte of `round` is set.
pub(crate) fn average_bytes(a: u32, b: u32, round: u32) -> u32 {
    let average = |shift: u32| ((a >> shift & 0xff) + (b >> shift & 0xff) + (round >> shift & 1)) >> 1 << shift;
    average(0) | average(8) | average(16) | average(24)
}

/// A bit for each group of four bits that has any set.
pub(crate) fn quad_mask(value: u64) -> u64 {
    (0..16).map(|quad| u64::from(value >> (4 * quad) & 15 != 0) << quad).sum()
}

/// Each bit repeated `times` times.
pub(crate) fn replicate_bits(value: u64, times: u32) -> u64 {
    (0..64 / times).map(|bit| ((value >> bit & 1) * u64::from(ones(times))) << (bit * times)).sum()
}

/// This works on the two dwords separately, as the registers hold them, which saves pairing them up.
#[inline(always)]
pub(crate) fn shift_left_64(count: u32, value: u64) -> u64 {
    let (low, high, within) = (value as u32, (value >> 32) as u32, count & 31);
    let (low, high) = (low << within, high << within | low >> 1 >> (31 - within));
    let (low, high) = if count & 32 == 0 { (low, high) } else { (0, low) };
    u64::from(high) << 32 | u64::from(low)
}
