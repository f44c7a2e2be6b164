//! The state of one wave.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use wavesim_isa::{Reg, WaveSize, set_bits};

use super::mode::Mode;

/// 32 lanes of one register. A wave64 has two rows for each VGPR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [u32; 32]);

impl Lanes {
    pub const ZERO: Lanes = Lanes([0; 32]);
    /// Each lane's own bit of a mask.
    pub const BIT: Lanes = {
        let (mut bits, mut lane) = ([0; 32], 0);
        while lane < 32 {
            bits[lane] = 1 << lane;
            lane += 1;
        }
        Lanes(bits)
    };

    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> u32) -> Lanes {
        let mut lanes = Lanes::ZERO;
        for lane in 0..32 {
            lanes[lane] = value(lane);
        }
        lanes
    }

    /// Copies the lanes that `mask` selects from `new`.
    #[inline(always)]
    pub fn update(&mut self, new: &Lanes, mask: u32) {
        if mask == u32::MAX {
            *self = *new;
            return;
        }
        rarely();
        // Without `black_box` the compiler recognises a select and emits masked stores, which are slow on AMD hosts. It
        // would also read `new` lane by lane, and so keep that in memory on the usual path too.
        let old = std::mem::replace(self, *new);
        let (one, bits, row) = std::hint::black_box((1, &Lanes::BIT, self));
        for lane in 0..32 {
            let keep = (mask & bits[lane]).min(1).wrapping_sub(one);
            row[lane] = old[lane] & keep | row[lane] & !keep;
        }
    }
}

/// Marks the path that calls it as unlikely.
#[cold]
#[inline(always)]
pub(super) fn rarely() {}

impl Deref for Lanes {
    type Target = [u32; 32];
    #[inline(always)]
    fn deref(&self) -> &[u32; 32] {
        &self.0
    }
}

impl DerefMut for Lanes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32; 32] {
        &mut self.0
    }
}

/// The lanes of a mask, lowest first.
#[inline(always)]
pub(crate) fn lanes_of(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    set_bits(mask.into())
}

/// Places in the scalar file beyond the real registers, so that a step can name any scalar by one byte.
/// Each is followed by its high half.
pub(crate) mod slot {
    pub const SCC: u8 = 128;
    pub const ALL_LANES: u8 = 130;
    /// Receives what is written to NULL.
    pub const DISCARD: u8 = 132;
    /// The lanes that the current DPP instruction writes.
    pub const DPP_LANES: u8 = 134;
    /// A wave64's mask result, held back until both passes have read their sources.
    pub const NEW_MASK: u8 = 136;
}

/// Where a wave's rows are: the VGPRs of lanes 0-31, those of lanes 32-63, then the temporaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: WaveSize,
    pub vgprs: usize,
}

impl Layout {
    #[inline(always)]
    pub fn row(self, vgpr: usize, half: usize) -> usize {
        half * self.vgprs + vgpr
    }

    pub fn register_rows(self) -> usize {
        self.size.halves() * self.vgprs
    }
}

bitflags::bitflags! {
    /// Things that a wave did which the user is told about afterwards.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Diagnostics: u8 {
        const LDS_OUT_OF_RANGE = 1;
        const WMMA_LANES_DIFFER = 1 << 1;
        const READ_CLOCK = 1 << 2;
        const READ_HARDWARE_ID = 1 << 3;
        const TORN_READ = 1 << 4;
        const SCRATCH_OUT_OF_RANGE = 1 << 5;
        const UNBOUND_BUFFER = 1 << 6;
    }
}

/// The registers of one wave.
#[derive(Clone, Debug)]
pub struct Wave {
    /// The scalar registers by operand code, followed by the [`slot`]s.
    pub(crate) scalars: [u32; 256],
    /// The VGPRs and the temporaries, as [`Layout`] places them.
    pub(crate) rows: Vec<Lanes>,
    /// The rows of the constants in the code that the wave is running.
    pub(crate) constants: Arc<[Lanes]>,
    pub(crate) layout: Layout,
    pub(crate) mode: Mode,
    pub(crate) diagnostics: Diagnostics,
}

impl Wave {
    pub(crate) fn new(layout: Layout) -> Self {
        let rows = vec![Lanes::ZERO; layout.register_rows()];
        let mut wave = Wave {
            scalars: [0; 256],
            rows,
            constants: Arc::default(),
            layout,
            mode: Mode::COMPILED,
            diagnostics: Diagnostics::empty(),
        };
        wave.set_pair(slot::ALL_LANES, u64::MAX);
        wave
    }

