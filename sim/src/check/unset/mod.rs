//! Values that were never written, and that matter.
//!
//! Correct code copies, spills and masks unset bits all the time, so reading them proves nothing.
//! Instead a workgroup is run twice, in lockstep, with different garbage. The two runs differ in
//! exactly the bits that depend on it, through any instruction, and a finding is a difference in a
//! global store, an address or a branch. Only then is the pair run again to trace its origin.
//!
//! To bound the cost this is done only if [`filter`] leaves a doubt, and only for a [`Sample`] of
//! the workgroups.

mod filter;
mod origin;
mod twins;

use wavesim_isa::Program;

use super::facts::Facts;
use super::flow::Graph;
use crate::exec::Execution;
use crate::{FaultKind, Fill, Launch};
use origin::Unset;
use twins::Twins;

const MOST_GROUPS: usize = 6;

/// The workgroups to examine: those that were first to run a statement, and the last to run at all.
pub struct Sample {
    seen: Vec<bool>,
    first_to_reach: Vec<u64>,
    latest: u64,
}

impl Sample {
    pub fn new(statements: usize) -> Sample {
        Sample { seen: vec![false; statements], first_to_reach: Vec::new(), latest: 0 }
    }

    /// Notes that a workgroup has made a run from statement `first`.
    #[inline]
    pub fn ran(&mut self, group: u64, first: u32) {
        self.latest = group;
        if !std::mem::replace(&mut self.seen[first as usize], true) {
            self.add(group);
        }
    }

    fn add(&mut self, group: u64) {
        if self.first_to_reach.len() + 1 < MOST_GROUPS && !self.first_to_reach.contains(&group) {
            self.first_to_reach.push(group);
        }
    }
}

pub fn find(
    program: &Program,
    facts: &[Facts],
    graph: &Graph,
    launch: &Launch,
    sample: &Sample,
    execution: &Execution,
) -> Vec<Unset> {
    // What a fragment does not set is its input.
    if launch.fill == Fill::Zero || !program.entry.is_kernel() {
        return Vec::new();
    }
    if !filter::may_read_unset(program, facts, graph, launch, execution) {
        return Vec::new();
    }
    // The edges of a grid are where a workgroup has least to do.
    let last = if execution.fault.is_some() { sample.latest } else { launch.group_count().saturating_sub(1) };
    let groups = sample.first_to_reach.iter().copied().filter(|&group| group != last).chain([last]);
    // Zeros against ones shows any single bit; random bits show what those two would cancel.
    let [zeros, ones] = [Fill::Zero, Fill::Ones].map(|fill| Launch { fill, ..launch.clone() });
    let budget = budget(launch, execution);
    let examine = |group| {
        let mut pairs = [[launch, &zeros], [&ones, &zeros]].into_iter().map(|launches| Twins {
            program,
            facts,
            launches,
            group,
            budget,
        });
        pairs.find(Twins::differ).map_or_else(Vec::new, |twins| twins.trace())
    };
    groups.flat_map(examine).collect()
}

/// Whether these bytes of the arguments decide a store, an address or a branch of one workgroup.
pub fn arguments_matter(
    program: &Program,
    facts: &[Facts],
    launch: &Launch,
    bytes: std::ops::Range<u64>,
    group: u64,
    execution: &Execution,
) -> bool {
    let mut flipped = launch.clone();
    flipped.kernarg.resize(flipped.kernarg.len().max(bytes.end as usize), 0);
    flipped.kernarg[bytes.start as usize..bytes.end as usize].iter_mut().for_each(|byte| *byte = !*byte);
    Twins { program, facts, launches: [launch, &flipped], group, budget: budget(launch, execution) }.differ()
}

/// The instructions that one workgroup may take. On its own it may wait forever for another.
fn budget(launch: &Launch, execution: &Execution) -> u64 {
    const SPARE: u64 = 1 << 18;
    match execution.fault.as_ref().map(|fault| fault.kind) {
        Some(FaultKind::Budget | FaultKind::Deadlock | FaultKind::Cancelled) => SPARE,
        Some(_) => execution.instructions + SPARE,
        None => execution.instructions / launch.group_count().max(1) * launch.group_count().min(16) + SPARE,
    }
}
