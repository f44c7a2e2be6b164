//! Kernels that stress control flow, calls and the register allocator.

use super::table;
use crate::data::Float::F32;
use crate::data::Random;
use crate::problem::Problem;

fn sorted<T: Ord + Clone>(values: &[T]) -> Vec<T> {
    let mut values = values.to_vec();
    values.sort();
    values
}

pub fn bitonic_sort(random: &mut Random) -> Problem {
    let keys = random.bits::<u32>(256);
    Problem::new(2, 128).update("keys", &keys, keys.chunks(128).flat_map(sorted).collect::<Vec<_>>())
}

pub fn insertion_sort(random: &mut Random) -> Problem {
    let x = random.bits::<i32>(64 * 15);
    let medians: Vec<i32> = x.chunks(15).map(|values| sorted(values)[7]).collect();
    Problem::new(1, 64).output("medians", medians).input("x", &x).value(15u32)
}

pub fn binary_search(random: &mut Random) -> Problem {
    let (values, needles) = (sorted(&random.many(300, -500..500)), random.many(128, -550..550));
    let out = table(128, |i| values.iter().filter(|&&value| value < needles[i]).count() as u32);
    Problem::new(2, 64).output("out", out).input("sorted", &values).input("needles", &needles).value(300u32)
}

pub fn mandelbrot(_: &mut Random) -> Problem {
    let steps = table(4 * 64, |i| {
        let (re, im) = ((i % 64) as f32 / 24.0 - 2.0, (i / 64) as f32 * 0.25);
        let orbit = std::iter::successors(Some((0.0, 0.0)), |(x, y)| Some((x * x - y * y + re, 2.0 * x * y + im)));
        orbit.take(40).take_while(|(x, y): &(f32, f32)| x * x + y * y <= 4.0).count() as u32
    });
    Problem::new(4, 64).output("steps", steps).value(40u32)
}

pub fn collatz(_: &mut Random) -> Problem {
    let first = 5_000_000_000u64;
    let next = |&n: &u64| (n != 1).then_some(if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    let out = table(64, |i| {
        let sequence = || std::iter::successors(Some(first + i as u64), next);
        [sequence().count() as u64 - 1, sequence().fold(0, u64::max)]
    });
    Problem::new(1, 64).output("out", out).value(first)
}

pub fn mod_pow(random: &mut Random) -> Problem {
    let (bases, moduli) = (random.bits::<u32>(64), table(64, |i| random.within(2..u32::MAX >> (i / 3))));
    let out = table(64, |i| (0..45).fold(1, |power, _| power * u64::from(bases[i]) % u64::from(moduli[i])) as u32);
    Problem::new(1, 64).output("out", out).input("bases", &bases).input("moduli", &moduli).value(45u32)
}

pub fn interpreter(random: &mut Random) -> Problem {
    let code = random.bits::<[u8; 16]>(128);
    let out = table(128, |i| {
        let (mut bytes, mut value) = (code[i].into_iter(), 1i32);
        while let Some(byte) = bytes.next() {
            let operand = i32::from(byte >> 3);
            match byte & 7 {
                0 => value += operand,
                1 => value -= 5 * operand,
                2 => value *= operand % 3 + 1,
                3 => value /= operand + 1,
                4 => value ^= operand << 4,
                5 if value < 0 => _ = bytes.next(),
                6 => value = -value,
                7 if operand < 8 => break,
                _ => {}
            }
        }
        value
    });
    Problem::new(2, 64).output("out", out).input("code", &code)
}

pub fn vgpr_spills(random: &mut Random) -> Problem {
    let x = random.bits::<u32>(64 * 32);
    let mut rings = x.clone();
    for ring in rings.chunks_mut(32) {
        for step in 0..5 * 32 {
            ring[step % 32] = ring[step % 32].wrapping_add(ring[(step + 1) % 32] ^ (step / 32) as u32);
        }
    }
    Problem::new(1, 64).update("x", &x, rings).value(5u32)
}

pub fn sgpr_spills(random: &mut Random) -> Problem {
    let (x, coefficients) = (random.bits::<u32>(64), random.bits::<u32>(32));
    let polynomial = |x: u32| {
        let terms = coefficients.iter().rev().zip(0..).map(|(c, power)| c.wrapping_mul(x.wrapping_pow(power)));
        terms.fold(0, u32::wrapping_add)
    };
    let after = table(64, |i| (0..3).fold(x[i], |x, _| polynomial(x) | 1));
    Problem::new(1, 64).update("x", &x, after).input("coefficients", &coefficients).value(3u32)
}

pub fn calls(random: &mut Random) -> Problem {
    let pairs = random.many(2 * 64, 1..3000u32);
    let out = table(64, |i| {
        let (a, b) = (u64::from(pairs[2 * i]), u64::from(pairs[2 * i + 1]));
        let lcm = (1..b).map(|k| a * k).find(|multiple| multiple % b == 0).unwrap_or(a * b);
        if a % 2 == 1 { lcm + b } else { a }
    });
    Problem::new(1, 64).output("out", out).input("pairs", &pairs)
}

pub fn recursion(_: &mut Random) -> Problem {
    let (mut ways, mut out) = ([1u32, 0, 0, 0, 0, 0, 0, 0], Vec::new());
    for part in 1..=8 {
        (part..8).for_each(|n| ways[n] += ways[n - part]);
        out.extend(ways);
    }
    Problem::new(1, 64).stack(2048).output("out", out)
}

pub fn indirect_calls(random: &mut Random) -> Problem {
    let (x, choices) = (random.reals(F32, 128), random.bits::<u32>(128));
    let after = table(128, |i| [x[i].max(0.0), x[i] * x[i], x[i] / (1.0 + x[i].abs())][choices[i] as usize % 3]);
    Problem::new(2, 64).stack(512).update("x", &x, F32.of(after)).input("choices", &choices)
}

pub fn flat_pointers(random: &mut Random) -> Problem {
    let x = random.many(128, 0..1000);
    let added = |thread: usize, space: usize| if thread % 3 == space { 7 } else { 0 };
    let after = table(128, |i| x[i] + added(i % 64, 0));
    let shared = |thread: usize| 1000 + thread as i32 + added(thread, 1);
    let out = table(128, |i| after[i] + shared(63 - i % 64) + [10, 20, 30, 40][i % 4] + added(i % 64, 2));
    Problem::new(2, 64).output("out", out).update("x", &x, after)
}
