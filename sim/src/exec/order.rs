//! Notices when the order of the waves may show in the result.
//!
//! It cannot, if no wave sees what another stores, unless a barrier lies between the two, and no two store different
//! values to one place. Any order then gives the values of any other, so the timing model need not dictate one.
//! The tests here are quick and err on the side of "may show".

use wavesim_isa::{Class, Program};

use super::code::Grain;
use super::wave::Remarks;
use super::{Access, Machine, Options, lanes_of, untimed};
use crate::Launch;

/// Loads are followed in pieces of this many bytes.
const PIECE: u32 = 16;

/// What a workgroup has done in LDS since its last barrier.
#[derive(Default)]
pub(super) struct LdsPhase {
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

impl Machine<'_> {
    /// From now on, [`order_may_show`](Self::order_may_show) can tell. No workgroup may have started.
    pub(crate) fn watch_order(&mut self) {
        self.grain = Grain::Straight;
        self.watches_lds = self.launch.waves_per_group(self.program) > 1 && self.lds.allocated() > 0;
    }

    /// In what has been executed, but for LDS accesses since a workgroup's last barrier.
    pub(crate) fn order_may_show(&self) -> bool {
        self.remarks.intersects(Remarks::LDS_ORDER_MAY_SHOW | Remarks::READ_CLOCK) || self.memory.order_may_show()
    }
}

/// Whether the order may show in the first two workgroups, or they fault. If not, it seldom does in the others.
pub(crate) fn order_may_show_at_once(program: &Program, launch: &Launch, options: &Options) -> bool {
    let is_atomic = |class| matches!(class, Class::LdsAtomic | Class::VmemAtomic);
    if program.code.iter().any(|statement| is_atomic(statement.instruction.opcode.class())) {
        return true;
    }
    let mut machine = Machine::new(program, launch, options, None);
    machine.watch_order();
    machine.groups_interact
        || untimed::run_groups(&mut machine, 0..launch.group_count().min(2)).is_err()
        || machine.order_may_show()
}
