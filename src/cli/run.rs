//! `wavesim run`.

use std::path::PathBuf;

use super::flags::{self, BuildArgs, Builder, LaunchArgs, PrintArgs, ReportArgs, SimulationArgs};
use super::status::Status;
use super::{allocator, output, progress};
use crate::{Options, Result};

/// Simulate a kernel: cycles, stalls, registers, occupancy and findings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim run kernel.s
  wavesim run saxpy.hsaco --groups 64 --arg x=@x.npy --arg a=f32:2 --arg y='f32[16384]:zero' --dump y=y.npy
  echo 'v_lshlrev_b32 v1, 2, v0' | wavesim run - --reg v0=id --registers")]
pub struct Args {
    /// Assembly, a code object, MIR, LLVM IR, HIP or OpenCL C; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    print: PrintArgs,
    #[command(flatten)]
    report: ReportArgs,
    /// Write a row for each instruction issued: its wave, SIMD, cycle and stall
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Seek no hints, which saves timing the kernel again for each
    #[arg(long)]
    no_hints: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let options = flags::options(&[&args.launch, &args.simulation, &args.print, &args.report])
        .with(&args.trace, Options::trace)
        .no_hints(args.no_hints);
    if args.simulation.functional {
        allocator::keep_no_freed_memory();
    }
    let run = progress::during(|| crate::run_until_fault(&args.build.kernel(&args.file), &options))?;
    args.print.print(|| run.json_value(), |style| run.text(style))?;
    run.notes().iter().for_each(output::note);
    output::print_error(&run.fault_text(output::COLORED));
    Ok(if run.fault().is_some() { Status::NoAnswer } else { Status::Fine })
}
