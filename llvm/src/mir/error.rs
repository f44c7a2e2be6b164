//! The errors of reading and lowering MIR.

/// Why MIR could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is wrong.
    #[error(transparent)]
    Invalid(wavesim_isa::Error),
    /// The text may be right, but uses something that is not covered. llc may still compile it.
    #[error(transparent)]
    Unsupported(wavesim_isa::Error),
}

impl From<Error> for wavesim_isa::Error {
    fn from(error: Error) -> Self {
        let (Error::Invalid(error) | Error::Unsupported(error)) = error;
        error
    }
}

/// An [`Error`] whose place is not known yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Invalid(String),
    /// Names the thing that is not covered.
    Unsupported(String),
}

impl Problem {
    /// Places the problem at a line, counted from 1; 0 means the whole file.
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
