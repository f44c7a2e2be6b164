//! Splits a sweep into shards, which can run on different machines.

use std::fmt;
use std::str::FromStr;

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

    pub(super) fn indices(self, total: usize) -> impl Iterator<Item = usize> {
        (self.index - 1..total).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        let (index, count) = numbers.ok_or_else(|| Error::Usage(format!("`{text}` is not I/N, such as 2/8")))?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
