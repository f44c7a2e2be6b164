//! `wavesim sweep`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use wavesim_compare::LaunchSpec;
use wavesim_files::{self as files, Ledger};
use wavesim_reports::sweep::{self as report, Folder};
use wavesim_toolchain::Build;
use wavesim_workloads::sweep::{self, Baseline, Gate, Settings, Shard, Standing, Suite, Sweep};

use super::compare::{Builds, ComparisonArgs};
use super::options::{LaunchArgs, ReportArgs, SimulationArgs};
use super::{Status, output};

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
    #[arg(long, value_name = "I/N", conflicts_with_all = ["baseline", "save_baseline", "threshold", "json"])]
    shard: Option<Shard>,
    /// Write the report from the journals of all the shards; folders are searched for them
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["paths", "shard", "seed", "Builds", "ComparisonArgs", "LaunchArgs", "ModelArgs"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    builds: Builds,
    #[command(flatten)]
    comparing: ComparisonArgs,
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
}

impl GateArgs {
    fn files(&self) -> Ledger {
        const CONTENTS: &str = "a baseline";
        let mut files = Ledger::default();
        if let Some(path) = &self.baseline {
            files = files.reads_version("the baseline", path, CONTENTS);
        }
        if let Some(path) = &self.save_baseline {
            files = files.writes_version("--save-baseline", path, CONTENTS);
        }
        files
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let value = text.trim().trim_end_matches('%').parse().ok();
    value.filter(|value| (0.0..f64::INFINITY).contains(value)).ok_or("give a percentage from 0 up, such as 2.5")
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.simulation.threads.install(|| match args.shard {
        Some(shard) => {
            let pairs = compute(&args, shard, Ledger::default())?.results.rows.len();
            let journal = args.out.join(shard.file_name());
            output::print(&format!("shard {shard}: {pairs} pairs are in {}, for --merge\n", journal.display()))?;
            Ok(Status::Fine)
        }
        None => run_whole(&args),
    })
}

fn run_whole(args: &Args) -> anyhow::Result<Status> {
    // Whatever can be refused is refused before the work starts.
    let baseline = args.gate.baseline.as_deref().map(Baseline::read).transpose()?;
    let gate = Gate { baseline, threshold: args.gate.threshold };
    if let Some(path) = args.gate.save_baseline.as_deref().filter(|path| path.is_file() && !args.force)
        && Baseline::read(path).is_err()
    {
        bail!("{} is not a baseline; choose another name, or replace it with --force", path.display());
    }
    let folder = Folder::open(&args.out, args.force)?;

    let files = Folder::files(&args.out).and(args.gate.files());
    let sweep = if args.merge.is_empty() {
        compute(args, Shard::default(), files)?
    } else {
        let journals = sweep::journals_in(&args.merge)?;
        files.reads("a shard", &journals).check()?;
        sweep::merge_files(&journals)?
    };
    let judgement = gate.judge(&sweep.results)?;
    report::write(&sweep, &judgement, folder)?;
    if let Some(path) = &args.gate.save_baseline {
        // Otherwise the next sweep would pass, and what it should be held against would be gone.
        let is_in_place = args.gate.baseline.as_ref().is_some_and(|read| files::is_same(read, path));
        if is_in_place && judgement.worst() != Standing::Passed {
            let path = path.display();
            output::note(format_args!("the gate did not pass, so {path} is kept; to replace it, leave out --baseline"));
        } else {
            Baseline::of(&sweep.results).write(path)?;
        }
    }
    if args.json {
        let mut json = Vec::new();
        report::write_json(&mut json, &sweep.results, &judgement)?;
        output::write(None, &json)?;
    } else {
        output::print(&report::text(&sweep.results, &judgement))?;
    }
    output::note(format_args!("the report is {}", args.out.join("index.html").display()));
    Ok(match judgement.worst() {
        Standing::Failed | Standing::Regressed => Status::Found,
        Standing::Error => Status::BadInput,
        Standing::Inconclusive => Status::NoAnswer,
        Standing::Passed => Status::Fine,
    })
}

/// `files` are those that the caller reads and writes.
fn compute(args: &Args, shard: Shard, files: Ledger) -> anyhow::Result<Sweep> {
    let suite = suite(args)?;
    let options = args.comparing.apply(args.simulation.options(&ReportArgs::default())?);
    // It is drawn only on a terminal.
    let style = ProgressStyle::with_template("{bar:40} {human_pos} of {human_len} pairs, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let progress = |_, total: usize| {
        bar.set_length(total as u64);
        bar.inc(1);
    };
    let files = files.and(args.launch.files(&LaunchSpec::default())).and(args.simulation.files());
    let settings = Settings::new(options, wavesim_reports::findings::message);
    let settings = Settings { shard, folder: Some(&args.out), files, progress: Some(&progress), ..settings };
    let sweep = sweep::run(&suite, &settings)?;
    bar.finish_and_clear();
    if sweep.reused > 0 {
        output::note(format_args!("{} of {} pairs were already done", sweep.reused, sweep.results.rows.len()));
    }
    Ok(sweep)
}

fn suite(args: &Args) -> anyhow::Result<Suite> {
    let (builds, launch) = (args.builds.sides(), args.comparing.launch(args.launch.spec()?));
    if let Some(missing) = args.paths.iter().find(|&path| !path.exists() && path != Path::new("-")) {
        bail!("{}: no such file or folder", missing.display());
    } else if !launch.dump.is_empty() {
        bail!("a sweep writes no buffers; use --dump with `wavesim run`");
    }
    let is_suite =
        |path: &Path| !path.is_dir() && (builds[0] == builds[1] || path.extension().is_some_and(|e| e == "ron"));
    let of_file = match &args.paths[..] {
        [] => None,
        [path] if is_suite(path) => Some(path),
        [path] if builds[0] == builds[1] => {
            bail!(
                "{} has nothing to be compared with: give a second folder, --passes, --after-llc or --after-flags",
                path.display()
            )
        }
        [before, ..] => return Ok(Suite::of_paths([before, args.paths.get(1).unwrap_or(before)], builds, launch)?),
    };
    if builds != <[Build; 2]>::default() || launch != LaunchSpec::default() {
        bail!("the options for building and launching kernels are for folders; a suite has its own");
    }
    Ok(of_file.map_or_else(|| Ok(Suite::built_in()), |path| Suite::read(path))?)
}
