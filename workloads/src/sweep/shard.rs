//! Splits a sweep into shards, which can run on different machines.

use std::fmt;

use serde::{Deserialize, Serialize};
use wavesim_compare::{Error, Result};

/// Every `count`th comparison of a sweep. Neighbours cost about the same, so dealing them out balances the shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// This is counted from 1.
    pub(super) index: usize,
    pub(super) count: usize,
}

impl Default for Shard {
    /// The whole sweep.
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl Shard {
    /// `index` runs from 1 to `count`.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if (1..=count).contains(&index) {
            return Ok(Self { index, count });
        }
        Err(Error::Usage(format!("there is no shard {index} of {count}: they are counted from 1 to N")))
    }

    /// The name of the shard's journal.
    pub fn file_name(self) -> String {
        format!("shard-{}-of-{}.journal", self.index, self.count)
    }

    pub(crate) fn count(self) -> usize {
        self.count
    }

    pub(crate) fn indices(self, total: usize) -> impl Iterator<Item = usize> {
        (self.index - 1..total).step_by(self.count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
