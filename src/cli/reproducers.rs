//! `wavesim reproducers`.

use super::flags::{self, PrintArgs, SimulationArgs};
use super::progress;
use super::status::Status;
use crate::Result;

/// Compare the built-in before and after cases, which need no files and no LLVM
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim reproducers              A table of all of them
  wavesim reproducers silu-gate    The whole comparison of one

The exit status is 1 if a verdict is not the expected one.")]
pub struct Args {
    /// One case
    name: Option<String>,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    print: PrintArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let options = flags::options(&[&args.simulation, &args.print]);
    let results = progress::during(|| crate::reproducers(args.name.as_deref(), &options))?;
    args.print.print(|| results.json_value(), |style| results.text(style))?;
    Ok(if results.passed() { Status::Fine } else { Status::Found })
}
