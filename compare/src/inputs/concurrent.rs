//! The launches in which code that synchronises has somebody to synchronise with.
//!
//! One wave cannot show that a barrier is needed, nor one workgroup that an atomic is.

use wavesim_isa::{Class, Instruction, Opcode, Program};

use super::plan::{Contents, Plan};
use super::usage::{Origin, Uses};
use crate::spec::{Dims, LaunchSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub groups: [u32; 3],
    pub block: [u32; 3],
    /// The offset of an argument that is set to the number of workgroups.
    pub group_count_at: Option<u32>,
}

/// Each costs a trial, so only this many arguments are tried as the number of workgroups.
const MOST_COUNTS_TRIED: usize = 4;

/// The shapes to try besides the plan's own. Whatever the user or the metadata has fixed stays as it is.
pub(super) fn shapes(plan: &Plan, programs: &[&Program], spec: &LaunchSpec) -> Vec<Shape> {
    let code = || programs.iter().flat_map(|program| &program.code).map(|statement| &statement.instruction);
    let polls = || programs.iter().any(|program| !program.polls().is_empty());
    if plan.after.pins_grid() || !code().any(synchronises) && !polls() {
        return Vec::new();
    }
    let lanes = programs.iter().map(|program| program.wave_size.lanes() as u32).max().unwrap_or(32);
    let has_limit =
        programs.iter().any(|program| program.metadata().is_some_and(|metadata| metadata.max_block.is_some()));
    let block = if plan.guessed_block && !has_limit { [2 * lanes, 1, 1] } else { plan.block };
    let tells_groups_apart = plan.analysis.reads_group_id.contains(&true) || code().any(reaches_other_groups);
    let mut grids = vec![plan.groups];
    if plan.is_kernel && spec.groups.is_none() && spec.first_group.is_none() && tells_groups_apart {
        let [_, y, z] = plan.free_axes.map(|is_read| if is_read { 2 } else { 1 });
        // Two is what a handshake is written for, and a chain needs three.
        grids.extend([[2, 1, 1], [3, y, z]]);
    }
    let shapes = grids.into_iter().map(|groups| Shape { groups, block, group_count_at: None });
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
        Shape { groups: self.groups, block: self.block, group_count_at: None }
    }

    /// A workgroup often learns that it is the last by comparing a counter with an argument. Any argument that is compared
    /// may be that one, so each is tried in turn.
    pub(super) fn try_arguments_as_group_count(&mut self, programs: &[&Program]) {
        let mut code = programs.iter().flat_map(|program| &program.code).map(|statement| &statement.instruction);
        let reads_a_counter = code.any(|op| op.opcode.class() == Class::VmemAtomic && op.dst.reg().is_some());
        let widest = self.concurrent.last().copied().unwrap_or(self.shape());
        if !reads_a_counter || widest.groups == [1; 3] {
            return;
        }
        let chosen = self.slots.iter().filter(|slot| matches!(slot.contents, Contents::Chosen { .. }));
        let is_compared =
            |offset: &u32| self.analysis.of(&Origin::Kernarg.field(*offset as i32)).uses.contains(Uses::GUARD);
        let offsets = chosen.map(|slot| slot.offset).filter(is_compared).take(MOST_COUNTS_TRIED);
        let shapes: Vec<Shape> = offsets.map(|offset| Shape { group_count_at: Some(offset), ..widest }).collect();
        self.concurrent.extend(shapes);
    }

    /// Gives every trial this shape, and zeros in its flags, locks and counters.
    pub fn adopt(&mut self, shape: Shape) {
        (self.groups, self.block, self.clears_flags) = (shape.groups, shape.block, true);
        self.concurrent.retain(|other| *other != shape);
        self.notes.push(format!(
            "the code waits for other waves, so its flags start at zero, and it has --groups {} --block {}",
            Dims(shape.groups),
            Dims(shape.block)
        ));
    }
}
