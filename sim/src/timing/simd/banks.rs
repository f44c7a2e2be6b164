//! The four banks of VGPRs, and the operand cache in front of them.
//!
//! Every VGPR operand reaches the ALU through its bank's cache, which has four entries. One that misses replaces the
//! least recently used, and must wait until that entry's last user has executed. It then takes the bank's one read port
//! for a cycle, unless it is a recent result, which the ALU writes into the entry itself. So code that streams many
//! registers through one bank stalls even if no instruction names the bank twice.
//!
//! The time of a read is the earliest cycle in which an instruction could execute with it.
//!
//! The banks are served together. Each vector here has a 32-bit lane for each bank, which holds either a byte for each
//! cache entry, with the most recently used lowest, or a bit for each cycle from [`Banks::base`] on.

use std::hint::select_unpredictable;

use bytemuck::cast;
use wide::{f32x4, i8x16, u8x16, u32x4};

use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{BANKS, Reads};

/// The cycles that are kept before the earliest read of the latest instruction.
const BEHIND: Cycle = 4;

/// Reads run at most this far ahead of the execution of the instruction before theirs, which keeps them within a lane.
const AHEAD: Cycle = 12;

/// A word with a 1 in each byte.
const EACH_BYTE: u32 = 0x0101_0101;

/// The reuse time of an entry whose user has yet to be scheduled.
const IN_USE: u32 = 0xff;

/// Names a wave slot in the cache. It is never zero, which marks an empty entry.
#[derive(Clone, Copy)]
pub(super) struct WaveTag(u32x4);

impl WaveTag {
    pub fn of_slot(slot: usize) -> WaveTag {
        WaveTag(u32x4::splat((slot as u32 + 1) * EACH_BYTE))
    }
}

/// The reads of one instruction.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub tag: WaveTag,
    pub reads: &'a Reads,
    /// A bit for each read whose value the ALU is still computing.
    pub forwarded: u8,
    pub earliest: Cycle,
    /// The last pass of the instruction before.
    pub previous: Cycle,
}

pub(super) struct Banks {
    /// The VGPR and the wave in each entry, and the cycles from `base` until another can replace it.
    vgprs: u32x4,
    waves: u32x4,
    reusable: u32x4,
    /// The cycles in which each read port is taken.
    busy: u32x4,
    /// Those that the last two instructions have, with the latest last.
    reads: [u32x4; 2],
    /// The register that the latest instruction read last.
    last_read: u32x4,
    base: Cycle,
}

impl Banks {
    pub fn new() -> Banks {
        let none = u32x4::ZERO;
        Banks {
            vgprs: none,
            waves: none,
            reusable: none,
            busy: none,
            reads: [none; 2],
            last_read: none,
            base: LONG_AGO,
        }
    }

    /// The same without the cycles before `base`.
    #[inline]
    fn advanced(&self, base: Cycle) -> Banks {
        let base = base.max(self.base);
        let elapsed = (base - self.base).min(255) as u32;
        Banks {
            reusable: by_entry(self.reusable, cast(u8x16::splat(elapsed as u8)), u8x16::saturating_sub),
            busy: self.busy.unbounded_shr_scalar(elapsed),
            reads: [self.reads[0].unbounded_shr_scalar(elapsed), self.reads[1].unbounded_shr_scalar(elapsed)],
            base,
            ..*self
        }
    }

