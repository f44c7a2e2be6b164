//! The immediates of waits, delays and messages.

use crate::{Instruction, Opcode};

/// Message numbers of `s_sendmsg` and `s_sendmsg_rtn`.
pub mod message {
    pub const INTERRUPT: i32 = 1;
    pub const DEALLOC_VGPRS: i32 = 3;
    pub const GET_DOORBELL: i32 = 128;
    pub const GET_REALTIME: i32 = 131;
}

/// The most operations that a wait lets remain outstanding on each counter.
///
/// `dscnt` (LDS) and `kmcnt` (scalar memory and messages) come from gfx12 spellings; `lgkmcnt` is
/// their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wait {
    pub vmcnt: Option<u8>,
    pub vscnt: Option<u8>,
    pub lgkmcnt: Option<u8>,
    pub dscnt: Option<u8>,
    pub kmcnt: Option<u8>,
    pub expcnt: Option<u8>,
}

impl Wait {
    pub const ALL: Wait =
        Wait { vmcnt: Some(0), vscnt: Some(0), lgkmcnt: Some(0), dscnt: Some(0), kmcnt: Some(0), expcnt: Some(0) };

    /// The immediate of an `s_waitcnt` for `vmcnt`, `lgkmcnt` and `expcnt`.
    pub fn waitcnt_imm(&self) -> i32 {
        let field = |count: Option<u8>, (shift, width): (u32, u32)| {
            let all_ones = (1 << width) - 1;
            count.map_or(all_ones, |count| all_ones.min(count.into())) << shift
        };
        field(self.vmcnt, VMCNT) | field(self.lgkmcnt, LGKMCNT) | field(self.expcnt, EXPCNT)
    }
}

/// The position and the width of each field in the immediate of `s_waitcnt`.
const VMCNT: (u32, u32) = (10, 6);
const LGKMCNT: (u32, u32) = (4, 6);
const EXPCNT: (u32, u32) = (0, 3);

/// Reads a field of `width` bits at `shift`. All ones means that there is no wait on that counter.
fn count(imm: i32, shift: u32, width: u32) -> Option<u8> {
    let most = (1 << width) - 1;
    Some((imm >> shift & most) as u8).filter(|&count| i32::from(count) != most)
}

/// The fields of `s_waitcnt_depctr`: how many of each kind of operation may remain outstanding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DepCtr {
    pub va_vdst: Option<u8>,
    pub va_sdst: Option<u8>,
    pub va_ssrc: Option<u8>,
    pub vm_vsrc: Option<u8>,
    pub va_vcc: Option<u8>,
    pub sa_sdst: Option<u8>,
}

impl DepCtr {
    pub fn from_imm(imm: i32) -> Self {
        Self {
            va_vdst: count(imm, 12, 4),
            va_sdst: count(imm, 9, 3),
            va_ssrc: count(imm, 8, 1),
            vm_vsrc: count(imm, 2, 3),
            va_vcc: count(imm, 1, 1),
            sa_sdst: count(imm, 0, 1),
        }
    }
}

/// One dependency named by `s_delay_alu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Delay {
    None,
    /// On the Nth most recent VALU instruction, 1..=4.
    Valu(u8),
    /// On the Nth most recent transcendental, 1..=3.
    Trans(u8),
    FmaAccumulate,
    /// N cycles after a SALU instruction, 1..=3.
    Salu(u8),
}

/// `first` guards the next instruction, and `second` the one `skip` places after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DelayAlu {
    pub first: Delay,
    pub skip: u8,
    pub second: Delay,
}

impl DelayAlu {
    pub fn from_imm(imm: i32) -> Self {
        let delay = |id: i32| match (id & 15) as u8 {
            id @ 1..=4 => Delay::Valu(id),
            id @ 5..=7 => Delay::Trans(id - 4),
            8 => Delay::FmaAccumulate,
            id @ 9..=11 => Delay::Salu(id - 8),
            _ => Delay::None,
        };
        Self { first: delay(imm), skip: (imm >> 4 & 7) as u8, second: delay(imm >> 7) }
    }
}

impl Instruction {
    /// What this instruction waits for, if it is a wait on the memory counters.
    pub fn wait(&self) -> Option<Wait> {
        use Opcode::*;
        let none = Wait::default();
        let (low, high) = (count(self.imm, 0, 6), count(self.imm, 8, 6));
        Some(match self.opcode {
            s_waitcnt => {
                let [vmcnt, lgkmcnt, expcnt] =
                    [VMCNT, LGKMCNT, EXPCNT].map(|(shift, width)| count(self.imm, shift, width));
                Wait { vmcnt, lgkmcnt, expcnt, ..none }
            }
            s_waitcnt_vmcnt | s_wait_loadcnt => Wait { vmcnt: low, ..none },
            s_waitcnt_vscnt | s_wait_storecnt => Wait { vscnt: low, ..none },
            s_waitcnt_lgkmcnt => Wait { lgkmcnt: low, ..none },
            s_waitcnt_expcnt | s_wait_expcnt => Wait { expcnt: count(self.imm, 0, 3), ..none },
            s_wait_dscnt => Wait { dscnt: low, ..none },
            s_wait_kmcnt => Wait { kmcnt: count(self.imm, 0, 5), ..none },
            s_wait_loadcnt_dscnt => Wait { vmcnt: high, dscnt: low, ..none },
            s_wait_storecnt_dscnt => Wait { vscnt: high, dscnt: low, ..none },
            // Images are never executed, and gfx11 guards a memory instruction's sources itself.
            s_wait_samplecnt | s_wait_bvhcnt | s_wait_xcnt => none,
            s_wait_idle => Wait::ALL,
            _ => return None,
        })
    }
}
