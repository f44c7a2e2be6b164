//! The table of chips.
//!
//! The facts are those of the subtarget features in LLVM's `AMDGPU.td`, and the tests hold them against what
//! llvm-mc accepts and what llc emits for each chip.

use super::{CounterLimits, Hazard, RegisterFile, Target};
use crate::Feature;

/// 192 KiB for each SIMD.
const LARGE_FILE: RegisterFile = RegisterFile { vgprs: 1536, granule: 24 };
/// 128 KiB for each SIMD.
const SMALL_FILE: RegisterFile = RegisterFile { vgprs: 1024, granule: 16 };

const RDNA3: Target = Target {
    chip: "",
    features: Feature::empty(),
    register_file: SMALL_FILE,
    wave_slots: 16,
    counters: CounterLimits { loads: limit(6), stores: limit(6), lds: limit(6), scalar: limit(6) },
    hazards: Hazard::all(),
    is_assumed: false,
};

const RDNA3_5: Target = Target {
    features: Feature::SALU_FLOAT.union(Feature::DPP_SCALAR_SRC1),
    hazards: RDNA3.hazards.difference(Hazard::TRANS_USE.union(Hazard::MAD_OVERLAP)),
    ..RDNA3
};

/// The order is that of preference: the first chip of each generation is its default.
pub(super) const CHIPS: [Target; 9] = [
    Target { chip: "gfx1100", register_file: LARGE_FILE, ..RDNA3 },
    // Generic code has to run on all of these, so it gets the smaller file and every hazard.
    Target { chip: "gfx11-generic", ..RDNA3 },
    Target { chip: "gfx1101", register_file: LARGE_FILE, ..RDNA3 },
    Target { chip: "gfx1102", ..RDNA3 },
    Target { chip: "gfx1103", ..RDNA3 },
    Target { chip: "gfx1151", register_file: LARGE_FILE, ..RDNA3_5 },
    Target { chip: "gfx1150", ..RDNA3_5 },
    Target { chip: "gfx1152", ..RDNA3_5 },
    Target { chip: "gfx1153", ..RDNA3_5 },
];

/// The largest value of a counter that is this many bits wide.
const fn limit(bits: u32) -> u8 {
    let limit = (1 << bits) - 1;
    assert!(limit <= CounterLimits::HIGHEST);
    limit
}
