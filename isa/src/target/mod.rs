//! The chip that code is for: what it can execute, its registers and counters, and its hazards.
//!
//! Everything that differs between chips is a field of [`Target`], and each chip is a row in [`chips`]. The rest of
//! the workspace asks a program's target, and never tests a chip's name.

mod chips;
mod names;
mod register_file;

use std::fmt;

use crate::error::{bail, excerpt};
use crate::{Feature, Instruction, Invalid, Operand};

pub(crate) use names::{chip_of, chip_of_elf};
pub use register_file::{RegisterFile, RegisterFileOverride};

/// One chip, as the code sees it. Its size and speed are a matter for the timing model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// LLVM's name for the chip, such as `gfx1100`.
    pub chip: &'static str,
    pub features: Feature,
    pub register_file: RegisterFile,
    /// How many waves a SIMD can hold, however few registers they use.
    pub wave_slots: u32,
    pub counters: CounterLimits,
    pub hazards: Hazard,
    /// Neither the file nor the user named a chip, so this one is a default.
    pub is_assumed: bool,
}

bitflags::bitflags! {
    /// The hazards that a chip leaves to software. Each is named after its rule in `docs/rules.md`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Hazard: u16 {
        const TRANS_USE = 1;
        const PARTIAL_FORWARDING = 1 << 1;
        const MASK_WRITE = 1 << 2;
        const CMPX_PERMLANE = 1 << 3;
        const WMMA_CHAIN = 1 << 4;
        const DEALLOC_NOP = 1 << 5;
        const MAD_OVERLAP = 1 << 6;
        const SCRATCH_SWIZZLE = 1 << 7;
        const D16_OTHER_HALF = 1 << 8;
    }
}

/// How many operations of each kind a wave can have outstanding, which is the largest value of the counter that
/// tracks them. The hardware holds back an operation that would overflow its counter, and a wait for that value
/// waits for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CounterLimits {
    /// Vector memory loads and returning atomics: `vmcnt`.
    pub loads: u8,
    /// Vector memory stores and other atomics: `vscnt`.
    pub stores: u8,
    /// LDS instructions: `lgkmcnt`.
    pub lds: u8,
    /// Scalar loads and messages, which gfx11 also counts in `lgkmcnt`.
    pub scalar: u8,
}

impl CounterLimits {
    /// No chip's limit is higher, so buffers and bit sets of outstanding operations can have a fixed size.
    pub const HIGHEST: u8 = 63;
}

impl Default for Target {
    /// The chip that code is taken to be for when nothing names one.
    fn default() -> Self {
        Target { is_assumed: true, ..Target::ALL[0] }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.chip)
    }
}

impl std::str::FromStr for Target {
    type Err = Invalid;

    /// Reads a chip's name as a user gives it.
    fn from_str(name: &str) -> Result<Target, Invalid> {
        let Some(target) = Target::named(&name.trim().to_ascii_lowercase()) else {
            bail!("`{}` is not one of the chips that are simulated: {}", excerpt(name), Target::all_names());
        };
        Ok(target)
    }
}

impl Target {
    /// The chips whose code runs. Where a choice is left open, the earliest that fits is taken.
    pub const ALL: &[Target] = &chips::CHIPS;

    pub fn names() -> impl Iterator<Item = &'static str> {
        Target::ALL.iter().map(|target| target.chip)
    }

    /// The names as a list for a message.
    pub fn all_names() -> String {
        let mut names: Vec<_> = Target::names().collect();
        names.sort_by_key(|name| (name.contains('-'), *name));
        names.join(", ")
    }

    pub fn named(chip: &str) -> Option<Target> {
        Target::ALL.iter().copied().find(|target| target.chip == chip)
    }

    /// The chip that a file says its code is for, or the refusal of that file.
    pub fn stated(chip: &str) -> Result<Target, Invalid> {
        let Some(target) = Target::named(chip) else {
            bail!("the code is for {}, and the chips that are simulated are {}", excerpt(chip), Target::all_names());
        };
        Ok(target)
    }

    /// The chip to assume for code that names none and uses these features.
    pub(crate) fn assumed_for(used: Feature) -> Target {
        let fitting = Target::ALL.iter().find(|target| target.features.contains(used));
        fitting.map_or_else(Target::default, |&target| Target { is_assumed: true, ..target })
    }

    /// Whether it is one of LLVM's generic targets, whose code runs on every chip of the generation.
    pub fn is_generic(&self) -> bool {
        self.chip.ends_with("-generic")
    }

    pub fn has_hazard(&self, hazard: Hazard) -> bool {
        self.hazards.contains(hazard)
    }

    /// The target's name in `.amdgcn_target` and in a code object's metadata.
    pub(crate) fn id(&self) -> String {
        format!("amdgcn-amd-amdhsa--{}", self.chip)
    }

    /// The `.amdgcn_target` line that assembly for this chip starts with. A fragment for the default chip needs none.
    pub fn directive(&self, has_kernels: bool) -> String {
        let is_needed = has_kernels || self.chip != Target::default().chip;
        if is_needed { format!("\t.amdgcn_target \"{}\"\n", self.id()) } else { String::new() }
    }

    /// Refuses an instruction that this chip does not have, and names the chips that do.
    pub fn admit(&self, instruction: &Instruction) -> Result<(), Invalid> {
        let missing = instruction.required_features() - self.features;
        if missing.is_empty() {
            return Ok(());
        }
        let what = match missing {
            Feature::DPP_SCALAR_SRC1 => format!("with DPP, `{}` must be a VGPR on {self}", instruction.src[1]),
            _ => format!("{self} has no `{}`", instruction.opcode.name()),
        };
        let having = Target::ALL.iter().filter(|other| other.features.contains(missing));
        let mut having: Vec<_> = having.map(|other| other.chip).collect();
        having.sort_unstable();
        let hint = if self.is_assumed { ", which --chip can ask for" } else { "" };
        match having[..] {
            [] => bail!("{what}, which is from gfx12 or later"),
            _ => bail!("{what}; that needs {}{hint}", having.join(" or ")),
        }
    }
}

impl Instruction {
    /// The features that a chip needs to execute this instruction.
    pub fn required_features(&self) -> Feature {
        let is_scalar = |operand: Operand| operand != Operand::None && operand.vgpr().is_none();
        let scalar_under_dpp = self.dpp.is_some() && is_scalar(self.src[1]);
        self.opcode.info().requires | if scalar_under_dpp { Feature::DPP_SCALAR_SRC1 } else { Feature::empty() }
    }
}
