//! Finds the outside tools and data that some tests need.
//!
//! Where one is missing, the test says that it was skipped; with `CI` set, it fails instead.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The root of the checkout.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A program on `PATH`, such as `llvm-mc-22`.
pub fn tool(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.or_else(|| skip(name))
}

/// A file or folder of the reference data, which is kept beside the checkout in `../shared`.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = root().join("../shared").join(path);
    if found.exists() { Some(found) } else { skip(&format!("../shared/{path}")) }
}

/// Reports that the running test cannot go on without `missing`.
pub fn skip<T>(missing: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "{missing} is missing, and CI may not skip tests");
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // Written to the handle, because the harness hides `eprintln!` of a passing test.
    let _ = writeln!(std::io::stderr(), "skipped {test}: {missing} is missing");
    None
}

/// Feeds `input` to a command that must succeed, and returns its standard output.
pub fn pipe(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().expect("the command was started")
    });
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
