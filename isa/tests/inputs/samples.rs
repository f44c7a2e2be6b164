//! Seeded machine code for every opcode number of every format, known to us or not.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A format's fixed bits, how many there are from the top, and its opcode field's shift and width.
type Format = (u32, u32, u32, u32);

const VOP3: Format = (0xd400_0000, 6, 16, 10);

#[rustfmt::skip]
const FORMATS: [Format; 20] = [
    (0x0000_0000, 1, 25, 6), (0x7e00_0000, 7, 9, 8), (0x7c00_0000, 7, 17, 8), (0xc800_0000, 6, 17, 9),
    VOP3, (0xcc00_0000, 8, 16, 7), (0xcd00_0000, 8, 16, 4),
    (0x8000_0000, 2, 23, 7), (0xb000_0000, 4, 23, 5), (0xbe80_0000, 9, 8, 8), (0xbf00_0000, 9, 16, 7),
    (0xbf80_0000, 9, 16, 7), (0xf400_0000, 6, 18, 8), (0xd800_0000, 6, 18, 8), (0xdc00_0000, 6, 16, 9),
    (0xe000_0000, 6, 18, 8), (0xe800_0000, 6, 15, 4), (0xce00_0000, 8, 20, 2), (0xf000_0000, 6, 18, 8),
    (0xf800_0000, 6, 24, 2),
];
const SHORT_VECTOR: std::ops::Range<usize> = 0..4;
const LONG_VECTOR: std::ops::Range<usize> = 4..7;

/// Source codes worth meeting: registers, constants, a literal, and the announcements of DPP.
const SOURCES: [u128; 16] = [4, 106, 124, 125, 126, 128, 193, 235, 242, 248, 253, 255, 255, 233, 250, 250];

/// `tries` samples of twelve bytes for each opcode number.
pub fn for_each_opcode_number(tries: usize, mut visit: impl FnMut(Vec<[u8; 12]>)) {
    let mut random = ChaCha8Rng::seed_from_u64(1100);
    for (index, &(fixed, fixed_bits, shift, width)) in FORMATS.iter().enumerate() {
        let kept = u128::from(!(u32::MAX >> fixed_bits) | ((1 << width) - 1) << shift);
        let sources: &[u32] = match index {
            _ if SHORT_VECTOR.contains(&index) => &[0],
            _ if LONG_VECTOR.contains(&index) => &[32, 41, 50],
            _ => &[],
        };
        for code in 0..1 << width {
            let sample = |_| {
                let bits = fields(&mut random, sources) & !kept | u128::from(fixed | code << shift);
                *bits.to_le_bytes().first_chunk().unwrap()
            };
            visit((0..tries).map(sample).collect());
        }
    }
}

/// Sparse bits leave most modifiers off, without which few samples would be valid.
fn fields(random: &mut ChaCha8Rng, sources: &[u32]) -> u128 {
    let thinning = random.random_range(0..6);
    let mut bits = (0..thinning).fold(random.random::<u128>(), |bits, _| bits & random.random::<u128>());
    if random.random_ratio(1, 10) {
        // NULL, where a scalar destination goes.
        bits = bits & !(127 << 16) | 124 << 16;
    }
    for &at in sources.iter().take(random.random_range(1..5)) {
        let source =
            if random.random_bool(0.6) { random.random_range(256..512) } else { SOURCES[random.random_range(0..16)] };
        bits = bits & !(511 << at) | source << at;
    }
    bits
}
