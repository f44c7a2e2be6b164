//! `wavesim check`.

use std::path::PathBuf;

use super::flags::{self, BuildArgs, Builder, LaunchArgs, PrintArgs, SimulationArgs};
use super::status::Status;
use super::{allocator, output, progress};
use crate::{CheckMode, Options, Result};

/// Find missing waits, hazards, races and unset values
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim check kernel.s --block 256
  wavesim check --static libkernels.so build/*.hsaco
  wavesim check kernel.s --allow lds-race --json")]
pub struct Args {
    /// Assembly, code objects, libraries, MIR, LLVM IR, HIP or OpenCL C; every kernel, function and shader in them is checked unless --kernel names one
    #[arg(value_name = "KERNEL", required = true)]
    files: Vec<PathBuf>,
    /// Examine every path, and run nothing
    #[arg(long = "static")]
    all_paths: bool,
    /// Sets of inputs with which to look for further paths [default: as many as a few milliseconds buy]
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    print: PrintArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let options = flags::options(&[&args.launch, &args.simulation, &args.print]).with(&args.trials, Options::trials);
    let files: Vec<_> = args.files.iter().map(|file| args.build.kernel(file)).collect();
    let mode = if args.all_paths { CheckMode::Static } else { CheckMode::Run };
    if args.all_paths {
        allocator::keep_no_freed_memory();
    }
    let checks = progress::during(|| crate::check_all(&files, mode, &options))?;
    if checks.kernel_count() > 0 {
        args.print.print(|| checks.json_value(), |style| checks.text(style))?;
    }
    checks.notes().iter().for_each(output::note);
    output::print_error(&checks.fault_text(output::COLORED));
    output::name_listings(checks.save_listings(std::env::temp_dir()));
    let found = if checks.findings().iter().any(|finding| finding.is_error) {
        Status::Found
    } else if checks.faults().is_empty() {
        Status::Fine
    } else {
        Status::NoAnswer
    };
    // A file that was not checked outweighs whatever the others show.
    Ok(checks.errors().iter().fold(found, |_, error| output::report_error(error)))
}
