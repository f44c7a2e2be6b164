//! From lane addresses to cache lines and LDS bank conflicts.

use std::num::NonZeroU64;
use std::ops::RangeInclusive;

use crate::exec::{Access, Outline, lanes_of};

pub(super) const LINE_BYTES: u64 = 128;

/// Scratch lies above every address that a kernel can name.
pub(super) const SCRATCH_BASE: u64 = 1 << 60;

const BANKS: usize = 32;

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
        // The dwords of 32 lanes are then one line.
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

/// The stretches of global memory that one instruction's lanes cover, from the first lane's address.
#[derive(Clone, Default)]
pub(in crate::timing) struct Coverage {
    layout: Option<NonZeroU64>,
    /// In order, and so far apart that no two share a line.
    stretches: Vec<RangeInclusive<i64>>,
    /// Of the last access that had no layout.
    lines: Vec<u64>,
}

impl Coverage {
    /// As [`coalesce`], which this saves for an access whose lanes lie as the last one's did.
    #[inline(always)]
    pub fn lines(&mut self, access: &Access, wave_lanes: u64, mut add: impl FnMut(u64)) {
        if access.layout.is_none() {
            coalesce(access, wave_lanes, &mut self.lines);
            return self.lines.iter().copied().for_each(add);
        }
        if access.layout != self.layout {
            self.learn(access);
        }
        let line = |distance: &i64| access.addresses[0].wrapping_add_signed(*distance) / LINE_BYTES;
        for stretch in &self.stretches {
            (line(stretch.start())..line(stretch.end()) + 1).for_each(&mut add);
        }
    }

    fn learn(&mut self, access: &Access) {
        let starts =
            lanes_of(access.global).map(|lane| access.addresses[lane].wrapping_sub(access.addresses[0]) as i64);
        self.layout = access.layout;
        self.stretches.clear();
        self.stretches.extend(starts.map(|start| start..=start + i64::from(access.bytes) - 1));
        self.stretches.sort_unstable_by_key(|stretch| *stretch.start());
        self.stretches.dedup_by(|next, last| {
            let joins = next.start() - last.end() <= LINE_BYTES as i64;
            if joins {
                *last = *last.start()..=*next.end();
            }
            joins
        });
    }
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
pub(in crate::timing) fn most_on_one_address(access: &Access) -> u8 {
    let (mut addresses, count) = ([0; 64], access.global.count_ones() as usize);
    addresses.iter_mut().zip(lanes_of(access.global)).for_each(|(address, lane)| *address = access.addresses[lane]);
    addresses[..count].sort_unstable();
    addresses[..count].chunk_by(u64::eq).map(<[u64]>::len).max().unwrap_or(0) as u8
}

/// The passes of an LDS access through the banks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::timing) struct Passes {
    pub total: u8,
    /// Those that conflicts added.
    pub conflicts: u8,
    /// The dwords of an element after its first.
    pub further_dwords: u8,
    /// For an atomic outside LDS, the most lanes that have one address.
    pub turns: u8,
}

/// The last address pattern of one LDS instruction. Moving all lanes by the same amount changes no conflict, and
/// most instructions do only that.
#[derive(Clone, Default)]
pub(in crate::timing) struct Pattern {
    layout: Option<NonZeroU64>,
    /// The bits of an address within an element, and what they were in the first lane.
    within: u8,
    misalignment: u8,
    passes: Passes,
    lanes: u64,
    offsets: Vec<u32>,
}

impl Pattern {
    /// Lanes of an atomic take turns even on one address; other lanes share a dword.
    #[inline(always)]
    pub fn passes(&mut self, access: &Access, stores: bool, atomic: bool) -> Passes {
        if self.recall(Outline { layout: access.layout, first: access.addresses[0] }).is_none() {
            self.compare_lanes(access, stores, atomic);
        }
        self.passes
    }

    /// The passes of an access that is like the last.
    #[inline(always)]
    pub fn recall(&self, Outline { layout, first }: Outline) -> Option<Passes> {
        let is_alike = layout.is_some() && layout == self.layout && first as u8 & self.within == self.misalignment;
        is_alike.then_some(self.passes)
    }

    fn compare_lanes(&mut self, access: &Access, stores: bool, atomic: bool) {
        self.within = element_bytes(access) as u8 - 1;
        (self.layout, self.misalignment) = (access.layout, access.addresses[0] as u8 & self.within);
        let origin = access.addresses[access.lds.trailing_zeros() as usize % 64] as u32 & !(element_bytes(access) - 1);
        let mut changed = u32::from(self.lanes != access.lds || self.offsets.is_empty());
        self.offsets.resize(if access.lds >> 32 == 0 { 32 } else { 64 }, 0);
        for (offset, &address) in self.offsets.iter_mut().zip(&access.addresses) {
            let relative = (address as u32).wrapping_sub(origin);
            changed |= std::mem::replace(offset, relative) ^ relative;
        }
        if changed != 0 {
            (self.lanes, self.passes) = (access.lds, count_passes(access, stores, atomic));
        }
    }
}

#[inline]
fn element_bytes(access: &Access) -> u32 {
    access.bytes.clamp(4, 16).next_power_of_two()
}

/// An access is served in phases, and only lanes of one phase can conflict.
fn count_passes(access: &Access, stores: bool, atomic: bool) -> Passes {
    let bytes = element_bytes(access);
    let phases: &[u64] = match bytes {
        4 => &[0xffff_ffff],
        8 => &[0xffff, 0xffff_0000],
        _ if stores => &[0xff, 0xff00, 0xff_0000, 0xff00_0000],
        _ => &[0x00f0_000f, 0x000f_00f0, 0xf000_0f00, 0x0f00_f000],
    };
    let columns = BANKS * 4 / bytes as usize;
    let mut passes = Passes::default();
    let halves = phases.iter().flat_map(|&phase| [phase, phase << 32]);
    for lanes in halves.map(|phase| phase & access.lds).filter(|&lanes| lanes != 0) {
        let (mut elements, mut seen, mut depth) = ([0; 32], 0, [0u8; BANKS]);
        for lane in lanes_of(lanes) {
            let element = access.addresses[lane] as u32 >> bytes.ilog2();
            let column = &mut depth[element as usize & (columns - 1)];
            if atomic || *column == 0 || !elements[..seen].contains(&element) {
                elements[seen] = element;
                seen += 1;
                *column += 1;
            }
        }
        let deepest = depth.into_iter().max().unwrap_or(1);
        passes.total += deepest;
        passes.conflicts += deepest - 1;
    }
    let addresses = 1 + u8::from(access.second.is_some());
    let further_dwords = (access.bytes.saturating_sub(1) / 4) as u8;
    Passes { total: passes.total * addresses, conflicts: passes.conflicts * addresses, further_dwords, turns: 0 }
}
