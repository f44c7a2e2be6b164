//! Detects waves of a workgroup that touch the same LDS between two barriers.

use wavesim_isa::{Class, Format, Program};

use crate::exec::events::Access;
use crate::exec::wave::lanes_of;

/// Loads are tracked in granules of this many bytes.
const LOAD_GRANULE: u32 = 16;

/// What a workgroup has done in LDS since its last barrier.
#[derive(Default)]
pub(in crate::exec) struct LdsPhase {
    /// For each dword, a bit for each wave that has stored to it. All entries from `stored_end` on are zero.
    writers: Vec<u32>,
    stored_end: usize,
    /// A bit for each granule that may have been loaded. A load marks everything from its lowest address to its
    /// highest.
    loaded: Vec<u64>,
}

impl LdsPhase {
    /// Records one wave's access. `lds_bytes` is the size of the allocation, a multiple of 1 KiB.
    #[inline(always)]
    pub fn record(&mut self, wave: u32, access: &Access, stores: bool, lds_bytes: u32) {
        if self.writers.is_empty() {
            self.loaded = vec![0; lds_bytes.div_ceil(64 * LOAD_GRANULE) as usize];
            self.writers = vec![0; lds_bytes as usize / 4];
        }
        for distance in std::iter::once(0).chain(access.second) {
            match stores {
                true => self.store(1 << wave, access, distance as u32),
                false => self.load(access, distance as u32),
            }
        }
    }

    #[inline(always)]
    fn store(&mut self, writer: u32, access: &Access, distance: u32) {
        let (_, highest, any_bits) = address_bounds(access, distance);
        let all_writers = &mut self.writers[..];
        // The last byte is in a dword of its own only if the access is not aligned.
        let last = (!any_bits.is_multiple_of(4)).then_some(access.bytes - 1);
        for offset in (0..access.bytes).step_by(4).chain(last).map(|offset| offset.wrapping_add(distance)) {
            for_each_address(access, |address| {
                if let Some(writers) = all_writers.get_mut(address.wrapping_add(offset) as usize / 4) {
                    *writers |= writer;
                }
            });
        }
        self.stored_end = self.stored_end.max((highest as usize + access.bytes as usize).div_ceil(4));
    }

    #[inline(always)]
    fn load(&mut self, access: &Access, distance: u32) {
        let (lowest, highest, _) = address_bounds(access, distance);
        let (first, last) = (lowest / LOAD_GRANULE, highest.saturating_add(access.bytes - 1) / LOAD_GRANULE);
        for (word, bits) in (first / 64..last / 64 + 1).zip(self.loaded.iter_mut().skip(first as usize / 64)) {
            *bits |= u64::MAX << first.saturating_sub(64 * word) & u64::MAX >> (64 * word + 63).saturating_sub(last);
        }
    }

    /// Clears the record for the next phase. Returns true if two waves stored to one dword in this one, or if anything
    /// that was stored may also have been loaded.
    #[inline(always)]
    pub fn end(&mut self) -> bool {
        let (end, mut shows) = (std::mem::take(&mut self.stored_end), false);
        let words = self.loaded.iter().zip(self.writers.as_chunks_mut::<{ 64 * LOAD_GRANULE as usize / 4 }>().0);
        for (&loaded, writers) in words.take(end.div_ceil(64 * LOAD_GRANULE as usize / 4)) {
            let (any, several) =
                writers.iter().fold((0, 0), |(any, several), &set| (any | set, several | set & set.wrapping_sub(1)));
            let pieces = writers.as_chunks::<{ LOAD_GRANULE as usize / 4 }>().0;
            shows |= several != 0 || any != 0 && lanes_of(loaded).any(|piece| pieces[piece] != [0; _]);
            writers.fill(0);
        }
        self.loaded.fill(0);
        shows
    }
}

#[inline(always)]
fn for_each_address(access: &Access, mut visit: impl FnMut(u32)) {
    match access.lds {
        0xffff_ffff => access.addresses[..32].iter().for_each(|&address| visit(address as u32)),
        lanes => lanes_of(lanes).for_each(|lane| visit(access.addresses[lane] as u32)),
    }
}

/// Returns the lowest address, the highest, and the OR of all addresses.
#[inline(always)]
fn address_bounds(access: &Access, distance: u32) -> (u32, u32, u32) {
    let (mut lowest, mut highest, mut bits) = (u32::MAX, 0, 0);
    for_each_address(access, |address| {
        let address = address.wrapping_add(distance);
        (lowest, highest, bits) = (lowest.min(address), highest.max(address), bits | address);
    });
    (lowest, highest, bits)
}

/// For each statement, whether a wave that is there may change LDS before it reaches a barrier.
pub(super) fn may_store_before_barrier(program: &Program) -> Vec<bool> {
    let mut predecessors = vec![Vec::new(); program.code.len()];
    let mut changing = Vec::new();
    for (index, statement) in program.code.iter().enumerate() {
        let opcode = statement.instruction.opcode;
        let changes = match opcode.class() {
            Class::Barrier => continue,
            Class::LdsLoad | Class::LdsPermute => false,
            Class::VmemStore | Class::VmemAtomic => opcode.format() == Format::Flat,
            // A call or a return may lead anywhere.
            Class::Branch => !opcode.is_relative_branch() || opcode.is_call(),
            class => class.is_lds(),
        };
        changing.extend(changes.then_some(index));
        program.successors(index).for_each(|next| predecessors[next].push(index));
    }
    let mut may = vec![false; program.code.len()];
    while let Some(index) = changing.pop() {
        if !std::mem::replace(&mut may[index], true) {
            changing.append(&mut predecessors[index]);
        }
    }
    may
}
