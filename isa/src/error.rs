//! The error for input that cannot be read.

use std::fmt;

/// Where in the user's input something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name, as the user gave it.
    pub file: String,
    /// Counted from 1.
    pub line: Option<u32>,
    /// The text of that line, to be shown beside the message.
    pub text: Option<String>,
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
        let place = Place { file: file.to_owned(), ..Place::default() };
        Self { place, message: message.into() }
    }
}
