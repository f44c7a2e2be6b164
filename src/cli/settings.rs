//! The command line's options, for callers that have no command line.

use clap::Parser;
use wavesim_compare::{ExperimentOptions, LaunchSpec};
use wavesim_files::Ledger;

use super::compare::ComparisonArgs;
use super::options::{LaunchArgs, ReportArgs, SimulationArgs, ThreadArgs};

pub struct Settings {
    pub spec: LaunchSpec,
    pub options: ExperimentOptions,
    pub threads: ThreadArgs,
    /// What the options read and write.
    pub files: Ledger,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Words {
    #[command(flatten)]
    comparing: ComparisonArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    report: ReportArgs,
}

/// Reads options such as `--block=32`.
pub fn settings(words: &[String]) -> anyhow::Result<Settings> {
    let words = Words::try_parse_from(words).map_err(|error| {
        let text = error.to_string();
        let lines =
            text.lines().map(str::trim).take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        let message = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ");
        anyhow::anyhow!("{}", message.trim_start_matches("error: "))
    })?;
    let spec = words.comparing.launch(words.launch.spec()?);
    Ok(Settings {
        files: words.launch.files(&spec).and(words.simulation.files()),
        spec,
        options: words.comparing.apply(words.simulation.options(&words.report)?),
        threads: words.simulation.threads,
    })
}
