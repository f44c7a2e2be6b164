//! What is run in bulk: the built-in reproducers, and sweeps over suites and folders.

pub mod reproducers;
pub mod sweep;
