//! Program to program: passes over finished code and over LLVM MIR.

pub mod finished;
pub mod machine;
