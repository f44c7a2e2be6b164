//! The prover, held against execution.

mod evaluation;
mod forms;
mod ir;
mod opcodes;
mod pairs;
mod programs;

use wavesim_isa::Program;
use wavesim_sim::Launch;
use wavesim_sim::exec::{ExecOptions, Execution, execute};
use wavesim_sim::memory::{Contents, Memory};

/// The one buffer of a test. The low half of its address is zero, so the same base serves for scratch.
const BUFFER: u64 = 1 << 32;

/// Runs a program as the prover sees it, with one NaN for all.
fn run(program: &Program, launch: &Launch) -> Execution {
    let options = ExecOptions { keep_first_group: true, canonical_nans: true, budget: 20_000, ..Default::default() };
    execute(program, launch, &options, None)
}

fn memory_with(bytes: &[u8]) -> Memory {
    let mut memory = Memory::default();
    memory.map("buffer", BUFFER, bytes.len() as u64, Contents::Bytes(bytes.to_vec().into())).unwrap();
    memory
}
