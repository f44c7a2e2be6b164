//! Driving LLVM: `llc` turns IR, bitcode and MIR into assembly, and [`bisect`] finds a faulty pass.

mod bisect;
mod input;
mod llc;
mod locate;
mod process;
mod resume;

use std::path::PathBuf;
use std::time::Duration;

pub use bisect::{Bisection, Culprit, Pass, bisect};
pub use input::{Kind, kind};
pub use llc::{Compiled, Llc, split_flags};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no llc that knows gfx1100 is on PATH; install LLVM {} or later, or set WAVESIM_LLC to its llc",
        locate::OLDEST
    )]
    NotFound,
    #[error("cannot run {}: {cause}", program.display())]
    CannotRun { program: PathBuf, cause: std::io::Error },
    #[error("the llc flags `{0}` have a quote that is not closed")]
    UnclosedQuote(String),
    /// llc refused the input or the flags, or crashed.
    #[error(transparent)]
    Refused(#[from] wavesim_isa::Error),
    #[error("{} did not finish within {} s", program.display(), limit.as_secs_f32())]
    TimedOut { program: PathBuf, limit: Duration },
}
