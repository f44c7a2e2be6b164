//! Values that live in scratch, and not in registers.

use wavesim_isa::Format;
use wavesim_sim::timing::Relief;

use super::{Case, Evidence, Hint};

pub fn find(case: &Case) -> Vec<Hint> {
    let is_scratch = |at| case.instruction(at).opcode.format() == Format::Scratch || case.survey.sites[at].uses_scratch;
    let statements = case.statements(is_scratch);
    let lines = case.by_line(&statements, |at| (case.charges.0[at].total() + case.count(at)) as f64);
    let Some((hottest, _)) = lines.first() else { return Vec::new() };
    let evidence = Evidence::Spills {
        spilled_vgprs: case.program.metadata().map_or(0, |metadata| metadata.spilled_vgprs),
        bytes_per_item: case.program.descriptor().map_or(0, |descriptor| descriptor.scratch_bytes),
        accesses: statements.iter().map(|&at| case.count(at)).sum(),
    };
    let saving = case.retimer.saving_without(&statements, Relief::Free, case.stall_share(&statements));
    Vec::from_iter(saving.map(|saving| Hint { at: hottest[0], evidence, saving }))
}
