//! `wavesim bisect`.

use std::path::PathBuf;

use super::compare::print_notes_and_faults;
use super::flags::{self, Builder, ComparisonArgs, LaunchArgs, PrintArgs, ThreadArgs};
use super::progress;
use super::status::Status;
use crate::{Kernel, Options, Outputs, Result};

/// Find the LLVM pass after which the results differ from those at -O0
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim bisect kernel.ll
  wavesim bisect kernel.ll --llc build/bin/llc --flags='-O3 -mattr=+wavefrontsize64'")]
pub struct Args {
    /// LLVM IR or bitcode; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    /// The llc [default: $WAVESIM_LLC, else the newest on PATH]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// llc's flags; the reference has them too, but with -O0
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// Decides the chosen inputs and the garbage
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most instructions that one workgroup may execute [default: 20000000]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    comparison: ComparisonArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    print: PrintArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let kernel = Kernel::file(args.file).with(&args.llc, Kernel::llc).with(&args.flags, Kernel::llc_flags);
    let options = flags::options(&[&args.threads, &args.comparison, &args.launch, &args.print])
        .seed(args.seed)
        .with(&args.budget, Options::budget);
    let bisection = progress::during(|| crate::bisect(&kernel, &options))?;
    args.print.print(|| bisection.json_value(), |style| bisection.text(style))?;
    print_notes_and_faults(bisection.comparison(), args.print.json);
    Ok(match bisection.comparison().outputs() {
        Outputs::Equal => Status::Fine,
        Outputs::Differs => Status::Found,
        Outputs::Inconclusive => Status::NoAnswer,
    })
}
