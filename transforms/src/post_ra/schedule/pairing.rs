//! Chooses the dual-issue (VOPD) pairs of a region, before the region is scheduled.
//!
//! The halves of a pair issue together, so whatever depends on one half also comes to depend on the predecessors of the
//! other. If one half computes the address of a load and the other needs the result of an earlier load, the two loads
//! cannot overlap. The guard refuses such a pair, unless the second load has to wait for the first anyway.

use std::fmt;

use wavesim_isa::{DualViolation, WaveSize};

use super::graph::{Edges, Set, members};
use crate::VopdGuard;
use crate::post_ra::effects::Node;
use crate::post_ra::regions::pair;

/// How far apart two instructions may be in the original order and still be paired.
const REACH: usize = 32;
/// How many cycles one half may be held back for the other.
const LONGEST_DELAY: u32 = 16;

/// Two instructions that were considered for pairing, with the pair or the reason why there is none.
pub(super) struct Attempt {
    pub halves: [usize; 2],
    pub outcome: Result<Node, Refusal>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    Encoding(DualViolation),
    /// The second load would wait for the first.
    SerialisesLoads([usize; 2]),
    /// One half would be held back for more than [`LONGEST_DELAY`].
    FarApart,
    /// The pair is legal, but the schedule that was chosen does without it.
    NoFaster,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Refusal::Encoding(_) => "cannot be encoded",
            Refusal::SerialisesLoads(_) => "would serialise loads",
            Refusal::FarApart => "would hold one half back",
            Refusal::NoFaster => "would be no faster",
        })
    }
}

pub(super) struct Pairing<'a> {
    nodes: &'a [Node],
    edges: &'a [Edges],
    guard: VopdGuard,
    loads: Set,
    /// For each node, all the nodes that must issue before it, given the pairs so far.
    after: Vec<Set>,
    /// For each node, all the loads that must have returned before it issues.
    awaits: Vec<Set>,
}

impl<'a> Pairing<'a> {
    pub fn new(nodes: &'a [Node], edges: &'a [Edges], guard: VopdGuard) -> Self {
        let loads = nodes.iter().enumerate().fold(0, |loads, (at, node)| loads | Set::from(node.is_load()) << at);
        let (mut after, mut awaits) = (Vec::<Set>::new(), Vec::<Set>::new());
        for edges in edges {
            after.push(members(edges.all).fold(edges.all, |all, from| all | after[from]));
            awaits.push(members(edges.all).fold(edges.results & loads, |all, from| all | awaits[from]));
        }
        Self { nodes, edges, guard, loads, after, awaits }
    }

    /// Tries to pair independent instructions that have dual-issue forms, nearest first. `times` gives the cycle in
    /// which each would issue with no pairs.
    pub fn choose(mut self, times: &[u32], wave: WaveSize) -> Vec<Attempt> {
        let mut free: Vec<bool> = self.nodes.iter().map(has_dual_form).collect();
        let mut attempts = Vec::new();
        for (a, b) in (1..=REACH).flat_map(|distance| (0..).zip(distance..self.nodes.len())) {
            let has_x = self.nodes[a].item.opcode().can_be_dual_x() || self.nodes[b].item.opcode().can_be_dual_x();
            if !(free[a] && free[b] && has_x && self.are_independent(a, b)) {
                continue;
            }
            let outcome = pair(&self.nodes[a], &self.nodes[b], wave).map_err(Refusal::Encoding).and_then(|pair| {
                match self.serialised_loads(a, b).or_else(|| self.serialised_loads(b, a)) {
                    Some(loads) => Err(Refusal::SerialisesLoads(loads)),
                    None if self.guard == VopdGuard::Result && times[a].abs_diff(times[b]) > LONGEST_DELAY => {
                        Err(Refusal::FarApart)
                    }
                    None => Ok(pair),
                }
            });
            if outcome.is_ok() {
                (free[a], free[b]) = (false, false);
                self.fuse(a, b);
            }
            attempts.push(Attempt { halves: [a, b], outcome });
        }
        attempts
    }

    /// Whether `a` and the later `b` can issue together. Both halves read before either writes, so `b` may overwrite
    /// what `a` reads.
    fn are_independent(&self, a: usize, b: usize) -> bool {
        let before_b = self.edges[b].all & !(self.edges[b].readers & 1 << a);
        let follows = |node: usize, other: usize| self.after[node] >> other & 1 != 0;
        !follows(a, b) && members(before_b).all(|node| node != a && !follows(node, a))
    }

    /// Finds two loads that the pair would serialize: one that `consumer` waits for, and one that depends on `feeder`.
    fn serialised_loads(&self, feeder: usize, consumer: usize) -> Option<[usize; 2]> {
        members(self.loads).filter(|&load| self.after[load] >> feeder & 1 != 0).find_map(|second| {
            let serial_anyway = match self.guard {
                VopdGuard::Result => self.awaits[second],
                // This is the deliberate fault: a load that only has to issue first is treated as one that has to
                // return first.
                VopdGuard::AnyPath => self.after[second],
                VopdGuard::Off => Set::MAX,
            };
            members(self.awaits[consumer] & !serial_anyway).next().map(|first| [first, second])
        })
    }

    /// Updates the transitive dependences for a new pair.
    fn fuse(&mut self, a: usize, b: usize) {
        let both = 1 << a | 1 << b;
        let (after, awaits) = ((self.after[a] | self.after[b]) & !both, self.awaits[a] | self.awaits[b]);
        for node in 0..self.nodes.len() {
            if node == a || node == b {
                (self.after[node], self.awaits[node]) = (after, awaits);
            } else if self.after[node] & both != 0 {
                self.after[node] |= after | both;
                self.awaits[node] |= awaits;
            }
        }
    }
}

fn has_dual_form(node: &Node) -> bool {
    node.item.opcode().can_be_dual_y() && node.item.instruction.dual.is_none()
}
