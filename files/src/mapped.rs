//! Maps large files instead of reading them, which saves the system from clearing as much fresh memory.
//!
//! That is `unsafe`, because a mapped file that is rewritten in place changes under the reader, and one that is cut short
//! ends the process. wavesim itself only ever replaces files, which leaves a mapping as it was. A command that reads its
//! inputs and exits can take the remaining risk, as linkers do; a library, whose results live on, must not.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;

use crate::source::Source;

const SMALLEST_MAPPED: u64 = 16 << 20;

static ALLOWED: AtomicBool = AtomicBool::new(false);

/// Allows large files to be mapped. Only a process that runs one command and exits should call this. It has no
/// effect outside Unix, where a mapped file could not be replaced.
pub fn allow_mapping() {
    ALLOWED.store(cfg!(unix), Ordering::Relaxed);
}

#[allow(unsafe_code)]
pub(super) fn contents(source: Source) -> io::Result<Bytes> {
    if let Some((file, SMALLEST_MAPPED..)) = source.as_file().filter(|_| ALLOWED.load(Ordering::Relaxed)) {
        // SAFETY: see the module's comment.
        if let Ok(map) = unsafe { memmap2::Mmap::map(file) } {
            return Ok(Bytes::from_owner(map));
        }
    }
    Ok(source.into_bytes()?.into())
}
