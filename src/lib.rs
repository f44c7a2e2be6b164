//! Run, check, time and compare gfx1100 (RDNA3) kernels without a GPU.

#[doc(hidden)]
pub mod cli;
