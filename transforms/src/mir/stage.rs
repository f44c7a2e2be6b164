//! Works out which post-RA stages a function has been through, and runs the rest.

use wavesim_isa::{Opcode, PassReport};
use wavesim_llvm::mir::{Function, Inst, Pseudo};

use super::unit::has_virtual_registers;
use crate::{Pass, Schedule, post_ra};

/// How far llc had taken a function. MIR does not record that, so it is inferred from the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It has not been through wait insertion. Its registers may be virtual or physical.
    Allocated,
    /// It has its waits, but no hazard fixes or `s_delay_alu`.
    WithWaits,
    /// It is ready to be emitted.
    Final,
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
            Stage::Final
        } else if has(&[Opcode::s_waitcnt]) {
            Stage::WithWaits
        } else {
            Stage::Allocated
        }
    }
}

/// Runs the missing stages and then `passes`. Returns a note for the user if the input's own waits were trusted.
///
/// With `keeps_order`, the code is scheduled only if `passes` ask for that.
pub fn complete(
    code: &mut post_ra::Function,
    stage: Stage,
    keeps_order: bool,
    passes: &[Pass],
    reports: &mut Vec<PassReport>,
) -> Result<Option<String>, String> {
    let stage = if stage == Stage::WithWaits && lacks_most_waits(code) { Stage::Allocated } else { stage };
    let mut rest = passes;
    match (stage, passes) {
        (Stage::Allocated, [Pass::Schedule(options), later @ ..]) => {
            reports.push(code.schedule(*options));
            rest = later;
        }
        (Stage::Allocated, _) if !keeps_order && !passes.iter().any(|pass| matches!(pass, Pass::Schedule(_))) => {
            code.schedule(Schedule::default());
        }
        (Stage::Final, _) => {}
        _ => {
            if stage == Stage::Allocated {
                code.insert_waits();
            }
            code.fix_hazards();
            code.insert_delays();
        }
    }
    for pass in rest {
        reports.push(code.run(pass)?);
    }
    Ok((stage != Stage::Allocated).then(|| "the MIR already has its waits, so none were added".to_owned()))
}

/// Whether wait insertion would more than double the number of waits. Code can have a few waits before that stage, from
/// the `s_waitcnt` intrinsic, so one wait does not prove that it has run.
fn lacks_most_waits(code: &post_ra::Function) -> bool {
    let waits = |code: &post_ra::Function| code.items().filter(|item| item.instruction.wait().is_some()).count();
    let mut complete = code.clone();
    complete.insert_waits();
    waits(&complete) > 2 * waits(code)
}
