//! Random kernels, whose answer is that of the same source compiled for the host without optimisation.
//!
//! They mix integers of every width, f16, f32, f64, packed pairs, division, uniform and divergent control flow,
//! LDS and a private array. Only operations with one defined result are used, so outputs match bit for bit.

mod types;
mod writer;

use std::process::Command;

use crate::case::Case;
use crate::case::read_kernel_file;
use crate::compile;
use crate::data::Random;
use crate::problem::{Problem, UNWRITTEN};
use types::TYPES;
use writer::{RECORDS, Writer};

/// The number of kernels for each seed. They are compiled for the host together.
const BATCH: usize = 8;
// These two must match `generated.h`.
const THREADS: usize = 64;
const TABLE: usize = 128;

/// Generates eight kernels, or `None` if clang is missing.
///
/// Element `i` of a kernel's output is written by `record(i / 64, ...)` in its source.
pub fn generated(seed: u64) -> Option<Vec<Case>> {
    let mut random = Random::new(seed);
    let header = read_kernel_file("generated.h");
    let names: Vec<String> = (0..BATCH).map(|index| format!("generated_{seed}_{index}")).collect();
    let kernels: Vec<String> = names.iter().map(|name| Writer::kernel(name, &mut random)).collect();
    let input = input(&mut random);

    let calls = names.iter().map(|name| format!("run<{}, {}>({name})", RECORDS * THREADS, input.len() / 8));
    let main = format!("int main() {{ return !({}); }}\n", calls.collect::<Vec<_>>().join(" && "));
    let buffers = [vec![UNWRITTEN; RECORDS * THREADS * 8], input.clone()].concat();
    let outputs = run_on_host(&format!("{header}{}{main}", kernels.concat()), &buffers.repeat(BATCH))?;

    let cases = names.iter().zip(kernels).zip(outputs.chunks(outputs.len() / BATCH)).map(|((name, kernel), output)| {
        let output: Vec<u64> = bytemuck::pod_collect_to_vec(output);
        let problem = Problem::new(1, THREADS as u32).output("out", output).input("in", &input);
        Case::generated(name, format!("{header}{kernel}"), problem)
    });
    Some(cases.collect())
}

/// A table of values for each type, with room for the widest.
fn input(random: &mut Random) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, of) in TYPES.iter().enumerate() {
        bytes.extend((0..TABLE).flat_map(|_| of.sample(random).to_le_bytes().into_iter().take(of.bytes)));
        bytes.resize((index + 1) * TABLE * 8, 0);
    }
    bytes
}

fn run_on_host(source: &str, input: &[u8]) -> Option<Vec<u8>> {
    let clang = wavesim_testkit::tool("clang-22")?;
    let flags = format!("-x c++ -O0 -Xclang -ffloat16-excess-precision=none {} - -lm", compile::EXACT);
    Some(compile::remember(&[&compile::identity(&clang), &flags, source, &format!("{input:x?}")], || {
        let folder = tempfile::tempdir().expect("there is a folder for temporary files");
        let program = folder.path().join("host");
        let mut build = Command::new(&clang);
        wavesim_testkit::pipe(build.args(flags.split_whitespace()).arg("-o").arg(&program), source.as_bytes());
        wavesim_testkit::pipe(&mut Command::new(program), input)
    }))
}
