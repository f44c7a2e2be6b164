//! The command line: parse, call, print.

mod asm;
mod bisect;
mod check;
mod compare;
mod disasm;
mod live;
mod options;
mod output;
mod replay;
mod run;
mod sweep;
mod transform;

use std::ffi::OsString;

use clap::Parser;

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
#[command(name = "wavesim", version, about)]
enum Command {
    Run(run::Args),
    Compare(compare::Args),
    Check(check::Args),
    Transform(transform::Args),
    Live(live::Args),
    Bisect(bisect::Args),
    Sweep(sweep::Args),
    Replay(replay::Args),
    Asm(asm::Args),
    Disasm(disasm::Args),
}

/// Runs the program and returns its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let result = match Command::parse_from(args) {
        Command::Run(args) => run::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Check(args) => check::run(args),
        Command::Transform(args) => transform::run(args),
        Command::Live(args) => live::run(args),
        Command::Bisect(args) => bisect::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Asm(args) => asm::run(args),
        Command::Disasm(args) => disasm::run(args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Status::BadInput
    }) as u8
}
