//! The four banks of VGPRs: their read ports, and the operand cache in front of them.
//!
//! The cache has an entry for each bank and operand position, which holds the register that was last read through it.
//! `model` is the reference. `avx2` serves all the reads of a typical instruction at once, and declines the others.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod model;

pub(super) use self::model::{BankReads, Banks, Counts, Request, WaveTag};
use crate::timing::cycle::Cycle;

impl Banks {
    /// Serves the reads of one instruction.
    #[inline(always)]
    pub fn read(&mut self, request: Request<'_>) -> BankReads {
        // Planning the queue again can make this negative, but by less than the length of the queue.
        let elapsed = (request.earliest - self.as_of).min(i16::MAX.into()) as i16;
        self.as_of = request.earliest;
        #[cfg(target_arch = "x86_64")]
        if let Some(served) = avx2::read(self, request, elapsed) {
            return served;
        }
        let reads = self.look_up(request.tag, request.reads, request.forwarded, elapsed);
        BankReads { reads, last_read: self.read_ports(reads, request.earliest) }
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
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::exec::Host;
    use crate::timing::op::{BANKS, Read};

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
                for _ in 0..random.random_range(0..=8) {
                    let vgpr = random.random_range(0..12u8).wrapping_sub(4);
                    let position = if random.random_bool(0.9) { vgpr / 4 % 3 } else { random.random_range(0..3) };
                    reads.extend(reads.iter().all(|read| read.vgpr != vgpr).then_some(Read { vgpr, position }));
                }
                let reads = reads.into_iter().collect();
                let request = Request {
                    tag: &WaveTag::of_slot([0, 0, 0, 31][random.random_range(0..4)]),
                    reads: &reads,
                    forwarded: random.random::<u16>() & random.random::<u16>(),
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
