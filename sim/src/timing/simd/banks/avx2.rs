//! Serves all of an instruction's reads at once, with a vector lane for each entry of the operand cache, and then for
//! each bank.
//!
//! Its `unsafe` calls enter code for AVX2, after a [`Host`](crate::exec::Host) has vouched for that.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::model::{BankReads, Banks, Counts, Request};
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{BANKS, UNUSED};

/// Serves a request. Returns `None`, with nothing done, if the host lacks AVX2 or the order of the reads might matter.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn read(banks: &mut Banks, request: Request<'_>, elapsed: i16) -> Option<BankReads> {
    (request.reads.has_entries && banks.host.has_avx2()).then_some(())?;
    // SAFETY: the host has AVX2.
    unsafe { read_entries(banks, request, elapsed) }
}

/// Does the same for reads that are known to miss the cache.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn read_again(banks: &mut Banks, reads: Counts, earliest: Cycle) -> Option<Cycle> {
    (u32::from_ne_bytes(reads) & 0xfcfc_fcfc == 0 && banks.host.has_avx2()).then_some(())?;
    // SAFETY: the host has AVX2.
    if reads == [0; BANKS] {
        Some(LONG_AGO)
    } else {
        unsafe { read_ports(banks, cast(reads.map(u64::from)), earliest) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn read_entries(banks: &mut Banks, request: Request<'_>, elapsed: i16) -> Option<BankReads> {
    let counts = look_up(banks, request, elapsed)?;
    if _mm256_testz_si256(counts, counts) != 0 {
        return Some(BankReads { reads: [0; BANKS], last_read: LONG_AGO });
    }
    let low_dwords = _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(counts, cast([0, 2, 4, 6, 0, 0, 0, 0])));
    let reads: Counts = cast(_mm_cvtsi128_si32(_mm_shuffle_epi8(low_dwords, _mm_cvtsi32_si128(0x0c08_0400))));
    let last_read = read_ports(banks, counts, request.earliest);
    Some(BankReads { reads, last_read: last_read.unwrap_or_else(|| banks.read_ports(reads, request.earliest)) })
}

/// The bytes of a shuffle that gives each position of a bank the key of another.
const fn rotation(from: [u8; 3]) -> [u8; 32] {
    let (mut bytes, mut at) = ([0x80; 32], 0);
    while at < 32 {
        if at % 8 < 6 {
            bytes[at] = at as u8 & 9 | from[at % 8 / 2] << 1;
        }
        at += 1;
    }
    bytes
}

/// Returns how often each bank must be read.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up(banks: &mut Banks, request: Request<'_>, elapsed: i16) -> Option<__m256i> {
    let (zero, by_entry, keys): (_, __m256i, __m256i) =
        (_mm256_setzero_si256(), cast(request.reads.by_entry), cast(banks.keys));
    let unused = _mm256_srai_epi16::<15>(by_entry);
    let wanted = _mm256_and_si256(by_entry, _mm256_set1_epi16((UNUSED | 0xff) as i16));
    let wanted = _mm256_or_si256(wanted, _mm256_set1_epi32(cast(request.tag.0)));

    let turns = _mm256_and_si256(by_entry, _mm256_set1_epi16(((request.forwarded & 0x3f) << 8) as i16));
    let not_forwarded = _mm256_cmpeq_epi16(turns, zero);

    // A register that is cached under another position may be evicted by an earlier read, so the order matters.
    let next = _mm256_shuffle_epi8(keys, cast(const { rotation([1, 2, 0]) }));
    let last = _mm256_shuffle_epi8(keys, cast(const { rotation([2, 0, 1]) }));
    let elsewhere = _mm256_or_si256(_mm256_cmpeq_epi16(wanted, next), _mm256_cmpeq_epi16(wanted, last));
    if _mm256_movemask_epi8(_mm256_and_si256(elsewhere, not_forwarded)) != 0 {
        return None;
    }

    let stays = _mm256_or_si256(unused, _mm256_and_si256(_mm256_cmpeq_epi16(wanted, keys), not_forwarded));
    let new_waits = _mm256_blendv_epi8(_mm256_set1_epi16(i16::MIN), cast(banks.delays), not_forwarded);
    let waits = _mm256_subs_epi16(cast(banks.waits), _mm256_set1_epi16(elapsed));
    banks.keys = cast(_mm256_blendv_epi8(wanted, keys, unused));
    banks.waits = cast(_mm256_blendv_epi8(new_waits, waits, stays));

    let cached = _mm256_andnot_si256(_mm256_cmpgt_epi16(waits, zero), stays);
    let needed = _mm256_andnot_si256(_mm256_or_si256(cached, unused), not_forwarded);
    Some(_mm256_sad_epu8(_mm256_srli_epi16::<15>(needed), zero))
}

/// Gives each bank's reads their cycles, and returns the last. Some count must be above zero, and none above three.
/// Returns `None`, with nothing done, if memory instructions hold a bank beyond what the window shows.
#[inline]
#[target_feature(enable = "avx2")]
fn read_ports(banks: &mut Banks, counts: __m256i, earliest: Cycle) -> Option<Cycle> {
    let (zero, free, from): (_, __m256i, _) = (_mm256_setzero_si256(), cast(banks.free), _mm256_set1_epi64x(earliest));
    let start = _mm256_blendv_epi8(from, free, _mm256_cmpgt_epi64(free, from));
    let end = match banks.last_taken < earliest {
        true => _mm256_add_epi64(start, counts),
        false => end_among_taken(banks, start, counts)?,
    };
    let is_read = _mm256_cmpgt_epi64(counts, zero);
    banks.free = cast(_mm256_blendv_epi8(free, end, is_read));

    let spans = _mm256_and_si256(_mm256_sub_epi64(end, from), is_read);
    let spans = _mm_max_epu32(_mm256_castsi256_si128(spans), _mm256_extracti128_si256::<1>(spans));
    let longest = _mm_cvtsi128_si32(_mm_max_epu32(spans, _mm_unpackhi_epi64(spans, spans))) as u32;
    Some(earliest + Cycle::from(longest) - 1)
}

/// The cycle after each bank's last read, when memory instructions have taken some of the cycles.
#[inline]
#[target_feature(enable = "avx2")]
fn end_among_taken(banks: &Banks, start: __m256i, counts: __m256i) -> Option<__m256i> {
    let (zero, in_window) = (_mm256_setzero_si256(), _mm256_sub_epi64(start, cast(banks.windows)));
    let taken = _mm256_srlv_epi64(cast(banks.taken), in_window);
    let mut open = _mm256_andnot_si256(taken, _mm256_set1_epi64x(i32::MAX.into()));
    // Each read but the last clears the lowest open bit, by `x & (x - 1)`. A true comparison supplies the -1.
    for earlier in [1, 2] {
        open = _mm256_and_si256(open, _mm256_add_epi64(open, _mm256_cmpgt_epi64(counts, _mm256_set1_epi64x(earlier))));
    }
    let unknown = _mm256_or_si256(in_window, _mm256_cmpeq_epi64(open, zero));
    if _mm256_movemask_pd(_mm256_castsi256_pd(unknown)) != 0 {
        return None;
    }
    // The exponent of a power of two is the number of its bit, plus 127.
    let lowest = _mm256_and_si256(open, _mm256_sub_epi64(zero, open));
    let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(lowest)));
    Some(_mm256_add_epi64(_mm256_sub_epi64(start, _mm256_set1_epi64x(126)), exponent))
}
