//! `wavesim compare`.

use std::path::PathBuf;

use super::flags::{self, ComparisonArgs, LaunchArgs, PrintArgs, ReportArgs, SidesArgs, SimulationArgs};
use super::status::Status;
use super::{output, progress};
use crate::{Basis, Comparison, Difference, Mismatch, Result};

/// Run two versions on the same inputs: is it still right, what did it win, and at what cost?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim compare before.s after.s
  wavesim compare change.diff
  wavesim compare old/test.ll new/test.ll --check-prefix GFX11
  wavesim compare kernel.s --passes overlap-loads
  wavesim compare kernel.ll --after-flags=-O0
  wavesim compare paired.s split.s --writeback timed --trials 200")]
pub struct Args {
    /// Assembly, a code object, MIR, LLVM IR, HIP or OpenCL C; - is standard input
    before: PathBuf,
    /// The other version; without it, BEFORE is a diff, or is built in two ways
    after: Option<PathBuf>,
    /// Exit with 1 on an `equal` or `fixed` with a weaker basis than this
    #[arg(long, value_name = "BASIS", value_parser = flags::one_of(Basis::ALL))]
    require: Option<Basis>,
    #[command(flatten)]
    sides: SidesArgs,
    #[command(flatten)]
    comparison: ComparisonArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    print: PrintArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let options = flags::options(&[&args.comparison, &args.launch, &args.simulation, &args.print, &args.report]);
    let [before, after] = args.sides.kernels(&args.before, args.after.as_ref().unwrap_or(&args.before));
    let has_two_sides = args.after.is_some() || args.sides.names_a_side();
    let all = progress::during(|| match has_two_sides {
        true => crate::compare_all(&before, &after, &options),
        false => crate::compare_all_in_diff(&before, &options),
    })?;
    args.print.print(|| all.json_value(), |style| all.text(style))?;
    match all.worst_comparison().filter(|_| all.entries().len() == 1) {
        Some(only) => print_notes_and_faults(only, args.print.json),
        None => all.notes().iter().for_each(output::note),
    }
    output::name_listings(all.save_listings(std::env::temp_dir()));
    let weakest = all.entries().filter_map(|entry| entry.basis()).min();
    if let Some((basis, required)) = weakest.zip(args.require).filter(|(basis, required)| basis < required) {
        output::note(format_args!("only {basis}, and {required} is required"));
        return Ok(Status::Found);
    }
    Ok(Status::of_verdict(all.verdict()))
}

/// Prints the notes on standard error, and the faults too unless the text has shown one as the difference.
pub fn print_notes_and_faults(comparison: &Comparison, is_json: bool) {
    comparison.notes().iter().for_each(output::note);
    if is_json || !matches!(comparison.difference(), Some(Difference { mismatch: Mismatch::Fault(_), .. })) {
        output::print_error(&comparison.fault_text(output::COLORED));
    }
}
