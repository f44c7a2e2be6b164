//! The error for input that cannot be read.

use std::fmt;

/// Where in the user's input something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name, as the user gave it.
    pub file: String,
    /// The line, counted from 1. It is absent if the place is the whole file.
    pub line: Option<u32>,
    /// The text of that line, to be shown beside the message.
    pub text: Option<String>,
}

impl Place {
    /// A line of `text`, counted from 1, or else the whole file.
    pub fn new(file: &str, text: Option<&str>, line: Option<u32>) -> Self {
        let text = text.zip(line).and_then(|(text, line)| text.lines().nth(line.checked_sub(1)? as usize));
        Self { file: file.to_owned(), line, text: text.map(str::to_owned) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// Bad input: the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Error {
    pub place: Place,
    pub message: String,
}

impl Error {
    /// An error about a whole file.
    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self { place: Place::new(file, None, None), message: message.into() }
    }

    /// An error about one line of `text`, counted from 1.
    pub fn at_line(file: &str, text: &str, line: u32, message: impl Into<String>) -> Self {
        Self { place: Place::new(file, Some(text), Some(line)), message: message.into() }
    }
}

/// The cause of an [`Error`]. Code that does not know the file and line returns this, and its caller adds the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

impl Invalid {
    pub fn in_file(self, file: &str) -> Error {
        Error::in_file(file, self.0)
    }
}

/// Makes an [`Invalid`] from the arguments of `format!`.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Invalid(format!($($message)*)) };
}

/// Returns early with an [`Invalid`].
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::invalid!($($message)*)) };
}

/// Returns an [`Invalid`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::error::bail!($($message)*)
        }
    };
}

pub(crate) use {bail, ensure, invalid};

/// The start of some text of the user's, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(60).collect();
    if characters.next().is_some() { start + "..." } else { start }
}
