//! Why an experiment could not be set up.

/// Bad input or usage. What goes wrong while a kernel runs is a result, not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Something in a file.
    #[error(transparent)]
    Input(#[from] wavesim_isa::Error),
    /// An option that is wrong, or does not suit the kernel.
    #[error("{0}")]
    Usage(String),
    /// An outside tool did not finish in time.
    #[error("{0}")]
    TimedOut(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// For a data file that the caller should have read into an array.
    pub(crate) fn unread(path: &std::path::Path) -> Self {
        Self::in_file(path, "this data file has not been read")
    }

    pub fn in_file(path: &std::path::Path, message: impl std::fmt::Display) -> Self {
        wavesim_isa::Error::in_file(&path.display().to_string(), message.to_string()).into()
    }
}

/// "; did you mean `x`?" if one of `known` is close to `word`, else nothing.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    wavesim_isa::closest(word, known).map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}
