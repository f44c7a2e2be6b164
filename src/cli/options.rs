//! Groups of options that several commands share.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;
use wavesim_compare::spec::{Address, Arg, Dims, Fill, RegValue, Register};
use wavesim_compare::{ExperimentOptions, LaunchSpec};
use wavesim_files::{self as files, Ledger};
use wavesim_isa::{LoadOptions, Target, WaveSize};
use wavesim_reports::sweep::Folder;
use wavesim_reports::text::Format;
use wavesim_sim::check::{self, Rule};
use wavesim_sim::exec::Writeback;
use wavesim_sim::timing::{self, Caches, Jitter, Model, ModelChoice};
use wavesim_toolchain::Build;
use wavesim_transforms::MirInput;

use super::{output, progress};

#[derive(clap::Args)]
#[command(next_help_heading = "Launch")]
pub struct LaunchArgs {
    /// One of several kernels in a file
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Take the code from a test's FileCheck lines with this prefix
    #[arg(long, value_name = "P[,...]")]
    check_prefix: Option<String>,
    /// The chip to run or compile for, such as gfx1151 [default: what the file names, else gfx1100]
    #[arg(long, value_name = "NAME")]
    chip: Option<Target>,
    /// Workgroups in the grid [default: 1]
    #[arg(long, value_name = "X[,Y,Z]")]
    groups: Option<Dims>,
    /// Work-items in a workgroup [default: from the metadata, else one wave]
    #[arg(long, value_name = "X[,Y,Z]")]
    block: Option<Dims>,
    /// Argument N (from 0, or its name): u32:1024, f16:1.5, f32[4096][:random|:zero|:iota], @file.npy, @file.bin
    #[arg(long = "arg", value_name = "N=SPEC", value_parser = assignment::<String, Arg>)]
    args: Vec<(String, Arg)>,
    /// Write that buffer afterwards, as .npy or as raw bytes
    #[arg(long, value_name = "N=FILE", value_parser = assignment::<String, PathBuf>)]
    dump: Vec<(String, PathBuf)>,
    /// Dynamic LDS for each workgroup
    #[arg(long, value_name = "BYTES")]
    lds: Option<u32>,
    /// Scratch for each work-item
    #[arg(long, value_name = "BYTES")]
    scratch: Option<u32>,
    /// The wave size, where the file does not say
    #[arg(long, value_name = "LANES", value_parser = wave_size())]
    wave_size: Option<WaveSize>,
    /// Initial s3, s[4:5], v7, vcc, exec, m0, scc or mode: a number, f32:1.5, or `id` for the work-item's index
    #[arg(long = "reg", value_name = "NAME=VALUE", value_parser = assignment::<Register, RegValue>)]
    regs: Vec<(Register, RegValue)>,
    /// Map a file's bytes, or a buffer such as f32[64], at an address
    #[arg(long, value_name = "ADDRESS=@FILE", value_parser = assignment::<Address, Arg>)]
    mem: Vec<(Address, Arg)>,
    /// What registers, LDS and scratch start as; with `zero`, nothing is inferred for a fragment [default: garbage]
    #[arg(long, value_name = "WITH", value_parser = ["garbage", "zero"])]
    fill: Option<String>,
    /// All of the above from a file; options override it
    #[arg(long, value_name = "FILE.ron")]
    launch: Option<PathBuf>,
}

impl LaunchArgs {
    /// The launch file, and the files of `spec`, which came from these options.
    pub fn files(&self, spec: &LaunchSpec) -> Ledger {
        files::launch_ledger(spec).reads("the launch file", &self.launch)
    }

    pub fn spec(&self) -> anyhow::Result<LaunchSpec> {
        let file = self.launch.as_deref().map(wavesim_files::read_launch).transpose()?;
        Ok(file.unwrap_or_default().overridden_by(LaunchSpec {
            kernel: self.kernel.clone(),
            check_prefix: self.check_prefix.clone(),
            chip: self.chip.map(|target| target.to_string()),
            groups: self.groups,
            block: self.block,
            args: self.args.iter().cloned().collect(),
            dump: self.dump.iter().cloned().collect(),
            lds: self.lds,
            scratch: self.scratch,
            wave_size: self.wave_size.map(lanes),
            regs: self.regs.iter().copied().collect(),
            mem: self.mem.iter().cloned().collect(),
            fill: self.fill.as_ref().map(|with| if with == "zero" { Fill::Zero } else { Fill::Garbage }),
            ..LaunchSpec::default()
        }))
    }
}

