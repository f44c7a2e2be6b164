//! A few instructions that every x86-64 processor has and the compiler does not find, with plain code for other hosts.
//!
//! Each is `unsafe` only in that it needs SSE2, which is part of x86-64.

/// Prefetches a value into the host's caches.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_start(value, size_of_val(value));
}

/// Prefetches the first `bytes` of a value.
#[inline(always)]
pub(crate) fn prefetch_start<T: ?Sized>(value: &T, bytes: usize) {
    (0..bytes.div_ceil(64)).for_each(|line| prefetch_after(value, 64 * line));
}

/// Prefetches the cache line that is `bytes` after the start of a value. It may lie beyond the value's end.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch_after<T: ?Sized>(value: &T, bytes: usize) {
    let _line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(bytes);
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
    }
}

/// Computes `value as i64` for a value that is known to be in range, without the code that saturates.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn truncate(value: f64) -> i64 {
    // SAFETY: every x86-64 processor has SSE2, and the instruction is defined for any value.
    #[cfg(target_arch = "x86_64")]
    return unsafe { std::arch::x86_64::_mm_cvttsd_si64(std::arch::x86_64::_mm_set_sd(value)) };
    #[cfg(not(target_arch = "x86_64"))]
    return value as i64;
}

/// Computes `values.iter().position(|&value| value == wanted)`, which the compiler does not vectorise.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn position_among_eight(values: &[u32; 8], wanted: u32) -> Option<usize> {
    // SAFETY: every x86-64 processor has SSE2.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{__m128i, _mm_cmpeq_epi32, _mm_movemask_epi8, _mm_packs_epi32};
        let ([low, high], wanted): ([__m128i; 2], _) = (bytemuck::cast(*values), bytemuck::cast([wanted; 4]));
        let pairs = _mm_movemask_epi8(_mm_packs_epi32(_mm_cmpeq_epi32(low, wanted), _mm_cmpeq_epi32(high, wanted)));
        (pairs != 0).then(|| pairs.trailing_zeros() as usize / 2 % 8)
    }
    #[cfg(not(target_arch = "x86_64"))]
    values.iter().position(|&value| value == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_do_as_the_plain_code_does() {
        for value in [-1e15, -128.5, -0.25, 0.0, 0.999, 1.0, 4_294_967_296.5, 1e18] {
            assert_eq!(truncate(value), value as i64);
        }
        let values = [7, u32::MAX, 0x8000, 7, 0, 0x1_0007, 1 << 31, 3];
        for wanted in values.into_iter().chain([1, 0xffff, 0x7_0000]) {
            assert_eq!(position_among_eight(&values, wanted), values.iter().position(|&value| value == wanted));
        }
    }
}
