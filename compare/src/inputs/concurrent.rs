//! The launches in which code that synchronises has somebody to synchronise with.
//!
//! One wave cannot show that a barrier is needed, nor one workgroup that an atomic is.

use wavesim_isa::{Class, Instruction, Opcode, Program};

use super::plan::Plan;
use crate::spec::{Dims, LaunchSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub groups: [u32; 3],
    pub block: [u32; 3],
}

/// The shapes to try besides the plan's own. Whatever the user or the metadata has fixed stays as it is.
pub(super) fn shapes(plan: &Plan, programs: &[&Program], spec: &LaunchSpec) -> Vec<Shape> {
    let code = || programs.iter().flat_map(|program| &program.code).map(|statement| &statement.instruction);
    let polls = programs.iter().any(|program| !program.polls().is_empty());
    if plan.after.pins_grid() || !polls && !code().any(synchronises) {
        return Vec::new();
    }
    let lanes = programs.iter().map(|program| program.wave_size.lanes() as u32).max().unwrap_or(32);
    let has_limit =
        programs.iter().any(|program| program.metadata().is_some_and(|metadata| metadata.max_block.is_some()));
    let block = if plan.guessed_block && !has_limit { [2 * lanes, 1, 1] } else { plan.block };
    let tells_groups_apart = plan.analysis.reads_group_id.contains(&true) || code().any(reaches_other_groups);
    let mut grids = vec![plan.groups];
    if plan.is_kernel && spec.groups.is_none() && tells_groups_apart {
        let [_, y, z] = plan.free_axes.map(|is_read| if is_read { 2 } else { 1 });
        // Two is what a handshake is written for, and a chain needs three.
        grids.extend([[2, 1, 1], [3, y, z]]);
    }
    let shapes = grids.into_iter().map(|groups| Shape { groups, block });
    // A fragment's addresses are arranged anew, so its own shape is worth a trial too.
    shapes.filter(|shape| !plan.is_kernel || *shape != plan.shape()).collect()
}

fn synchronises(instruction: &Instruction) -> bool {
    let class = instruction.opcode.class();
    matches!(class, Class::Barrier | Class::LdsAtomic | Class::CacheControl) || reaches_other_groups(instruction)
}

fn reaches_other_groups(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::buffer_gl1_inv || instruction.is_coherent()
}

impl Plan {
    pub fn shape(&self) -> Shape {
        Shape { groups: self.groups, block: self.block }
    }

    /// Gives every trial this shape, and zeros in its flags, locks and counters.
    pub fn adopt(&mut self, shape: Shape) {
        (self.groups, self.block, self.clears_flags) = (shape.groups, shape.block, true);
        self.concurrent.retain(|other| *other != shape);
        self.notes.push(format!(
            "the code waits for other waves, so it was launched as {} workgroups of {}, with its flags at zero",
            Dims(shape.groups),
            Dims(shape.block)
        ));
    }
}