pub fn wave_size() -> impl TypedValueParser<Value = WaveSize> {
    PossibleValuesParser::new(["32", "64"]).map(|lanes| if lanes == "64" { WaveSize::Wave64 } else { WaveSize::Wave32 })
}

fn lanes(wave: WaveSize) -> u32 {
    wave.lanes() as u32
}

// The part of a launch that a command needs if it runs nothing.
#[derive(clap::Args)]
pub struct KernelArgs {
    /// One of several kernels in a file
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Take the code from a test's FileCheck lines with this prefix
    #[arg(long, value_name = "P[,...]")]
    check_prefix: Option<String>,
    /// The chip to run or compile for, such as gfx1151 [default: what the file names, else gfx1100]
    #[arg(long, value_name = "NAME")]
    chip: Option<Target>,
    /// The wave size, where the file does not say
    #[arg(long, value_name = "LANES", value_parser = wave_size())]
    wave_size: Option<WaveSize>,
}

impl KernelArgs {
    pub fn spec(&self) -> LaunchSpec {
        LaunchSpec {
            kernel: self.kernel.clone(),
            check_prefix: self.check_prefix.clone(),
            chip: self.chip.map(|target| target.to_string()),
            wave_size: self.wave_size.map(lanes),
            ..LaunchSpec::default()
        }
    }

    pub fn load_options(&self) -> LoadOptions {
        LoadOptions { wave_size: self.wave_size, chip: self.chip, ..LoadOptions::default() }
    }

    pub fn mir<'a>(&'a self, file: &'a str, text: &'a str) -> MirInput<'a> {
        MirInput { file, text, kernel: self.kernel.as_deref(), options: self.load_options() }
    }
}