    /// Brings an instruction's VGPRs into the cache, and returns when the last is there. [`release`](Self::release) must
    /// follow.
    #[inline(always)]
    pub fn gather(&mut self, request: Request<'_>) -> Cycle {
        let before = self.advanced(request.earliest.max(request.previous - AHEAD) - BEHIND);
        let Banks { mut vgprs, mut waves, mut reusable, busy, reads: [_, latest], base, .. } = before;
        let (none, one) = (u32x4::ZERO, u32x4::splat(1));
        let (wave, forwarded) = (request.tag.0, u32x4::splat(request.forwarded.into()));
        let (open_before, mut last_read) = (!busy & u32x4::splat(!0 << BEHIND), none);
        let (mut open, mut arrivals) = (open_before, none);
        // What was read in the cycle before is not in the cache yet, so it is read again.
        let mut arriving = before.last_read & (latest >> (BEHIND as u32 - 1)).simd_eq(one);
        for round in &request.reads.rounds {
            let [wanted, bit] = round.spread();
            let (unused, register) = (bit.simd_eq(none), wanted ^ (wave >> 24));
            let found = by_entry(vgprs, wanted, u8x16::simd_eq) & by_entry(waves, wave, u8x16::simd_eq);
            let missed = !unused & found.simd_eq(none);
            let entry_free = cycles_from(missed & (reusable >> 24));

            // The entries up to the one found grow older by a place. After a miss that is all of them. The
            // comparison changes no bit, but tells the compiler that whole bytes are selected.
            let moved = cast::<_, i8x16>(!unused & (found | (found - one))).simd_lt(i8x16::ZERO);
            let push = |entries: u32x4, newest: u32x4| -> u32x4 {
                cast(moved.select::<u8x16>(cast(entries << 8 | newest), cast(entries)))
            };
            (vgprs, waves) = (push(vgprs, wanted >> 24), push(waves, wave >> 24));
            reusable = push(reusable, u32x4::splat(IN_USE));

            let again = !unused & std::mem::replace(&mut arriving, none).simd_eq(register);
            let needs_port: u32x4 = (missed | again) & (bit & forwarded).simd_eq(none);
            let cycle = needs_port & lowest_bit(open & entry_free);
            (open, last_read) = (open ^ cycle, needs_port.bitselect(register, last_read));
            // A forwarded result skips the cycle of the read.
            arrivals |= lowest_bit(entry_free) >> 1;
        }
        let reads = open ^ open_before;
        *self = Banks { vgprs, waves, reusable, busy: busy | reads, reads: [latest, reads], last_read, base };
        let [low, high]: [u64; 2] = cast(reads | arrivals);
        let any = (low | high) as u32 | ((low | high) >> 32) as u32;
        select_unpredictable(any == 0, LONG_AGO, base + Cycle::from((any | 1).ilog2()))
    }

    /// Lets other registers replace those of the latest instruction from the cycle `at`.
    #[inline]
    pub fn release(&mut self, at: Cycle) {
        // Instructions execute in order, so this changes no other entry.
        self.reusable = by_entry(self.reusable, self.in_each_entry(at), u8x16::min);
    }

    /// Puts a release off.
    pub fn postpone(&mut self, from: Cycle, to: Cycle) {
        let entries = by_entry(self.reusable, self.in_each_entry(from), u8x16::simd_eq);
        self.reusable = entries.bitselect(self.in_each_entry(to), self.reusable);
    }

    #[inline]
    fn in_each_entry(&self, cycle: Cycle) -> u32x4 {
        cast(u8x16::splat((cycle - self.base).clamp(0, Cycle::from(IN_USE) - 1) as u8))
    }

    /// Drops `count` registers from the cache, from `first` on. There must be at least one.
    #[inline]
    pub fn forget(&mut self, tag: WaveTag, first: u8, count: u8) {
        let offsets = cast::<_, u8x16>(self.vgprs) - u8x16::splat(first);
        let within: u32x4 = cast(offsets.min(u8x16::splat(count - 1)).simd_eq(offsets));
        self.waves &= !(within & by_entry(self.waves, tag.0, u8x16::simd_eq));
    }

    /// Says that no VALU instruction to come can read before the cycle `earliest`.
    #[inline]
    pub fn close_before(&mut self, earliest: Cycle) {
        *self = self.advanced(earliest - BEHIND);
    }

    /// Gives a register's bank to a memory instruction in the cycle `at`. If that moves reads of the last two VALU
    /// instructions, this returns the cycle to which it moves the last of each.
    #[inline]
    pub fn take(&mut self, vgpr: u8, at: Cycle) -> Option<[Cycle; 2]> {
        let place = (at - self.base) as u64;
        let (bank, cycle) =
            (usize::from(vgpr) % BANKS, select_unpredictable(place < 32, 1u32.wrapping_shl(place as u32), 0));
        let (busy, taken) = (self.busy, ONLY[bank] & u32x4::splat(cycle));
        self.busy |= taken;
        (busy & taken != u32x4::ZERO).then(|| self.displace(bank, cycle))
    }

    /// Moves each read from `cycle` up to the first free one to the cycle of the next.
    fn displace(&mut self, bank: usize, cycle: u32) -> [Cycle; 2] {
        let busy = &mut self.busy.as_mut_array()[bank % BANKS];
        let mut free = busy.wrapping_add(cycle) & !*busy;
        *busy |= free;
        let mut moved_to = [LONG_AGO; 2];
        for (reads, moved_to) in self.reads.iter_mut().zip(&mut moved_to).rev() {
            let reads = &mut reads.as_mut_array()[bank % BANKS];
            let moved = *reads & free.wrapping_sub(cycle);
            if moved != 0 && free > cycle {
                let first = moved & moved.wrapping_neg();
                *moved_to = self.base + Cycle::from(free.ilog2());
                (*reads, free) = (*reads ^ first | free, first);
            }
        }
        moved_to
    }
}

