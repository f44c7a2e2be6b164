//! The two windows of 4 GiB through which a flat address reaches LDS and scratch.

pub const SHARED_APERTURE: u64 = 1 << 48;
pub const PRIVATE_APERTURE: u64 = 2 << 48;
