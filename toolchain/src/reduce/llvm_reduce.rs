//! Runs llvm-reduce with a test that is a function of this process.
//!
//! llvm-reduce can only run a program. That is a line of shell here, which sends the candidate's path down one inherited
//! pipe and reads its exit status from another. So no `wavesim` executable is needed, as there is none under Python.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const LAUNCHER: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const TEST: &str = r#"echo "$0" >&4 && read status <&3 && exit $status"#;
/// These only add poison, or make a function longer.
const SKIPPED: &str = "operands-poison,inline-call-sites";

/// Returns the reduced text. It is an error if llvm-reduce fails, as when it cannot read the IR.
pub(super) fn run(program: &Path, ir: &str, mut is_interesting: impl FnMut(&str) -> bool) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    let [input, output, log] = ["input.ll", "output.ll", "log"].map(|name| folder.path().join(name));
    std::fs::write(&input, ir)?;
    let known = Command::new(program).arg("--print-delta-passes").output()?;
    let known = String::from_utf8_lossy(&[known.stdout, known.stderr].concat()).into_owned();
    let skipped: Vec<&str> = SKIPPED.split(',').filter(|pass| known.contains(pass)).collect();

    let mut command = Command::new("sh");
    command.args(["-c", LAUNCHER, "sh"]).arg(program).arg(&input).arg("-o").arg(&output);
    command.args(["--test=/bin/sh", "--test-arg=-c", &format!("--test-arg={TEST}")]);
    command.args((!skipped.is_empty()).then(|| format!("--skip-delta-passes={}", skipped.join(","))));
    command.env("TMPDIR", folder.path()).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(std::fs::File::create(&log)?).spawn()?;
    let (mut answers, questions) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");

    let mut answered: HashMap<String, bool> = HashMap::new();
    let served = BufReader::new(questions).lines().try_for_each(|path| {
        let text = without_origin(&std::fs::read_to_string(path?)?);
        let verdict = *answered.entry(text).or_insert_with_key(|text| is_interesting(text));
        writeln!(answers, "{}", u8::from(!verdict))
    });
    drop(answers);
    let status = child.wait()?;
    served?;
    if !status.success() {
        let said = std::fs::read_to_string(log)?;
        return Err(io::Error::other(format!("{status}: {}", said.lines().last().unwrap_or_default())));
    }
    Ok(without_origin(&std::fs::read_to_string(output)?))
}

/// Drops the lines that name the temporary file.
fn without_origin(ir: &str) -> String {
    ir.split_inclusive('\n')
        .filter(|line| !line.starts_with("; ModuleID") && !line.starts_with("source_filename"))
        .collect()
}
