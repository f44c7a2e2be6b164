//! The encoder, the assembler and the readers, against LLVM's tools wherever those can judge.

mod assembly;
mod chips;
mod convention;
mod damage;
mod encoding;
mod golden;
mod limits;
mod llvm;
mod objects;
mod pastes;
mod samples;

use wavesim_isa::{Instruction, LoadOptions, Module, Program};

fn load(bytes: impl AsRef<[u8]>) -> Module {
    Module::load("test", bytes.as_ref(), LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn program(bytes: impl AsRef<[u8]>) -> Program {
    load(bytes).program(None).unwrap_or_else(|error| panic!("{error}"))
}

/// The message with which the file is refused.
#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let loaded = Module::load("test", bytes.as_ref(), LoadOptions::default());
    loaded.and_then(|module| module.program(None)).map(|program| program.name).unwrap_err().to_string()
}

fn instructions(program: &Program) -> Vec<Instruction> {
    program.code.iter().map(|statement| statement.instruction).collect()
}
