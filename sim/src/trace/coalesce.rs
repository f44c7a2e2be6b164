//! Coalesces the addresses of an access's lanes into cache lines.

use std::num::NonZeroU64;
use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use crate::exec::{Access, lanes_of};

pub(crate) const LINE_BYTES: u64 = 128;

/// Scratch is given addresses from here, above every address that a kernel can name.
pub(crate) const SCRATCH_BASE: u64 = 1 << 60;

/// Lists the lines that an access touches in global memory and in scratch, in order and each once.
#[inline(always)]
fn coalesce(access: &Access, wave_lanes: u64, lines: &mut Vec<u64>) {
    let bytes = u64::from(access.bytes.max(1));
    lines.clear();
    let span = |address: u64, bytes: u64| address / LINE_BYTES..address.saturating_add(bytes - 1) / LINE_BYTES + 1;
    if let Some(length) = contiguous(access).filter(|_| access.scratch == 0) {
        return span(access.addresses[0], length).for_each(|line| lines.push(line));
    }
    let (mut ascending, mut last) = (true, None);
    let mut add = |line: u64| {
        if last != Some(line) {
            ascending &= last < Some(line);
            last = Some(line);
            lines.push(line);
        }
    };
    for lane in lanes_of(access.global) {
        let span = span(access.addresses[lane], bytes);
        add(span.start);
        if span.end - span.start > 1 {
            span.for_each(&mut add);
        }
    }
    // Scratch interleaves the lanes dword by dword.
    let mut in_scratch = access.scratch & !access.out_of_range;
    if access.uniform_scratch().is_some() {
        // The dwords of 32 lanes then fill one line, so one lane of each half can stand for them.
        in_scratch = u64::from(in_scratch as u32 != 0) | u64::from(in_scratch >> 32 != 0) << 32;
    }
    for dword in 0..bytes.div_ceil(4) {
        for lane in lanes_of(in_scratch) {
            let place = (access.addresses[lane] / 4 + dword).wrapping_mul(wave_lanes).wrapping_add(lane as u64);
            add(SCRATCH_BASE.wrapping_add(place.wrapping_mul(4)) / LINE_BYTES);
        }
    }
    if !ascending {
        lines.sort_unstable();
        lines.dedup();
    }
}

/// Coalesces the accesses of one statement, and caches the work for as long as their lane pattern stays the same.
#[derive(Clone, Default)]
pub(crate) struct Coalescer {
    pattern: Option<NonZeroU64>,
    /// The byte ranges that the lanes cover, relative to the first lane's address. They are sorted, and so far apart
    /// that no two share a line.
    ranges: Vec<RangeInclusive<i64>>,
    /// A buffer for the lines of an access that has no pattern.
    lines: Vec<u64>,
    /// Lists only as many lines as the lanes' bytes would fill if they lay side by side.
    pub is_ideal: bool,
}

impl Coalescer {
    /// Passes the lines that [`coalesce`] would list to `add`.
    #[inline(always)]
    pub fn lines(&mut self, access: &Access, wave_lanes: u64, mut add: impl FnMut(u64)) {
        if access.pattern.is_none() || self.is_ideal {
            coalesce(access, wave_lanes, &mut self.lines);
            if self.is_ideal {
                keep_needed_lines(access, &mut self.lines);
            }
            return self.lines.iter().copied().for_each(add);
        }
        if access.pattern != self.pattern {
            self.learn(access);
        }
        let line = |distance: &i64| access.addresses[0].wrapping_add_signed(*distance) / LINE_BYTES;
        for range in &self.ranges {
            (line(range.start())..line(range.end()) + 1).for_each(&mut add);
        }
    }

    fn learn(&mut self, access: &Access) {
        let starts =
            lanes_of(access.global).map(|lane| access.addresses[lane].wrapping_sub(access.addresses[0]) as i64);
        self.pattern = access.pattern;
        let mut starts: ArrayVec<i64, 64> = starts.collect();
        starts.sort_unstable();
        let bytes = i64::from(access.bytes);
        let together = starts.chunk_by(|earlier, later| later - (earlier + bytes - 1) <= LINE_BYTES as i64);
        self.ranges.clear();
        self.ranges.extend(together.map(|starts| starts[0]..=starts[starts.len() - 1] + bytes - 1));
    }
}

impl Access {
    /// The size of a cache line in bytes.
    pub const LINE_BYTES: u64 = LINE_BYTES;

    /// How many cache lines of global memory it touches.
    pub fn global_lines(&self) -> u64 {
        let mut lines = Vec::new();
        coalesce(self, 64, &mut lines);
        lines.iter().filter(|&&line| line < SCRATCH_BASE / LINE_BYTES).count() as u64
    }

    /// How many bytes of global memory it uses. Lanes with one address count once.
    pub fn global_bytes(&self) -> u64 {
        let mut addresses: arrayvec::ArrayVec<u64, 64> =
            lanes_of(self.global).map(|lane| self.addresses[lane]).collect();
        addresses.sort_unstable();
        addresses.chunk_by(u64::eq).count() as u64 * u64::from(self.bytes)
    }
}

/// Keeps every n-th line. Which ones they are follows from where in its line the access starts. So the accesses to the
/// columns of a matrix still touch all of its lines between them, as those to its rows would.
#[cold]
fn keep_needed_lines(access: &Access, lines: &mut Vec<u64>) {
    let needed = access.global_bytes().div_ceil(LINE_BYTES) as usize;
    let Some(step @ 2..) = lines.len().checked_div(needed) else { return };
    let first = access.addresses[access.global.trailing_zeros() as usize] % LINE_BYTES / u64::from(access.bytes);
    *lines = lines.iter().copied().skip(first as usize % step).step_by(step).collect();
}

/// The bytes covered, if all the lanes of a wave lie one after another.
#[inline(always)]
fn contiguous(access: &Access) -> Option<u64> {
    let lanes = [(u64::from(u32::MAX), 32), (u64::MAX, 64)].into_iter().find(|&(all, _)| all == access.global)?.1;
    let (addresses, bytes) = (&access.addresses[..lanes], u64::from(access.bytes.max(1)));
    let steps = addresses.iter().zip(&addresses[1..]).fold(0, |other, (a, b)| other | (b.wrapping_sub(*a) ^ bytes));
    (steps == 0).then_some(bytes * lanes as u64)
}

/// The most lanes of a global access that have one address.
pub(crate) fn most_on_one_address(access: &Access) -> u8 {
    let (mut addresses, count) = ([0; 64], access.global.count_ones() as usize);
    addresses.iter_mut().zip(lanes_of(access.global)).for_each(|(address, lane)| *address = access.addresses[lane]);
    addresses[..count].sort_unstable();
    addresses[..count].chunk_by(u64::eq).map(<[u64]>::len).max().unwrap_or(0) as u8
}
