//! The time and memory that a command takes.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub mebibytes: u64,
}

/// The quickest of a few runs.
pub fn cost(command: &mut Command, runs: usize) -> Cost {
    let once = |_| {
        // On Linux a child's peak memory starts at its parent's, so that is reset.
        std::fs::write("/proc/self/clear_refs", "5").ok();
        let start = Instant::now();
        #[allow(clippy::zombie_processes, reason = "`wait4` waits")]
        let usage = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().and_then(|child| child.wait4());
        let usage = usage.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        if !usage.status.success() {
            let again = command.stderr(Stdio::piped()).output().expect("it has just run");
            panic!("{command:?} failed: {}", String::from_utf8_lossy(&again.stderr));
        }
        let cpu = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Cost { wall: start.elapsed().as_secs_f64(), cpu, mebibytes: usage.rusage.maxrss >> 20 }
    };
    (0..runs).map(once).min_by(|a, b| a.wall.total_cmp(&b.wall)).expect("at least one run")
}

pub fn command(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder);
    command
}

pub fn wavesim(folder: &Path) -> Command {
    command(env!("CARGO_BIN_EXE_wavesim"), folder)
}
