//! The bytes that an access touches, lane by lane, and what a store puts there.

use wavesim_isa::{Instruction, Part};

use crate::check::facts::Event;
use crate::exec::lanes_of;

/// One address of one lane.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub lane: usize,
    pub address: u64,
    /// The operand that holds what a store puts there.
    data: usize,
}

impl Event<'_> {
    /// Calls `visit` for every address of these lanes.
    #[inline(always)]
    pub(super) fn for_each_target(&self, mask: u64, mut visit: impl FnMut(Target)) {
        let second = self.access.second.map(|distance| (distance, Instruction::DATA1));
        for (distance, data) in std::iter::once((0, Instruction::DATA)).chain(second) {
            for lane in lanes_of(mask) {
                visit(Target { lane, address: self.access.addresses[lane].wrapping_add_signed(distance), data });
            }
        }
    }

    /// What a store wrote from `offset` bytes into a target, up to the end of that dword.
    #[inline(always)]
    pub(super) fn stored(&self, target: Target, offset: u32) -> u32 {
        let Some(reg) = self.facts.instruction.src[target.data].vgpr() else { return 0 };
        let offset = offset + if reg.part == Part::Hi { 2 } else { 0 };
        self.wave.vgpr(reg.first + (offset / 4).min(u32::from(reg.dwords) - 1) as u8, target.lane) >> (offset % 4 * 8)
    }
}
