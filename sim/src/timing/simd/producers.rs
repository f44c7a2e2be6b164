//! Which VALU instructions a wave's registers and counters wait for.

use wavesim_isa::Reg;

use crate::intrinsics::prefetch;
use crate::timing::op::{Dependency, Op};

/// Numbers a SIMD's VALU instructions in the order of their issue.
pub(super) type Serial = u32;

/// The writes of VCC that are remembered.
const VCC_WRITES: usize = 8;

#[repr(C, align(64))]
pub(super) struct Producers {
    /// The wave's last four ordinary VALU instructions and its last four transcendentals, each with the latest first.
    /// They are packed in pairs and always stored so, which keeps the host's store forwarding working.
    recent: [u64; 4],
    /// The wave's latest VALU instruction of any kind that was not skipped.
    pub latest: Serial,
    /// The results of all statements before this index are long written, and the wave has not branched since that was
    /// noted. An instruction whose [`Op::last_producer`] is lower has no dependency to look up.
    pub unsettled_from: u32,
    /// The cycles that the wave's next VALU instruction needs beyond the usual to read its VGPRs.
    pub read_delay: u16,
    pub sgpr_writer: Serial,
    pub exec_writer: Serial,
    pub sgpr_reader: Serial,
    /// The latest first.
    pub vcc_writers: [Serial; VCC_WRITES],
    /// The instruction that last wrote each register.
    pub vgprs: [Serial; 256],
    scalars: [Serial; 128],
}

impl Default for Producers {
    fn default() -> Self {
        Self {
            recent: [0; _],
            latest: 0,
            unsettled_from: 0,
            read_delay: 0,
            sgpr_writer: 0,
            exec_writer: 0,
            sgpr_reader: 0,
            vgprs: [0; _],
            scalars: [0; _],
            vcc_writers: [0; _],
        }
    }
}

impl Producers {
    /// Prefetches what most instructions need: the entries of the first VGPRs and SGPRs.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.recent);
        prefetch(&self.vgprs[0]);
        prefetch(&self.scalars[..32]);
    }

    /// `s_delay_alu` counts an instruction that was skipped, though there is nothing to wait for.
    pub fn skip(&mut self, op: &Op) {
        self.push_recent(op.transcendental, 0);
    }

    /// The instruction that last wrote a scalar register.
    #[inline]
    pub fn of_scalar(&self, code: u8) -> Serial {
        match code & !1 {
            Reg::VCC => self.vcc_writers[0],
            Reg::EXEC => self.exec_writer,
            _ => self.scalars[usize::from(code & 127)],
        }
    }

    /// Notes an instruction as the producer of its VGPRs.
    #[inline(always)]
    pub fn note(&mut self, op: &Op, is_trans: bool, serial: Serial) {
        let vgprs = &mut self.vgprs;
        match op.written_pair {
            Some([first, last]) => (vgprs[usize::from(first)], vgprs[usize::from(last)]) = (serial, serial),
            None => note_each(vgprs, op, serial),
        }
        self.push_recent(is_trans, serial);
        self.latest = serial;
    }

    /// Notes the scalar registers that it reads and writes.
    #[inline]
    pub fn note_scalars(&mut self, op: &Op, serial: Serial) {
        if !op.scalar_reads.is_empty() || op.mask_read.is_some() {
            self.sgpr_reader = serial;
        }
        for &code in op.scalar_writes.iter() {
            match code & !1 {
                Reg::VCC => {}
                Reg::EXEC => self.exec_writer = serial,
                Reg::NULL => self.sgpr_writer = serial,
                _ => (self.sgpr_writer, self.scalars[usize::from(code & 127)]) = (serial, serial),
            }
        }
        if op.writes_vcc {
            self.vcc_writers = std::array::from_fn(|nth| if nth == 0 { serial } else { self.vcc_writers[nth - 1] });
        }
    }

    #[inline]
    fn push_recent(&mut self, is_trans: bool, serial: Serial) {
        let first = if is_trans { Dependency::FIRST_TRANS / 2 } else { 0 };
        let [newer, older] = [self.recent[first], self.recent[first + 1]];
        [self.recent[first], self.recent[first + 1]] = [newer << 32 | u64::from(serial), older << 32 | newer >> 32];
    }

    /// A recent instruction, by the index that [`Dependency::Vector`] holds.
    #[inline]
    pub fn recent(&self, place: usize) -> Serial {
        (self.recent[place / 2 % 4] >> (place % 2 * 32)) as Serial
    }
}

#[inline(never)]
fn note_each(vgprs: &mut [Serial; 256], op: &Op, serial: Serial) {
    op.vector_writes.iter().for_each(|&vgpr| vgprs[usize::from(vgpr)] = serial);
}
