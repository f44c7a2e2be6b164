//! The memory that waves share, as an observer may read and change it between two instructions.

use super::access::LdsPool;
use super::events::GroupSlot;
use crate::memory::Memory;

/// Each method takes the slot of a workgroup for an address in its LDS, and `None` for a global one. Bytes that do not
/// exist are left alone.
pub struct SharedMemory<'a> {
    pub(super) global: &'a mut Memory,
    pub(super) lds: &'a mut LdsPool,
}

impl SharedMemory<'_> {
    pub fn read(&mut self, lds_of: Option<GroupSlot>, address: u64, into: &mut [u8]) {
        let Some(slot) = lds_of else { return self.global.read(address, into) };
        if let Some(bytes) = self.lds.of(slot).bytes(address, into.len() as u64) {
            into.copy_from_slice(bytes);
        }
    }

    pub fn write(&mut self, lds_of: Option<GroupSlot>, address: u64, from: &[u8]) {
        let Some(slot) = lds_of else { return self.global.store(address, from).unwrap_or(()) };
        if let Some(bytes) = self.lds.of(slot).bytes(address, from.len() as u64) {
            bytes.copy_from_slice(from);
        }
    }
}
