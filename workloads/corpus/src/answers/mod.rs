//! The launch, the inputs and the host's answer for each kernel, in a function that is named after the kernel.
//!
//! Where a mathematical definition exists, the answer follows it in f64, and does not imitate the kernel's
//! algorithm.

mod control;
mod elementwise;
mod matrices;
mod python;
mod reductions;
mod signals;

use crate::case::{Case, Producer};

macro_rules! cases {
    ($($producer:ident $module:ident: $($name:ident)*;)*) => {
        vec![$($(Case::new(stringify!($name), Producer::$producer, $module::$name),)*)*]
    };
}

/// Every kernel of the corpus.
pub fn cases() -> Vec<Case> {
    cases! {
        OpenCl elementwise: saxpy silu_gate bias_gelu rope dropout adam quantize_int8 dequantize_fp4 embedding
            grayscale mix_audio;
        Hip elementwise: grid_stride;
        OpenCl reductions: reduce_tree reduce_dpp argmax scan_lds scan_dpp compact histogram scatter_add softmax
            layer_norm cross_entropy;
        Hip reductions: norm_f64 rms_norm last_group;
        OpenCl matrices: attention gemm_fma gemm_wmma gemm_wmma_int8 gemv_q4 gemv_int8 gemv_f16 spmv transpose
            tridiagonal;
        OpenCl signals: conv2d max_pool stencil3d fft nbody block_match buffer_window crc32 chacha;
        OpenCl control: bitonic_sort insertion_sort binary_search mandelbrot collatz mod_pow interpreter
            vgpr_spills sgpr_spills calls;
        Hip control: recursion indirect_calls flat_pointers;
        Triton python: triton_softmax triton_matmul triton_cumsum;
        Tinygrad python: tinygrad_linear_relu tinygrad_matmul_f16 tinygrad_sum_of_exp;
    }
}

fn table<T>(count: usize, element: impl FnMut(usize) -> T) -> Vec<T> {
    (0..count).map(element).collect()
}

fn sum(count: usize, term: impl Fn(usize) -> f64) -> f64 {
    (0..count).map(term).sum()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn softmax_of(row: &[f64]) -> Vec<f64> {
    let total = sum(row.len(), |i| libm::exp(row[i]));
    row.iter().map(|&x| libm::exp(x) / total).collect()
}

fn normalised(row: &[f64], gain: &[f64], bias: &[f64]) -> Vec<f64> {
    let n = row.len();
    let mean = sum(n, |i| row[i]) / n as f64;
    let variance = sum(n, |i| (row[i] - mean) * (row[i] - mean)) / n as f64;
    table(n, |i| (row[i] - mean) / (variance + 1e-5).sqrt() * gain[i] + bias[i])
}

/// The product of row-major matrices, of which `b` has this many columns.
fn product(a: &[f64], b: &[f64], columns: usize) -> Vec<f64> {
    let rows = a.chunks(b.len() / columns);
    rows.flat_map(|row| table(columns, |column| sum(row.len(), |k| row[k] * b[k * columns + column]))).collect()
}
