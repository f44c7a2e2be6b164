//! How many waves fit on a SIMD.

use serde::Serialize;
use wavesim_isa::{Program, WaveSize};

use super::model::Model;
use crate::launch::Launch;

/// The resources that one workgroup needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The VGPRs of each wave, before they are rounded up to the allocation granule.
    pub vgprs: u32,
    pub lds_bytes: u32,
    /// The number of work-items.
    pub group_size: u32,
    /// The workgroup may spread over both CUs of a WGP.
    pub wgp_mode: bool,
    pub wave_size: WaveSize,
}

impl Footprint {
    pub fn of(program: &Program, launch: &Launch) -> Self {
        Self {
            vgprs: program.vgprs_allocated(),
            lds_bytes: launch.lds_bytes(program),
            group_size: launch.group_size(),
            wgp_mode: program.descriptor().is_none_or(|descriptor| descriptor.wgp_mode),
            wave_size: program.wave_size,
        }
    }

    pub(super) fn waves(&self) -> u32 {
        self.group_size.div_ceil(self.wave_size.lanes() as u32).max(1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Occupancy {
    /// The waves on the fullest SIMD, or 0 if a workgroup does not fit at all.
    pub waves_per_simd: u32,
    pub groups_per_wgp: u32,
    pub limiter: Limiter,
    /// The waves for which a SIMD has registers and slots.
    pub waves_by_vgprs: u32,
    /// The most VGPRs that leave `waves_by_vgprs` as it is.
    pub vgpr_ceiling: u32,
}

/// The resource that keeps one more workgroup from fitting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limiter {
    #[default]
    WaveSlots,
    Vgprs,
    Lds,
    /// The number of workgroups that a WGP can keep track of.
    Groups,
}

impl std::fmt::Display for Limiter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Limiter::WaveSlots => "wave slots",
            Limiter::Vgprs => "VGPRs",
            Limiter::Lds => "LDS",
            Limiter::Groups => "workgroups per WGP",
        })
    }
}

/// The occupancy when whole workgroups are placed.
pub fn occupancy(model: &Model, footprint: &Footprint) -> Occupancy {
    let file = model.register_file();
    let by_vgprs = file.waves(footprint.vgprs, footprint.wave_size).min(model.simd.wave_slots);

    // In CU mode each half of the WGP is filled on its own.
    let parts = if footprint.wgp_mode { 1 } else { 2 };
    let (simds, waves) = (4 / parts, footprint.waves());
    let lds_blocks = footprint.lds_bytes.div_ceil(model.lds.granule);
    let limits = [
        (model.simd.wave_slots * simds / waves, Limiter::WaveSlots),
        (by_vgprs * simds / waves, Limiter::Vgprs),
        ((model.lds.size * 1024 / parts / model.lds.granule).checked_div(lds_blocks).unwrap_or(u32::MAX), Limiter::Lds),
        (if waves > 1 { model.chip.groups_per_wgp / parts } else { u32::MAX }, Limiter::Groups),
    ];
    let (groups, limiter) = limits.into_iter().min_by_key(|&(groups, _)| groups).unwrap_or_default();
    Occupancy {
        waves_per_simd: (groups * waves).div_ceil(simds),
        groups_per_wgp: groups * parts,
        limiter,
        waves_by_vgprs: by_vgprs,
        vgpr_ceiling: file.most_vgprs(by_vgprs, footprint.wave_size),
    }
}
