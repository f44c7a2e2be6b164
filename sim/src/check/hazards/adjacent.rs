//! The hazards of two instructions that may not be neighbours, and of one that needs a neighbour.

use wavesim_isa::{Class, Format, Hazard, Opcode, Reg};

use crate::check::breach::{Breach, Doubt};
use crate::check::facts::Facts;
use crate::check::finding::Finding;
use crate::check::flow::join_lists;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Cmpx,
    Wmma { result: Reg },
}

/// The latest VALU instruction, if it is of a kind that limits the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Latest {
    at: u32,
    kind: Kind,
    across_call: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Adjacent {
    /// One on each path.
    latest: Vec<Latest>,
    /// On every path.
    after_nop: bool,
}

impl Adjacent {
    pub fn step(&mut self, facts: &Facts, found: &mut Vec<Finding>) {
        if facts.class.is_valu() {
            found.extend(self.latest.drain(..).filter_map(|latest| check_pair(latest, facts)));
            self.latest.extend(kind(facts).map(|kind| Latest { at: facts.at, kind, across_call: false }));
        } else if facts.calls_or_returns() {
            self.latest.iter_mut().for_each(|latest| latest.across_call = true);
        } else if facts.releases_vgprs() && !self.after_nop && facts.target.has_hazard(Hazard::DEALLOC_NOP) {
            found.push(facts.finding(Breach::DeallocWithoutNop));
        }
        self.after_nop = facts.opcode() == Opcode::s_nop;
    }

    pub fn join(&mut self, other: &Adjacent) -> bool {
        let loses_nop = self.after_nop && !other.after_nop;
        self.after_nop &= other.after_nop;
        join_lists(&mut self.latest, &other.latest, |&latest| Latest { at: 0, ..latest }, |_, _| false) || loses_nop
    }
}

fn kind(facts: &Facts) -> Option<Kind> {
    let (kind, hazard) = match facts.class {
        Class::Wmma => (Kind::Wmma { result: facts.instruction.dst.vgpr()? }, Hazard::WMMA_CHAIN),
        _ if facts.opcode().format() == Format::Vopc && facts.writes_exec() => (Kind::Cmpx, Hazard::CMPX_PERMLANE),
        _ => return None,
    };
    facts.target.has_hazard(hazard).then_some(kind)
}

fn check_pair(latest: Latest, facts: &Facts) -> Option<Finding> {
    use Opcode::{v_permlane16_b32, v_permlane64_b32, v_permlanex16_b32};
    let breach = match latest.kind {
        Kind::Cmpx if matches!(facts.opcode(), v_permlane16_b32 | v_permlanex16_b32 | v_permlane64_b32) => {
            Breach::CmpxPermlane { permlane: facts.opcode() }
        }
        Kind::Wmma { result } if facts.class == Class::Wmma => {
            let mut matrices = facts.instruction.src.iter().zip(['A', 'B']);
            let (_, matrix) = matrices.find(|(source, _)| source.reg().is_some_and(|reg| reg.overlaps(result)))?;
            Breach::WmmaChain { matrix, result }
        }
        _ => return None,
    };
    Some(facts.finding(breach).with_other(latest.at as usize).doubted(latest.across_call.then_some(Doubt::AcrossCall)))
}
