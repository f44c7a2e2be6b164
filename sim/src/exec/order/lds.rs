//! Whether the waves of a workgroup meet in LDS between two barriers.

use crate::exec::{Access, lanes_of};

/// Loads are followed in pieces of this many bytes.
const PIECE: u32 = 16;

/// What a workgroup has done in LDS since its last barrier.
#[derive(Default)]
pub(in crate::exec) struct LdsPhase {
    /// By dword, a bit for each wave that has stored to it. Only those before `stored_end` have any.
    writers: Vec<u32>,
    stored_end: usize,
    /// A bit for each piece. A load counts for all between its lowest address and its highest.
    loaded: Vec<u64>,
}

impl LdsPhase {
    /// `lds_bytes` is the allocation, in whole KiB.
    #[inline(always)]
    pub fn note(&mut self, wave: u32, access: &Access, stores: bool, lds_bytes: u32) {
        if self.writers.is_empty() {
            self.loaded = vec![0; lds_bytes.div_ceil(64 * PIECE) as usize];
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
        let (_, highest, any_bits) = survey(access, distance);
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
        let (lowest, highest, _) = survey(access, distance);
        let (first, last) = (lowest / PIECE, highest.saturating_add(access.bytes - 1) / PIECE);
        for (word, bits) in (first / 64..last / 64 + 1).zip(self.loaded.iter_mut().skip(first as usize / 64)) {
            *bits |= u64::MAX << first.saturating_sub(64 * word) & u64::MAX >> (64 * word + 63).saturating_sub(last);
        }
    }

    /// Starts the next phase, and returns whether the order may have shown in this one.
    #[inline(always)]
    pub fn end(&mut self) -> bool {
        let (end, mut shows) = (std::mem::take(&mut self.stored_end), false);
        let words = self.loaded.iter().zip(self.writers.as_chunks_mut::<{ 64 * PIECE as usize / 4 }>().0);
        for (&loaded, writers) in words.take(end.div_ceil(64 * PIECE as usize / 4)) {
            let (any, several) =
                writers.iter().fold((0, 0), |(any, several), &set| (any | set, several | set & set.wrapping_sub(1)));
            let pieces = writers.as_chunks::<{ PIECE as usize / 4 }>().0;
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

/// The lowest address, the highest, and all their bits together.
#[inline(always)]
fn survey(access: &Access, distance: u32) -> (u32, u32, u32) {
    let (mut lowest, mut highest, mut bits) = (u32::MAX, 0, 0);
    for_each_address(access, |address| {
        let address = address.wrapping_add(distance);
        (lowest, highest, bits) = (lowest.min(address), highest.max(address), bits | address);
    });
    (lowest, highest, bits)
}
