//! The errors of reading and lowering MIR.

/// Why MIR could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is not valid MIR.
    #[error(transparent)]
    Invalid(wavesim_isa::Error),
    /// The text may be valid, but uses a feature that wavesim does not implement. The caller can still hand it to llc.
    #[error(transparent)]
    Unsupported(wavesim_isa::Error),
}

impl From<Error> for wavesim_isa::Error {
    fn from(error: Error) -> Self {
        let (Error::Invalid(error) | Error::Unsupported(error)) = error;
        error
    }
}

/// An [`Error`] that has not been given its file and line yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Invalid(String),
    /// Holds a noun phrase for the missing feature, such as "a stack object of variable size".
    Unsupported(String),
}

impl Problem {
    /// Attaches a line number, counted from 1. Line 0 stands for the file as a whole.
    pub fn at(self, source: &wavesim_isa::Source, line: u32) -> Error {
        let place = source.place((line > 0).then_some(line));
        match self {
            Problem::Invalid(message) => Error::Invalid(wavesim_isa::Error { place, message }),
            Problem::Unsupported(what) => {
                let message = format!("{what} is not covered by the built-in MIR back end");
                Error::Unsupported(wavesim_isa::Error { place, message })
            }
        }
    }
}

pub(super) fn invalid<T>(message: impl Into<String>) -> Result<T, Problem> {
    Err(Problem::Invalid(message.into()))
}
