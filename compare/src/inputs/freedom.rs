//! What a fair input may vary: all that neither the user nor the metadata has fixed.
//!
//! The trials, the search and the prover all read it here, so that they assume the same of the inputs.

use wavesim_isa::signature::{Scalar, ScalarType};
use wavesim_isa::{Argument, ArgumentKind, Program};

use super::data::Range;
use super::plan::{Contents, Plan};
use super::types;
use super::usage::{Origin, Uses};
use crate::spec::{Element, LaunchSpec};

/// Runtimes allow no more workgroups than this along y and z.
const MOST_GROUPS_IN_Y_OR_Z: u32 = 0xffff;
const CONSTANT_ADDRESS_SPACE: u32 = 4;
/// No access needs a pointer to be more aligned than this.
pub(super) const WIDEST_ACCESS: u32 = 16;

/// What may be assumed of one explicit argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KernelArgument {
    pub offset: u32,
    pub size: u32,
    /// Whether it always has the value that it has in trial 0, because the user gave it or it is an address in LDS.
    pub is_fixed: bool,
    /// Whether it is either 0 or 1.
    pub is_bool: bool,
    pub pointer: Option<Pointer>,
}

/// What may be assumed of a pointer to global memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pointer {
    /// Its least alignment in bytes.
    pub align: u32,
    /// Whether it may lead to the same bytes as some other pointer. [`Pointer::may_overlap`] tells which.
    pub is_shareable: bool,
    /// The scalar type that it points to, with integers taken as unsigned. It is `None` if the type may alias any.
    pub pointee: Option<Element>,
}

impl Pointer {
    /// In C and its kin, objects of different types are apart, and the compiler reorders accesses to them.
    pub fn may_overlap(&self, other: &Pointer) -> bool {
        self.is_shareable && other.is_shareable && self.pointee.zip(other.pointee).is_none_or(|(a, b)| a == b)
    }
}

/// What the launch leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Freedom {
    /// Whether the size of the grid and the ids of the workgroups that run are free.
    pub grid: bool,
    /// The most work-items in a workgroup, if its size is free. Any shape of up to so many is then allowed.
    pub most_items: Option<u32>,
    /// Whether any set of lanes, other than none, may be active at the start.
    pub exec: bool,
    /// Whether buffers may overlap and lanes may share an address, where nothing else forbids it.
    pub sharing: bool,
    /// The alignment that the user promises of every pointer.
    pub(super) align: u32,
    max_groups: [Option<u32>; 3],
}

impl Freedom {
    pub(super) fn new(plan: &Plan, programs: &[&Program], spec: &LaunchSpec) -> Self {
        let metadata = || programs.iter().filter_map(|program| program.metadata());
        let is_launched_freely = plan.is_kernel && !plan.after.pins_grid();
        let most_items = metadata().filter_map(|metadata| metadata.max_block).min();
        let wave = programs[0].wave_size;
        Self {
            grid: is_launched_freely && spec.groups.is_none() && spec.first_group.is_none(),
            most_items: most_items.filter(|_| is_launched_freely && plan.guessed_block),
            exec: plan.fragment.is_some()
                && !plan.given_registers.touches(wavesim_isa::Reg::exec(wave))
                && plan.group_size().is_multiple_of(wave.lanes() as u32),
            sharing: !spec.restrict,
            align: spec.align.unwrap_or(1),
            max_groups: metadata().next().map(|metadata| metadata.max_groups).unwrap_or_default(),
        }
    }
}

impl Plan {
    /// The explicit arguments of a kernel, in the order of their offsets.
    pub fn kernel_arguments(&self) -> impl Iterator<Item = KernelArgument> + '_ {
        self.slots.iter().map(|slot| KernelArgument {
            offset: slot.offset,
            size: slot.size,
            is_fixed: match slot.contents {
                Contents::Fixed { .. } => true,
                Contents::Pointer(_) => self.region_at(slot.offset).is_none_or(|region| region.given.is_some()),
                Contents::Chosen { .. } => false,
            },
            is_bool: matches!(slot.contents, Contents::Chosen { boolean: true, .. }),
            pointer: if let Contents::Pointer(pointer) = slot.contents { Some(pointer) } else { None },
        })
    }

    /// The most workgroups that a free grid may have along an axis, where a workgroup has `items` along it.
    pub fn most_groups(&self, axis: usize, items: u32) -> u32 {
        // An index that is computed from such an id does not overflow, even as a signed number with a wide margin.
        let by_range = if self.range == Range::Moderate { (1 << 20) / items } else { u32::MAX / items };
        let by_runtime = if axis == 0 { u32::MAX } else { MOST_GROUPS_IN_Y_OR_Z };
        by_range.min(by_runtime).min(self.freedom.max_groups[axis].unwrap_or(u32::MAX))
    }

    /// What may be assumed of a pointer to global memory that a function takes.
    pub(super) fn pointer_parameter(&self, parameter: &Scalar) -> Pointer {
        let is_constant = parameter.ty == ScalarType::Pointer(CONSTANT_ADDRESS_SPACE);
        Pointer {
            align: parameter.align.max(self.freedom.align),
            is_shareable: self.freedom.sharing && !parameter.is_restrict && !is_constant && parameter.pointee.is_none(),
            pointee: None,
        }
    }

    /// What may be assumed of a pointer argument. `type_name` is its type in the source, if that is known.
    pub(super) fn pointer_argument(&self, argument: &Argument, type_name: Option<&str>, is_given: bool) -> Pointer {
        let data = self.analysis.of(&Origin::Kernarg.field(argument.offset as i32 + 4).data());
        // Where the type is not known, BEFORE's own accesses show how aligned the compiler took the data to be.
        let by_type = type_name.and_then(types::pointee_alignment).or(data.widest_in_before).unwrap_or(WIDEST_ACCESS);
        let promised = argument.promises.align.unwrap_or(1).max(self.freedom.align);
        let by_use = || {
            let index = data.uses.intersects(Uses::ADDRESS).then_some(Element::U32);
            data.uses.float().or(data.stored_float()).or(index)
        };
        let is_declared = self.has_metadata && argument.kind == ArgumentKind::Pointer;
        Pointer {
            align: by_type.min(WIDEST_ACCESS).max(data.alignment_in_before).max(promised),
            is_shareable: self.freedom.sharing && is_declared && !is_given && !argument.promises.excludes_overlap(),
            pointee: type_name.map_or_else(by_use, types::aliasing_type),
        }
    }
}
