//! Why llc gave no code.

use std::path::PathBuf;
use std::time::Duration;

/// The first LLVM release with gfx1100.
pub(crate) const OLDEST: u32 = 15;

#[derive(Debug, thiserror::Error)]
pub enum LlcError {
    #[error("no llc that knows gfx1100 is on PATH; install LLVM {} or later, or set WAVESIM_LLC to its llc", OLDEST)]
    NotFound,
    #[error("cannot run {}: {cause}", program.display())]
    CannotRun { program: PathBuf, cause: std::io::Error },
    #[error("the flags `{0}` have a quote that is not closed")]
    UnclosedQuote(String),
    /// llc refused the input or the flags, or crashed.
    #[error(transparent)]
    Refused(#[from] wavesim_isa::Error),
    #[error("{} did not finish within {} s", program.display(), limit.as_secs_f32())]
    TimedOut { program: PathBuf, limit: Duration, last_words: String },
}

impl From<LlcError> for wavesim_compare::Error {
    fn from(error: LlcError) -> Self {
        match error {
            LlcError::Refused(error) => Self::Input(error),
            LlcError::TimedOut { .. } => Self::TimedOut(error.to_string()),
            _ => Self::Usage(error.to_string()),
        }
    }
}
