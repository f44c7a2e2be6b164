//! `wavesim sweep`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::flags::{self, Builder, ComparisonArgs, Flags, LaunchArgs, SidesArgs, SimulationArgs};
use super::output;
use super::status::Status;
use crate::{Basis, Error, Options, Result, SavedShard, Standing, Suite, Sweep};

const EXAMPLES: &str = "\
Examples:
  wavesim sweep                                  the built-in reproducers
  wavesim sweep suite.ron --baseline main.json   a regression gate
  wavesim sweep old/ new/                        kernels paired by name
  wavesim sweep ir/ --before-llc old/llc --after-llc new/llc
  wavesim sweep suite.ron --shard 2/8 --out parts; wavesim sweep --merge parts";

/// Many comparisons in parallel, with a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A suite, two folders, or one folder that is built in two ways [default: the built-in suite]
    #[arg(value_name = "SUITE.ron | BEFORE_DIR [AFTER_DIR]", num_args = 0..=2)]
    paths: Vec<PathBuf>,
    /// The folder for the report, and for the journal from which a sweep resumes
    #[arg(long, value_name = "DIR", default_value = "wavesim-report")]
    out: PathBuf,
    /// Replace files that wavesim did not write
    #[arg(long)]
    force: bool,
    /// Print results.json in place of the table
    #[arg(long)]
    json: bool,
    /// Make only every Nth comparison, from the Ith, and write no report
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "json")]
    shard: Option<(usize, usize)>,
    /// Write the report from the journals of all the shards; folders are searched for them
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["paths", "shard", "SidesArgs"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    sides: SidesArgs,
    #[command(flatten)]
    comparison: ComparisonArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Regression gate")]
struct GateArgs {
    /// Fail on a verdict that is not this baseline's, or a slowdown against it
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
    /// Save the verdicts and cycles as a baseline
    #[arg(long, value_name = "FILE.json")]
    save_baseline: Option<PathBuf>,
    /// The slowdown allowed: against the baseline [default: 2], or without one against BEFORE [default: any]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    threshold: Option<f64>,
    /// Fail on an `equal` or `fixed` with a weaker basis than this
    #[arg(long, value_name = "BASIS", value_parser = flags::one_of(Basis::ALL))]
    require: Option<Basis>,
}

impl Flags for GateArgs {
    fn apply(&self, options: Options) -> Options {
        options
            .with(&self.baseline, Options::baseline)
            .with(&self.save_baseline, Options::save_baseline)
            .with(&self.threshold, Options::threshold)
            .with(&self.require, Options::require)
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim().trim_end_matches('%').parse().map_err(|_| "give a percentage, such as 2.5")
}

pub fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
    numbers.ok_or("give I/N, such as 2/8")
}

pub fn run(args: Args) -> Result<Status> {
    let options = flags::options(&[&args.gate, &args.comparison, &args.launch, &args.simulation]);
    let options = options.report(&args.out).force(args.force);
    if let Some((index, count)) = args.shard {
        let SavedShard { journal, pairs, notes } =
            suite(&args)?.save_shard(index, count, &with_progress_bar(options))?;
        notes.iter().for_each(output::note);
        output::print(&format!("shard {index}/{count}: {pairs} pairs are in {}, for --merge\n", journal.display()))?;
        return Ok(Status::Fine);
    }
    let sweep = match args.merge.is_empty() {
        true => suite(&args)?.run(&with_progress_bar(options))?,
        false => Sweep::merge_files(&args.merge, &options)?,
    };
    sweep.notes().iter().for_each(output::note);
    if args.json {
        output::write(None, sweep.json()?.as_bytes())?;
    } else {
        output::print(&sweep.to_string())?;
    }
    output::note(format_args!("the report is {}", args.out.join("index.html").display()));
    Ok(match sweep.standing() {
        Standing::Failed | Standing::Regressed => Status::Found,
        Standing::Error => Status::BadInput,
        Standing::Inconclusive => Status::NoAnswer,
        Standing::Passed => Status::Fine,
    })
}

/// The bar is drawn only on a terminal, and is cleared when the options are dropped.
fn with_progress_bar(options: Options) -> Options {
    let style = ProgressStyle::with_template("{bar:40} {human_pos} of {human_len} pairs, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let bar = bar.with_finish(ProgressFinish::AndClear);
    options.on_progress(move |_, total| {
        bar.set_length(total as u64);
        bar.inc(1);
    })
}

/// Tells from the paths whether they are a suite file, or kernels to pair up.
fn suite(args: &Args) -> Result<Suite> {
    if let Some(missing) = args.paths.iter().find(|&path| !path.exists() && path != Path::new("-")) {
        return Err(Error::usage(format_args!("{}: no such file or folder", missing.display())));
    }
    let has_two_builds = args.sides.names_a_side();
    let is_suite = |path: &Path| !path.is_dir() && (!has_two_builds || path.extension().is_some_and(|e| e == "ron"));
    let file = match &args.paths[..] {
        [] => None,
        [path] if is_suite(path) => Some(path),
        [path] if !has_two_builds => {
            let cure = "give a second folder, --passes, --after-llc or --after-flags";
            return Err(Error::usage(format_args!("{} has nothing to be compared with: {cure}", path.display())));
        }
        [before, ..] => {
            let [before, after] = args.sides.kernels(before, args.paths.get(1).unwrap_or(before));
            return Suite::of_builds(before, after);
        }
    };
    if !args.sides.is_empty() {
        return Err(Error::usage("the options for building kernels are for folders; a suite has its own"));
    }
    file.map_or_else(|| Ok(Suite::built_in()), Suite::open)
}
