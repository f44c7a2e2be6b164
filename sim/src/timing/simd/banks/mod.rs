//! The four banks of VGPRs: their read ports, and the operand cache in front of them.
//!
//! The cache has a *place* for each bank and operand position, with the register that was last read through it.
//! What a read finds here follows no pattern that the host could predict, so this code chooses without branching.
//! It is the reference for `avx2`, which does the usual instruction's reads all at once.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::hint::select_unpredictable;

use super::super::op::{Few, Read};
use super::super::{Cycle, LONG_AGO};
use crate::exec::Host;

pub(in crate::timing) const BANKS: usize = 4;

/// By bank, then by position. The fourth position stands for none, and makes a bank one 64-bit word.
type Places<T> = [[T; 4]; BANKS];

/// How often each bank is read.
pub(super) type Counts = [u8; BANKS];

/// A wave slot's part of a key, which the VGPR completes. An empty place holds zero, which no key is.
///
/// Twice, since a host can spread 32 bits over a vector as it loads them.
#[derive(Clone, Copy)]
pub(super) struct Owner([u16; 2]);

impl Owner {
    pub fn of_slot(slot: usize) -> Owner {
        Owner([(slot as u16 + 1) << 8; 2])
    }

    #[inline(always)]
    fn key(&self, vgpr: u8) -> u16 {
        self.0[0] | u16::from(vgpr)
    }
}

/// In a place through which nothing is read. No key has this bit.
const UNUSED: u16 = 1 << 15;

/// The VGPRs that an instruction reads.
#[repr(C, align(32))]
pub(in crate::timing) struct Reads {
    /// Each in its place: the VGPR, and above it a bit for its turn among them.
    placed: Places<u16>,
    in_turn: Few<Read, 6>,
    /// No two have one place.
    are_placed: bool,
}

impl FromIterator<Read> for Reads {
    fn from_iter<I: IntoIterator<Item = Read>>(reads: I) -> Reads {
        let in_turn = reads.into_iter().collect();
        let mut all = Reads { placed: [[UNUSED; 4]; BANKS], in_turn, are_placed: true };
        for (nth, read) in all.in_turn.iter().enumerate() {
            let place = &mut all.placed[read.bank()][usize::from(read.position)];
            all.are_placed &= std::mem::replace(place, 0x100 << nth | u16::from(read.vgpr)) == UNUSED;
        }
        all
    }
}

impl Reads {
    #[inline(always)]
    pub fn in_turn(&self) -> &[Read] {
        &self.in_turn
    }
}

/// One execution's reads.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub owner: &'a Owner,
    pub reads: &'a Reads,
    /// A bit for each of them that the ALU is still computing, and so passes on itself.
    pub forwarded: u8,
    pub earliest: Cycle,
}

/// What they took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Served {
    pub reads: Counts,
    pub last_read: Cycle,
}

#[repr(C, align(32))]
pub(super) struct Banks {
    keys: Places<u16>,
    /// The cycles from `as_of` until each can be used.
    waits: Places<i16>,
    /// From a read until the cache has the register.
    delays: Places<i16>,
    /// When each bank can next be read.
    pub free: [Cycle; BANKS],
    /// A bit for each of the cycles from the window's start on in which a memory instruction takes the bank.
    taken: [u64; BANKS],
    windows: [Cycle; BANKS],
    as_of: Cycle,
    /// No cycle after this is taken, in any bank.
    last_taken: Cycle,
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

    #[inline(always)]
    pub fn read(&mut self, request: Request<'_>) -> Served {
        // Planning the queue again can move this back, but by less than the queue is long.
        let elapsed = (request.earliest - self.as_of).min(i16::MAX.into()) as i16;
        self.as_of = request.earliest;
        #[cfg(target_arch = "x86_64")]
        if let Some(served) = avx2::read(self, request, elapsed) {
            return served;
        }
        let reads = self.look_up(request.owner, request.reads, request.forwarded, elapsed);
        Served { reads, last_read: self.read_ports(reads, request.earliest) }
    }

    /// Repeats reads that the cache could not serve, and returns the cycle of the last.
    #[inline(always)]
    pub fn read_again(&mut self, reads: Counts, earliest: Cycle) -> Cycle {
        #[cfg(target_arch = "x86_64")]
        if let Some(last) = avx2::read_again(self, reads, earliest) {
            return last;
        }
        self.read_ports(reads, earliest)
    }

    /// Returns the reads that the cache cannot serve.
    #[inline(never)]
    fn look_up(&mut self, owner: &Owner, reads: &Reads, forwarded: u8, elapsed: i16) -> Counts {
        self.waits.as_flattened_mut().iter_mut().for_each(|wait| *wait = wait.saturating_sub(elapsed));
        let (mut needed, delay) = ([0; BANKS], self.delays[0][0]);
        for (nth, read) in reads.in_turn().iter().enumerate() {
            let (keys, waits) = (&mut self.keys[read.bank()], &mut self.waits[read.bank()]);
            let (key, position) = (owner.key(read.vgpr), usize::from(read.position) % 4);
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
    fn read_ports(&mut self, reads: Counts, earliest: Cycle) -> Cycle {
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
    pub fn forget(&mut self, owner: &Owner, first: u8, count: u8) {
        for key in self.keys.as_flattened_mut() {
            *key = if key.wrapping_sub(owner.key(first)) < count.into() { 0 } else { *key };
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

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn every_host_serves_reads_as_the_scalar_one_does() {
        for host in Host::available() {
            let mut random = ChaCha8Rng::seed_from_u64(1);
            let (mut reference, mut banks, mut earliest) = (Banks::new(2, Host::SCALAR), Banks::new(2, host), 0);
            for turn in 0..100_000 {
                earliest += if turn % 1000 == 0 { 40_000 } else { random.random_range(-1..4) };
                // Bursts of these fill a bank for longer than a word has bits.
                let takes = if turn % 500 == 0 { 80 } else { random.random_range(0..2) };
                let (bank, from) = (random.random_range(0..BANKS), earliest + random.random_range(0..8));
                (0..takes).for_each(|_| assert_eq!(banks.take(bank, from), reference.take(bank, from)));

                let mut reads: Vec<Read> = Vec::new();
                for _ in 0..random.random_range(0..=6) {
                    let vgpr = random.random_range(0..12u8).wrapping_sub(4);
                    let position = if random.random_bool(0.9) { vgpr / 4 % 3 } else { random.random_range(0..3) };
                    reads.extend(reads.iter().all(|read| read.vgpr != vgpr).then_some(Read { vgpr, position }));
                }
                let reads = reads.into_iter().collect();
                let request = Request {
                    owner: &Owner::of_slot([0, 0, 0, 31][random.random_range(0..4)]),
                    reads: &reads,
                    forwarded: random.random::<u8>() & random.random::<u8>(),
                    earliest,
                };
                assert_eq!(banks.read(request), reference.read(request), "{host:?}, turn {turn}");
                let again = [0; BANKS].map(|_| random.random_range(0..5) * u8::from(turn % 7 == 0));
                assert_eq!(banks.read_again(again, earliest), reference.read_again(again, earliest));
                let state = |banks: &Banks| (banks.keys, banks.waits.map(|[a, b, c, _]| [a, b, c]), banks.free);
                assert_eq!(state(&banks), state(&reference), "{host:?}, turn {turn}");
            }
        }
    }
}
