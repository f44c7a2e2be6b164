//! Partial forwarding, in wave64: a VALU instruction writes a VGPR, a SALU instruction writes EXEC,
//! a VALU instruction writes another VGPR, and a third reads both.
//!
//! LLVM looks only at the latest write of each whole operand, and takes the latest of those as the
//! second write. A match that it would pass over for that reason is a warning.

use wavesim_isa::{Part, Reg, RegSet};

use super::valu::{drains_valu, vgpr_sources};
use crate::check::breach::{Breach, Doubt};
use crate::check::facts::{Facts, share_bits, singles};
use crate::check::finding::Finding;
use crate::check::flow::join_lists;

const MOST_VALUS_BETWEEN_WRITES: u8 = 2;
const MOST_VALUS_BEFORE_READ: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Write {
    at: u32,
    reg: Reg,
    /// The registers that VALU instructions have written since this write.
    since: RegSet,
}

/// A partial match of the hazard's sequence, which a later read could complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pattern {
    first: Write,
    exec_written: bool,
    second: Option<Write>,
    /// The number of VALU instructions since the later of the writes.
    valus: u8,
    across_call: bool,
}

impl Pattern {
    /// Counts a VALU instruction, and says whether the pattern can still be completed.
    fn pass(&mut self, facts: &Facts) -> bool {
        self.valus += 1;
        let mut overwritten = false;
        for write in std::iter::once(&mut self.first).chain(&mut self.second) {
            write.since |= facts.writes;
            overwritten |= facts.instruction.dst.reg().is_some_and(|dst| covers(dst, write.reg));
        }
        let most = if self.second.is_some() { MOST_VALUS_BEFORE_READ } else { MOST_VALUS_BETWEEN_WRITES };
        self.valus <= most && !overwritten
    }

    fn check(&self, facts: &Facts) -> Option<Finding> {
        let (first, second) = (self.first, self.second?);
        let operands_from = |write: Write| vgpr_sources(facts).filter(move |&source| share_bits(source, write.reg));
        operands_from(first).next().and(operands_from(second).next())?;
        let llvm_agrees = operands_from(first).any(|operand| !first.since.touches(operand))
            && !vgpr_sources(facts).any(|source| second.since.touches(source));
        let breach = Breach::PartialForwarding { before_exec: first.reg, after_exec: second.reg };
        let doubt = self.across_call.then_some(Doubt::AcrossCall).or((!llvm_agrees).then_some(Doubt::LlvmDisagrees));
        Some(facts.finding(breach).with_other(first.at as usize).doubted(doubt))
    }
}

fn covers(written: Reg, single: Reg) -> bool {
    written.overlaps(single) && (written.part == Part::Whole || written.part == single.part)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Forwarding(Vec<Pattern>);

impl Forwarding {
    pub fn step(&mut self, facts: &Facts, found: &mut Vec<Finding>) {
        if facts.class.is_valu() {
            found.extend(self.0.iter().filter_map(|pattern| pattern.check(facts)).min_by_key(|found| found.severity));
            self.extend_patterns(facts);
        } else if drains_valu(facts) {
            self.0.clear();
        } else if facts.class.is_salu() && facts.writes_exec() {
            self.0.iter_mut().for_each(|pattern| pattern.exec_written = true);
        } else if facts.calls_or_returns() {
            self.0.iter_mut().for_each(|pattern| pattern.across_call = true);
        }
    }

    fn extend_patterns(&mut self, facts: &Facts) {
        let mut begun = Vec::new();
        for reg in facts.written_vgprs().flat_map(singles) {
            let write = Write { at: facts.at, reg, since: RegSet::default() };
            let awaiting_it = |pattern: &&Pattern| pattern.exec_written && pattern.second.is_none();
            for &pattern in self.0.iter().filter(awaiting_it).filter(|pattern| !covers(reg, pattern.first.reg)) {
                let first = Write { since: pattern.first.since | facts.writes, ..pattern.first };
                begun.push(Pattern { first, second: Some(write), valus: 0, ..pattern });
            }
            begun.push(Pattern { first: write, exec_written: false, second: None, valus: 0, across_call: false });
        }
        self.0.retain_mut(|pattern| pattern.pass(facts));
        self.0.append(&mut begun);
    }

    pub fn join(&mut self, other: &Forwarding) -> bool {
        let key = |p: &Pattern| (p.first.reg, p.second.map(|write| write.reg), p.exec_written, p.valus, p.across_call);
        join_lists(&mut self.0, &other.0, key, |known, other| {
            let before = *known;
            known.first.since |= other.first.since;
            if let (Some(known), Some(other)) = (&mut known.second, other.second) {
                known.since |= other.since;
            }
            *known != before
        })
    }
}
