//! Runs a program with a time limit.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::error::LlcError;

/// Feeds `input` to the command and collects what it prints. It is killed after `limit`.
pub(crate) fn run(command: &mut Command, input: &[u8], limit: Duration) -> Result<Output, LlcError> {
    let program = command.get_program().into();
    match run_within(command, input, limit) {
        Ok(Some(output)) => Ok(output),
        Ok(None) => Err(LlcError::TimedOut { program, limit }),
        Err(cause) => Err(LlcError::CannotRun { program, cause }),
    }
}

fn run_within(command: &mut Command, input: &[u8], limit: Duration) -> io::Result<Option<Output>> {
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
    let Ok(stdout) = receiver.recv_timeout(limit) else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };

    let status = child.wait()?;
    let mut stderr = Vec::new();
    errors.rewind()?;
    errors.read_to_end(&mut stderr)?;
    Ok(Some(Output { status, stdout: stdout?, stderr }))
}
