//! What is run in bulk: the built-in reproducers, sweeps over suites and folders, and the hunt for miscompiles.

pub mod fuzz;
pub mod reproducers;
pub mod sweep;
