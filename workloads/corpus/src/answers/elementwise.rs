//! Kernels whose work-items do not communicate.

use super::table;
use crate::data::Float::{Bf16, F16, F32};
use crate::data::Random;
use crate::problem::Problem;

pub fn saxpy(random: &mut Random) -> Problem {
    let (x, y) = (random.reals(F32, 300), random.reals(F32, 300));
    let sums = F32.of(table(300, |i| 1.5 * x[i] + y[i]));
    Problem::new(3, 128).update("y", &y, sums).input("x", &x).value(1.5f32).value(300u32)
}

pub fn silu_gate(random: &mut Random) -> Problem {
    let (x, gate) = (random.reals(Bf16, 128), random.reals(Bf16, 128));
    let out = Bf16.of(table(128, |i| x[i] / (1.0 + libm::exp(-x[i])) * gate[i]));
    Problem::new(2, 64).output("out", out).input("x", &x).input("gate", &gate)
}

pub fn bias_gelu(random: &mut Random) -> Problem {
    let (x, bias) = (random.reals(F16, 256), random.reals(F16, 128));
    let gelu = |x: f64| {
        let inner = std::f64::consts::FRAC_2_PI.sqrt() * (x + 0.044715 * x * x * x);
        0.5 * x * (1.0 + libm::tanh(inner))
    };
    let out = F16.of(table(256, |i| gelu(x[i] + bias[i % 128])));
    Problem::new(2, 64).output("out", out).input("x", &x).input("bias", &bias)
}

pub fn rope(random: &mut Random) -> Problem {
    let (x, positions) = (random.reals(F32, 3 * 128), vec![1, 4, -7]);
    let rotated = x.chunks(2).enumerate().flat_map(|(i, pair)| {
        let angle = f64::from(positions[i / 64]) * libm::pow(10_000.0, -((i % 64) as f64) / 64.0);
        let (sin, cos) = libm::sincos(angle);
        [pair[0] * cos - pair[1] * sin, pair[0] * sin + pair[1] * cos]
    });
    Problem::new(3, 64).update("x", &x, F32.of(rotated)).input("positions", &positions)
}

pub fn dropout(random: &mut Random) -> Problem {
    let (x, key) = (random.reals(F32, 256), 0x1234_5678u32);
    let philox = |counter: usize| {
        (0..10).fold([counter as u32, 0], |[left, right], round| {
            let product = u64::from(left) * 0xd256_d193;
            [(product >> 32) as u32 ^ key.wrapping_add(0x9e37_79b9u32.wrapping_mul(round)) ^ right, product as u32]
        })
    };
    let kept = table(256, |i| if philox(i / 2)[i % 2] < 1 << 30 { 0.0 } else { x[i] / 0.75 });
    Problem::new(2, 64).update("x", &x, F32.of(kept)).value(key)
}

pub fn adam(random: &mut Random) -> Problem {
    let [weight, mean, gradient] = [(); 3].map(|()| random.reals(F32, 128));
    let variance = F32.of(random.many(128, 0.1..1.0));
    let new_mean = table(128, |i| 0.9 * mean[i] + 0.1 * gradient[i]);
    let new_variance = table(128, |i| 0.99 * variance[i] + 0.01 * gradient[i] * gradient[i]);
    let new_weight = table(128, |i| weight[i] - 0.125 * new_mean[i] / (new_variance[i].sqrt() + 1e-8));
    Problem::new(2, 64)
        .update("weight", &weight, F32.of(new_weight))
        .update("mean", &mean, F32.of(new_mean))
        .update("variance", &variance, F32.of(new_variance))
        .input("gradient", &gradient)
        .value(0.125f32)
}

pub fn quantize_int8(random: &mut Random) -> Problem {
    let x = F32.of(table(128, |i| random.within(-1.0..1.0) * [0.01, 1.0, 7.0, 300.0][i / 32]));
    let peak = |block: &[f64]| block.iter().fold(0.0, |peak: f64, value| peak.max(value.abs()));
    let exponents: Vec<i32> = x.chunks(32).map(|block| libm::frexp(peak(block)).1).collect();
    let out = table(128, |i| libm::ldexp(x[i], 7 - exponents[i / 32]).round_ties_even().clamp(-127.0, 127.0) as i8);
    Problem::new(2, 64).output("out", out).output("exponents", exponents).input("x", &x)
}

pub fn dequantize_fp4(random: &mut Random) -> Problem {
    let (codes, scales) = (random.bits::<u8>(128), random.reals(F32, 8));
    let e2m1 = |code: u8| {
        let (exponent, fraction) = (i32::from(code >> 1 & 3), f64::from(code & 1) / 2.0);
        let magnitude = if exponent == 0 { fraction } else { libm::ldexp(1.0 + fraction, exponent - 1) };
        if code & 8 == 0 { magnitude } else { -magnitude }
    };
    let out = F16.of(table(256, |i| e2m1(codes[i / 2] >> (i % 2 * 4)) * scales[i / 32]));
    Problem::new(2, 64).output("out", out).input("codes", &codes).input("scales", &scales)
}

pub fn embedding(random: &mut Random) -> Problem {
    let (rows, tokens) = (random.reals(F32, 8 * 256), vec![5i64, -1, 0, 7]);
    let out = table(4 * 256, |i| usize::try_from(tokens[i / 256]).map_or(0.0, |row| rows[row * 256 + i % 256]));
    Problem::new(4, 64).output("out", F32.of(out)).input("table", &rows).input("tokens", &tokens)
}

pub fn grayscale(random: &mut Random) -> Problem {
    let rgb = random.bits::<[u8; 3]>(128);
    let luma = |[r, g, b]: [u32; 3]| ((77 * r + 150 * g + 29 * b + 128) / 256) as u8;
    let out = table(128, |i| luma(rgb[i].map(u32::from)).saturating_add(90));
    Problem::new(2, 64).output("out", out).input("rgb", &rgb).value(90u8)
}

pub fn mix_audio(random: &mut Random) -> Problem {
    let (voice, music) = (random.bits::<i16>(256), random.bits::<i16>(256));
    let out = table(256, |i| voice[i].saturating_add(music[i] - (music[i] >> 2)));
    Problem::new(2, 64).output("out", out).input("voice", &voice).input("music", &music)
}

pub fn grid_stride(random: &mut Random) -> Problem {
    let x = random.reals(F32, 700);
    let out = F32.of(x.iter().map(|&x| x.max(0.25 * x)));
    Problem::new(3, 80).output("out", out).input("x", &x).value(0.25f32).value(700u64)
}
