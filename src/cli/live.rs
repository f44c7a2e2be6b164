//! `wavesim live`.

use std::fmt::Write;
use std::path::PathBuf;

use wavesim_transforms::mir::{self, LiveSegment, Liveness};
use wavesim_transforms::{MirInput, Pass};

use super::flags::{self, BuildArgs, KernelArgs};
use super::output;
use super::status::Status;
use crate::library::Call;
use crate::{Error, Result};

/// Show live ranges with their subranges, and register pressure by instruction
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim live kernel.mir --passes coalesce
  wavesim live kernel.ll --flags=-stop-after=machine-scheduler
  wavesim live kernel.s --json")]
pub struct Args {
    /// MIR, assembly, a code object, LLVM IR, HIP or OpenCL C; - is standard input
    #[arg(value_name = "KERNEL")]
    file: PathBuf,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    kernel: KernelArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let liveness = analyse(&args)?;
    if args.json {
        output::print_json(&wavesim_reports::json::document(serde_json::json!(liveness)))?;
    } else {
        output::print(&render(&liveness).map_err(Error::usage)?)?;
    }
    Ok(Status::Fine)
}

/// MIR is shown with its virtual registers, unless one of the passes needs physical ones.
fn analyse(args: &Args) -> Result<Liveness> {
    let kernel = args.build.kernel(&args.file);
    let (build, spec) = kernel.recipe(&flags::options(&[&args.kernel]).resolve(Call::Other)?);
    let (input, passes) = (kernel.input()?, build.passes()?);
    if let Some((file, text)) = input.mir_text(&build, &spec)?.filter(|_| passes.iter().all(Pass::needs_mir)) {
        let options = build.load_options(&spec)?;
        let source = MirInput { file: &file, text: &text, kernel: spec.kernel.as_deref(), options };
        return Ok(mir::liveness(source, &passes).map_err(wavesim_isa::Error::from)?);
    }
    let kernel = input.kernel(&build, &spec)?;
    kernel.program.notes.iter().for_each(output::note);
    Ok(Liveness::of_program(&kernel.program, kernel.reports))
}

fn render(liveness: &Liveness) -> Result<String, std::fmt::Error> {
    let Liveness { kernel, passes, registers, instructions, peak } = liveness;
    let mut text = format!("{kernel}: at most {} VGPRs and {} SGPRs are live\n", peak.vgprs, peak.sgprs);
    passes.iter().try_for_each(|report| writeln!(text, "{report}"))?;

    let mut rows = Vec::new();
    for register in registers {
        let class = register.class.as_ref().map(|class| format!(":{class}")).unwrap_or_default();
        rows.push((format!("{}{class}", register.name), &register.segments));
        rows.extend(register.subranges.iter().map(|sub| (format!("  {:#X} {}", sub.mask, sub.name), &sub.segments)));
    }
    let width = rows.iter().map(|(name, _)| name.len()).filter(|&length| length <= 40).fold(8, usize::max);
    writeln!(text, "\n{:width$}  live", "register")?;
    for (name, segments) in rows {
        let spelt = segments.iter().map(|LiveSegment { start, end }| format!("[{start},{end})"));
        writeln!(text, "{name:width$}  {}", spelt.collect::<Vec<_>>().join(" "))?;
    }

    writeln!(text, "\n  index  SGPRs  VGPRs   instruction (* marks the most VGPRs)")?;
    for inst in instructions {
        inst.label.iter().try_for_each(|label| writeln!(text, "{label}:"))?;
        let mark = if inst.pressure.vgprs == peak.vgprs && peak.vgprs > 0 { '*' } else { ' ' };
        writeln!(text, "{:7}  {:5}  {:5} {mark} {}", inst.index, inst.pressure.sgprs, inst.pressure.vgprs, inst.text)?;
    }
    Ok(text)
}
