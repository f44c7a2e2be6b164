//! Finds the outside tools and data that some tests need.
//!
//! Where one is missing, the test prints a line that says what it skipped. With `CI` set, a missing tool is a failure
//! instead, because CI installs its tools. Missing reference data never is, because a checkout does not include it.

pub mod samples;

use std::cell::RefCell;
use std::collections::HashSet;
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

/// A file or folder of the reference data: other people's measurements, which developers keep beside the checkout.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = Some(root().join("../shared").join(path)).filter(|path| path.exists());
    if found.is_none() {
        report_skip(&format!("the reference data `{path}`"));
    }
    found
}

/// Reports that the running test leaves out what needs the tool `missing`, or fails if `CI` is set.
pub fn skip<T>(missing: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "{missing} is missing, and CI may not skip tests for want of a tool");
    report_skip(missing);
    None
}

/// Prints that the running test leaves out what needs `missing`, once for each test.
pub fn report_skip(missing: &str) {
    thread_local!(static REPORTED: RefCell<HashSet<String>> = RefCell::default());
    let thread = std::thread::current();
    let line = format!("{}: skipped what needs {missing}\n", thread.name().unwrap_or("a test"));
    if REPORTED.with_borrow_mut(|reported| reported.insert(line.clone())) {
        // The harness hides the `eprintln!` of a test that passes, but not what is written to the handle.
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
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
