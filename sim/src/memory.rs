//! Global memory: regions whose pages come into being when they are touched.

use std::ops::Range;
use std::sync::Arc;

/// Fills a slice with the bytes that start at an offset in the region, a multiple of 4096.
pub type Generator = dyn Fn(u64, &mut [u8]) + Send + Sync;

/// What a region holds at first.
#[derive(Clone)]
pub enum Contents {
    Zero,
    /// Followed by zeros.
    Bytes(Arc<Vec<u8>>),
    Generated(Arc<Generator>),
}

/// Addresses from here up belong to the simulator: code, arguments, and the LDS and scratch apertures.
pub const RESERVED: u64 = 0x7d00_0000_0000;

#[derive(Clone, Debug, Default)]
pub struct Memory {}

impl Memory {
    /// Maps `size` bytes. `name` is for messages: "argument 1 (weight)". Fails if they overlap a region.
    pub fn map(&mut self, _name: &str, _address: u64, _size: u64, _contents: Contents) -> Result<(), String> {
        unimplemented!()
    }
    /// Copies out the present bytes. Unmapped ones read as zero.
    pub fn read(&self, _address: u64, _into: &mut [u8]) {
        unimplemented!()
    }
    /// The bytes that a kernel has stored to, in address order.
    pub fn written(&self) -> Vec<Range<u64>> {
        unimplemented!()
    }
}
