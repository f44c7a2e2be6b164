//! Notices when the order of the waves may show in the result.
//!
//! It cannot, if no wave sees what another stores, unless a barrier lies between the two, and no two store different
//! values to one place. Any order then gives the values of any other, so the timing model need not dictate one.
//! The tests here are quick and err on the side of "may show".

use wavesim_isa::{Class, Program};

use super::wave::Remarks;
use super::{Access, Machine, Options, lanes_of, untimed};
use crate::Launch;

/// Loads are followed in pieces of this many bytes.
const PIECE: u32 = 16;

/// What a workgroup has done in LDS since its last barrier.
#[derive(Default)]
pub(super) struct LdsPhase {
    /// By dword: one more than the wave that has stored to it, or zero.
    writers: Vec<u8>,
    /// A bit for each piece. A load counts for all between its lowest address and its highest.
    loaded: Vec<u64>,
    two_writers: bool,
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
                true => self.store(wave as u8 + 1, access, distance as u32),
                false => self.load(access, distance as u32),
            }
        }
    }

    #[inline(always)]
    fn store(&mut self, writer: u8, access: &Access, distance: u32) {
        for lane in lanes_of(access.lds) {
            let address = (access.addresses[lane] as u32).wrapping_add(distance) as usize;
            let end = (address + access.bytes as usize).div_ceil(4).min(self.writers.len());
            for dword in address / 4..end {
                let earlier = std::mem::replace(&mut self.writers[dword], writer);
                self.two_writers |= (earlier != 0) & (earlier != writer);
            }
        }
    }

    #[inline(always)]
    fn load(&mut self, access: &Access, distance: u32) {
        let (mut lowest, mut highest) = (u32::MAX, 0);
        let mut include = |address: u64| {
            let address = (address as u32).wrapping_add(distance);
            (lowest, highest) = (lowest.min(address), highest.max(address));
        };
        match access.lds {
            0xffff_ffff => access.addresses[..32].iter().copied().for_each(include),
            lanes => lanes_of(lanes).for_each(|lane| include(access.addresses[lane])),
        }
        let (first, last) = (lowest / PIECE, highest.saturating_add(access.bytes - 1) / PIECE);
        for (word, bits) in (first / 64..last / 64 + 1).zip(self.loaded.iter_mut().skip(first as usize / 64)) {
            *bits |= u64::MAX << first.saturating_sub(64 * word) & u64::MAX >> (64 * word + 63).saturating_sub(last);
        }
    }

    /// Starts the next phase, and returns whether the order may have shown in this one.
    pub fn end(&mut self) -> bool {
        let mut shows = std::mem::take(&mut self.two_writers);
        for (loaded, writers) in self.loaded.iter_mut().zip(self.writers.chunks(64 * PIECE as usize / 4)) {
            if *loaded != 0 && writers.iter().fold(0, |all, writer| all | writer) != 0 {
                let pieces = writers.as_chunks::<{ PIECE as usize / 4 }>().0;
                shows |= lanes_of(*loaded).any(|piece| pieces[piece] != [0; _]);
            }
            *loaded = 0;
        }
        self.writers.fill(0);
        shows
    }
}

impl Machine<'_> {
    /// From now on, [`order_may_show`](Self::order_may_show) can tell.
    pub(crate) fn watch_order(&mut self) {
        self.watches_lds = self.launch.waves_per_group(self.program) > 1;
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
