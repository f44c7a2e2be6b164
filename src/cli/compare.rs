//! `wavesim compare`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wavesim_compare::comparison::{Difference, Mismatch};
use wavesim_compare::spec::{Dims, Register};
use wavesim_compare::{Comparison, ExperimentOptions, LaunchSpec, Savings, Tolerance, Verdict};
use wavesim_reports::{json, text};
use wavesim_toolchain::{Build, Input};

use super::options::{LaunchArgs, PageArgs, ReportArgs, SimulationArgs};
use super::{Status, output};

/// Run two versions on the same inputs: is it still right, what did it win, and at what cost?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim compare before.s after.s
  wavesim compare change.diff
  wavesim compare kernel.s --passes overlap-loads
  wavesim compare kernel.ll --after-flags=-O0
  wavesim compare paired.s split.s --writeback timed --trials 200")]
pub struct Args {
    /// Assembly, a code object, MIR or LLVM IR; - is standard input
    before: PathBuf,
    /// The other version; without it, BEFORE is a diff, or is built in two ways
    after: Option<PathBuf>,
    #[command(flatten)]
    builds: Builds,
    #[command(flatten)]
    comparing: ComparisonArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    pages: PageArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Building the two sides")]
pub(super) struct Builds {
    /// Built-in passes for AFTER, each NAME[:OPTION=VALUE]...
    #[arg(long, value_name = "P,...", visible_alias = "after-passes")]
    passes: Option<String>,
    /// Built-in passes for BEFORE
    #[arg(long, value_name = "P,...")]
    before_passes: Option<String>,
    /// llc's flags for BEFORE
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    before_flags: Option<String>,
    /// llc's flags for AFTER
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    after_flags: Option<String>,
    /// The llc for BEFORE
    #[arg(long, value_name = "PATH")]
    before_llc: Option<PathBuf>,
    /// The llc for AFTER
    #[arg(long, value_name = "PATH")]
    after_llc: Option<PathBuf>,
    /// The llc for both [default: $WAVESIM_LLC, else the newest on PATH]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparison")]
pub(super) struct ComparisonArgs {
    /// Sets of inputs to try [default: as many as a few milliseconds buy]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    trials: Option<u32>,
    /// The registers on which fragments are compared, or `none` [default: all that BEFORE writes]
    #[arg(long, value_name = "REG,...", value_parser = register_list)]
    live_out: Option<Vec<Vec<Register>>>,
    /// AFTER's workgroups, if it divides the same work differently [default: as --groups]
    #[arg(long, value_name = "X[,Y,Z]")]
    after_groups: Option<Dims>,
    /// AFTER's work-items in a workgroup [default: as --block]
    #[arg(long, value_name = "X[,Y,Z]")]
    after_block: Option<Dims>,
    /// AFTER's dynamic LDS [default: as --lds]
    #[arg(long, value_name = "BYTES")]
    after_lds: Option<u32>,
    /// Let floats be this many units in the last place apart
    #[arg(long, value_name = "N")]
    ulps: Option<u64>,
    /// Let floats differ by this share of the larger
    #[arg(long, value_name = "X", value_parser = non_negative)]
    rtol: Option<f64>,
    /// Let floats differ by this much
    #[arg(long, value_name = "X", value_parser = non_negative)]
    atol: Option<f64>,
    /// Choose no NaN, infinity or integer near overflow, for code compiled to assume that there is none
    #[arg(long)]
    moderate: bool,
    /// When to also time both sides on a full GPU and with other memory latencies
    #[arg(long, value_name = "WHEN", default_value = "if-quick", value_parser = savings())]
    savings: Savings,
}

fn register_list(text: &str) -> Result<Vec<Register>, String> {
    text.split(',').map(str::trim).filter(|name| !matches!(*name, "" | "none")).map(str::parse).collect()
}

fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0).ok_or("give a number that is 0 or more")
}

fn savings() -> impl TypedValueParser<Value = Savings> {
    PossibleValuesParser::new(["never", "if-quick", "always"]).map(|when| match when.as_str() {
        "never" => Savings::Never,
        "always" => Savings::Always,
        _ => Savings::IfQuick,
    })
}

