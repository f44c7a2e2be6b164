//! Chooses the dual-issue (VOPD) pairs of a region, before it is ordered.
//!
//! The halves of a pair issue together, so what follows either one comes to follow all that the
//! other waits for. If one half feeds a load and the other needs an earlier load's result, the two
//! loads can no longer overlap. The guard refuses such a pair, unless the loads are serial anyway.

use std::fmt;

use wavesim_isa::{DualViolation, WaveSize};

use super::graph::{Edges, Set, members};
use crate::VopdGuard;
use crate::post_ra::effects::Node;
use crate::post_ra::regions::pair;

/// How many instructions apart the halves of a pair may start.
const REACH: usize = 32;
/// How many cycles one half may be held back for the other.
const LONGEST_DELAY: u32 = 16;

pub(super) struct Attempt {
    pub halves: [usize; 2],
    pub outcome: Result<Node, Refusal>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    Encoding(DualViolation),
    /// The second load would wait for the first.
    SerialisesLoads([usize; 2]),
    FarApart,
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
    /// For each node, given the pairs so far: all that must issue before it, and the loads that
    /// must have returned.
    after: Vec<Set>,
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

    /// Tries independent instructions that have dual forms, nearest first. `times` says when each
    /// would issue with no pairs.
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

    /// Both halves read before either writes, so `b` may overwrite what `a` reads.
    fn are_independent(&self, a: usize, b: usize) -> bool {
        let before_b = self.edges[b].all & !(self.edges[b].readers & 1 << a);
        let follows = |node: usize, other: usize| self.after[node] >> other & 1 != 0;
        !follows(a, b) && members(before_b).all(|node| node != a && !follows(node, a))
    }

    /// A load that `consumer` waits for, and one after `feeder` that would have to wait for it too.
    fn serialised_loads(&self, feeder: usize, consumer: usize) -> Option<[usize; 2]> {
        members(self.loads).filter(|&load| self.after[load] >> feeder & 1 != 0).find_map(|second| {
            let serial_anyway = match self.guard {
                VopdGuard::Result => self.awaits[second],
                // The fault: a load that merely has to *issue* first counts as one that has to return.
                VopdGuard::AnyPath => self.after[second],
                VopdGuard::Off => Set::MAX,
            };
            members(self.awaits[consumer] & !serial_anyway).next().map(|first| [first, second])
        })
    }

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
