//! The state in which a dispatch starts.

use wavesim_isa::{Program, Reg};

use crate::memory::Memory;

/// One dispatch. Cloning is cheap, so that both sides of a comparison can start from it.
#[derive(Clone, Debug)]
pub struct Launch {
    /// How many workgroups run along each axis. They are the whole grid, unless one of the next two fields is set.
    pub groups: [u32; 3],
    /// The id of the first workgroup that runs. Those before it are part of the grid, and are left out.
    pub first_group: [u32; 3],
    /// How many workgroups the grid has beyond those that run. These are left out too.
    pub later_groups: [u32; 3],
    /// Work-items in a workgroup.
    pub block: [u32; 3],
    /// The explicit arguments. Hidden ones are added from the program's metadata.
    pub kernarg: Vec<u8>,
    /// LDS for each workgroup beyond what the descriptor declares.
    pub dynamic_lds_bytes: u32,
    /// Scratch for each work-item, where that is more than the descriptor declares.
    pub scratch_bytes: u32,
    /// What registers, LDS and scratch hold at first.
    pub fill: Fill,
    /// The initial contents of LDS from address `lds_start`. The check for unset data takes them as set.
    pub lds: Option<std::sync::Arc<[u8]>>,
    pub lds_start: u32,
    /// Register values that are applied in order, after the state that the descriptor asks for. The check for unset
    /// data takes them as set.
    pub presets: Vec<Preset>,
    pub memory: Memory,
    /// The address of the program's image, if `memory` already holds it.
    pub code_address: Option<u64>,
}

/// What storage holds before it is written, and whether the check for unset data may complain of reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Zeros, which count as set.
    Zero,
    /// Pseudo-random bits from this seed and the location, which count as unset.
    Garbage(u64),
    /// Every bit set, which counts as unset.
    Ones,
}

/// An initial value of a register, or of a word of scratch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Preset {
    /// One or two scalar registers, VCC, EXEC and M0 among them.
    Scalar(Reg, u64),
    /// A VGPR, by flat work-item index. A shorter list repeats.
    Vector(u8, Vec<u32>),
    /// The aligned word of scratch at this offset, by flat work-item index. A shorter list repeats.
    Scratch(u32, Vec<u32>),
    Scc(bool),
    Mode(u32),
}

impl Default for Launch {
    /// One wave32, with no arguments and no memory.
    fn default() -> Self {
        Self {
            groups: [1; 3],
            first_group: [0; 3],
            later_groups: [0; 3],
            block: [32, 1, 1],
            kernarg: Vec::new(),
            dynamic_lds_bytes: 0,
            scratch_bytes: 0,
            fill: Fill::Zero,
            lds: None,
            lds_start: 0,
            presets: Vec::new(),
            memory: Memory::default(),
            code_address: None,
        }
    }
}

impl Launch {
    /// The size of the grid in workgroups, as the kernel sees it.
    pub fn grid(&self) -> [u32; 3] {
        [0, 1, 2].map(|n| self.first_group[n].saturating_add(self.groups[n]).saturating_add(self.later_groups[n]))
    }

    /// How many workgroups run.
    pub fn group_count(&self) -> u64 {
        self.groups.iter().fold(1, |count: u64, &n| count.saturating_mul(n.into()))
    }

    /// Work-items in a workgroup.
    pub fn group_size(&self) -> u32 {
        self.block.iter().fold(1, |count: u32, &n| count.saturating_mul(n))
    }

    pub fn waves_per_group(&self, program: &Program) -> u32 {
        self.group_size().div_ceil(program.wave_size.lanes() as u32)
    }

    /// The bytes of LDS in a workgroup, static and dynamic together.
    pub fn lds_bytes(&self, program: &Program) -> u32 {
        let declared = program.descriptor().map_or(0, |d| d.lds_bytes);
        declared.saturating_add(self.dynamic_lds_bytes)
    }
}
