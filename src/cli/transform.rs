//! `wavesim transform`.

use std::path::PathBuf;

use super::flags::{self, BuildArgs, Builder, KernelArgs, ModelArgs, ProofArgs, one_of};
use super::output;
use super::status::Status;
use crate::{Emit, Options, Result, TextStyle};

const HELP: &str = "\
Passes (the first value is the default):
  split-ds2       order=address-last|low-first
  schedule        vopd-guard=result|any-path|off, vopd=on|off
  overlap-loads   vgprs=N
  tighten-waits
  coalesce        shared-half=auto|keep|merge     (MIR or LLVM IR)
  dead-lanes      masks=by-source|by-slot         (MIR or LLVM IR)

Examples:
  wavesim transform kernel.s --passes overlap-loads,tighten-waits -o faster.s
  wavesim transform kernel.mir --passes coalesce:shared-half=keep -o coalesced.mir";

/// Apply passes to a kernel, write the result as assembly or MIR, and prove it
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// Assembly, a code object, MIR, LLVM IR, HIP or OpenCL C; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    #[command(flatten)]
    build: BuildArgs,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write [default: MIR if OUT ends in .mir, else assembly]
    #[arg(long, value_name = "WHAT", value_parser = one_of(Emit::ALL))]
    emit: Option<Emit>,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    proof: ProofArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// Print every decision of every pass, not only the first few
    #[arg(long)]
    all_remarks: bool,
    /// Print what the passes did as JSON, with the code in it unless OUT is given
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let file = output::destination(args.output.as_deref());
    let options = flags::options(&[&args.kernel, &args.proof, &args.model])
        .with(&file, Options::output)
        .with(&args.emit, Options::emit);
    let transformed = crate::apply_passes(&args.build.kernel(&args.file), &options)?;
    transformed.notes.iter().for_each(output::note);
    if args.json {
        output::print_json(&transformed.json_value())?;
        return Ok(Status::Fine);
    }
    if file.is_none() {
        output::write(None, transformed.code.as_bytes())?;
    }
    output::print_error(&transformed.text(TextStyle::new().details(args.all_remarks)));
    Ok(Status::Fine)
}
