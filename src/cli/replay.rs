//! `wavesim replay`.

use std::path::PathBuf;

use wavesim_isa::decode_text;
use wavesim_sim::timing::{Path, replay};
use wavesim_toolchain::Input;

use super::flags::{self, KernelArgs, ModelArgs};
use super::output;
use super::status::Status;
use crate::library::Call;
use crate::{Error, Kernel, Result};

/// Time a recorded path: the instructions that the waves of one SIMD executed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim replay kernel.s path.csv
  wavesim run kernel.s --block 32 --trace trace.csv
  wavesim replay kernel.s trace.csv --set valu.latency=4")]
pub struct Args {
    /// Assembly, a code object, MIR or LLVM IR; `-` is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    /// Rows of wave,slot,pc,not_before,skipped: oldest wave first, each in program order
    #[arg(value_name = "PATH.csv")]
    path: PathBuf,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<Status> {
    if args.file == args.path {
        return Err(Error::usage("the kernel and the path cannot be read from the same place"));
    }
    let (kernel, options) = (Kernel::file(args.file), flags::options(&[&args.kernel, &args.model]));
    let settings = options.resolve(Call::Other)?;
    let program = kernel.build(&*kernel.input()?, &settings)?.program;
    let model = settings.model.for_target(&program.target);
    let csv = Input::read(&args.path)?;
    let path = Path::from_csv(&csv.name, &decode_text(&csv.name, &csv.bytes)?, &program)?;
    program.notes.iter().for_each(output::note);

    let mut rows = String::from("wave,slot,pc,not_before,skipped,cycle\n");
    for (step, cycle) in path.steps().iter().zip(replay(&program, &path, &model)) {
        let not_before = step.not_before.map_or_else(String::new, |cycle| cycle.to_string());
        rows += &format!("{},{},{},{not_before},{},{cycle}\n", step.wave, step.slot, step.pc, u8::from(step.skipped));
    }
    output::write(None, rows.as_bytes())?;
    Ok(Status::Fine)
}
