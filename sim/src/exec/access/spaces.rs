//! The address spaces that a memory instruction works on, and how an access to them fails.

use super::local::{Lds, Scratch};
use crate::fault::{Fault, FaultKind};
use crate::memory::{AccessError, Memory};

/// All that a wave can address.
pub(in crate::exec) struct Spaces<'a> {
    pub global: &'a mut Memory,
    pub lds: Lds<'a>,
    pub scratch: &'a mut Scratch,
}

/// A lane's access that went wrong.
pub(in crate::exec) struct BadAccess {
    /// Absent for a scalar load.
    pub(super) lane: Option<usize>,
    pub address: u64,
    pub(super) bytes: u32,
    pub(super) verb: &'static str,
    /// Absent if the fault is that an atomic is misaligned.
    pub(super) error: Option<AccessError>,
}

impl BadAccess {
    #[cold]
    pub fn into_fault(self, at: usize, memory: &Memory) -> Fault {
        let BadAccess { lane, address, bytes, verb, error } = self;
        let who = lane.map_or_else(|| "a scalar load".to_owned(), |lane| format!("lane {lane}"));
        let cause = match error {
            Some(AccessError::Unmapped) => format!("nothing is mapped there ({})", memory.describe(address)),
            Some(AccessError::ReadOnly) => format!("that is read-only ({})", memory.describe(address)),
            Some(AccessError::Full) => "the kernel has touched 2 GiB of a buffer with no size; give it one".to_owned(),
            None => "an atomic must be aligned to its size".to_owned(),
        };
        let kind = if error == Some(AccessError::Full) { FaultKind::Budget } else { FaultKind::Memory };
        Fault { kind, at, message: format!("{who} {verb} {bytes} bytes at {address:#x}: {cause}") }
    }
}
