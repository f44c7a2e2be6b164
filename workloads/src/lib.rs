//! Experiments: launches and inputs, comparisons and sweeps.

pub mod corpus;
pub mod llvm;
pub mod sweep;
