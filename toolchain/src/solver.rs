//! Z3 or Bitwuzla, in place of the built-in solver.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use wavesim_compare::{Error, ExternalSolver, Result};

use crate::process;

/// How many of the prover's steps take as long as one unit of Z3's `rlimit`, and as one millisecond.
const STEPS_PER_RLIMIT: u64 = 4;
const STEPS_PER_MILLISECOND: u64 = 20_000;
/// A solver that ignores its limit is stopped this much later.
const GRACE: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub enum InstalledSolver {
    Z3(PathBuf),
    /// It can be limited only in time, so a hard query may end differently from run to run.
    Bitwuzla(PathBuf),
}

impl InstalledSolver {
    /// Takes a program on `PATH`, or a path. Its name tells which solver it is.
    pub fn open(program: &Path) -> Result<Self> {
        let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let solver = match () {
            _ if name.contains("bitwuzla") => Self::Bitwuzla(program.into()),
            _ if name.contains("z3") => Self::Z3(program.into()),
            _ => return Err(Error::Usage(format!("`{}` is neither z3 nor bitwuzla", program.display()))),
        };
        match solver.run("(set-logic QF_BV)\n(assert false)\n(check-sat)\n", 1000 * STEPS_PER_MILLISECOND) {
            Some(answer) if answer.trim() == "unsat" => Ok(solver),
            Some(_) => Err(Error::Usage(format!("`{}` does not answer in SMT-LIB", program.display()))),
            None => Err(Error::Usage(format!("`{}` cannot be run; is it installed?", program.display()))),
        }
    }
}

impl ExternalSolver for InstalledSolver {
    fn run(&self, script: &str, steps: u64) -> Option<String> {
        // Both solvers take a limit of zero for no limit.
        let rlimit = (steps / STEPS_PER_RLIMIT).clamp(1, u32::MAX.into());
        let milliseconds = (steps / STEPS_PER_MILLISECOND).max(1);
        let (program, flags) = match self {
            Self::Z3(program) => (program, ["-in".into(), format!("rlimit={rlimit}")]),
            Self::Bitwuzla(program) => (program, ["--time-limit".into(), milliseconds.to_string()]),
        };
        let limit = 10 * Duration::from_millis(milliseconds) + GRACE;
        let output = process::run(Command::new(program).args(flags), script.as_bytes(), limit).ok()?;
        String::from_utf8(output.stdout).ok()
    }
}
