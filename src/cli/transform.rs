//! `wavesim transform`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use wavesim_compare::BuiltProgram;
use wavesim_isa::paste::{self, Selection};
use wavesim_isa::{Module, PassReport, decode_text};
use wavesim_toolchain::{self as toolchain, Input, Kind};
use wavesim_transforms::mir;

use super::options::{BuildArgs, KernelArgs, ModelArgs};
use super::{Status, output};

/// How many of a pass's remarks are printed unless all are asked for.
const FIRST_REMARKS: usize = 12;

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

/// Apply passes to a kernel, and write the result as assembly or MIR
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// Assembly, a code object, MIR or LLVM IR; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    #[command(flatten)]
    build: BuildArgs,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write [default: MIR if OUT ends in .mir, else assembly]
    #[arg(long, value_name = "WHAT")]
    emit: Option<Emit>,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// Print every decision of every pass, not only the first few
    #[arg(long)]
    all_remarks: bool,
    /// Print what the passes did as JSON, with the code in it unless OUT is given
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    Asm,
    Mir,
}

impl Args {
    fn build(&self) -> anyhow::Result<toolchain::Build> {
        Ok(toolchain::Build { register_file: self.model.model()?.register_file(), ..self.build.build() })
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let input = Input::read(&args.file)?;
    let file = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let by_name = if file.is_some_and(|path| path.extension() == Some("mir".as_ref())) { Emit::Mir } else { Emit::Asm };
    let emit = args.emit.unwrap_or(by_name);
    output::files(&args.file, file)
        .check()
        .or_else(|clash| if is_rewritten_whole(&args, &input, emit) { Ok(()) } else { Err(clash) })?;
    let (code, reports) = match emit {
        Emit::Mir => to_mir(&args, &input)?,
        Emit::Asm => to_assembly(&args, &input)?,
    };
    if file.is_some() || !args.json {
        output::write(file, code.as_bytes())?;
    }
    if args.json {
        output::print_json(serde_json::json!({ "passes": reports, "code": file.is_none().then_some(code) }))?;
    } else {
        reports.iter().for_each(|report| print_report(report, args.all_remarks));
    }
    Ok(Status::Fine)
}

fn to_assembly(args: &Args, input: &Input) -> anyhow::Result<(String, Vec<PassReport>)> {
    let kernel = input.kernel(&args.build()?, &args.kernel.spec())?;
    kernel.program.notes.iter().for_each(output::note);
    Ok((toolchain::assembly(&kernel)?, kernel.reports))
}

fn to_mir(args: &Args, input: &Input) -> anyhow::Result<(String, Vec<PassReport>)> {
    let build = args.build()?;
    let Some((name, text)) = input.mir_text(&build, &args.kernel.spec())? else {
        bail!("{} gives post-RA code, which cannot be written as MIR; use --emit asm", input.name);
    };
    let mut input = args.kernel.mir(&name, &text);
    input.options.register_file = build.register_file;
    Ok(mir::to_mir(input, &build.passes()?).map_err(wavesim_isa::Error::from)?)
}

/// Whether the output is of the input's kind and has all that it defines, so that it may take its place.
fn is_rewritten_whole(args: &Args, input: &Input, emit: Emit) -> bool {
    // The code of a paste, such as a test's FileCheck lines, is only a part of its file.
    let is_only_code = |text: &str| {
        let code = paste::unwrap(
            &input.name,
            text,
            Selection { check_prefix: args.kernel.spec().check_prefix.as_deref(), function: None },
        );
        code.is_ok_and(|code| code.text == text)
    };
    if wavesim_isa::is_binary(&input.bytes)
        || !decode_text(&input.name, &input.bytes).is_ok_and(|text| is_only_code(&text))
    {
        return false;
    }
    match (toolchain::kind(&input.bytes), emit) {
        (Some(Kind::Mir), Emit::Mir) => true,
        (None, Emit::Asm) => {
            let module = Module::load(&input.name, &input.bytes, args.kernel.load_options());
            let only = module.ok().filter(|module| module.kernel_names().len() == 1);
            only.and_then(|module| module.program(None).ok()).is_some_and(|program| keeps_symbols(&program.into()))
        }
        _ => false,
    }
}

/// A function that the kernel never calls, or data that it never addresses, is not written.
fn keeps_symbols(kernel: &BuiltProgram) -> bool {
    let (program, Ok(written)) = (&kernel.program, toolchain::assembly(kernel)) else { return false };
    program.image.symbols.iter().all(|(name, offset)| {
        let is_compilers_own = name.starts_with(".L") || name.starts_with("__hip_cuid") || name.ends_with(".kd");
        is_compilers_own || program.index_at(*offset).is_some() || written.contains(&format!("{name}:"))
    })
}

fn print_report(report: &PassReport, all: bool) {
    let shown = if all { report.remarks.len() } else { report.remarks.len().min(FIRST_REMARKS) };
    let mut text = format!("{report}\n");
    text.extend(report.remarks[..shown].iter().map(|remark| format!("  {remark}\n")));
    if shown < report.remarks.len() {
        text += &format!("  and {} more; --all-remarks prints them\n", report.remarks.len() - shown);
    }
    output::print_error(&text);
}
