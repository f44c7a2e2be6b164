//! `wavesim run`.

use std::path::PathBuf;

use wavesim_compare::Run;
use wavesim_files::Draft;
use wavesim_reports::{json, text};
use wavesim_sim::timing::Trace;
use wavesim_toolchain::Input;

use super::options::{BuildArgs, LaunchArgs, PageArgs, ReportArgs, SimulationArgs};
use super::{Status, output};

/// Simulate a kernel: cycles, stalls, registers, occupancy and findings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim run kernel.s
  wavesim run saxpy.hsaco --groups 64 --arg x=@x.npy --arg a=f32:2 --arg y='f32[16384]:zero' --dump y=y.npy
  echo 'v_lshlrev_b32 v1, 2, v0' | wavesim run - --reg v0=id --registers")]
pub struct Args {
    /// Assembly, a code object, MIR or LLVM IR; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    pages: PageArgs,
    /// Write a row for each instruction issued: its wave, SIMD, cycle and stall
    #[arg(long, value_name = "FILE.csv", conflicts_with = "functional")]
    trace: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (spec, mut options) = (args.launch.spec()?, args.simulation.options(&args.report)?);
    let files = args.launch.files(&spec).and(args.simulation.files()).and(args.pages.files());
    files.reads("the kernel", [&args.file]).writes("--trace", &args.trace).check()?;
    let kernel = Input::read(&args.file)?.kernel(&args.simulation.adapt(args.build.build())?, &spec)?;
    let folder = args.pages.open(&mut options)?;
    let draft = args.trace.as_deref().map(Draft::new).transpose()?;
    let trace = draft.as_ref().map(Draft::file).transpose()?.map(Trace::new);
    if let Some(timing) = &mut options.timing {
        timing.trace.clone_from(&trace);
    }
    let run = args.simulation.perform(|| wavesim_files::run(&kernel, &spec, &options))?;
    if let Some((draft, trace)) = draft.zip(trace) {
        draft.finish(trace.finish())?;
    }
    if let Some(folder) = folder {
        wavesim_reports::sweep::write_run(&run, &options, folder)?;
    }
    args.report.print(|| json::run(&run, options.registers), |format| text::run(&run, format))?;
    Ok(report_aside(&run))
}

/// Prints a run's notes and its fault on standard error.
pub fn report_aside(run: &Run) -> Status {
    run.notes().iter().for_each(output::note);
    run.fault().map_or(Status::Fine, |fault| {
        output::print_error(&text::fault(&run.kernel.program, fault, output::COLORED));
        Status::NoAnswer
    })
}
