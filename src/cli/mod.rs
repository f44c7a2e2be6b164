//! The command line: parse, call, print.

mod asm;
mod bisect;
mod check;
mod compare;
mod disasm;
mod live;
mod model;
mod options;
mod output;
mod progress;
mod replay;
mod reproducers;
mod run;
mod settings;
mod sweep;
mod transform;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use wavesim_compare::Error;
use wavesim_reports::text;

pub(crate) use settings::{Settings, settings};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fine = 0,
    /// A difference, a hazard or a regression.
    Found = 1,
    BadInput = 2,
    NoAnswer = 3,
}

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
    Bisect(bisect::Args),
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

/// Runs the program and returns its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Command::try_parse_from(args) {
        Ok(command) => command,
        Err(usage) => {
            // Help that nobody reads to its end is no failure.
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
        Command::Bisect(args) => bisect::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Reproducers(args) => reproducers::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Asm(args) => asm::run(args),
        Command::Disasm(args) => disasm::run(args),
        Command::Model(args) => model::run(args),
        Command::Completions { shell } => completions(shell),
    };
    result.unwrap_or_else(|error| report_error(&error)) as u8
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "wavesim", &mut script);
    output::write(None, &script)?;
    Ok(Status::Fine)
}

/// Prints an error, with the line of input that it is about.
fn report_error(error: &anyhow::Error) -> Status {
    let in_input = match error.downcast_ref::<Error>() {
        Some(Error::Input(error)) => Some(error),
        _ => error.downcast_ref::<wavesim_isa::Error>(),
    };
    output::print_error(&match in_input {
        Some(error) => text::input_error(error, output::COLORED),
        None => text::message(&format!("{error:#}"), output::COLORED),
    });
    if let Some(Error::TimedOut(_)) = error.downcast_ref() { Status::NoAnswer } else { Status::BadInput }
}
