//! Linear algebra.

use super::{dot, product, softmax_of, sum, table};
use crate::data::Float::{F16, F32, F64};
use crate::data::Random;
use crate::problem::Problem;

pub fn attention(random: &mut Random) -> Problem {
    let [q, k, v] = [(); 3].map(|()| random.reals(F16, 2 * 64 * 8));
    let out = q.chunks(8).enumerate().flat_map(|(token, query)| {
        let seen = token / 64 * 64 * 8..(token + 1) * 8;
        let scores: Vec<f64> = k[seen.clone()].chunks(8).map(|key| dot(query, key) / 8f64.sqrt()).collect();
        product(&softmax_of(&scores), &v[seen], 8)
    });
    Problem::new(2, 64).output("out", F32.of(out)).input("q", &q).input("k", &k).input("v", &v)
}

pub fn gemm_fma(random: &mut Random) -> Problem {
    let [a, b] = [(); 2].map(|()| random.reals(F32, 32 * 32));
    let c = F32.of(product(&a, &b, 32));
    Problem::grid([2, 2, 1], [16, 16, 1]).output("c", c).input("a", &a).input("b", &b).value(32u32)
}

pub fn gemm_wmma(random: &mut Random) -> Problem {
    let [a, b] = [(); 2].map(|()| random.reals(F16, 48 * 48));
    Problem::new(3, 64).output("c", F32.of(product(&a, &b, 48))).input("a", &a).input("b", &b).value(48u32)
}

pub fn gemm_wmma_int8(random: &mut Random) -> Problem {
    let (a, b) = (random.bits::<i8>(48 * 48), random.bits::<u8>(48 * 48));
    let c = table(48 * 48, |i| sum(48, |k| f64::from(a[i / 48 * 48 + k]) * f64::from(b[i % 48 * 48 + k])) as i32);
    Problem::new(3, 64).output("c", c).input("a", &a).input("b", &b).value(48u32)
}

pub fn gemv_q4(random: &mut Random) -> Problem {
    let (weights, scales, x) = (random.bits::<u8>(4 * 160), random.reals(F16, 4 * 40), random.reals(F32, 320));
    let matrix = table(4 * 320, |i| (f64::from(weights[i / 2] >> (i % 2 * 4) & 15) - 8.0) * scales[i / 8]);
    let out = F32.of(product(&matrix, &x, 1));
    Problem::new(2, 64).output("out", out).input("weights", &weights).input("scales", &scales).input("x", &x).value(40)
}

pub fn gemv_int8(random: &mut Random) -> Problem {
    let (matrix, x) = (random.bits::<i8>(128 * 44), random.bits::<i8>(44));
    let out = table(128, |row| sum(44, |k| f64::from(matrix[row * 44 + k]) * f64::from(x[k])) as i32);
    Problem::new(2, 64).output("out", out).input("matrix", &matrix).input("x", &x).value(11u32)
}

pub fn gemv_f16(random: &mut Random) -> Problem {
    let (matrix, x) = (random.reals(F16, 128 * 28), random.reals(F16, 28));
    let out = F32.of(product(&matrix, &x, 1));
    Problem::new(2, 64).output("out", out).input("matrix", &matrix).input("x", &x).value(14u32)
}

pub fn spmv(random: &mut Random) -> Problem {
    let mut starts = vec![0u32];
    for row in 0..128 {
        starts.push(starts[row] + random.within(0..9));
    }
    let entries = starts[128] as usize;
    let (columns, values, x) = (random.many(entries, 0..50u32), random.reals(F32, entries), random.reals(F32, 50));
    let term = |i: u32| values[i as usize] * x[columns[i as usize] as usize];
    Problem::new(2, 64)
        .output("out", F32.of(starts.windows(2).map(|row| (row[0]..row[1]).map(term).sum())))
        .input("starts", &starts)
        .input("columns", &columns)
        .input("values", &values)
        .input("x", &x)
}

pub fn transpose(random: &mut Random) -> Problem {
    let x = random.reals(F32, 32 * 64);
    let out = table(64 * 32, |i| x[i % 32 * 64 + i / 32] as f32);
    Problem::grid([2, 1, 1], [32, 8, 1]).output("out", out).input("x", &x).value(32u32).value(64u32)
}

pub fn tridiagonal(random: &mut Random) -> Problem {
    // The solution is chosen, and the right-hand side made from it.
    let (solution, diagonal) = (random.reals(F64, 64 * 6), F64.of(random.many(64 * 6, 3.0..5.0)));
    let right = F64.of(table(64 * 6, |i| {
        let below = if i % 6 > 0 { solution[i - 1] } else { 0.0 };
        let above = if i % 6 < 5 { solution[i + 1] } else { 0.0 };
        diagonal[i] * solution[i] - below - above
    }));
    Problem::new(1, 64).update("x", &right, solution).input("diagonal", &diagonal)
}
