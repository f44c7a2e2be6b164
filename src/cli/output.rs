//! Standard output and standard error. Colour goes only where it is wanted, and a closed pipe is no error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use wavesim_files::{self as files, Ledger};
use wavesim_reports::text::printable;

use super::status::Status;
use crate::{Error, Result, TextStyle};

/// Text is always made in colour. `anstream` takes that out again, unless it goes to a terminal that wants it.
pub const COLORED: TextStyle = TextStyle::new().color(true);

pub fn print(text: &str) -> Result<()> {
    send(anstream::stdout().lock(), text.as_bytes())
}

pub fn print_json(document: &serde_json::Value) -> Result<()> {
    send(std::io::stdout().lock(), format!("{document:#}\n").as_bytes())
}

/// The file that `-o` names, unless that is `-`, which stands for standard output.
pub fn destination(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| !files::is_standard_stream(path))
}

/// Refuses an `-o` that would replace the command's input.
pub fn protect(input: &Path, output: Option<&Path>) -> Result<()> {
    Ok(Ledger::default().reads("the kernel", [input]).writes("-o", destination(output)).check()?)
}

/// Replaces the file that `-o` names in one step, or else writes to standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match destination(path) {
        Some(path) => Ok(files::write(path, bytes)?),
        None => send(std::io::stdout().lock(), bytes),
    }
}

/// Tells the user something on standard error.
pub fn note(text: impl Display) {
    print_error(&format!("note: {}\n", printable(&text.to_string())));
}

/// Says where the assembly that line numbers refer to was saved. A failure to save it does not change the result.
pub fn name_listings(saved: Result<Vec<(String, PathBuf)>>) {
    match saved {
        Ok(saved) => {
            saved.iter().for_each(|(name, path)| note(format_args!("the lines of {name} are in {}", path.display())))
        }
        Err(error) => note(format_args!("the assembly that the line numbers refer to was not saved: {error}")),
    }
}

/// Prints an error with the line of input that it is about, and returns the exit status for it.
pub fn report_error(error: &Error) -> Status {
    print_error(&error.text(COLORED));
    Status::of_error(error)
}

pub fn print_error(text: &str) {
    // If this fails, there is nowhere left to report the failure to.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn send(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::usage(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
