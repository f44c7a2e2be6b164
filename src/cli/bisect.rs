//! `wavesim bisect`.

use std::path::PathBuf;

use wavesim_compare::{ExperimentOptions, Outputs};
use wavesim_reports::{json, text};
use wavesim_sim::exec::Writeback;
use wavesim_toolchain::{self as toolchain, Input, Llc};

use super::compare::{ComparisonArgs, report_aside};
use super::options::{LaunchArgs, ReportArgs, ThreadArgs};
use super::{Status, progress};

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
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    comparing: ComparisonArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (input, spec) = (Input::read(&args.file)?, args.comparing.launch(args.launch.spec()?));
    args.launch.files(&spec).reads("the kernel", [&args.file]).check()?;
    let options = args.comparing.apply(ExperimentOptions {
        // So that a missing wait changes the result too.
        writeback: Writeback::Late,
        seed: args.seed,
        budget: args.budget,
        registers: args.report.registers,
        ..ExperimentOptions::functional()
    });
    let flags = toolchain::split_flags(args.flags.as_deref().unwrap_or_default())?;
    let llc = Llc::find(args.llc.as_deref())?.with_flags(flags).for_chip(spec.target()?);
    let bisection =
        progress::during(|| args.threads.install(|| Ok(toolchain::bisect(&input, &llc, &spec, &options)?)))?;
    args.report
        .print(|| json::bisection(&bisection, options.registers), |format| text::bisection(&bisection, format))?;
    report_aside(&bisection.comparison, args.report.json);
    Ok(match bisection.comparison.outputs {
        Outputs::Equal => Status::Fine,
        Outputs::Differs => Status::Found,
        Outputs::Inconclusive => Status::NoAnswer,
    })
}
