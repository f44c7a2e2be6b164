//! The `wavesim` program, for a package that ships it inside another executable or library.
//!
//! Each command parses its flags into [`Options`](crate::Options), makes a call of this crate, and prints the result.
//! The commands that only convert or show a file (`asm`, `disasm`, `live`, `replay` and `model`) have no such call.

mod allocator;
mod asm;
mod bisect;
mod check;
mod compare;
mod disasm;
mod flags;
mod fuzz;
mod live;
mod model;
mod output;
mod progress;
mod reduce;
mod replay;
mod reproducers;
mod run;
mod status;
mod sweep;
mod transform;
mod validate;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use crate::Result;
use status::Status;

#[derive(Parser)]
#[command(
    name = "wavesim",
    version,
    about,
    max_term_width = 120,
    after_help = "\
Examples:
  wavesim reproducers                   What does it find? Built-in cases, with no files needed
  wavesim compare before.s after.s      Is it still right, and what did the change win?
  wavesim validate kernel.ll            Does llc's code do what the IR says?
  wavesim run kernel.hsaco --groups 96  Where do the cycles go?
  wavesim check --static library.so     Does any path break a wait or hazard rule?

Exit status:
  0  fine: equal or fixed    1  differs, hazard or a regression
  2  bad input or usage      3  no answer: inconclusive, a fault, a deadlock, a budget used up"
)]
enum Command {
    Run(run::Args),
    Compare(compare::Args),
    Check(check::Args),
    Transform(transform::Args),
    Live(live::Args),
    Validate(validate::Args),
    Bisect(bisect::Args),
    Reduce(reduce::Args),
    Fuzz(fuzz::Args),
    Sweep(sweep::Args),
    Reproducers(reproducers::Args),
    Replay(replay::Args),
    Asm(asm::Args),
    Disasm(disasm::Args),
    Model(model::Args),
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  source <(wavesim completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Names the shared library that holds wavesim's code, where that is not the process's executable.
///
/// A sweep reuses earlier results only while this file is unchanged.
pub fn set_program_file(path: PathBuf) {
    wavesim_workloads::sweep::set_program_file(path);
}

/// Runs the program and returns its exit status. The first argument is the program's name.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Command::try_parse_from(args) {
        Ok(command) => command,
        Err(usage) => {
            // A pipe that closes before the end of the help is no failure.
            let _ = usage.print();
            return if usage.use_stderr() { Status::BadInput } else { Status::Fine } as u8;
        }
    };
    let result = match command {
        Command::Run(args) => run::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Check(args) => check::run(args),
        Command::Transform(args) => transform::run(args),
        Command::Live(args) => live::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Bisect(args) => bisect::run(args),
        Command::Reduce(args) => reduce::run(args),
        Command::Fuzz(args) => fuzz::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Reproducers(args) => reproducers::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Asm(args) => asm::run(args),
        Command::Disasm(args) => disasm::run(args),
        Command::Model(args) => model::run(args),
        Command::Completions { shell } => completions(shell),
    };
    result.unwrap_or_else(|error| output::report_error(&error)) as u8
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "wavesim", &mut script);
    output::write(None, &script)?;
    Ok(Status::Fine)
}
