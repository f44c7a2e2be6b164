//! `wavesim disasm`.

use std::path::PathBuf;

use wavesim_isa::{LoadOptions, Module, Target};
use wavesim_toolchain::Input;

use super::flags::one_of;
use super::output;
use super::status::Status;
use crate::{Result, WaveSize};

/// Print machine code as assembly that can be edited and assembled again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim disasm kernel.hsaco -o kernel.s
  wavesim disasm --list libkernels.so
  echo 060002F2 | wavesim disasm -")]
pub struct Args {
    /// A code object, a library, raw machine code, or bytes in hexadecimal; `-` is standard input
    file: PathBuf,
    /// Only this kernel and the functions that it calls
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Print only the names of the kernels
    #[arg(long, conflicts_with = "kernel")]
    list: bool,
    /// Take the file as raw machine code, whatever it looks like
    #[arg(long)]
    raw: bool,
    /// The chip that the code is for, or whose code to take from a library [default: what the file names]
    #[arg(long, value_name = "NAME")]
    chip: Option<Target>,
    /// The wave size, where the file does not say
    #[arg(long, value_name = "LANES", value_parser = one_of(WaveSize::ALL))]
    wave_size: Option<WaveSize>,
    /// Write to a file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    output::protect(&args.file, args.output.as_deref())?;
    let input = Input::read(&args.file)?;
    let load = if args.raw { Module::from_code } else { Module::load_or_code };
    let options = LoadOptions { wave_size: args.wave_size.map(Into::into), chip: args.chip, ..LoadOptions::default() };
    let module = load(&input.name, &input.bytes, options)?;
    module.notes().for_each(output::note);
    let text = match args.list {
        true => module.kernel_names().iter().map(|name| format!("{}\n", name.escape_debug())).collect(),
        false => module.disassemble(args.kernel.as_deref())?,
    };
    output::write(args.output.as_deref(), text.as_bytes())?;
    Ok(Status::Fine)
}
