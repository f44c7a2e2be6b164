//! Run, check, time and compare gfx1100 (RDNA3) kernels without a GPU.
//!
//! A [`Kernel`] is assembly, a code object, MIR or LLVM IR. [`Options`] describe the launch and the
//! simulation; whatever they leave out is chosen as on the command line.
//!
//! ```
//! use wavesim::{Kernel, Options, Verdict};
//!
//! let paired = Kernel::new("paired.s", "ds_load_2addr_b64 v[2:5], v2 offset1:1\ns_waitcnt lgkmcnt(0)");
//! let options = Options::new();
//!
//! let split = paired.clone().passes("split-ds2");
//! assert_eq!(wavesim::compare(&paired, &split, &options)?.verdict(), Verdict::Equal);
//!
//! let broken = paired.clone().passes("split-ds2:order=low-first");
//! let comparison = wavesim::compare(&paired, &broken, &options)?;
//! assert_eq!(comparison.verdict(), Verdict::Hazard);
//! println!("{comparison}");
//! # Ok::<(), wavesim::Error>(())
//! ```
//!
//! The workspace's other crates are internal: their interfaces may change in any release.

#![warn(missing_docs)]

#[doc(hidden)]
#[allow(missing_docs)]
pub mod cli;
mod library;

#[doc(hidden)]
pub use library::bare;

pub use library::{
    Comparison, Element, Error, ErrorKind, Finding, Kernel, Options, Result, Run, Suite, Summary, Sweep, Verdict,
    check, check_static, compare, run, transform,
};