/// Parses `KEY=VALUE`.
fn assignment<K: FromStr<Err: Display>, V: FromStr<Err: Display>>(text: &str) -> Result<(K, V), String> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` in it")?;
    Ok((key.parse().map_err(|error| format!("{error}"))?, value.parse().map_err(|error| format!("{error}"))?))
}

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    /// Does `work` on that many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
        match self.threads {
            Some(threads) => rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build()?.install(work),
            None => work(),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Building")]
pub struct BuildArgs {
    /// Built-in passes to apply first, each NAME[:OPTION=VALUE]...
    #[arg(long, value_name = "P,...")]
    passes: Option<String>,
    /// The llc for LLVM IR [default: $WAVESIM_LLC, else the newest on PATH]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// llc's flags; with this or --llc, MIR goes through llc too
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
}

impl BuildArgs {
    pub fn build(&self) -> Build {
        Build { passes: self.passes.clone(), llc: self.llc.clone(), llc_flags: self.flags.clone(), ..Build::default() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct ModelArgs {
    /// A built-in machine such as rx7900xt or radeon8060s, or a file as `wavesim model` prints [default: by chip]
    #[arg(long, value_name = "NAME|FILE.ron")]
    model: Option<PathBuf>,
    /// Change one parameter of the model
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl ModelArgs {
    pub fn model(&self) -> anyhow::Result<ModelChoice> {
        let named = self.model.as_deref().map(|name| files::read_model(name, Path::new(""))).transpose()?;
        let mut model = named.map_or_else(ModelChoice::default, ModelChoice::from);
        for assignment in &self.set {
            model.set(assignment)?;
        }
        Ok(model)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum When {
    /// At issue
    Early,
    /// When the model returns it, lane group by lane group
    Timed,
    /// At the wait that covers it
    Late,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulation")]
pub struct SimulationArgs {
    /// Values only: no timing, no checks
    #[arg(long, conflicts_with_all = ["sample", "jitter", "caches"])]
    functional: bool,
    /// Values and timing
    #[arg(long)]
    no_check: bool,
    /// Switch rules off
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    allow: Vec<Rule>,
    /// Also look for races on global memory
    #[arg(long)]
    global_races: bool,
    /// When a load's result reaches its register
    #[arg(long, value_name = "WHEN", default_value = "early")]
    writeback: When,
    /// Decides the chosen inputs, the garbage and the jitter
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most instructions that one workgroup may execute [default: 20000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
    /// Time part of a large grid and extrapolate; the outputs are then incomplete
    #[arg(long)]
    sample: bool,
    /// What L2 and the Infinity Cache hold at launch [default: cold]
    #[arg(long, value_name = "STATE", value_parser = ["cold", "warm"])]
    caches: Option<String>,
    /// Lengthen each memory latency at random, by up to this share
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u32).range(..=10_000))]
    jitter: Option<u32>,
    #[command(flatten)]
    pub threads: ThreadArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl SimulationArgs {
    pub fn files(&self) -> Ledger {
        let is_file = |name: &&PathBuf| Model::built_in(&name.to_string_lossy()).is_none();
        Ledger::default().reads("the model", self.model.model.as_ref().filter(is_file))
    }

    pub fn options(&self, report: &ReportArgs) -> anyhow::Result<ExperimentOptions> {
        let timing = timing::Options {
            model: self.model.model()?,
            caches: if self.caches.as_deref() == Some("warm") { Caches::Warm } else { Caches::Cold },
            jitter: self.jitter.map(|percent| Jitter::latency(self.seed, percent)),
            sample: self.sample,
            ..timing::Options::default()
        };
        let checks =
            check::CheckOptions { off: self.allow.clone(), global_races: self.global_races, ..Default::default() };
        Ok(ExperimentOptions {
            timing: (!self.functional).then_some(timing),
            checks: (!self.functional && !self.no_check).then_some(checks),
            writeback: match self.writeback {
                When::Early => Writeback::Early,
                When::Timed => Writeback::Timed,
                When::Late => Writeback::Late,
            },
            seed: self.seed,
            budget: self.budget,
            registers: report.registers,
            announce: Some(|forecast| output::note(forecast)),
            ..ExperimentOptions::functional()
        })
    }

    /// `build`, for the machine that these options describe.
    pub fn adapt(&self, build: Build) -> anyhow::Result<Build> {
        Ok(Build { register_file: self.model.model()?.register_file(), ..build })
    }

    /// Does `work` on the threads that were asked for, and shows that it is going on.
    pub fn perform<T: Send>(&self, work: impl FnOnce() -> wavesim_compare::Result<T> + Send) -> anyhow::Result<T> {
        progress::during(|| self.threads.install(|| Ok(work()?)))
    }
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ReportArgs {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Show every row of every list, the memory system, and the waits that could be weaker
    #[arg(long, short = 'v')]
    details: bool,
    /// Show the first workgroup's final registers
    #[arg(long)]
    pub registers: bool,
}

impl ReportArgs {
    pub fn print(&self, as_json: impl FnOnce() -> Value, as_text: impl FnOnce(Format) -> String) -> anyhow::Result<()> {
        if self.json {
            return output::print_json(as_json());
        }
        output::print(&as_text(Format { details: self.details, registers: self.registers, ..output::COLORED }))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct PageArgs {
    /// Also write an HTML page, plots and a timeline for Perfetto
    #[arg(long = "report", value_name = "DIR", conflicts_with = "functional")]
    folder: Option<PathBuf>,
    /// Overwrite files in DIR that wavesim did not write
    #[arg(long, requires = "folder")]
    force: bool,
}

impl PageArgs {
    pub fn files(&self) -> Ledger {
        self.folder.as_deref().map(Folder::files).unwrap_or_default()
    }

    /// Claims the folder, and has the run keep what the page shows.
    pub fn open(&self, options: &mut ExperimentOptions) -> anyhow::Result<Option<Folder>> {
        let (Some(folder), Some(timing)) = (&self.folder, &mut options.timing) else { return Ok(None) };
        timing.timeline = wavesim_workloads::sweep::TIMELINE_WAVES;
        Ok(Some(Folder::open(folder, self.force)?))
    }
}
