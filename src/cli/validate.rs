//! `wavesim validate`.

use std::path::PathBuf;

use super::flags::{self, BuildArgs, Builder, Flags, LaunchArgs, ProofArgs, ThreadArgs};
use super::status::Status;
use super::{output, progress};
use crate::{Kernel, Options, Result, Rule};

/// Hold what llc makes of LLVM IR, or the given code, against the meaning of the IR
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim validate kernel.ll
  wavesim validate kernel.ll --llc build/bin/llc --flags='-O3 -global-isel'
  wavesim validate kernel.ll kernel.s
  wavesim validate test.ll --check-prefix GFX11")]
pub struct Args {
    /// LLVM IR or bitcode; - is standard input
    ir: PathBuf,
    /// Assembly, a code object or MIR that was made of it [default: what llc makes]
    code: Option<PathBuf>,
    /// Validate on one input alone, as the report of a wrong output gives it
    #[arg(long, value_name = "INPUT")]
    repeat: Option<String>,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    proof: ProofArgs,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    print: ResultArgs,
}

/// How code is tried against IR.
#[derive(clap::Args)]
pub struct TrialArgs {
    /// Sets of inputs to try [default: as many as a fraction of a second buys]
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// Choose no NaN, infinity or integer near overflow
    #[arg(long)]
    moderate: bool,
    /// Decides the chosen inputs and the garbage [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most instructions that one workgroup may execute [default: 20000000]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Values only: do not check waits, hazards and races
    #[arg(long)]
    no_check: bool,
    /// Switch rules off
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    allow: Vec<Rule>,
    #[command(flatten)]
    threads: ThreadArgs,
}

impl Flags for TrialArgs {
    fn apply(&self, options: Options) -> Options {
        (self.threads.apply(options))
            .with(&self.trials, Options::trials)
            .moderate(self.moderate)
            .with(&self.seed, Options::seed)
            .with(&self.budget, Options::budget)
            .no_check(self.no_check)
            .allow(self.allow.iter().copied())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ResultArgs {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Show every row of every list
    #[arg(long, short = 'v')]
    details: bool,
}

impl ResultArgs {
    pub fn print(
        &self,
        as_json: impl FnOnce() -> serde_json::Value,
        as_text: impl FnOnce(crate::TextStyle) -> String,
    ) -> Result<()> {
        match self.json {
            true => output::print_json(&as_json()),
            false => output::print(&as_text(output::COLORED.details(self.details))),
        }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let options = flags::options(&[&args.trials, &args.proof, &args.launch]).with(&args.repeat, Options::repeat);
    let ir = args.build.kernel(&args.ir);
    let validation = progress::during(|| match &args.code {
        Some(code) => crate::validate_code(&ir, &Kernel::file(code), &options),
        None => crate::validate(&ir, &options),
    })?;
    args.print.print(|| validation.json_value(), |style| validation.text(style))?;
    validation.notes().iter().for_each(output::note);
    output::name_listings(validation.save_listings(std::env::temp_dir()));
    Ok(Status::of_verdict(validation.verdict()))
}
