//! Images, grids and streams of bytes.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{sum, table};
use crate::data::Float::{F16, F32};
use crate::data::Random;
use crate::problem::Problem;

pub fn conv2d(random: &mut Random) -> Problem {
    let (image, filter) = (random.reals(F32, 13 * 11), random.reals(F32, 9));
    let padded = |x: usize, y: usize| {
        if (1..=13).contains(&x) && (1..=11).contains(&y) { image[(y - 1) * 13 + x - 1] } else { 0.0 }
    };
    let out = F32.of(table(13 * 11, |i| sum(9, |k| filter[k] * padded(i % 13 + k % 3, i / 13 + k / 3)).max(0.0)));
    let problem = Problem::grid([2, 2, 1], [8, 8, 1]);
    problem.output("out", out).input("image", &image).input("filter", &filter).value(13).value(11)
}

pub fn max_pool(random: &mut Random) -> Problem {
    let image = random.reals(F16, 24 * 32);
    let pool = |corner: usize| [1, 24, 25].iter().fold(image[corner], |peak, step| peak.max(image[corner + step]));
    let out = F16.of(table(12 * 16, |i| pool(i / 12 * 48 + i % 12 * 2)));
    Problem::new(3, 64).output("out", out).input("image", &image).value(12u32)
}

pub fn stencil3d(random: &mut Random) -> Problem {
    let heat = random.reals(F32, 512);
    let moved = |i: usize, stride: usize, by: usize| i - i / stride % 8 * stride + (i / stride + by) % 8 * stride;
    let flow = |i: usize| sum(6, |side| heat[moved(i, [1, 8, 64][side / 2], [1, 7][side % 2])] - heat[i]);
    let out = F32.of(table(512, |i| heat[i] + 0.125 * flow(i)));
    Problem::grid([2; 3], [4; 3]).output("out", out).input("heat", &heat).value(0.125f32)
}

pub fn fft(random: &mut Random) -> Problem {
    let x = random.reals(F32, 2 * 256);
    let out = x.chunks(256).flat_map(|signal| {
        table(256, |i| {
            sum(128, |time| {
                let (sin, cos) = libm::sincos(-TAU * (i / 2 * time) as f64 / 128.0);
                let (re, im) = (signal[2 * time], signal[2 * time + 1]);
                [re * cos - im * sin, re * sin + im * cos][i % 2]
            })
        })
    });
    Problem::new(2, 64).output("out", F32.of(out)).input("x", &x)
}

pub fn nbody(random: &mut Random) -> Problem {
    let bodies = F32.of(random.many(128 * 4, 0.0..2.0));
    let pull = |on: usize, axis: usize| {
        sum(128, |by| {
            let apart = |axis: usize| bodies[4 * by + axis] - bodies[4 * on + axis];
            apart(axis) * bodies[4 * by + 3] / libm::pow(sum(3, |axis| apart(axis) * apart(axis)) + 0.25, 1.5)
        })
    };
    let pulls = F32.of(table(128 * 4, |i| if i % 4 < 3 { pull(i / 4, i % 4) } else { 0.0 }));
    Problem::new(2, 64).output("pulls", pulls).input("bodies", &bodies).value(128u32)
}

pub fn block_match(random: &mut Random) -> Problem {
    let (blocks, line) = (random.bits::<[u8; 8]>(64), random.bits::<u8>(40));
    let distance = |block: usize, offset: usize| {
        blocks[block].iter().zip(&line[offset..]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
    };
    let best = table(64, |block| (0..32).min_by_key(|&offset| distance(block, offset)).unwrap_or(0) as u32);
    Problem::new(1, 64).output("best", best).input("blocks", &blocks).input("line", &line)
}

pub fn buffer_window(random: &mut Random) -> Problem {
    let x = random.many(100, 0..1_000_000u32);
    let out = table(100, |i| x[i..].iter().zip(1..=3).map(|(x, weight)| x * weight).sum::<u32>());
    Problem::new(2, 64).output("out", out).input("x", &x).value(100u32)
}

pub fn crc32(random: &mut Random) -> Problem {
    let messages = random.bits::<[u8; 11]>(256);
    let out = table(256, |i| {
        let bits = (0..88).map(|bit| u32::from(messages[i][bit / 8] >> (bit % 8) & 1));
        !bits.fold(u32::MAX, |crc, bit| (crc >> 1) ^ (((crc ^ bit) & 1) * 0xedb8_8320))
    });
    Problem::new(1, 256).output("out", out).input("bytes", &messages).value(11u32)
}

pub fn chacha(random: &mut Random) -> Problem {
    let key = random.bits::<[u8; 32]>(1);
    let mut cipher = ChaCha8Rng::from_seed(key[0]);
    Problem::new(2, 64).output("stream", table(128 * 16, |_| cipher.next_u32())).input("key", &key)
}
