//! How files are named in errors.

use std::io;
use std::path::Path;

use wavesim_compare::Error;

/// The name that messages use for standard input.
pub const STDIN: &str = "<stdin>";

/// Whether this is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The error for a file that could not be read or written, as `verb` says.
pub fn cannot(verb: &str, path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string(),
    };
    Error::in_file(path, format!("cannot {verb}: {cause}"))
}
