//! The kernels that the scripts in `producers` make. The first line of each one's assembly has its launch.

use super::{product, softmax_of, sum, table};
use crate::data::Float::{F16, F32};
use crate::data::Random;
use crate::problem::Problem;

/// Triton passes two more pointers, to scratch buffers that these kernels do not use.
fn with_scratch_pointers(problem: Problem) -> Problem {
    problem.value(0u64).value(0u64)
}

pub fn triton_softmax(random: &mut Random) -> Problem {
    let x = random.reals(F32, 3 * 400);
    let out = F32.of(x.chunks(400).flat_map(softmax_of));
    with_scratch_pointers(Problem::new(3, 128).dynamic_lds(16).output("out", out).input("x", &x).value(400))
}

pub fn triton_matmul(random: &mut Random) -> Problem {
    let [a, b] = [(); 2].map(|()| random.reals(F16, 64 * 64));
    let problem = Problem::grid([2, 2, 1], [128, 1, 1]).dynamic_lds(4096);
    with_scratch_pointers(problem.output("c", F32.of(product(&a, &b, 64))).input("a", &a).input("b", &b).value(64))
}

pub fn triton_cumsum(random: &mut Random) -> Problem {
    let x = random.many(1024, -100_000..100_000);
    let out = table(1024, |i| x[i / 512 * 512..=i].iter().sum::<i32>());
    with_scratch_pointers(Problem::new(2, 128).dynamic_lds(16).output("out", out).input("x", &x))
}

pub fn tinygrad_linear_relu(random: &mut Random) -> Problem {
    let [a, b] = [(); 2].map(|()| random.reals(F32, 64 * 16));
    let out = F32.of(product(&a, &b, 64).iter().map(|value| value.max(0.0)));
    Problem::grid([2, 1, 1], [8, 16, 1]).output("out", out).input("a", &a).input("b", &b)
}

pub fn tinygrad_matmul_f16(random: &mut Random) -> Problem {
    let [a, b] = [(); 2].map(|()| random.reals(F16, 32 * 32));
    Problem::new(1, 32).output("out", F16.of(product(&a, &b, 32))).input("a", &a).input("b", &b)
}

pub fn tinygrad_sum_of_exp(random: &mut Random) -> Problem {
    let x = random.reals(F32, 4 * 256);
    let out = F32.of(x.chunks(256).map(|row| sum(256, |i| libm::exp(row[i]))));
    Problem::new(4, 16).output("out", out).input("x", &x)
}
