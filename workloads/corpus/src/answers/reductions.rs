//! Kernels in which work-items combine their values.

use super::{dot, normalised, softmax_of, table};
use crate::data::Float::{F16, F32, F64};
use crate::data::Random;
use crate::problem::{Problem, UNWRITTEN};

pub fn reduce_tree(random: &mut Random) -> Problem {
    let x = random.reals(F32, 2 * 512);
    Problem::new(2, 256).output("sums", F32.of(x.chunks(512).map(|block| block.iter().sum()))).input("x", &x)
}

pub fn reduce_dpp(random: &mut Random) -> Problem {
    let x = random.many(256, -1_000_000..1_000_000);
    Problem::new(2, 128).update("total", &vec![5], vec![5 + x.iter().sum::<i32>()]).input("x", &x)
}

pub fn argmax(random: &mut Random) -> Problem {
    // There are few distinct values, so that ties occur.
    let x = F32.of(random.many(4 * 100, -20..20).into_iter().map(f64::from));
    let first_maximum = |row: &[f64]| (1..100).fold(0, |best, i| if row[i] > row[best] { i } else { best }) as u32;
    let out: Vec<u32> = x.chunks(100).map(first_maximum).collect();
    Problem::new(2, 64).output("out", out).input("x", &x).value(100u32)
}

pub fn norm_f64(random: &mut Random) -> Problem {
    let x = random.reals(F64, 3 * 150);
    let norms = F64.of(x.chunks(150).map(|row| dot(row, row).sqrt()));
    Problem::new(3, 64).dynamic_lds(64 * 8).output("norms", norms).input("x", &x).value(150u32)
}

pub fn scan_lds(random: &mut Random) -> Problem {
    let x = random.many(512, 0..100_000u32);
    let out = table(512, |i| x[i / 256 * 256..i].iter().sum::<u32>());
    Problem::new(2, 128).output("out", out).input("x", &x)
}

pub fn scan_dpp(random: &mut Random) -> Problem {
    let x = random.many(128, -100_000..100_000);
    Problem::new(2, 64).update("x", &x, table(128, |i| x[i / 32 * 32..=i].iter().sum::<i32>()))
}

pub fn compact(random: &mut Random) -> Problem {
    let x = random.bits::<i32>(256);
    let (mut out, mut counts) = (Vec::new(), Vec::new());
    for block in x.chunks(128) {
        let start = out.len();
        out.extend(block.iter().filter(|&&value| value > 0));
        counts.push((out.len() - start) as u32);
        out.resize(start + 128, i32::from_le_bytes([UNWRITTEN; 4]));
    }
    Problem::new(2, 128).output("out", out).output("counts", counts).input("x", &x)
}

pub fn histogram(random: &mut Random) -> Problem {
    let bytes = random.many(2048, 10..240u8);
    let bins = table(256, |bin| bytes.iter().filter(|&&byte| usize::from(byte) == bin).count() as u32);
    Problem::new(2, 256).update("bins", &vec![0u32; 256], bins).input("words", &bytes)
}

pub fn scatter_add(random: &mut Random) -> Problem {
    // The values are whole numbers, so their float sum is the same in any order.
    let (keys, x) = (random.many(128, 0..12u32), random.many(128, -500..500));
    let sums = table(12, |key| (0..128).filter(|&i| keys[i] == key as u32).map(|i| x[i]).sum::<i32>() as f32);
    let greatest = (0..128).map(|i| (i64::from(x[i]) << 32) + i as i64).fold(i64::MIN, i64::max);
    Problem::new(2, 64)
        .update("sums", &vec![0f32; 12], sums)
        .update("greatest", &vec![i64::MIN], vec![greatest])
        .input("keys", &keys)
        .input("x", &table(128, |i| x[i] as f32))
}

pub fn softmax(random: &mut Random) -> Problem {
    let x = random.reals(F32, 2 * 512);
    Problem::new(2, 128).output("out", F32.of(x.chunks(512).flat_map(softmax_of))).input("x", &x)
}

pub fn layer_norm(random: &mut Random) -> Problem {
    let [x, gain, bias] = [4 * 100, 100, 100].map(|count| random.reals(F32, count));
    let out = F32.of(x.chunks(100).flat_map(|row| normalised(row, &gain, &bias)));
    Problem::new(2, 64).output("out", out).input("x", &x).input("gain", &gain).input("bias", &bias).value(100u32)
}

pub fn rms_norm(random: &mut Random) -> Problem {
    let (x, weights) = (random.reals(F16, 4 * 256), random.reals(F16, 256));
    let out = x.chunks(256).flat_map(|row| {
        let rms = (dot(row, row) / 256.0 + 1e-6).sqrt();
        table(256, |i| row[i] / rms * weights[i])
    });
    Problem::new(2, 64).output("out", F16.of(out)).input("x", &x).input("weights", &weights)
}

pub fn cross_entropy(random: &mut Random) -> Problem {
    let (logits, labels) = (random.reals(F32, 128 * 10), random.many(128, 0..10u32));
    let loss = logits.chunks(10).zip(&labels).map(|(row, &label)| -libm::log(softmax_of(row)[label as usize]));
    Problem::new(2, 64).output("loss", F32.of(loss)).input("logits", &logits).input("labels", &labels).value(10u32)
}

pub fn last_group(random: &mut Random) -> Problem {
    let x = random.many(3 * 64, 0..1_000_000u32);
    let sums: Vec<u32> = x.chunks(64).map(|block| block.iter().sum()).collect();
    Problem::new(3, 64).output("total", vec![x.iter().sum::<u32>()]).output("sums", sums).input("x", &x).value(3u32)
}
