//! Standard output and standard error: colour only where it is wanted, and quiet on a closed pipe.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use wavesim_files::{self as files, Ledger};
use wavesim_reports::text::{Format, printable};

/// Reports are made in colour, which is taken out again unless they go to a terminal that wants it.
pub const COLORED: Format = Format { color: true, details: false, registers: false };

/// Prints text as it is, but for colours that the destination does not take.
pub fn print(text: &str) -> anyhow::Result<()> {
    send(anstream::stdout().lock(), text.as_bytes())
}

/// Prints these fields as the whole of an answer.
pub fn print_json(fields: serde_json::Value) -> anyhow::Result<()> {
    send(std::io::stdout().lock(), format!("{:#}\n", wavesim_reports::json::document(fields)).as_bytes())
}

/// The files of a command that reads one kernel, and has `-o` for [`write`].
pub fn files(kernel: &Path, output: Option<&Path>) -> Ledger {
    let output = output.filter(|path| !files::is_standard_stream(path));
    Ledger::default().reads("the kernel", [kernel]).writes("-o", output)
}

/// Replaces a file in one step. No path, or `-`, is standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> anyhow::Result<()> {
    match path {
        Some(path) if !files::is_standard_stream(path) => Ok(files::write(path, bytes)?),
        _ => send(std::io::stdout().lock(), bytes),
    }
}

/// Tells the user something on standard error.
pub fn note(text: impl Display) {
    print_error(&format!("note: {}\n", printable(&text.to_string())));
}

/// Prints each note once.
pub fn distinct_notes(notes: impl IntoIterator<Item = String>) {
    let mut seen = BTreeSet::new();
    notes.into_iter().filter(|text| seen.insert(text.clone())).for_each(note);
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
