//! A VALU instruction reads the result of a transcendental that may still be in its unit.

use wavesim_isa::Reg;

use super::valu::{drains_valu, vgpr_sources};
use crate::check::breach::{Breach, Doubt};
use crate::check::facts::{Facts, share_bits};
use crate::check::finding::Finding;
use crate::check::flow::join_lists;

const MOST_VALUS_BETWEEN: u8 = 5;
const MOST_TRANSCENDENTALS_BETWEEN: u8 = 1;

/// A transcendental's result that is not yet safe to read, with counts of the instructions issued since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Window {
    at: u32,
    result: Reg,
    valus: u8,
    transcendentals: u8,
    across_call: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TransUse(Vec<Window>);

impl TransUse {
    pub fn step(&mut self, facts: &Facts, found: &mut Vec<Finding>) {
        if facts.class.is_valu() {
            found.extend(self.check(facts));
            self.0.retain_mut(|window| {
                window.valus += 1;
                window.transcendentals += u8::from(facts.class.is_transcendental());
                window.valus <= MOST_VALUS_BETWEEN && window.transcendentals <= MOST_TRANSCENDENTALS_BETWEEN
            });
            if let Some(result) = facts.instruction.dst.vgpr().filter(|_| facts.class.is_transcendental()) {
                self.0.push(Window { at: facts.at, result, valus: 0, transcendentals: 0, across_call: false });
            }
        } else if drains_valu(facts) {
            self.0.clear();
        } else if facts.calls_or_returns() {
            self.0.iter_mut().for_each(|window| window.across_call = true);
        }
    }

    pub fn join(&mut self, other: &TransUse) -> bool {
        join_lists(&mut self.0, &other.0, |&window| Window { at: 0, ..window }, |_, _| false)
    }

    fn check(&mut self, facts: &Facts) -> Option<Finding> {
        let is_read = |window: &Window| {
            facts.reads.touches(window.result) && vgpr_sources(facts).any(|source| share_bits(source, window.result))
        };
        let window = *self.0.iter().filter(|window| is_read(window)).min_by_key(|window| window.across_call)?;
        self.0.retain(|window| !is_read(window));
        let breach = Breach::TransUse { result: window.result, between: window.valus, needed: MOST_VALUS_BETWEEN + 1 };
        Some(
            facts
                .finding(breach)
                .with_other(window.at as usize)
                .doubted(window.across_call.then_some(Doubt::AcrossCall)),
        )
    }
}