    /// Makes room for temporaries.
    pub(crate) fn reserve_rows(&mut self, rows: usize) {
        if rows > self.rows.len() {
            self.rows.reserve_exact(rows - self.rows.len());
            self.rows.resize(rows, Lanes::ZERO);
        }
    }

    /// Becomes a copy of `other`, apart from the temporaries.
    pub(crate) fn reset_to(&mut self, other: &Wave) {
        let (scalars, rows) = (usize::from(slot::ALL_LANES), self.layout.register_rows());
        self.scalars[..scalars].copy_from_slice(&other.scalars[..scalars]);
        self.rows[..rows].copy_from_slice(&other.rows[..rows]);
        self.mode = other.mode;
    }

    pub(crate) fn same_registers(&self, other: &Wave) -> bool {
        let (scalars, rows) = (usize::from(slot::ALL_LANES), self.layout.register_rows());
        self.scalars[..scalars] == other.scalars[..scalars] && self.rows[..rows] == other.rows[..rows]
    }

    /// A scalar register, by operand code.
    #[inline(always)]
    pub fn scalar(&self, code: u8) -> u32 {
        self.scalars[usize::from(code)]
    }

    /// Zero for a register or lane that the wave does not have.
    #[inline(always)]
    pub fn vgpr(&self, index: u8, lane: usize) -> u32 {
        let exists = usize::from(index) < self.layout.vgprs && lane < self.layout.size.lanes();
        if exists { self.row(index, lane / 32)[lane % 32] } else { 0 }
    }

    /// Lanes `32 * half..32 * half + 32` of a VGPR that the program names.
    #[inline(always)]
    pub fn lanes(&self, index: u8, half: usize) -> &[u32; 32] {
        self.row(index, half)
    }

    /// How many VGPRs the wave has.
    pub fn vgpr_count(&self) -> usize {
        self.layout.vgprs
    }

    #[inline(always)]
    pub fn exec(&self) -> u64 {
        self.mask(Reg::EXEC)
    }

    #[inline(always)]
    pub fn vcc(&self) -> u64 {
        self.mask(Reg::VCC)
    }

    #[inline(always)]
    fn mask(&self, first: u8) -> u64 {
        if self.layout.size == WaveSize::Wave64 { self.pair(first) } else { self.scalar(first).into() }
    }

    #[inline(always)]
    pub fn scc(&self) -> bool {
        self.scalar(slot::SCC) != 0
    }

    /// The MODE register.
    pub fn mode(&self) -> u32 {
        self.mode.0
    }

    #[inline(always)]
    pub(crate) fn pair(&self, first: u8) -> u64 {
        u64::from(self.scalar(first)) | u64::from(self.scalar(first.wrapping_add(1))) << 32
    }

    #[inline(always)]
    pub(crate) fn set_scalar(&mut self, code: u8, value: u32) {
        self.scalars[usize::from(code)] = value;
    }

    #[inline(always)]
    pub(crate) fn set_pair(&mut self, first: u8, value: u64) {
        self.set_scalar(first, value as u32);
        self.set_scalar(first.wrapping_add(1), (value >> 32) as u32);
    }

    #[inline(always)]
    pub(crate) fn exec_half(&self, half: usize) -> u32 {
        self.scalar(Reg::EXEC + half as u8)
    }

    #[inline(always)]
    pub(crate) fn row(&self, vgpr: u8, half: usize) -> &Lanes {
        &self.rows[self.layout.row(vgpr.into(), half)]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, vgpr: u8, half: usize) -> &mut Lanes {
        &mut self.rows[self.layout.row(vgpr.into(), half)]
    }

    #[inline(always)]
    pub(crate) fn two_rows_mut(&mut self, vgpr: u8, half: usize) -> &mut [Lanes; 2] {
        self.rows[self.layout.row(vgpr.into(), half)..]
            .first_chunk_mut()
            .expect("a wave has the VGPRs that its code names")
    }

    /// The VGPR `offset` places after `base`, if the wave has it.
    pub(crate) fn relative(&self, base: Option<u8>, offset: u32) -> Option<u8> {
        let index = u32::from(base?).wrapping_add(offset);
        ((index as usize) < self.layout.vgprs).then_some(index as u8)
    }

    pub(crate) fn set_vgpr(&mut self, vgpr: u8, lane: usize, value: u32) {
        self.row_mut(vgpr, lane / 32)[lane % 32] = value;
    }
}
