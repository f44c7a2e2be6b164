//! Lets a simulated kernel work on this process's own memory.
//!
//! The only `unsafe` code of the package. Python code that names a range as valid promises that it
//! stays mapped, and otherwise unused, until the call returns. Nothing outside the ranges is touched:
//! the simulator faults on any other address.

use std::ops::Range;
use std::sync::Arc;

use wavesim_sim::memory::{Contents, Memory};

/// Memory that reads `ranges`, as (address, size), page by page when the kernel first touches them.
#[allow(unsafe_code)]
pub fn borrow(mut ranges: Vec<(u64, u64)>) -> Result<Memory, String> {
    ranges.sort_unstable();
    let mut merged: Vec<Range<u64>> = Vec::new();
    for (start, size) in ranges.into_iter().filter(|&(start, size)| start != 0 && size != 0) {
        let end = start.saturating_add(size);
        match merged.last_mut() {
            Some(last) if start <= last.end => last.end = last.end.max(end),
            _ => merged.push(start..end),
        }
    }
    let mut memory = Memory::default();
    for Range { start, end } in merged {
        let read = move |offset: u64, page: &mut [u8]| {
            let len = page.len().min((end - start).saturating_sub(offset) as usize);
            // SAFETY: these `len` bytes lie within a range that the caller named as valid.
            unsafe { std::ptr::copy_nonoverlapping((start + offset) as *const u8, page.as_mut_ptr(), len) };
        };
        memory.map(&format!("the range at {start:#x}"), start, end - start, Contents::Generated(Arc::new(read)))?;
    }
    Ok(memory)
}

/// Repeats in the process's memory what a kernel stored to memory that came from [`borrow`].
#[allow(unsafe_code)]
pub fn write_back(memory: &Memory) {
    for Range { start, end } in memory.written() {
        let mut bytes = vec![0; (end - start) as usize];
        memory.read(start, &mut bytes);
        // SAFETY: a kernel can store only to mapped addresses, which are those of the valid ranges.
        unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), start as *mut u8, bytes.len()) };
    }
}
