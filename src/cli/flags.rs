//! The groups of flags that several commands share. They parse values and call setters; the library validates.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;
use wavesim_compare::spec::{Address, Dims, GroupId};

use super::output;
use crate::{
    Argument, Caches, Chip, Fill, Kernel, Options, ParseError, Register, RegisterValue, Result, Rule, Savings,
    TextStyle, WaveSize, Writeback,
};

/// Flags that stand for [`Options`].
pub trait Flags {
    fn apply(&self, options: Options) -> Options;
}

/// The options that these groups of flags stand for.
pub fn options(groups: &[&dyn Flags]) -> Options {
    let start = Options::new().on_forecast(|forecast| output::note(forecast));
    groups.iter().fold(start, |options, flags| flags.apply(options))
}

/// Lets a chain of setters skip the flags that were not given.
pub trait Builder: Sized {
    /// Calls `setter` for each of the `values`, which are usually an `Option` or a `Vec`.
    fn with<'a, T: Clone + 'a>(
        self,
        values: impl IntoIterator<Item = &'a T>,
        setter: impl Fn(Self, T) -> Self,
    ) -> Self {
        values.into_iter().cloned().fold(self, setter)
    }
}

impl Builder for Options {}
impl Builder for Kernel {}

/// Parses one of the `choices`, which the help then lists.
pub fn one_of<T>(choices: &[T]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Into<&'static str> + FromStr<Err = ParseError> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().map(|&choice| choice.into())).try_map(|name| name.parse())
}

