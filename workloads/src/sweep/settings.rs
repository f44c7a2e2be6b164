//! The settings that a caller gives a sweep, apart from the suite.

use std::path::Path;

use wavesim_compare::ExperimentOptions;
use wavesim_files::Ledger;

use super::note::Wording;
use super::shard::Shard;

/// How a suite is run. The threads are those of the current rayon pool.
#[derive(Clone)]
pub struct Settings<'a> {
    /// What the suite and its axes start from.
    pub options: ExperimentOptions,
    pub wording: Wording,
    pub shard: Shard,
    /// Where the journal is kept. Without it, nothing outlives the [`Sweep`](super::Sweep).
    pub folder: Option<&'a Path>,
    /// What the caller reads and writes, which is held against the suite's own files.
    pub files: Ledger,
    /// Is told how many comparisons are done, of how many.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl Settings<'_> {
    /// The whole suite, with no journal.
    pub fn new(options: ExperimentOptions, wording: Wording) -> Self {
        Self { options, wording, shard: Shard::default(), folder: None, files: Ledger::default(), progress: None }
    }
}
