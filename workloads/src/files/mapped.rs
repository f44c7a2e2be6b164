//! Maps large files instead of reading them, which saves the system from clearing as much fresh memory.
//!
//! That is `unsafe`, because a mapped file that is rewritten in place changes under the reader, and one that is cut short
//! ends the process. wavesim itself only ever replaces files, which leaves a mapping as it was. A command that reads its
//! inputs and exits can take the remaining risk, as linkers do; a library, whose results live on, must not.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;

const SMALLEST_MAPPED: u64 = 16 << 20;

static ALLOWED: AtomicBool = AtomicBool::new(false);

/// For a process that runs one command. Outside Unix a mapped file could not be replaced, so none is mapped.
pub fn allow_mapping() {
    ALLOWED.store(cfg!(unix), Ordering::Relaxed);
}

/// The `start` that has just been read from a file, and all that follows.
#[allow(unsafe_code)]
pub(crate) fn rest_of(mut file: File, mut start: Vec<u8>) -> io::Result<Bytes> {
    let is_large = file.metadata().is_ok_and(|found| found.is_file() && found.len() >= SMALLEST_MAPPED);
    if is_large && ALLOWED.load(Ordering::Relaxed) {
        let from = file.stream_position()? as usize - start.len();
        // SAFETY: see the module's comment.
        if let Some(map) = unsafe { memmap2::Mmap::map(&file) }.ok().filter(|map| map.len() >= from) {
            return Ok(Bytes::from_owner(map).slice(from..));
        }
    }
    file.read_to_end(&mut start)?;
    Ok(start.into())
}
