//! `wavesim bisect`.

use std::path::PathBuf;

use super::compare::print_notes_and_faults;
use super::flags::{self, Builder, ComparisonArgs, LaunchArgs, PrintArgs, ThreadArgs};
use super::progress;
use super::status::Status;
use crate::{Kernel, Options, Result};

/// Find the LLVM pass after which the results change or a rule is broken
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim bisect kernel.ll
  wavesim bisect kernel.ll --before-flags=-O3 --after-flags='-O3 -global-isel'
  wavesim bisect kernel.mir --before-llc old/bin/llc --after-llc new/bin/llc
  wavesim bisect kernel.ll --llc build/bin/llc --flags='-O3 -mattr=+wavefrontsize64'")]
pub struct Args {
    /// LLVM IR, bitcode or MIR; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    /// The llc [default: $WAVESIM_LLC, else the newest on PATH]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// llc's flags for both builds; unless a side is named, the reference has them with -O0
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// The llc of the reference
    #[arg(long, value_name = "PATH")]
    before_llc: Option<PathBuf>,
    /// The llc of the build under test
    #[arg(long, value_name = "PATH")]
    after_llc: Option<PathBuf>,
    /// llc's flags for the reference, in place of --flags
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    before_flags: Option<String>,
    /// llc's flags for the build under test, in place of --flags
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    after_flags: Option<String>,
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
    let side = |llc, flags| kernel.clone().with(llc, Kernel::llc).with(flags, Kernel::llc_flags);
    let (before, after) = (side(&args.before_llc, &args.before_flags), side(&args.after_llc, &args.after_flags));
    let names_a_side = args.before_llc.or(args.after_llc).is_some() || args.before_flags.or(args.after_flags).is_some();
    let bisection = progress::during(|| match names_a_side {
        true => crate::bisect_between(&before, &after, &options),
        false => crate::bisect(&kernel, &options),
    })?;
    args.print.print(|| bisection.json_value(), |style| bisection.text(style))?;
    print_notes_and_faults(bisection.comparison(), args.print.json);
    Ok(Status::of_verdict(bisection.comparison().verdict()))
}
