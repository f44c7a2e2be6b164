//! The part of the chip that a run times: all of it, or the part that stands for it in a sample.

use super::cycle::Cycle;
use super::model::Parameters;

/// The part of the chip that is timed.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChipPart {
    pub wgps: u32,
    /// The WGPs of the whole chip.
    all_wgps: u32,
    pub arrays: u32,
    /// Its share of the resources of the whole chip, such as the bandwidth of L2 and DRAM.
    pub chip_share: f64,
    /// Its share of the GL1 cache of a shader array.
    pub array_share: f64,
    /// Its share of the capacity of L2 and the Infinity Cache. That exceeds `chip_share` where it uses the same lines
    /// as other parts.
    pub cache_share: f64,
    /// The cycles of unused bandwidth that it may save up. On a whole chip, a burst uses the bandwidth that other parts
    /// leave idle.
    pub reserve: Cycle,
}

impl ChipPart {
    fn new(wgps: u32, arrays: u32, array_share: f64, model: &Parameters) -> ChipPart {
        let chip_share = f64::from(wgps) / f64::from(model.chip.wgps);
        ChipPart {
            wgps,
            all_wgps: model.chip.wgps,
            arrays,
            chip_share,
            array_share,
            cache_share: chip_share,
            reserve: 0,
        }
    }

    pub fn whole(model: &Parameters) -> ChipPart {
        ChipPart::new(model.chip.wgps, model.chip.shader_arrays, 1.0, model)
    }

    pub fn is_whole(&self) -> bool {
        self.wgps == self.all_wgps
    }

    pub fn share_of_wgps(&self) -> f64 {
        f64::from(self.wgps) / f64::from(self.all_wgps)
    }

    /// How many of a grid's workgroups it runs, if it is among the parts that get the most.
    pub fn share_of(&self, groups: u64) -> u64 {
        (u128::from(groups) * u128::from(self.wgps)).div_ceil(self.all_wgps.into()) as u64
    }

    /// Gives it as large a share of the chip as it has of this grid.
    pub fn sampling(&self, groups: u64) -> ChipPart {
        let chip_share = self.share_of(groups) as f64 / groups as f64;
        ChipPart { chip_share, cache_share: chip_share, ..*self }
    }

    pub fn shader_array(model: &Parameters) -> ChipPart {
        ChipPart::new(model.chip.wgps.div_ceil(model.chip.shader_arrays), 1, 1.0, model)
    }

    pub fn one_wgp(model: &Parameters) -> ChipPart {
        ChipPart::new(1, 1, f64::from(ChipPart::shader_array(model).wgps).recip(), model)
    }
}
