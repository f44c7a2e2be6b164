//! The settings that a caller gives a sweep, apart from the suite.

use std::path::Path;

use wavesim_compare::ExperimentOptions;
use wavesim_files::Ledger;

use super::note::Wording;
use super::shard::Shard;

/// How a suite is run. The threads are those of the current rayon pool.
#[derive(Clone)]
pub struct Settings<'a> {
    /// The options of every comparison, before the suite and its axes change them.
    pub options: ExperimentOptions,
    pub wording: Wording,
    pub shard: Shard,
    /// Where the journal is kept. Without it, nothing outlives the [`Sweep`](super::Sweep).
    pub folder: Option<&'a Path>,
    /// The files that the caller reads and writes. They are checked for clashes with the suite's own.
    pub files: Ledger,
    /// This is called after each comparison, with the number done and the total.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl Settings<'_> {
    /// The whole suite, with no journal.
    pub fn new(options: ExperimentOptions, wording: Wording) -> Self {
        Self { options, wording, shard: Shard::default(), folder: None, files: Ledger::default(), progress: None }
    }
}