/// Parses `KEY=VALUE`.
fn assignment<K: FromStr<Err: Display>, V: FromStr<Err: Display>>(text: &str) -> Result<(K, V), String> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` in it")?;
    Ok((key.parse().map_err(|error| format!("{error}"))?, value.parse().map_err(|error| format!("{error}"))?))
}

/// Parses `PARAMETER=NUMBER`.
fn parameter(text: &str) -> Result<(String, i64), String> {
    let (key, value) = assignment::<String, String>(text)?;
    let number = value.trim().parse().map_err(|_| format!("`{key}` takes a whole number, not `{value}`"))?;
    Ok((key.trim().to_owned(), number))
}

// These are the part of a launch that a command needs even if it runs nothing.
#[derive(clap::Args)]
pub struct KernelArgs {
    /// One of the kernels, functions and shaders of a file
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Take the code from a test's FileCheck lines with this prefix
    #[arg(long, value_name = "P[,...]")]
    check_prefix: Option<String>,
    /// The chip to run or compile for, such as gfx1151 [default: what the file names, else gfx1100]
    #[arg(long, value_name = "NAME")]
    chip: Option<Chip>,
    /// The wave size, where the file does not say
    #[arg(long, value_name = "LANES", value_parser = one_of(WaveSize::ALL))]
    wave_size: Option<WaveSize>,
}

impl Flags for KernelArgs {
    fn apply(&self, options: Options) -> Options {
        options
            .with(&self.kernel, Options::kernel)
            .with(&self.check_prefix, Options::check_prefix)
            .with(&self.chip, Options::chip)
            .with(&self.wave_size, Options::wave_size)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Launch")]
pub struct LaunchArgs {
    #[command(flatten)]
    kernel: KernelArgs,
    /// Workgroups in the grid [default: 1]
    #[arg(long, value_name = "X[,Y,Z]")]
    groups: Option<Dims>,
    /// The id of the first of them; the grid also has the earlier ones, which do not run [default: 0]
    #[arg(long, value_name = "X[,Y,Z]")]
    first_group: Option<GroupId>,
    /// Work-items in a workgroup [default: from the metadata, else one wave]
    #[arg(long, value_name = "X[,Y,Z]")]
    block: Option<Dims>,
    /// Argument N (from 0, or its name): u32:1024, f16:1.5, f32[4096][:random|:zero|:iota], @file.npy, @file.bin
    #[arg(long = "arg", value_name = "N=SPEC", value_parser = assignment::<String, Argument>)]
    args: Vec<(String, Argument)>,
    /// Write that buffer afterwards, as .npy or as raw bytes
    #[arg(long, value_name = "N=FILE", value_parser = assignment::<String, PathBuf>)]
    dump: Vec<(String, PathBuf)>,
    /// Dynamic LDS for each workgroup
    #[arg(long, value_name = "BYTES")]
    lds: Option<u32>,
    /// Scratch for each work-item
    #[arg(long, value_name = "BYTES")]
    scratch: Option<u32>,
    /// Initial s3, s[4:5], v7, vcc, exec, m0, scc or mode: a number, f32:1.5, or `id` for the work-item's index
    #[arg(long = "reg", value_name = "NAME=VALUE", value_parser = assignment::<Register, RegisterValue>)]
    regs: Vec<(Register, RegisterValue)>,
    /// Map a file's bytes, or a buffer such as f32[64], at an address
    #[arg(long, value_name = "ADDRESS=@FILE", value_parser = assignment::<Address, Argument>)]
    mem: Vec<(Address, Argument)>,
    /// What registers, LDS and scratch start as; with `zero`, nothing is inferred for a fragment [default: garbage]
    #[arg(long, value_name = "WITH", value_parser = one_of(Fill::ALL))]
    fill: Option<Fill>,
    /// All of the above from a file; options override it
    #[arg(long, value_name = "FILE.ron")]
    launch: Option<PathBuf>,
}

impl Flags for LaunchArgs {
    fn apply(&self, options: Options) -> Options {
        self.kernel
            .apply(options)
            .with(&self.groups, |options, Dims(sizes)| options.groups(sizes))
            .with(&self.first_group, |options, GroupId(id)| options.first_group(id))
            .with(&self.block, |options, Dims(sizes)| options.block(sizes))
            .with(&self.args, |options, (argument, value)| options.argument(argument, value))
            .with(&self.dump, |options, (argument, file)| options.dump(argument, file))
            .with(&self.lds, Options::lds)
            .with(&self.scratch, Options::scratch)
            .with(&self.regs, |options, (register, value)| options.reg(register, value))
            .with(&self.mem, |options, (Address(address), contents)| options.mem(address, contents))
            .with(&self.fill, Options::fill)
            .with(&self.launch, Options::launch)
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
    /// The flags of clang for source, and of llc for IR; with this or --llc, MIR goes through llc too
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// Define a macro for HIP or OpenCL source
    #[arg(long, short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
}

impl BuildArgs {
    pub fn kernel(&self, file: &Path) -> Kernel {
        Kernel::file(file)
            .with(&self.passes, Kernel::passes)
            .with(&self.llc, Kernel::llc)
            .with(&self.flags, Kernel::llc_flags)
            .with(&self.define, Kernel::define)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Building the two sides")]
pub struct SidesArgs {
    /// Built-in passes for AFTER, each NAME[:OPTION=VALUE]...
    #[arg(long, value_name = "P,...", visible_alias = "after-passes")]
    passes: Option<String>,
    /// Built-in passes for BEFORE
    #[arg(long, value_name = "P,...")]
    before_passes: Option<String>,
    /// The flags of llc or clang for both sides, before those of each
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// Define a macro for the HIP or OpenCL source of both sides
    #[arg(long, short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The flags of llc or clang for BEFORE
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    before_flags: Option<String>,
    /// The flags of llc or clang for AFTER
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

impl SidesArgs {
    pub fn kernels(&self, before: &Path, after: &Path) -> [Kernel; 2] {
        let shared = |file| Kernel::file(file).with(&self.llc, Kernel::llc).with(&self.define, Kernel::define);
        let [before, after] = [before, after].map(shared);
        let flags = |own: &Option<String>| self.flags.iter().chain(own).cloned().reduce(|both, own| both + " " + &own);
        [
            before
                .with(&self.before_passes, Kernel::passes)
                .with(&self.before_llc, Kernel::llc)
                .with(&flags(&self.before_flags), Kernel::llc_flags),
            after
                .with(&self.passes, Kernel::passes)
                .with(&self.after_llc, Kernel::llc)
                .with(&flags(&self.after_flags), Kernel::llc_flags),
        ]
    }

    /// Whether any flag is about only one of the two sides.
    pub fn names_a_side(&self) -> bool {
        [&self.passes, &self.before_passes, &self.before_flags, &self.after_flags].iter().any(|flag| flag.is_some())
            || self.before_llc.is_some()
            || self.after_llc.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.names_a_side() && self.llc.is_none() && self.flags.is_none() && self.define.is_empty()
    }
}

#[derive(clap::Args)]
pub struct ProofArgs {
    /// Work for a proof or a search for a difference, in units of about a second; 0 makes only the trials [default: 1]
    #[arg(long, value_name = "N")]
    effort: Option<u32>,
    /// Prove with z3 or bitwuzla, by name or by path [default: the built-in solver]
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<PathBuf>,
}

impl Flags for ProofArgs {
    fn apply(&self, options: Options) -> Options {
        options.with(&self.effort, Options::effort).with(&self.solver, Options::solver)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparison")]
pub struct ComparisonArgs {
    #[command(flatten)]
    proof: ProofArgs,
    /// Sets of inputs to try [default: as many as a few milliseconds buy]
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// The registers on which fragments are compared, or `none` [default: all that BEFORE writes]
    #[arg(long, value_name = "REG,...", value_parser = Register::parse_list)]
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
    #[arg(long, value_name = "X")]
    rtol: Option<f64>,
    /// Let floats differ by this much
    #[arg(long, value_name = "X")]
    atol: Option<f64>,
    /// Choose no NaN, infinity or integer near overflow, for code compiled to assume that there is none
    #[arg(long)]
    moderate: bool,
    /// Choose no buffers that overlap, and no lanes that share an address
    #[arg(long)]
    restrict: bool,
    /// Choose only pointers that are multiples of this [default: the least that their types allow]
    #[arg(long, value_name = "BYTES")]
    align: Option<u32>,
    /// Compare on one input alone, as the report of a difference gives it
    #[arg(long, value_name = "INPUT")]
    repeat: Option<String>,
    /// When to also time both sides on a full GPU, with other memory latencies, and for the model's noise [default: if-quick]
    #[arg(long, value_name = "WHEN", value_parser = one_of(Savings::ALL))]
    savings: Option<Savings>,
}

impl Flags for ComparisonArgs {
    fn apply(&self, options: Options) -> Options {
        self.proof
            .apply(options)
            .with(&self.trials, Options::trials)
            .with(&self.live_out, |options, lists| options.live_out(lists.concat()))
            .with(&self.after_groups, |options, Dims(sizes)| options.after_groups(sizes))
            .with(&self.after_block, |options, Dims(sizes)| options.after_block(sizes))
            .with(&self.after_lds, Options::after_lds)
            .with(&self.ulps, Options::ulps)
            .with(&self.rtol, Options::rtol)
            .with(&self.atol, Options::atol)
            .moderate(self.moderate)
            .restrict(self.restrict)
            .with(&self.align, Options::align)
            .with(&self.repeat, Options::repeat)
            .with(&self.savings, Options::savings)
    }
}

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Flags for ThreadArgs {
    fn apply(&self, options: Options) -> Options {
        options.with(&self.threads, Options::threads)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct ModelArgs {
    /// A built-in machine such as rx7900xt or radeon8060s, or a file as `wavesim model` prints [default: by chip]
    #[arg(long, value_name = "NAME|FILE.ron")]
    model: Option<PathBuf>,
    /// Change one parameter of the model
    #[arg(long, value_name = "KEY=VALUE", value_parser = parameter)]
    set: Vec<(String, i64)>,
}

impl Flags for ModelArgs {
    fn apply(&self, options: Options) -> Options {
        options
            .with(&self.model, Options::model)
            .with(&self.set, |options, (parameter, value)| options.set(parameter, value))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulation")]
pub struct SimulationArgs {
    /// Values only: no timing, no checks
    #[arg(long)]
    pub functional: bool,
    /// Values and timing
    #[arg(long)]
    no_check: bool,
    /// Switch rules off
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    allow: Vec<Rule>,
    /// Look for races in every workgroup of a large grid, and not only in some
    #[arg(long)]
    global_races: bool,
    /// When a load's result reaches its register: at issue, when the model returns it, or at its wait [default: early]
    #[arg(long, value_name = "WHEN", value_parser = one_of(Writeback::ALL))]
    writeback: Option<Writeback>,
    /// Decides the chosen inputs, the garbage and the jitter [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most instructions that one workgroup may execute [default: 20000000]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Time part of a large grid and extrapolate; with --no-check, execute only that part
    #[arg(long)]
    sample: bool,
    /// What L2 and the Infinity Cache hold at launch [default: cold]
    #[arg(long, value_name = "STATE", value_parser = one_of(Caches::ALL))]
    caches: Option<Caches>,
    /// Lengthen each memory latency at random, by up to this share
    #[arg(long, value_name = "PERCENT")]
    jitter: Option<u32>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl Flags for SimulationArgs {
    fn apply(&self, options: Options) -> Options {
        self.model
            .apply(self.threads.apply(options))
            .functional(self.functional)
            .no_check(self.no_check)
            .allow(self.allow.iter().copied())
            .global_races(self.global_races)
            .with(&self.writeback, Options::writeback)
            .with(&self.seed, Options::seed)
            .with(&self.budget, Options::budget)
            .sample(self.sample)
            .with(&self.caches, Options::caches)
            .with(&self.jitter, Options::jitter)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct PrintArgs {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Show every row of every list, the memory system, and the waits that could be weaker
    #[arg(long, short = 'v')]
    details: bool,
    /// Show the first workgroup's final registers
    #[arg(long)]
    registers: bool,
}

impl Flags for PrintArgs {
    fn apply(&self, options: Options) -> Options {
        options.registers(self.registers)
    }
}

impl PrintArgs {
    /// Prints a result in the form that was asked for.
    pub fn print(&self, as_json: impl FnOnce() -> Value, as_text: impl FnOnce(TextStyle) -> String) -> Result<()> {
        if self.json {
            output::print_json(&as_json())
        } else {
            output::print(&as_text(output::COLORED.details(self.details)))
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ReportArgs {
    /// Also write an HTML page, plots and a timeline for Perfetto
    #[arg(long = "report", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Overwrite files in DIR that wavesim did not write
    #[arg(long)]
    force: bool,
}

impl Flags for ReportArgs {
    fn apply(&self, options: Options) -> Options {
        options.with(&self.folder, Options::report).force(self.force)
    }
}
