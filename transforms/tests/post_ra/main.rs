//! The passes over physical registers, judged by the simulator, its checker and LLVM's assembler.

mod corpus;
mod options;
mod overlap;
mod random;
mod reading;
mod schedule;
mod split_ds2;
mod support;
mod tighten;
mod waits_and_hazards;