impl Builds {
    pub fn sides(&self) -> [Build; 2] {
        let side = |passes: &Option<String>, llc: &Option<PathBuf>, flags: &Option<String>| Build {
            passes: passes.clone(),
            llc: llc.clone().or(self.llc.clone()),
            llc_flags: flags.clone(),
            ..Build::default()
        };
        [
            side(&self.before_passes, &self.before_llc, &self.before_flags),
            side(&self.passes, &self.after_llc, &self.after_flags),
        ]
    }
}

impl ComparisonArgs {
    pub fn launch(&self, spec: LaunchSpec) -> LaunchSpec {
        spec.overridden_by(LaunchSpec {
            live_out: self.live_out.as_ref().map(|lists| lists.concat()),
            after_groups: self.after_groups,
            after_block: self.after_block,
            after_lds: self.after_lds,
            ..LaunchSpec::default()
        })
    }

    pub fn apply(&self, options: ExperimentOptions) -> ExperimentOptions {
        let tolerance = Tolerance {
            ulps: self.ulps.unwrap_or(0),
            relative: self.rtol.unwrap_or(0.0),
            absolute: self.atol.unwrap_or(0.0),
        };
        ExperimentOptions { trials: self.trials, tolerance, moderate: self.moderate, savings: self.savings, ..options }
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let spec = args.comparing.launch(args.launch.spec()?);
    let mut options = args.comparing.apply(args.simulation.options(&args.report)?);
    let builds = args.builds.sides();
    let files = args.launch.files(&spec).and(args.simulation.files()).and(args.pages.files());
    files.reads("the kernel", [&args.before]).reads("the kernel", &args.after).check()?;
    let first = Input::read(&args.before)?;
    // Standard input can be read only once.
    let second = args.after.as_ref().filter(|&path| *path != args.before).map(|path| Input::read(path)).transpose()?;
    let (first, second) = match second.is_none().then(|| first.diff_sides(&spec)).transpose()?.flatten() {
        Some([before, after]) => (before, Some(after)),
        None => (first, second),
    };
    if args.after.is_none()
        && second.is_none()
        && builds.iter().all(|build| *build == Build { llc: args.builds.llc.clone(), ..Build::default() })
    {
        anyhow::bail!(
            "give a second file or a diff, or say how AFTER differs with --passes, --after-flags or --after-llc"
        );
    }
    let [before, after] = builds.map(|build| args.simulation.adapt(build));
    let builds = [before?, after?];
    let folder = args.pages.open(&mut options)?;
    let comparison = args.simulation.perform(|| {
        let second = second.as_ref().unwrap_or(&first);
        let (before, after) = rayon::join(|| first.kernel(&builds[0], &spec), || second.kernel(&builds[1], &spec));
        wavesim_files::compare(&before?, &after?, &spec, &options)
    })?;
    if let Some(folder) = folder {
        wavesim_reports::sweep::write_comparison(&comparison, &options, folder)?;
    }
    args.report
        .print(|| json::comparison(&comparison, options.registers), |format| text::comparison(&comparison, format))?;
    report_aside(&comparison, args.report.json);
    Ok(status(comparison.verdict))
}

fn status(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Equal | Verdict::Fixed => Status::Fine,
        Verdict::Hazard | Verdict::Differs => Status::Found,
        Verdict::Inconclusive => Status::NoAnswer,
    }
}

/// Prints the notes on standard error, and the faults that the text has not shown.
pub(super) fn report_aside(comparison: &Comparison, is_json: bool) {
    comparison.all_notes().iter().for_each(output::note);
    let is_shown = !is_json && matches!(comparison.difference, Some(Difference { what: Mismatch::Fault(_), .. }));
    for run in comparison.runs().into_iter().filter(|_| !is_shown) {
        if let Some(fault) = run.fault() {
            output::print_error(&text::fault(&run.kernel.program, fault, output::COLORED));
        }
    }
}
