//! The integer operations on packed bytes and nibbles.

/// The sum of the products of `BITS`-wide elements, each operand signed or not.
#[inline(always)]
pub(crate) fn dot<const BITS: u32>(a: u32, b: u32, signed: [bool; 2]) -> i32 {
    let element = |word: u32, n: u32, signed: bool| {
        let sign = u32::from(signed) << (BITS - 1);
        ((word >> (n * BITS) & ((1 << BITS) - 1)) ^ sign) as i32 - sign as i32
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
