//! `wavesim live`.

use std::fmt::Write;
use std::path::PathBuf;

use wavesim_toolchain::Input;
use wavesim_transforms::Pass;
use wavesim_transforms::mir::{self, LiveSegment, Liveness};

use super::options::{BuildArgs, KernelArgs};
use super::{Status, output};

/// Show live ranges with their subranges, and register pressure by instruction
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim live kernel.mir --passes coalesce
  wavesim live kernel.ll --flags=-stop-after=machine-scheduler
  wavesim live kernel.s --json")]
pub struct Args {
    /// MIR, assembly, a code object or LLVM IR; - is standard input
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

pub fn run(args: Args) -> anyhow::Result<Status> {
    let liveness = analyse(&args)?;
    if args.json {
        output::print_json(serde_json::to_value(&liveness)?)?;
    } else {
        output::print(&render(&liveness)?)?;
    }
    Ok(Status::Fine)
}

/// MIR is shown as MIR, unless a pass lowers it to machine code.
fn analyse(args: &Args) -> anyhow::Result<Liveness> {
    let (input, build) = (Input::read(&args.file)?, args.build.build());
    let (passes, spec) = (build.passes()?, args.kernel.spec());
    if let Some((file, text)) = input.mir_text(&build, &spec)?.filter(|_| passes.iter().all(Pass::needs_mir)) {
        return Ok(mir::liveness(args.kernel.mir(&file, &text), &passes).map_err(wavesim_isa::Error::from)?);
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
