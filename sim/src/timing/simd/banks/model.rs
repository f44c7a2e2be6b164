//! The state of the VGPR banks, and the portable code that serves reads from them.
//!
//! Whether a read hits follows no pattern that the host could predict, so this code selects without branching.

use std::hint::select_unpredictable;

use crate::exec::Host;
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{BANKS, Entries, Reads};

/// How often each bank is read.
pub(in crate::timing::simd) type Counts = [u8; BANKS];

/// The part of an operand cache key that names the wave slot; the VGPR completes it. It is never zero, so zero marks an
/// empty entry.
///
/// It is stored twice, since the host can broadcast 32 bits as it loads them, but not 16.
#[derive(Clone, Copy)]
pub(in crate::timing::simd) struct WaveTag(pub(super) [u16; 2]);

impl WaveTag {
    pub fn of_slot(slot: usize) -> WaveTag {
        WaveTag([(slot as u16 + 1) << 8; 2])
    }

    #[inline(always)]
    fn key(&self, vgpr: u8) -> u16 {
        self.0[0] | u16::from(vgpr)
    }
}

/// The reads of one issued instruction.
#[derive(Clone, Copy)]
pub(in crate::timing::simd) struct Request<'a> {
    pub tag: &'a WaveTag,
    pub reads: &'a Reads,
    /// A bit for each read whose value the ALU is still computing. Such a value is forwarded, and needs no bank.
    pub forwarded: u16,
    pub earliest: Cycle,
}

/// The bank reads that a [`Request`] needed, and the cycle of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::timing::simd) struct BankReads {
    pub reads: Counts,
    pub last_read: Cycle,
}

#[repr(C, align(32))]
pub(in crate::timing::simd) struct Banks {
    /// The wave and the VGPR in each entry of the operand cache.
    pub(super) keys: Entries<u16>,
    /// The cycles from `as_of` until each entry can be used.
    pub(super) waits: Entries<i16>,
    /// The cycles from a read until the cache has the register. It is the same in every entry, for the vector code.
    pub(super) delays: Entries<i16>,
    /// When each bank can next be read.
    pub free: [Cycle; BANKS],
    /// For each bank, a bit for each of the 64 cycles from `windows[bank]` on, set if a memory instruction takes the
    /// bank then.
    pub(super) taken: [u64; BANKS],
    pub(super) windows: [Cycle; BANKS],
    pub(super) as_of: Cycle,
    /// No cycle after this is taken, in any bank.
    pub(super) last_taken: Cycle,
    pub host: Host,
}

impl Banks {
    pub fn new(cache_delay: i16, host: Host) -> Banks {
        Banks {
            delays: [[cache_delay; 4]; BANKS],
            keys: [[0; 4]; BANKS],
            waits: [[0; 4]; BANKS],
            free: [LONG_AGO; BANKS],
            taken: [0; BANKS],
            windows: [LONG_AGO; BANKS],
            as_of: 0,
            last_taken: LONG_AGO,
            host,
        }
    }

    /// Looks the reads up in the operand cache and updates it. Returns the misses in each bank.
    #[inline(never)]
    pub(super) fn look_up(&mut self, tag: &WaveTag, reads: &Reads, forwarded: u16, elapsed: i16) -> Counts {
        self.waits.as_flattened_mut().iter_mut().for_each(|wait| *wait = wait.saturating_sub(elapsed));
        let (mut needed, delay) = ([0; BANKS], self.delays[0][0]);
        for (nth, read) in reads.in_order().iter().enumerate() {
            let (keys, waits) = (&mut self.keys[read.bank()], &mut self.waits[read.bank()]);
            let (key, position) = (tag.key(read.vgpr), usize::from(read.position) % 4);
            let is_forwarded = forwarded >> nth & 1 != 0;
            let found = (0..3).rev().fold(3, |found, place| select_unpredictable(keys[place] == key, place, found));
            let is_needed = !is_forwarded & ((found == 3) | (waits[found] > 0));
            let place = select_unpredictable(is_forwarded | (found == 3), position, 3);
            (keys[place], waits[place]) = (key, select_unpredictable(is_forwarded, i16::MIN, delay));
            keys[3] = 0;
            needed[read.bank()] += u8::from(is_needed);
        }
        needed
    }

    /// Gives each bank's reads its first free cycles, and returns the last of them.
    #[inline(never)]
    pub(super) fn read_ports(&mut self, reads: Counts, earliest: Cycle) -> Cycle {
        let mut last = LONG_AGO;
        for (bank, count) in reads.into_iter().enumerate() {
            for _ in 0..count {
                let cycle = self.first_not_taken(bank, earliest.max(self.free[bank]));
                (self.free[bank], last) = (cycle + 1, last.max(cycle));
            }
        }
        last
    }

    /// Drops `count` registers from the cache, from `first` on.
    #[inline(always)]
    pub fn forget(&mut self, tag: &WaveTag, first: u8, count: u8) {
        for key in self.keys.as_flattened_mut() {
            *key = if key.wrapping_sub(tag.key(first)) < count.into() { 0 } else { *key };
        }
    }

    /// Gives a memory instruction the first cycle from `earliest` that no other has, and returns that.
    #[inline(always)]
    pub fn take(&mut self, bank: usize, earliest: Cycle) -> Cycle {
        let slide = earliest - 63 - self.windows[bank];
        if slide <= 0 {
            return self.take_among_others(bank, earliest);
        }
        self.taken[bank] = select_unpredictable(slide < 64, self.taken[bank].wrapping_shr(slide as u32), 0) | 1 << 63;
        self.windows[bank] += slide;
        self.last_taken = self.last_taken.max(earliest);
        earliest
    }

    #[cold]
    fn take_among_others(&mut self, bank: usize, earliest: Cycle) -> Cycle {
        let cycle = self.first_not_taken(bank, earliest);
        self.last_taken = self.last_taken.max(cycle);
        let (taken, window) = (&mut self.taken[bank], &mut self.windows[bank]);
        let slide = (cycle - 63 - *window).max(0);
        *window += slide;
        *taken = select_unpredictable(slide < 64, taken.wrapping_shr(slide as u32), 0);
        *taken |= 1u64.checked_shl((cycle - *window) as u32).unwrap_or(0);
        cycle
    }

    #[inline(always)]
    fn first_not_taken(&self, bank: usize, from: Cycle) -> Cycle {
        let bit = (from - self.windows[bank]) as u64;
        let taken = select_unpredictable(bit < 64, self.taken[bank].wrapping_shr(bit as u32), 0);
        from + Cycle::from(taken.trailing_ones())
    }
}
