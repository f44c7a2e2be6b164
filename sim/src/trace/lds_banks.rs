//! Counts the passes that an LDS access takes through the banks.

use std::num::NonZeroU64;

use crate::exec::{Access, AccessKey, lanes_of};

const BANKS: usize = 32;

/// The passes of an LDS access through the banks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct LdsPasses {
    /// All passes, with those that conflicts added.
    pub total: u8,
    /// The passes that bank conflicts added.
    pub conflicts: u8,
    /// The dwords in each lane's element beyond the first. Each adds latency.
    pub further_dwords: u8,
    /// For an atomic outside LDS, the most lanes that have one address.
    pub turns: u8,
}

/// Caches the passes of one LDS instruction's last access. Moving all lanes by the same number of elements changes no
/// conflict, and most instructions do only that.
#[derive(Clone, Default)]
pub(crate) struct ConflictCache {
    pattern: Option<NonZeroU64>,
    /// A mask for the offset of an address within an element.
    within: u8,
    /// That offset in the first lane.
    misalignment: u8,
    passes: LdsPasses,
    lanes: u64,
    offsets: Vec<u32>,
    /// Leaves out the passes that conflicts add.
    pub is_conflict_free: bool,
}

impl ConflictCache {
    /// The passes of an access. Lanes of an atomic conflict even on the same address; other lanes share its dword.
    #[inline(always)]
    pub fn passes(&mut self, access: &Access, stores: bool, atomic: bool) -> LdsPasses {
        if self.recall(AccessKey { pattern: access.pattern, first: access.addresses[0] }).is_none() {
            self.compare_lanes(access, stores, atomic);
        }
        self.passes
    }

    /// The cached passes, if the key shows that they apply.
    #[inline(always)]
    pub fn recall(&self, AccessKey { pattern, first }: AccessKey) -> Option<LdsPasses> {
        let is_alike = pattern.is_some() && pattern == self.pattern && first as u8 & self.within == self.misalignment;
        is_alike.then_some(self.passes)
    }

    fn compare_lanes(&mut self, access: &Access, stores: bool, atomic: bool) {
        self.within = element_bytes(access) as u8 - 1;
        (self.pattern, self.misalignment) = (access.pattern, access.addresses[0] as u8 & self.within);
        let origin = access.addresses[access.lds.trailing_zeros() as usize % 64] as u32 & !(element_bytes(access) - 1);
        let mut changed = u32::from(self.lanes != access.lds || self.offsets.is_empty());
        self.offsets.resize(if access.lds >> 32 == 0 { 32 } else { 64 }, 0);
        for (offset, &address) in self.offsets.iter_mut().zip(&access.addresses) {
            let relative = (address as u32).wrapping_sub(origin);
            changed |= std::mem::replace(offset, relative) ^ relative;
        }
        if changed != 0 {
            (self.lanes, self.passes) = (access.lds, count_passes(access, stores, atomic));
            if self.is_conflict_free {
                self.passes.total -= std::mem::take(&mut self.passes.conflicts);
            }
        }
    }
}

impl Access {
    /// The passes that it takes through the LDS banks, and how many of them are due to conflicts.
    pub fn lds_passes(&self, stores: bool, atomic: bool) -> (u32, u32) {
        let passes = count_passes(self, stores, atomic);
        (passes.total.into(), passes.conflicts.into())
    }
}

#[inline]
fn element_bytes(access: &Access) -> u32 {
    access.bytes.clamp(4, 16).next_power_of_two()
}

/// An access is served in phases, each for a fixed set of lanes. A phase takes as many passes as its busiest bank has
/// distinct elements.
fn count_passes(access: &Access, stores: bool, atomic: bool) -> LdsPasses {
    let bytes = element_bytes(access);
    let phases: &[u64] = match bytes {
        4 => &[0xffff_ffff],
        8 => &[0xffff, 0xffff_0000],
        _ if stores => &[0xff, 0xff00, 0xff_0000, 0xff00_0000],
        _ => &[0x00f0_000f, 0x000f_00f0, 0xf000_0f00, 0x0f00_f000],
    };
    let columns = BANKS * 4 / bytes as usize;
    let mut passes = LdsPasses::default();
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
    LdsPasses { total: passes.total * addresses, conflicts: passes.conflicts * addresses, further_dwords, turns: 0 }
}
