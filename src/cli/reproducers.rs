//! `wavesim reproducers`.

use rayon::prelude::*;
use serde_json::json;
use wavesim_compare::{ExperimentOptions, Savings};
use wavesim_reports::{json, text};
use wavesim_workloads::reproducers::{ALL, Reproducer};

use super::Status;
use super::options::{ReportArgs, SimulationArgs};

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
    report: ReportArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let chosen = args.name.as_deref().map(Reproducer::named).transpose()?;
    let savings = if chosen.is_some() { Savings::Always } else { Savings::Never };
    let options = ExperimentOptions { savings, ..args.simulation.options(&args.report)? };
    let cases = chosen.map_or(ALL, std::slice::from_ref);
    let results: Vec<_> =
        args.simulation.perform(|| cases.par_iter().map(|case| Ok((case, case.compare(&options)?))).collect())?;
    let as_json = || {
        let rows = results.iter().map(|(case, comparison)| {
            json!({ "name": case.name, "expect": case.expect, "comparison": json::comparison(comparison, options.registers) })
        });
        json!({ "reproducers": rows.collect::<Vec<_>>() })
    };
    args.report.print(as_json, |format| match results.as_slice() {
        [(case, comparison)] => format!("{}: {}\n\n{}", case.name, case.about, text::comparison(comparison, format)),
        all => text::reproducers(all, format),
    })?;
    let as_expected = results.iter().all(|(case, comparison)| comparison.verdict == case.expect);
    Ok(if as_expected { Status::Fine } else { Status::Found })
}
