//! What all the trials of an experiment share: the launch's shape, the arguments and the buffers.

use std::ops::Range;

use wavesim_isa::{Reg, RegSet, WaveSize};
use wavesim_sim::Preset;

use super::call::Call;
use super::concurrent::Shape;
use super::data;
use super::freedom::{Freedom, Pointer};
use super::shape::LaunchOverride;
use super::usage::{Cell, Origin, Usage, UsageAnalysis, Uses};
use super::values::{Buffer, REACH, Value};
use crate::spec::{Element, Fill};

/// The most LDS that a workgroup can have.
pub(crate) const LDS_BYTES: u32 = 1 << 16;

pub(crate) struct Plan {
    pub(super) analysis: UsageAnalysis,
    /// Which extremes chosen data may reach.
    pub(super) range: data::Range,
    pub(super) groups: [u32; 3],
    pub(super) first_group: [u32; 3],
    pub(super) block: [u32; 3],
    pub(super) wave_size: WaveSize,
    pub freedom: Freedom,
    /// How AFTER's launch differs from BEFORE's.
    pub after: LaunchOverride,
    /// The axes along which a trial may add workgroups: the code reads that id, and the user gave no grid.
    pub(super) free_axes: [bool; 3],
    /// Whether a trial may spread the workgroup's work-items over y and z.
    pub(super) free_shape: bool,
    /// The shapes of the trials that give code that synchronises several waves and workgroups.
    pub concurrent: Vec<Shape>,
    /// Whether flags, locks and counters start at zero in the other trials too.
    pub clears_flags: bool,
    pub(super) slots: Vec<Slot>,
    /// Whether the metadata declares the arguments. Otherwise they were inferred from the code.
    pub(super) has_metadata: bool,
    pub(super) regions: Vec<Region>,
    /// If the code follows pointers that it loads from chosen data, how it uses the memory that they lead to.
    pub(super) heap: Option<Uses>,
    /// The number of elements in the shortest buffer that has a size. Chosen indices should stay within it.
    pub(super) shortest_buffer: Option<u32>,
    pub(super) lds_bytes: u32,
    pub(super) given_registers: RegSet,
    pub(super) notes: Vec<String>,
    pub(super) argument_names: Vec<Option<String>>,
    /// Whether anything is chosen, so that trials differ.
    pub varies: bool,
    /// Whether the programs are kernels. Functions, shaders and fragments take their inputs in registers.
    pub is_kernel: bool,
    /// Whether the size of the workgroup is a guess, because neither the user nor the metadata fixes it.
    pub guessed_block: bool,
    /// Whether a kernel uses LDS although neither its descriptor nor the user gives it any.
    pub undeclared_lds: bool,
    /// Why two programs may differ even if they agree on these inputs.
    pub unjudged: Option<String>,
    /// This is `None` for a kernel, and with `--fill zero`, under which no register is chosen.
    pub(super) fragment: Option<Fragment>,
    /// For a function or a shader whose inputs are chosen, how it is called.
    pub call: Option<Call>,
    /// The LDS that a kernel shares with its caller, which is both an input and an output.
    pub passed_lds: Option<Range<u32>>,
    /// Whether the programs are kernels that write nothing but LDS that ends with them, which is then all there is to
    /// compare.
    pub writes_only_own_lds: bool,
    pub(super) scratch_bytes: u32,
    pub(super) fill: Fill,
    /// The registers that the user set.
    pub(super) presets: Vec<Preset>,
    /// Descriptions of the registers and mapped memory that the user gave, for reports.
    pub(super) given: Vec<Value>,
    /// Where the search for the next buffer's address starts.
    pub(super) next_address: u64,
}

/// An explicit argument's place in the kernarg segment, and what it holds.
pub(super) struct Slot {
    pub label: String,
    pub offset: u32,
    pub size: u32,
    pub contents: Contents,
}

pub(super) enum Contents {
    Pointer(Pointer),
    Chosen { declared: Option<Element>, boolean: bool },
    Fixed { bytes: Vec<u8>, text: String, given: bool },
}

/// A buffer, and where its contents come from.
pub(super) struct Region {
    pub buffer: Buffer,
    /// The input that points to the buffer.
    pub pointer: Origin,
    pub source: Source,
    /// The type that the user or the metadata gives.
    pub declared: Option<Element>,
    /// The argument as the user wrote it, if the user gave one.
    pub given: Option<String>,
}

pub(super) enum Source {
    Chosen,
    Zero,
    Iota(Element),
    Bytes(bytes::Bytes),
    /// The region is a view into another, which holds the contents. The number is the view's
    /// [`allocation`](crate::spec::View::allocation).
    Within(usize),
}

/// What must be set up for code that takes its inputs in registers.
pub(super) struct Fragment {
    /// Every register that the code reads or writes. The written ones need a value too, since a write to some lanes
    /// or to one half leaves the rest of the old value visible.
    pub named: RegSet,
    /// Whether the code indexes registers by M0, which must then be small.
    pub relative: bool,
    /// The MODE that odd-numbered trials start with, if the fragment sets MODE and the user does not.
    pub other_mode: Option<u32>,
    pub is_scc_given: bool,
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

    /// The float type that the programs store to LDS, if they store only one.
    pub fn float_in_lds(&self) -> Option<Element> {
        self.analysis.of(&Origin::Lds).stored_float()
    }

    pub(super) fn declares_argument_at(&self, offset: u32) -> bool {
        self.has_metadata && self.slots.iter().any(|slot| slot.offset == offset)
    }

    /// The addresses that are mapped for a buffer.
    pub(super) fn extent(&self, buffer: &Buffer) -> Range<u64> {
        match buffer.size {
            Some(size) => buffer.address..buffer.address.saturating_add(size),
            None => buffer.address - REACH..buffer.address + REACH,
        }
    }

    /// Whether some input decides how often a loop runs.
    pub(super) fn has_loops(&self) -> bool {
        self.analysis.inputs.values().any(|usage| usage.uses.contains(Uses::LOOP))
    }

    /// The region of the pointer at this offset in the kernarg segment, if there is one.
    pub(super) fn region_at(&self, offset: u32) -> Option<&Region> {
        self.region_of(&Origin::Kernarg.field((offset as i32).wrapping_add(4)))
    }

    /// The region that a pointer leads to. A pointer is identified by the origin of its high word.
    pub(super) fn region_of(&self, high: &Origin) -> Option<&Region> {
        self.regions.iter().find(|region| region.pointer == *high)
    }
}
