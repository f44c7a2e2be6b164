//! Which chips' code can run, and how many registers their waves can have.

use crate::error::{bail, excerpt};
use crate::{Invalid, WaveSize};

/// The chips whose code runs, best first. The others differ from gfx1100 only in size and speed.
pub(crate) const SUPPORTED: [&str; 5] = ["gfx1100", "gfx11-generic", "gfx1101", "gfx1102", "gfx1103"];

/// The chip in a target name such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
pub(crate) fn chip_of(target: &str) -> Option<&str> {
    target[target.rfind("gfx")?..].split(':').next()
}

/// The chip that the low byte of an ELF header's flags stands for.
pub(crate) fn chip_of_elf(machine: u8) -> String {
    const FIRST: u8 = 0x20;
    const CHIPS: &str = "600 601 700 701 702 703 704 - 801 802 803 810 900 902 904 906 \
        908 909 90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a \
        940 1100 1013 1150 1103 1036 1101 1102 1200 1250 1151 941 942 - 1201 950 \
        - 9-generic 10-1-generic 10-3-generic 11-generic 1152 - - 1153 12-generic 1251 - - - - 9-4-generic";
    let chip = machine.checked_sub(FIRST).and_then(|index| CHIPS.split(' ').nth(index.into()));
    chip.filter(|&chip| chip != "-").map_or_else(|| format!("AMD GPU number {machine:#x}"), |chip| format!("gfx{chip}"))
}

/// Refuses code for another chip, and gives a note for a close relative.
pub(crate) fn accept(chip: &str) -> Result<Option<String>, Invalid> {
    match SUPPORTED.iter().position(|&supported| supported == chip) {
        Some(0) => Ok(None),
        Some(_) => Ok(Some(format!("the code is for {chip}; it runs and is timed as gfx1100"))),
        None => bail!("the code is for {}, and only gfx1100 (RDNA3) is simulated", excerpt(chip)),
    }
}

/// A SIMD's registers of 32 lanes, how many are given out at a time, and its room for waves.
const REGISTER_FILE: u32 = 1536;
const GRANULE: u32 = 24;
const MOST_WAVES: u32 = 16;

impl WaveSize {
    /// The most VGPRs that allow as many waves on a SIMD as `vgprs` do.
    pub fn occupancy_step(self, vgprs: u32) -> u32 {
        let granules = vgprs.max(1).div_ceil(GRANULE / self.halves() as u32);
        self.most_vgprs(REGISTER_FILE / GRANULE / granules)
    }

    /// The most VGPRs with which this many waves fit on a SIMD.
    pub fn most_vgprs(self, waves: u32) -> u32 {
        (REGISTER_FILE / GRANULE / waves.clamp(1, MOST_WAVES) * GRANULE / self.halves() as u32).min(256)
    }
}
