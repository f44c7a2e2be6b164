//! Lets a simulated kernel work on this process's own memory.
//!
//! This is the only `unsafe` code of the package. Python code that names a range as valid promises that it stays
//! mapped, and otherwise unused, until the call returns. The emulator touches nothing outside the ranges: any other
//! address is a fault of the kernel.

use std::ops::Range;

use wavesim::DeviceMemory;

/// The valid ranges, each as an address and a size.
pub struct HostMemory(pub Vec<(u64, u64)>);

#[allow(unsafe_code)]
impl DeviceMemory for HostMemory {
    fn ranges(&self) -> Vec<Range<u64>> {
        self.0
            .iter()
            .filter(|&&(start, _)| start != 0)
            .map(|&(start, size)| start..start.saturating_add(size))
            .collect()
    }

    fn read(&self, address: u64, bytes: &mut [u8]) {
        // SAFETY: only the emulator calls this, and only for bytes within the ranges that the caller named as valid.
        unsafe { std::ptr::copy_nonoverlapping(address as *const u8, bytes.as_mut_ptr(), bytes.len()) };
    }

    fn write(&self, address: u64, bytes: &[u8]) {
        // SAFETY: the same holds as for `read`.
        unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, bytes.len()) };
    }
}
