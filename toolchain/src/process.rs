//! Runs a program with a time limit.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::error::LlcError;

/// How long a program that has run out of time may take to say where it is.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Feeds `input` to the command and collects what it prints. It is killed after `limit`.
pub(crate) fn run(command: &mut Command, input: &[u8], limit: Duration) -> Result<Output, LlcError> {
    let program = command.get_program().into();
    match run_within(command, input, limit) {
        Ok((output, true)) => Ok(output),
        Ok((output, false)) => {
            Err(LlcError::TimedOut { program, limit, last_words: String::from_utf8_lossy(&output.stderr).into() })
        }
        Err(cause) => Err(LlcError::CannotRun { program, cause }),
    }
}

/// The flag tells whether the program finished in time.
fn run_within(command: &mut Command, input: &[u8], limit: Duration) -> io::Result<(Output, bool)> {
    // With files for two of the three streams, one reader is enough and no pipe can fill up.
    let (mut stdin, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut child = command.stdin(stdin).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;

    let mut pipe = child.stdout.take().expect("stdout is piped");
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes))
    });
    let stdout = receiver.recv_timeout(limit).ok();
    if stdout.is_none() {
        // LLVM's tools take this signal for a crash, and then print the pass and the function that they are at.
        let asked = Command::new("sh").args(["-c", "kill -s XCPU $0", &child.id().to_string()]).output();
        drop(asked.map(|_| receiver.recv_timeout(LAST_WORDS)));
        child.kill()?;
    }

    let status = child.wait()?;
    let mut stderr = Vec::new();
    errors.rewind()?;
    errors.read_to_end(&mut stderr)?;
    let has_finished = stdout.is_some();
    Ok((Output { status, stdout: stdout.transpose()?.unwrap_or_default(), stderr }, has_finished))
}
