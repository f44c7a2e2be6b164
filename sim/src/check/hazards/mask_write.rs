//! Mask write, in wave64: a VALU instruction reads an SGPR as a lane mask, an ALU instruction
//! overwrites it, and an ALU instruction reads it, at any distance.
//!
//! Sets of SGPRs are bit masks by operand code.

use wavesim_isa::{Class, DepCtr, Flags, Reg, RegSet, Type};

use super::valu::depctr;
use crate::check::breach::{Breach, Counter, Doubt};
use crate::check::facts::{EXEC_BITS, Facts, scalar_bits};
use crate::check::finding::Finding;
use crate::check::flow::join_lists;

/// The SGPRs and VCC: not the trap temporaries, M0 or EXEC.
const TRACKED: u128 = (1 << Reg::TTMP) - 1;
const VCC_BITS: u128 = 3 << Reg::VCC;

fn is_drained(counter: Counter, wait: DepCtr) -> bool {
    let count = match counter {
        Counter::SaSdst => wait.sa_sdst,
        Counter::VaSdst => wait.va_sdst,
        Counter::VaVcc => wait.va_vcc,
        _ => None,
    };
    count == Some(0)
}

/// A write to SGPRs that were read as a lane mask, for which no wait has yet been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Overwrite {
    at: u32,
    sgprs: u128,
    /// The dependency counter that it is outstanding on.
    counter: Counter,
    doubt: Option<Doubt>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaskWrite {
    /// The SGPRs that have been read as a lane mask, and not written since.
    masks: u128,
    /// The masks after whose read no other VALU instruction has read an SGPR. Mesa counts only these.
    fresh_masks: u128,
    overwrites: Vec<Overwrite>,
}

impl MaskWrite {
    pub fn step(&mut self, facts: &Facts, found: &mut Vec<Finding>) {
        let (reads, writes) = (scalar_bits(&facts.reads), scalar_bits(&facts.writes));
        let is_alu = facts.class.is_valu() || facts.class.is_salu() || facts.class == Class::Branch;
        if is_alu {
            found.extend(self.check(facts, reads));
        }
        if let Some(wait) = depctr(facts) {
            self.overwrites.retain(|write| !is_drained(write.counter, wait));
        }
        let waits_unasked = facts.class.is_vmem() || facts.class == Class::ScalarLoad;
        for write in self.overwrites.iter_mut().filter(|write| waits_unasked || write.sgprs & writes != 0) {
            write.doubt.get_or_insert(Doubt::MayHaveBeenWaitedFor);
        }
        if is_alu && writes & self.masks != 0 {
            self.overwrite(facts, writes);
        }
        self.masks &= !writes;
        self.fresh_masks &= !writes;
        if facts.class.is_valu() && reads & !EXEC_BITS != 0 {
            self.fresh_masks = masks_read(facts) & TRACKED;
            self.masks |= self.fresh_masks;
        } else if facts.calls_or_returns() {
            // The hazard has no limit on distance, so tracking masks across calls would flag nearly every caller.
            (self.masks, self.fresh_masks) = (0, 0);
            self.overwrites.iter_mut().for_each(|write| write.doubt = Some(Doubt::AcrossCall));
        }
    }

    pub fn join(&mut self, other: &MaskWrite) -> bool {
        let grows = other.masks & !self.masks != 0 || other.fresh_masks & !self.fresh_masks != 0;
        self.masks |= other.masks;
        self.fresh_masks |= other.fresh_masks;
        join_lists(&mut self.overwrites, &other.overwrites, key, |_, _| false) || grows
    }

    fn overwrite(&mut self, facts: &Facts, writes: u128) {
        let counter = match facts.class.is_valu() {
            true if writes & VCC_BITS != 0 => Counter::VaVcc,
            true => Counter::VaSdst,
            false => Counter::SaSdst,
        };
        let (sgprs, doubt) = match writes & self.fresh_masks {
            0 => (writes & self.masks, Some(Doubt::MesaDisagrees)),
            fresh => (fresh, None),
        };
        let write = Overwrite { at: facts.at, sgprs, counter, doubt };
        self.overwrites.retain(|older| key(older) != key(&write));
        self.overwrites.push(write);
    }

    fn check(&mut self, facts: &Facts, reads: u128) -> Option<Finding> {
        let read = self.overwrites.iter().filter(|write| write.sgprs & reads != 0);
        let write = *read.min_by_key(|write| write.doubt.is_some())?;
        self.overwrites.retain(|write| write.sgprs & reads == 0);
        let mask = Reg::scalar(write.sgprs.trailing_zeros() as u8, write.sgprs.count_ones() as u8);
        let breach = Breach::MaskWrite { mask, counter: write.counter };
        Some(facts.finding(breach).with_other(write.at as usize).doubted(write.doubt))
    }
}

fn key(write: &Overwrite) -> Overwrite {
    Overwrite { at: 0, ..*write }
}

/// The mask of a select, the carry into an addition, or the VCC of `v_div_fmas`.
fn masks_read(facts: &Facts) -> u128 {
    let operands = facts.instruction.src.iter().zip(facts.opcode().info().src);
    let named: RegSet = operands.filter(|(_, ty)| **ty == Type::Mask).filter_map(|(source, _)| source.reg()).collect();
    scalar_bits(&named) | if facts.opcode().has(Flags::READS_VCC) { VCC_BITS } else { 0 }
}
