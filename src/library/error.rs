//! The library's error.

use std::fmt;

/// Bad input, or a run that gave no answer. Its text names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The two kinds of failure, as the command line's exit statuses 2 and 3 tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an option is wrong.
    BadInput,
    /// The kernel faulted, did not finish, or was cancelled.
    NoAnswer,
}

/// The result of a call to this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Which kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: format!("{message:#}") }
    }

    pub(super) fn bad_input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    /// Not a `From`, which would make the internal type a part of the interface.
    pub(super) fn of(error: wavesim_compare::Error) -> Self {
        match error {
            wavesim_compare::Error::TimedOut(_) => Self::new(ErrorKind::NoAnswer, error),
            _ => Self::bad_input(error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
