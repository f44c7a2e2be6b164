//! Reading with a limit, so that an input that never ends is refused before it fills memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most bytes that are taken from a pipe or a device, whose length cannot be known beforehand.
const STREAM_LIMIT: u64 = 256 << 20;

/// An open input. Reading past its limit is an error.
pub struct Source {
    /// This is `None` for standard input.
    file: Option<File>,
    /// This is `None` for a pipe or a device.
    size: Option<u64>,
    consumed: u64,
}

impl Source {
    /// Refuses a file of more than `limit` bytes.
    pub fn open(path: &Path, limit: u64) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = Some(file.metadata()?).filter(|found| found.is_file()).map(|found| found.len());
        if size.is_some_and(|size| size > limit) {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        Ok(Self { file: Some(file), size, consumed: 0 })
    }

    pub fn stdin() -> Self {
        Self { file: None, size: None, consumed: 0 }
    }

    /// The file and its size, unless this is a pipe or a device.
    pub(super) fn as_file(&self) -> Option<(&File, u64)> {
        self.file.as_ref().zip(self.size)
    }

    pub(super) fn into_bytes(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.size.unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Source {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = match &mut self.file {
            Some(file) => file.read(into)?,
            None => io::stdin().read(into)?,
        };
        self.consumed += count as u64;
        if self.consumed > self.size.unwrap_or(0).max(STREAM_LIMIT) {
            let limit = STREAM_LIMIT >> 20;
            return Err(io::Error::other(format!("it goes on past {limit} MiB, the limit for a pipe or a device")));
        }
        Ok(count)
    }
}
