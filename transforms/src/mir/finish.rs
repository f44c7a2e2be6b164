//! The stages after allocation that a function still lacks.

use wavesim_isa::Opcode;
use wavesim_llvm::mir::{Function, Inst, Pseudo};

use super::unit::has_virtual_registers;
use crate::{Pass, PassReport, Schedule, post_ra};

/// How far llc had come. MIR does not say, so this is told from the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No later than allocation and its scheduling: a load's first use is its wait.
    Allocated,
    /// It has its waits, but no hazard cures or delays.
    Waited,
    Finished,
}

impl Stage {
    pub fn of(function: &Function) -> Stage {
        use Pseudo::*;
        let early = |inst: &Inst| match inst.form() {
            Some(form) => form.is_soft_wait(),
            None => !matches!(inst.pseudo(), Some(ImplicitDef | Marker | Boundary | Call | Return)),
        };
        let has = |wanted: &[Opcode]| function.insts().filter_map(Inst::opcode).any(|opcode| wanted.contains(&opcode));
        if has_virtual_registers(function) || function.insts().any(early) {
            Stage::Allocated
        } else if has(&[Opcode::s_delay_alu]) {
            Stage::Finished
        } else if has(&[Opcode::s_waitcnt]) {
            Stage::Waited
        } else {
            Stage::Allocated
        }
    }
}

/// Runs the missing stages and then `passes`. Gives what the user should know about that.
pub fn run(
    code: &mut post_ra::Function,
    stage: Stage,
    passes: &[Pass],
    reports: &mut Vec<PassReport>,
) -> Result<Option<String>, String> {
    let stage = if stage == Stage::Waited && lacks_most_waits(code) { Stage::Allocated } else { stage };
    let mut rest = passes;
    match (stage, passes) {
        (Stage::Allocated, [Pass::Schedule(options), later @ ..]) => {
            reports.push(code.schedule(*options));
            rest = later;
        }
        (Stage::Allocated, _) if !passes.iter().any(|pass| matches!(pass, Pass::Schedule(_))) => {
            code.schedule(Schedule::default());
        }
        (Stage::Finished, _) => {}
        _ => {
            if stage == Stage::Allocated {
                code.insert_waits();
            }
            code.cure_hazards();
            code.insert_delays();
        }
    }
    for pass in rest {
        reports.push(code.run(pass)?);
    }
    Ok((stage != Stage::Allocated).then(|| "the MIR already has its waits, so none were added".to_owned()))
}

/// A wait that the programmer asked for is there before the compiler's own are.
fn lacks_most_waits(code: &post_ra::Function) -> bool {
    let waits = |code: &post_ra::Function| code.items().filter(|item| item.instruction.wait().is_some()).count();
    let mut complete = code.clone();
    complete.insert_waits();
    waits(&complete) > 2 * waits(code)
}
