//! Run, check, time and compare gfx1100 (RDNA3) kernels without a GPU.
//!
//! A [`Kernel`] is assembly, a code object, MIR, LLVM IR, HIP or OpenCL C. [`Options`] describe the launch and the
//! simulation, and wavesim chooses whatever they leave out.
//!
//! ```
//! use wavesim::{Counter, Kernel, Options, Rule, Verdict};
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
//! let finding = &comparison.after().findings[0];
//! assert_eq!((finding.rule, finding.counter), (Rule::MissingWait, Some(Counter::Lgkmcnt)));
//! println!("{comparison}");
//! # Ok::<(), wavesim::Error>(())
//! ```
//!
//! | Command | Call | Result |
//! |---|---|---|
//! | `run` | [`run`], [`run_until_fault`] | [`Run`] |
//! | `compare` | [`compare`], [`compare_diff`], [`compare_all`], [`compare_all_in_diff`] | [`Comparison`], [`Comparisons`] |
//! | `check` | [`check`], [`check_static`], [`check_all`] | [`Finding`]s, [`Checks`] |
//! | `transform` | [`transform`], [`apply_passes`] | Assembly, [`Transformed`] |
//! | `sweep` | [`Suite::run`] | [`Sweep`] |
//! | `validate` | [`validate`], [`validate_code`] | [`Validation`] |
//! | `bisect` | [`bisect`], [`bisect_between`] | [`Bisection`] |
//! | `reduce` | [`reduce`] | [`Reduction`] |
//! | `fuzz` | [`Campaign::run`] | [`Finds`] |
//! | `reproducers` | [`reproducers`] | [`Reproducers`] |
//!
//! [`emulate`] runs machine code on the caller's memory, as a driver would hand it to a GPU.
//!
//! The workspace's other crates are internal: their interfaces may change in any release.

#![warn(missing_docs)]

pub mod cli;
mod library;

pub use library::*;
