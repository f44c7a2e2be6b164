//! `wavesim check`.

use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};
use wavesim_compare::{BuiltProgram, Checked, Error, Examined, ExperimentOptions, LaunchSpec, Result};
use wavesim_reports::{json, text};
use wavesim_sim::check::Finding;
use wavesim_toolchain::Input;

use super::options::{BuildArgs, LaunchArgs, ReportArgs, SimulationArgs};
use super::run::report_aside;
use super::{Status, output, report_error};

/// Find missing waits, hazards, races and unset values
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim check kernel.s --block 256
  wavesim check --static libkernels.so build/*.hsaco
  wavesim check kernel.s --allow lds-race --json")]
pub struct Args {
    /// Assembly, code objects, libraries, MIR or LLVM IR; every kernel in them is checked unless --kernel names one
    #[arg(value_name = "KERNEL", required = true)]
    files: Vec<PathBuf>,
    /// Examine every path, and run nothing
    #[arg(long = "static", conflicts_with = "registers")]
    all_paths: bool,
    /// Sets of inputs with which to look for further paths [default: as many as a few milliseconds buy]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000), conflicts_with = "all_paths")]
    trials: Option<u32>,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let spec = args.launch.spec()?;
    args.launch.files(&spec).and(args.simulation.files()).reads("the kernel", &args.files).check()?;
    anyhow::ensure!(
        spec.dump.is_empty() || args.files.len() == 1,
        "the files would all write one dump; check one at a time"
    );
    let options = ExperimentOptions { trials: args.trials, ..args.simulation.options(&args.report)? };
    let Some(checks) = &options.checks else { anyhow::bail!("--functional and --no-check leave nothing to check") };
    let (found, errors) = if args.all_paths {
        let (examined, errors) = each_kernel(&args, &spec, |kernel| Ok(wavesim_compare::examine(kernel, checks)))?;
        (report_examined(&args, &examined, &errors)?, errors)
    } else {
        let (checked, errors) = each_kernel(&args, &spec, |kernel| wavesim_files::check(&kernel, &spec, &options))?;
        (report_checked(&args, &checked, &errors)?, errors)
    };
    // A file that was not checked outweighs whatever the others show.
    Ok(errors.into_iter().fold(found, |_, error| report_error(&error.into())))
}

/// One bad file or kernel does not keep the others from being checked.
fn each_kernel<T: Send>(
    args: &Args,
    spec: &LaunchSpec,
    check: impl Fn(BuiltProgram) -> Result<T> + Sync,
) -> anyhow::Result<(Vec<T>, Vec<Error>)> {
    let build = args.simulation.adapt(args.build.build())?;
    let in_file = |path: &PathBuf| match Input::read(path).and_then(|input| input.each_kernel(&build, spec, &check)) {
        Ok(results) => results.into_iter().map(Result::flatten).collect(),
        Err(error) => vec![Err(error)],
    };
    let results: Vec<Result<T>> = args.simulation.perform(|| Ok(args.files.par_iter().flat_map(in_file).collect()))?;
    let (mut done, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(result) => done.push(result),
            Err(error) if errors.contains(&error) => {}
            Err(error) => errors.push(error),
        }
    }
    Ok((done, errors))
}

fn list(kernels: impl Iterator<Item = Value>, errors: &[Error]) -> Value {
    json!({ "kernels": kernels.collect::<Value>(), "errors": errors.iter().map(json::error).collect::<Value>() })
}

fn report_examined(args: &Args, examined: &[Examined], errors: &[Error]) -> anyhow::Result<Status> {
    if !examined.is_empty() {
        args.report
            .print(|| list(examined.iter().map(json::examined), errors), |format| text::examined(examined, format))?;
    }
    output::distinct_notes(examined.iter().flat_map(|examined| examined.kernel.program.notes.clone()));
    let has_errors = examined.iter().flat_map(|examined| &examined.findings).any(Finding::is_error);
    Ok(if has_errors { Status::Found } else { Status::Fine })
}

fn report_checked(args: &Args, checked: &[Checked], errors: &[Error]) -> anyhow::Result<Status> {
    let one = |checked| json::checked(checked, args.report.registers);
    let as_json = || match (checked, errors) {
        ([only], []) => one(only),
        _ => list(checked.iter().map(one), errors),
    };
    if !checked.is_empty() {
        args.report.print(as_json, |format| checked.iter().map(|checked| text::checked(checked, format)).collect())?;
    }
    let faults = checked.iter().filter(|checked| report_aside(&checked.run) == Status::NoAnswer).count();
    Ok(match faults {
        _ if checked.iter().any(|checked| checked.run.has_errors()) => Status::Found,
        0 => Status::Fine,
        _ => Status::NoAnswer,
    })
}
