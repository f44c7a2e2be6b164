//! `wavesim reduce`.

use std::path::PathBuf;

use super::flags::{self, Builder, KernelArgs};
use super::status::Status;
use super::validate::TrialArgs;
use super::{output, progress};
use crate::{Kernel, Result};

/// Make a miscompiled function as small as it can be, as a lit test and a report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim reduce kernel.ll -o test.ll
  wavesim reduce kernel.ll --flags='-O3 -global-isel' --kernel softmax -o test.ll > issue.md")]
pub struct Args {
    /// LLVM IR; - is standard input
    ir: PathBuf,
    /// The lit test; the report goes to standard output
    #[arg(long, short, value_name = "OUT.ll")]
    output: PathBuf,
    /// The llc [default: $WAVESIM_LLC, else the newest on PATH]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// llc's flags
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    trials: TrialArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let (ir, file) = (Kernel::file(args.ir), output::destination(Some(&args.output)).map(PathBuf::from));
    let ir = ir.with(&args.llc, Kernel::llc).with(&args.flags, Kernel::llc_flags);
    let options = flags::options(&[&args.kernel, &args.trials]).with(&file, crate::Options::output);
    let reduction = progress::during(|| crate::reduce(&ir, &options))?;
    match file {
        _ if args.json => output::print_json(&reduction.json_value())?,
        Some(_) => output::print(&reduction.to_string())?,
        None => output::write(None, reduction.test().as_bytes())?,
    }
    let [before, after] = reduction.instructions();
    reduction.notes().iter().for_each(output::note);
    output::note(format_args!("{after} of {before} instructions are left"));
    Ok(Status::Fine)
}
