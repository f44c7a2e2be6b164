//! A finished sweep: its results, and the journal that holds their details.

use wavesim_compare::Result;

use super::detail::Detail;
use super::journal::{Journal, Key};
use super::results::Results;

/// A finished sweep, or shard of one. The details of its rows stay on disk until they are asked for.
pub struct Sweep {
    pub results: Results,
    /// How many rows were found in the journal and not computed again.
    pub reused: usize,
    /// The key of each row's record in the journal. A row that is an error has no record.
    pub(super) keys: Vec<Option<Key>>,
    pub(super) journal: Journal,
}

impl Sweep {
    /// The listings, histograms and timelines of a row, unless it is an error.
    pub fn detail(&self, row: usize) -> Result<Option<Detail>> {
        self.keys[row].map(|key| self.journal.detail(key)).transpose()
    }

    /// The journal, which [`merge`](super::merge()) takes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.journal.to_bytes()
    }
}
