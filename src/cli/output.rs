//! Standard output and standard error: colour only where it is wanted, and quiet on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use wavesim_workloads::files;

/// Prints text as it is, but for colours that the destination does not take.
pub fn print(text: &str) -> anyhow::Result<()> {
    send(anstream::stdout().lock(), text.as_bytes())
}

pub fn print_json(value: &serde_json::Value) -> anyhow::Result<()> {
    send(std::io::stdout().lock(), format!("{value:#}\n").as_bytes())
}

/// Replaces a file in one step. No path, or `-`, is standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> anyhow::Result<()> {
    match path {
        Some(path) if path != Path::new("-") => Ok(files::write(path, bytes)?),
        _ => send(std::io::stdout().lock(), bytes),
    }
}

/// Tells the user something on standard error.
pub fn note(text: impl Display) {
    print_error(&format!("note: {text}\n"));
}

pub fn print_error(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn send(mut out: impl Write, bytes: &[u8]) -> anyhow::Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
