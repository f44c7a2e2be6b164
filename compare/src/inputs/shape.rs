//! The size of the grid and of a workgroup.

use std::borrow::Cow;

use wavesim_isa::{Opcode, Operand, Program};
use wavesim_sim::Launch;

use crate::error::{Error, Result};
use crate::spec::{Dims, LaunchSpec};

/// The most work-items in a workgroup.
const MOST_ITEMS: u32 = 1024;

/// Where AFTER's launch differs from BEFORE's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LaunchOverride {
    groups: Option<Dims>,
    pub(super) block: Option<Dims>,
    lds: Option<u32>,
}

impl LaunchOverride {
    pub(super) fn new(programs: &[&Program], spec: &LaunchSpec) -> Result<Self> {
        let Some(after) = programs.get(1) else { return Ok(Self::default()) };
        let overrides = Self { groups: spec.after_groups, block: spec.after_block, lds: spec.after_lds };
        if !after.entry.is_kernel() && overrides != Self::default() {
            return Err(Error::Usage("fragments are compared lane by lane, so both take one launch".into()));
        }
        overrides.block.map(|block| checked(block.0)).transpose()?;
        Ok(overrides)
    }

    /// Whether the two grids were matched by the user, so that a trial may change neither.
    pub(super) fn pins_grid(&self) -> bool {
        self.groups.is_some() || self.block.is_some()
    }

    pub fn apply<'l>(&self, launch: &'l Launch) -> Cow<'l, Launch> {
        if *self == Self::default() {
            return Cow::Borrowed(launch);
        }
        Cow::Owned(Launch {
            groups: self.groups.map_or(launch.groups, |groups| groups.0),
            block: self.block.map_or(launch.block, |block| block.0),
            dynamic_lds_bytes: self.lds.unwrap_or(launch.dynamic_lds_bytes),
            ..launch.clone()
        })
    }
}

pub(super) fn required_block(program: &Program) -> Option<[u32; 3]> {
    program.metadata()?.required_block
}

/// The size of the workgroup: the user's, else the one that the metadata requires, else the largest that the
/// metadata allows, else one wave.
pub(super) fn block(programs: &[&Program], spec: &LaunchSpec) -> Result<[u32; 3]> {
    let required: Vec<[u32; 3]> = programs.iter().filter_map(|program| required_block(program)).collect();
    let most = programs.iter().filter_map(|program| program.metadata()?.max_block).min();
    let wave = programs.iter().map(|program| program.wave_size.lanes() as u32).max().unwrap_or(32);
    let block = match (spec.block, required.as_slice()) {
        (Some(block), _) => block.0,
        (None, [first, second]) if first != second => {
            return Err(Error::Usage(format!(
                "the kernels require different workgroups, {first:?} and {second:?}; choose one with --block, or give AFTER its own with --after-block"
            )));
        }
        (None, [first, ..]) => *first,
        (None, []) => [most.unwrap_or(wave), 1, 1],
    };
    let groups = spec.groups.map_or([1; 3], |groups| groups.0);
    let first = spec.first_group.map_or([0; 3], |id| id.0);
    if (0..3).any(|axis| first[axis].checked_add(groups[axis]).is_none()) {
        return Err(Error::Usage(
            "--first-group leaves no room for the workgroups: a grid has at most 2^32 - 1".into(),
        ));
    }
    let with_earlier = |groups: [u32; 3]| [0, 1, 2].map(|axis| first[axis].saturating_add(groups[axis]));
    check_grid(with_earlier(groups), checked(block)?).map_err(Error::Usage)?;
    let after = (spec.after_groups.map_or(groups, |groups| groups.0), spec.after_block.map_or(block, |block| block.0));
    check_grid(with_earlier(after.0), after.1).map_err(|problem| Error::Usage(format!("for AFTER, {problem}")))?;
    Ok(block)
}

/// Refuses a grid that does not fit the dispatch packet, which has 32 bits for the work-items along each axis.
pub fn check_grid(groups: [u32; 3], block: [u32; 3]) -> Result<(), String> {
    let Some(axis) = (0..3).find(|&axis| groups[axis].checked_mul(block[axis]).is_none()) else { return Ok(()) };
    let (name, groups, block) = (["x", "y", "z"][axis], u64::from(groups[axis]), u64::from(block[axis]));
    Err(format!(
        "the grid has {} work-items in {name} ({groups} workgroups of {block}), but a dispatch's limit is 2^32 - 1 \
         in each dimension",
        groups * block
    ))
}

fn checked(block: [u32; 3]) -> Result<[u32; 3]> {
    match block.iter().fold(1_u32, |items, &size| items.saturating_mul(size)) {
        1..=MOST_ITEMS => Ok(block),
        items => Err(Error::Usage(format!("a workgroup has 1 to {MOST_ITEMS} work-items, not {items}"))),
    }
}

/// A note if the metadata does not allow this workgroup size, since the compiler may have relied on that.
pub(super) fn unsuited_block(program: &Program, block: [u32; 3]) -> Option<String> {
    let metadata = program.metadata()?;
    let compiled_for = match (metadata.required_block, metadata.max_block) {
        (Some(required), _) if required != block => Dims(required).to_string(),
        (_, Some(most)) if most < block.iter().product() => format!("at most {most}"),
        _ => return None,
    };
    Some(format!("the kernel was compiled for workgroups of {compiled_for}, not {}", Dims(block)))
}

/// Whether the code takes the y or z field out of the packed work-item id.
pub(super) fn reads_item_y_or_z(program: &Program) -> bool {
    let has_them = program.descriptor().is_some_and(|descriptor| descriptor.workitem_id_dims > 1);
    has_them
        && program.code.iter().map(|statement| &statement.instruction).any(|instruction| {
            matches!(instruction.opcode, Opcode::v_bfe_u32 | Opcode::v_lshrrev_b32)
                && instruction.src.iter().any(|operand| matches!(operand, Operand::Int(10 | 20)))
        })
}
