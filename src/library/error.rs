//! The library's error.

use std::fmt;

use wavesim_isa::Place;
use wavesim_reports::text;

use super::names::ParseError;
use super::results::{Fault, TextStyle};

/// Bad input, or a run that gave no answer. Its text names the place and the cause.
///
/// ```
/// use wavesim::{Kernel, Options, Problem};
///
/// let options = Options::new().functional(true).sample(true);
/// let error = wavesim::run(&Kernel::new("empty.s", "s_endpgm"), &options).unwrap_err();
/// assert!(matches!(error.problem(), Problem::ConflictingOptions { first: "functional", second: "sample", .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Problem>);

/// The two kinds of failure, as the command line's exit statuses 2 and 3 tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an option is wrong.
    BadInput,
    /// The kernel faulted, did not finish, or was cancelled.
    NoAnswer,
}

/// What went wrong. An option goes by the name of its setter on [`Options`](crate::Options).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A file cannot be read or written, or something in it is wrong.
    #[non_exhaustive]
    File {
        /// The file's name, or the kernel's label.
        file: String,
        /// The line at fault, counted from 1.
        line: Option<u32>,
        /// The text of that line.
        source: Option<String>,
        /// What is wrong.
        message: String,
    },
    /// An option has a value that it cannot take, or the call cannot honour it.
    #[non_exhaustive]
    InvalidOption {
        /// The option.
        option: &'static str,
        /// What is wrong.
        message: String,
    },
    /// Two options exclude each other.
    #[non_exhaustive]
    ConflictingOptions {
        /// One of them.
        first: &'static str,
        /// The other.
        second: &'static str,
    },
    /// The request cannot be met for another reason, such as an argument that the kernel does not have.
    Usage(String),
    /// The kernel did not run to its end.
    Fault(Fault),
    /// An outside tool, such as llc, did not finish in time.
    TimedOut(String),
    /// The flag of [`Options::cancel_on`](crate::Options::cancel_on) was set.
    Cancelled,
}

/// The result of a call to this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Which kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        match self.problem() {
            Problem::Fault(_) | Problem::TimedOut(_) | Problem::Cancelled => ErrorKind::NoAnswer,
            _ => ErrorKind::BadInput,
        }
    }

    /// What went wrong, as values.
    pub fn problem(&self) -> &Problem {
        &self.0
    }

    /// The error as the command line prints it, with the line of input that it is about.
    pub fn text(&self, style: TextStyle) -> String {
        let Problem::File { file, line, source, message } = self.problem().clone() else {
            return text::message(&self.to_string(), style.format());
        };
        text::input_error(&wavesim_isa::Error { place: Place { file, line, text: source }, message }, style.format())
    }

    pub(crate) fn usage(message: impl fmt::Display) -> Self {
        Problem::Usage(message.to_string()).into()
    }

    pub(crate) fn invalid(option: &'static str, message: impl fmt::Display) -> Self {
        Problem::InvalidOption { option, message: message.to_string() }.into()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(Box::new(problem))
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::usage(error)
    }
}

#[doc(hidden)]
impl From<wavesim_isa::Error> for Error {
    fn from(wavesim_isa::Error { place, message }: wavesim_isa::Error) -> Self {
        Problem::File { file: place.file, line: place.line, source: place.text, message }.into()
    }
}

#[doc(hidden)]
impl From<wavesim_compare::Error> for Error {
    fn from(error: wavesim_compare::Error) -> Self {
        match error {
            wavesim_compare::Error::Input(error) => error.into(),
            wavesim_compare::Error::Usage(message) => Problem::Usage(message).into(),
            wavesim_compare::Error::TimedOut(message) => Problem::TimedOut(message).into(),
        }
    }
}

/// Options are spelt as flags here, as they are in the messages of the simulator and in the manual.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = |option: &str| format!("--{}", option.replace('_', "-"));
        match self.problem() {
            Problem::File { file, line: Some(line), message, .. } => write!(f, "{file}:{line}: {message}"),
            Problem::File { file, message, .. } => write!(f, "{file}: {message}"),
            Problem::InvalidOption { option, message } => write!(f, "{}: {message}", flag(option)),
            Problem::ConflictingOptions { first, second } => {
                write!(f, "{} cannot be used with {}", flag(first), flag(second))
            }
            Problem::Usage(message) | Problem::TimedOut(message) => f.write_str(message),
            Problem::Fault(fault) => fault.fmt(f),
            Problem::Cancelled => f.write_str("cancelled"),
        }
    }
}

impl std::error::Error for Error {}