/// All bits of one bank's lane.
const ONLY: [u32x4; BANKS] =
    [u32x4::new([!0, 0, 0, 0]), u32x4::new([0, !0, 0, 0]), u32x4::new([0, 0, !0, 0]), u32x4::new([0, 0, 0, !0])];

#[inline]
fn by_entry(a: u32x4, b: u32x4, operation: impl Fn(u8x16, u8x16) -> u8x16) -> u32x4 {
    cast(operation(cast(a), cast(b)))
}

#[inline]
fn lowest_bit(bits: u32x4) -> u32x4 {
    bits & (u32x4::ZERO - bits)
}

/// The bits from place `first` up, which must be under 31. That is -2^first, and a float's exponent does the shift for
/// which not every host has an instruction.
#[inline]
fn cycles_from(first: u32x4) -> u32x4 {
    cast(cast::<_, f32x4>((first << 23) + u32x4::splat((-1f32).to_bits())).fast_trunc_int())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// One bank, served a read at a time.
    #[derive(Clone, Default)]
    struct PlainBank {
        /// Each entry's wave and VGPR, and when it can be replaced.
        entries: [(Option<(usize, u8)>, Cycle); 4],
        busy: BTreeSet<Cycle>,
    }

    impl PlainBank {
        /// When the operand arrives, if that takes any time.
        fn serve(&mut self, register: (usize, u8), forwarded: bool, earliest: Cycle) -> Option<Cycle> {
            let place = self.entries.iter().position(|entry| entry.0 == Some(register));
            let free = self.entries[3].1;
            self.entries[..=place.unwrap_or(3)].rotate_right(1);
            self.entries[0] = (Some(register), Cycle::MAX);
            match place {
                Some(_) => None,
                None if forwarded => Some(free - 1),
                None => (free.max(earliest)..).find(|&cycle| self.busy.insert(cycle)),
            }
        }
    }

    #[test]
    fn the_banks_are_served_as_if_one_read_at_a_time() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let (mut banks, mut plain) = (Banks::new(), vec![PlainBank::default(); BANKS]);
        let (mut previous, mut waits) = (100, 0);
        for turn in 0..20_000 {
            // No read is in the cycle just before, so nothing is read twice.
            let earliest = previous + if turn % 1000 == 0 { 40_000 } else { random.random_range(2..4) };
            let slot = [0, 0, 0, 31][random.random_range(0..4)];
            let (tag, mut any_vgpr) = (WaveTag::of_slot(slot), || random.random_range(0..20u8).wrapping_sub(8));
            let (taken, loaded, mut vgprs) = (any_vgpr(), any_vgpr(), vec![any_vgpr(), any_vgpr(), any_vgpr()]);
            vgprs.sort_unstable();
            vgprs.dedup();

            banks.close_before(earliest);
            if plain[usize::from(taken) % BANKS].busy.insert(earliest + 1) {
                assert_eq!(banks.take(taken, earliest + 1), None);
            }
            banks.forget(tag, loaded, 1);
            for entry in &mut plain[usize::from(loaded) % BANKS].entries {
                entry.0 = entry.0.filter(|&register| register != (slot, loaded));
            }

            let forwarded = random.random::<u8>() & random.random::<u8>();
            let serve = |(nth, &vgpr): (usize, &u8)| {
                plain[usize::from(vgpr) % BANKS].serve((slot, vgpr), forwarded >> nth & 1 != 0, earliest)
            };
            let expected = vgprs.iter().enumerate().filter_map(serve).fold(earliest - 1, Cycle::max);
            let reads = &vgprs.into_iter().collect();
            let last = banks.gather(Request { tag, reads, forwarded, earliest, previous });
            assert_eq!(last.max(earliest - 1), expected, "turn {turn}");

            (previous, waits) = (expected.max(earliest), waits + u32::from(expected > earliest));
            banks.release(previous + 4);
            for entry in plain.iter_mut().flat_map(|bank| &mut bank.entries) {
                entry.1 = entry.1.min(previous + 4);
            }
        }
        assert!(waits > 1000, "{waits}");
    }

    #[test]
    fn a_memory_instruction_moves_the_reads_behind_it() {
        let mut banks = Banks::new();
        for (vgpr, earliest) in [(0, 10), (4, 11)] {
            let reads = &[vgpr].into_iter().collect();
            let request = Request { tag: WaveTag::of_slot(0), reads, forwarded: 0, earliest, previous: 0 };
            assert_eq!(banks.gather(request), earliest);
            banks.release(earliest + 4);
        }
        assert_eq!(banks.take(9, 10), None);
        assert_eq!(banks.take(8, 10), Some([11, 12]));
        assert_eq!(banks.take(8, 12), Some([LONG_AGO, 13]));
    }
}
