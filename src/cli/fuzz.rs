//! `wavesim fuzz`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::flags::{self, Builder};
use super::status::Status;
use super::validate::{ResultArgs, TrialArgs};
use super::{output, sweep};
use crate::{Campaign, Chip, Finds, Options, Result};

/// Hunt for miscompiles: generate, validate, reduce, and group by cause
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim fuzz --out finds
  wavesim fuzz --out finds --minutes 60 --llc build/bin/llc --known old-finds
  wavesim fuzz --out finds --flags=-O3 --flags='-O3 -global-isel' --mutate llvm/test/CodeGen/AMDGPU
  wavesim fuzz --out parts --functions 1000000 --shard 2/8; wavesim fuzz --out finds --merge parts")]
pub struct Args {
    /// The folder for the tests and reports, and for the record from which a campaign resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The llc [default: $WAVESIM_LLC, else the newest on PATH]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// llc's flags for one build; repeat it for several [default: -O3, -O0, GlobalISel, and wave64 without true16]
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// The chip to compile for [default: gfx1100]
    #[arg(long, value_name = "NAME")]
    chip: Option<Chip>,
    /// Also mutate the functions of these tests, or of the .ll files in these folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    mutate: Vec<PathBuf>,
    /// Pass over the causes of these reduced reproducers, or of those in these folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    known: Vec<PathBuf>,
    /// How many functions to try over all shards and runs, in batches of 64 [default: 2048, or with --minutes as many as fit]
    #[arg(long, value_name = "N")]
    functions: Option<u64>,
    /// Start no batch after this time
    #[arg(long, value_name = "N", value_parser = |text: &str| duration(text, 60.0))]
    minutes: Option<Duration>,
    /// Take a run of llc that lasts longer for a hang [default: 12]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| duration(text, 1.0))]
    llc_limit: Option<Duration>,
    /// Try only every Nth batch, from the Ith
    #[arg(long, value_name = "I/N", value_parser = sweep::shard)]
    shard: Option<(usize, usize)>,
    /// Add up the records of shards; folders are searched for them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    #[arg(conflicts_with_all = ["llc", "flags", "chip", "mutate", "known", "functions", "minutes", "shard", "seed"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    print: ResultArgs,
}

impl Builder for Campaign {}

fn duration(text: &str, unit: f64) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|count: f64| Duration::try_from_secs_f64(count * unit).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number above 0")
}

pub fn run(args: Args) -> Result<Status> {
    let campaign = Campaign::new(&args.out)
        .with(&args.llc, Campaign::llc)
        .with(&args.flags, Campaign::flags)
        .with(&args.mutate, Campaign::mutate)
        .with(&args.known, Campaign::known)
        .with(&args.functions, Campaign::functions)
        .with(&args.minutes, Campaign::time_limit)
        .with(&args.llc_limit, Campaign::llc_limit)
        .with(&args.shard, |campaign, (index, count)| campaign.shard(index, count));
    let finds = match args.merge.is_empty() {
        true => campaign.run(&with_progress(flags::options(&[&args.trials]).with(&args.chip, Options::chip)))?,
        false => Finds::merge(&args.merge, &args.out)?,
    };
    args.print.print(|| finds.json_value(), |style| finds.text(style))?;
    let has_new = finds.causes().iter().any(|cause| cause.test.is_some());
    if has_new {
        output::note(format_args!("the tests and reports are in {}", args.out.display()));
    }
    Ok(match () {
        _ if has_new => Status::Found,
        _ if finds.tally().right + finds.tally().wrong == 0 => Status::NoAnswer,
        _ => Status::Fine,
    })
}

/// The line is drawn only on a terminal, and is cleared when the options are dropped.
fn with_progress(options: Options) -> Options {
    let style = ProgressStyle::with_template("{spinner} {human_pos} batches done, {elapsed}");
    let line = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    let line = line.with_finish(ProgressFinish::AndClear);
    options.on_progress(move |done, _| line.set_position(done as u64))
}
