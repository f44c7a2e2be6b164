//! The hazards that a chip leaves to software. Its target says which of them it has.
//!
//! Each is a pattern of instructions in one wave, and its state is the set of patterns begun and not
//! yet expired. Windows count VALU instructions, never cycles; a dual-issue pair is one. Compilers
//! look for hazards within one function only, and their code is in wide use, so one that spans a
//! call is only a warning.

mod adjacent;
mod forwarding;
mod mask_write;
mod trans_use;
mod valu;

use wavesim_isa::{Hazard, WaveSize};

use super::facts::Facts;
use super::finding::Finding;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hazards {
    trans_use: trans_use::TransUse,
    adjacent: adjacent::Adjacent,
    forwarding: forwarding::Forwarding,
    mask_write: mask_write::MaskWrite,
}

impl Hazards {
    pub fn step(&mut self, facts: &Facts, found: &mut Vec<Finding>) {
        let has = |hazard| facts.target.has_hazard(hazard);
        let is_wave64 = facts.wave_size == WaveSize::Wave64;
        if has(Hazard::TRANS_USE) {
            self.trans_use.step(facts, found);
        }
        self.adjacent.step(facts, found);
        if is_wave64 && has(Hazard::PARTIAL_FORWARDING) {
            self.forwarding.step(facts, found);
        }
        if is_wave64 && has(Hazard::MASK_WRITE) {
            self.mask_write.step(facts, found);
        }
    }

    pub fn join(&mut self, other: &Hazards) -> bool {
        self.trans_use.join(&other.trans_use)
            | self.adjacent.join(&other.adjacent)
            | self.forwarding.join(&other.forwarding)
            | self.mask_write.join(&other.mask_write)
    }
}
