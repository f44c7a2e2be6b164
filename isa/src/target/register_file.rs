//! How a SIMD shares its VGPRs among waves.

use super::Target;
use crate::WaveSize;

/// An instruction can name no more VGPRs than this.
const ADDRESSABLE_VGPRS: u32 = 256;

/// A SIMD's VGPRs. Both figures count registers of 32 lanes, and a wave64 register takes two of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterFile {
    pub vgprs: u32,
    /// A wave is given its registers in blocks of this many.
    pub granule: u32,
}

/// The figures of a register file that the user has changed, to see what a different chip would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterFileOverride {
    pub vgprs: Option<u32>,
    pub granule: Option<u32>,
}

impl RegisterFile {
    /// How many waves of `vgprs` registers each the file has room for.
    pub fn waves(self, vgprs: u32, wave: WaveSize) -> u32 {
        let (blocks, block_size) = self.blocks(wave);
        blocks / vgprs.max(1).div_ceil(block_size)
    }

    /// The most VGPRs that each wave can have if this many are to fit.
    pub fn most_vgprs(self, waves: u32, wave: WaveSize) -> u32 {
        let (blocks, block_size) = self.blocks(wave);
        (blocks / waves.max(1) * block_size).min(ADDRESSABLE_VGPRS)
    }

    /// The number of blocks, and how many registers of this wave size are in each.
    fn blocks(self, wave: WaveSize) -> (u32, u32) {
        let halves = wave.halves() as u32;
        let block_size = (self.granule / halves).max(1);
        (self.vgprs / halves / block_size, block_size)
    }
}

impl Target {
    /// The most VGPRs with which this many waves fit on a SIMD.
    pub fn most_vgprs(&self, waves: u32, wave: WaveSize) -> u32 {
        self.register_file.most_vgprs(waves.min(self.wave_slots), wave)
    }

    /// The most VGPRs that allow as many waves on a SIMD as `vgprs` do. Up to there, registers are free.
    pub fn occupancy_step(&self, vgprs: u32, wave: WaveSize) -> u32 {
        self.most_vgprs(self.register_file.waves(vgprs, wave), wave)
    }

    pub fn with_register_file(self, changes: RegisterFileOverride) -> Target {
        let RegisterFile { vgprs, granule } = self.register_file;
        let (vgprs, granule) = (changes.vgprs.unwrap_or(vgprs), changes.granule.unwrap_or(granule));
        Target { register_file: RegisterFile { vgprs, granule }, ..self }
    }
}
