//! What all the trials of an experiment share: the launch's shape, the arguments and the buffers.

use std::ops::Range;

use wavesim_isa::{Reg, RegSet};
use wavesim_sim::Preset;

use super::data;
use super::shape::LaunchOverride;
use super::usage::{Cell, Origin, Usage, UsageAnalysis, Uses};
use super::values::{Buffer, REACH, Value};
use crate::spec::{Element, Fill};

/// The LDS that a workgroup can have.
pub(crate) const LDS_BYTES: u32 = 1 << 16;

pub(crate) struct Plan {
    pub(super) analysis: UsageAnalysis,
    pub(super) range: data::Range,
    pub(super) groups: [u32; 3],
    pub(super) block: [u32; 3],
    pub after: LaunchOverride,
    /// Where a trial may have more workgroups, and whether it may fold the workgroup into y and z.
    pub(super) free_axes: [bool; 3],
    pub(super) free_shape: bool,
    pub(super) slots: Vec<Slot>,
    /// The arguments were declared, and not inferred.
    pub(super) has_metadata: bool,
    pub(super) regions: Vec<Region>,
    /// The uses of what loaded pointers lead to, if there are any.
    pub(super) heap: Option<Uses>,
    /// In elements, of the buffers that have a size.
    pub(super) shortest_buffer: Option<u32>,
    pub(super) lds_bytes: u32,
    pub(super) given_registers: RegSet,
    pub(super) notes: Vec<String>,
    pub(super) argument_names: Vec<Option<String>>,
    /// Whether anything is chosen, so that trials differ.
    pub varies: bool,
    /// The programs are kernels, and not functions, shaders or fragments, whose inputs are in registers.
    pub is_kernel: bool,
    /// Neither the user nor the kernel gave the size of the workgroup.
    pub guessed_block: bool,
    /// A kernel uses LDS, and neither it nor the user says how much.
    pub undeclared_lds: bool,
    /// Why two programs may differ even if they agree on these inputs.
    pub unjudged: Option<String>,
    /// Absent for a kernel, and where nothing is inferred.
    pub(super) fragment: Option<Fragment>,
    pub(super) scratch_bytes: u32,
    pub(super) fill: Fill,
    pub(super) presets: Vec<Preset>,
    pub(super) given: Vec<Value>,
    pub(super) next_address: u64,
}

pub(super) struct Slot {
    pub label: String,
    pub offset: u32,
    pub size: u32,
    pub contents: Contents,
}

pub(super) enum Contents {
    Pointer,
    Chosen { declared: Option<Element>, boolean: bool },
    Fixed { bytes: Vec<u8>, text: String, given: bool },
}

/// A buffer, and where its contents come from.
pub(super) struct Region {
    pub buffer: Buffer,
    pub pointer: Origin,
    pub source: Source,
    /// The type that the user or the metadata gives.
    pub declared: Option<Element>,
    /// As the user wrote it.
    pub given: Option<String>,
}

pub(super) enum Source {
    Chosen,
    Zero,
    Iota(Element),
    Bytes(bytes::Bytes),
    /// A part of another region, which holds the contents. The number is that of [`View::allocation`](crate::spec::View::allocation).
    Within(usize),
}

/// What the fragments of a plan name.
pub(super) struct Fragment {
    /// All of these get a value, since a write to some lanes or to one half leaves the rest showing.
    pub named: RegSet,
    /// M0 picks a register.
    pub relative: bool,
    /// The MODE of every other trial, if the fragment sets MODE and the user does not.
    pub other_mode: Option<u32>,
}

impl Plan {
    pub fn group_size(&self) -> u32 {
        self.block.iter().product()
    }

    /// Whether some chosen input decides which code runs, or how often.
    pub fn has_sizes(&self) -> bool {
        let is_guard = |usage: &Usage| usage.uses.contains(Uses::GUARD) || !usage.constants.is_empty();
        self.depends_on_scale() || self.varies && self.is_kernel && self.analysis.inputs.values().any(is_guard)
    }

    /// Whether some chosen input sets the length of a loop or an address in LDS, or must suit a buffer's size.
    pub fn depends_on_scale(&self) -> bool {
        let sized = if self.shortest_buffer.is_some() { Uses::ADDRESS } else { Uses::empty() };
        let mut inputs = self.analysis.inputs.iter().filter(|(origin, usage)| match origin {
            Origin::Register(Cell::Vector(_)) => usage.uses.contains(Uses::LOOP),
            other => *other != &Origin::Kernarg,
        });
        self.varies && inputs.any(|(_, usage)| usage.uses.intersects(Uses::LOOP | Uses::LOCAL | sized))
    }

    /// The float type that the first program, a fragment, leaves in a register.
    pub fn float_in(&self, reg: Reg) -> Option<Element> {
        self.analysis.float_results.get(&Cell::of(reg, 0))?.float()
    }

    pub fn float_in_lds(&self) -> Option<Element> {
        self.analysis.of(&Origin::Lds).stored_float()
    }

    pub(super) fn declares_argument_at(&self, offset: u32) -> bool {
        self.has_metadata && self.slots.iter().any(|slot| slot.offset == offset)
    }

    pub(super) fn extent(&self, buffer: &Buffer) -> Range<u64> {
        match buffer.size {
            Some(size) => buffer.address..buffer.address.saturating_add(size),
            None => buffer.address - REACH..buffer.address + REACH,
        }
    }

    pub(super) fn region_of(&self, high: &Origin) -> Option<&Region> {
        self.regions.iter().find(|region| region.pointer == *high)
    }
}
