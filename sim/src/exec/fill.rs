//! The contents of registers, LDS and scratch before anything is written to them.

use crate::launch::Fill;

/// Each kind of storage gets garbage of its own.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Sgprs,
    Vgprs,
    Lds,
    Scratch,
}

/// What dword `n` of a place holds before anything is written to it.
#[inline]
pub(super) fn initial_dword(fill: Fill, place: Place, n: usize) -> u32 {
    let seed = match fill {
        Fill::Zero => return 0,
        Fill::Ones => return u32::MAX,
        Fill::Garbage(seed) => seed,
    };
    let key = (seed.wrapping_mul(4).wrapping_add(place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    // This is a counter-based hash, with two rounds of multiply and xor-shift.
    let mut bits = (n as u32).wrapping_mul(0x9e37_79b1).wrapping_add(key);
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}
