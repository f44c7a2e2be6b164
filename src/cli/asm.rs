//! `wavesim asm`.

use std::path::PathBuf;

use wavesim_isa::{LoadOptions, Module, Target};
use wavesim_toolchain::Input;

use super::output;
use super::status::Status;
use crate::Result;

/// Assemble text, and print each instruction's bytes or write them to a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 'v_add_f32 v0, 1.0, v1' | wavesim asm -
  wavesim asm patch.s -o patch.bin")]
pub struct Args {
    /// Assembly; `-` is standard input
    file: PathBuf,
    /// The chip to assemble for [default: what the file names, else the first that has its instructions]
    #[arg(long, value_name = "NAME")]
    chip: Option<Target>,
    /// Write the machine code as raw bytes; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    output::protect(&args.file, args.output.as_deref())?;
    let input = Input::read(&args.file)?;
    let module = Module::load(&input.name, &input.bytes, LoadOptions { chip: args.chip, ..LoadOptions::default() })?;
    module.notes().for_each(output::note);
    let Some(path) = args.output else {
        output::print(&module.encodings()?)?;
        return Ok(Status::Fine);
    };
    output::write(Some(&path), &module.code_bytes()?)?;
    if module.has_data() {
        output::note("only the code was written, without descriptors or data");
    }
    Ok(Status::Fine)
}
