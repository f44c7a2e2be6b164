//! The `overlap-loads` pass: issues a load before the wave stalls on an earlier one.
//!
//! A load is hoisted within its region together with its *slice*, the instructions that compute its address. Where that
//! would overwrite a register that is still in use, [`rename`] finds another. A region keeps its old order unless the
//! cost model finds the new one faster.

mod rename;

use std::collections::VecDeque;

use wavesim_isa::{Class, Remark, WaveSize};

use self::rename::Hoist;
use super::effects::{Node, sees_inactive_lanes};
use super::liveness::Liveness;
use super::memory::{MemoryOrder, Obstacle, Queue};
use super::regions::{Region, pair, singles};
use super::units::Units;
use super::{Function, Item};
use crate::report::counted;

const LONGEST_REGION: usize = 512;
/// The most instructions that move with one load.
const LONGEST_SLICE: usize = 32;

impl Function {
    /// Runs the pass with a budget of VGPRs, and returns its summary and remarks.
    pub(super) fn overlap_loads(&mut self, budget: Option<u32>) -> (String, Vec<Remark>) {
        let before = self.vgprs();
        let budget = budget.unwrap_or_else(|| self.target.occupancy_step(before, self.wave_size)).max(before);
        self.strip_waits_and_fixes();
        let liveness = Liveness::of(self);
        let active = |(at, block): (usize, &super::Block)| -> Vec<Units> {
            liveness.points(at, &block.items).iter().map(|live| live.active).collect()
        };
        let live: Vec<Vec<Units>> = self.blocks.iter().enumerate().map(active).collect();
        let mut overlapper = Overlapper {
            wave: self.wave_size,
            order: MemoryOrder::of(self),
            usable: Units::first_vgprs(budget) | Units::SGPRS,
            hoisted: 0,
            remarks: Vec::new(),
        };
        let changed =
            self.edit_regions(LONGEST_REGION, |region| overlapper.region(&region, live[region.block][region.end]));
        self.restore_waits_and_fixes(|block| changed[block]);
        let loads = counted(overlapper.hoisted, "load");
        (format!("{loads} hoisted; {before} -> {} VGPRs, of a budget of {budget}", self.vgprs()), overlapper.remarks)
    }
}

struct Overlapper {
    wave: WaveSize,
    order: MemoryOrder,
    /// The registers within the budget.
    usable: Units,
    hoisted: usize,
    remarks: Vec<Remark>,
}

/// An instruction that has to wait for a load.
struct Stall {
    at: usize,
    /// The registers whose loads are outstanding when the instruction is reached.
    pending: Units,
}

impl Overlapper {
    /// Hoists the loads of one region, and returns its new code if that is faster.
    fn region(&mut self, region: &Region<'_>, live_out: Units) -> Option<Vec<Node>> {
        let wave = self.wave;
        let mut nodes: Vec<Node> = region.nodes.iter().flat_map(|node| singles(node, wave)).collect();
        let had_pairs = nodes.len() > region.nodes.len();
        let mut outcomes = Vec::new();
        // Scalar loads go first because the others often need their results. Vector memory loads gain more from spare
        // registers than LDS loads do.
        for class in [Class::ScalarLoad, Class::VmemLoad, Class::LdsLoad] {
            let loads =
                |nodes: &[Node]| (0..nodes.len()).filter(|&at| nodes[at].item.class() == class).collect::<Vec<_>>();
            // A hoist adds instructions, but leaves the later loads in their order.
            for turn in 0..loads(&nodes).len() {
                let at = loads(&nodes)[turn];
                let load = nodes[at].item.clone();
                outcomes.extend(self.hoist(&mut nodes, at, live_out).map(|outcome| (load, outcome)));
            }
        }
        if had_pairs {
            nodes = pair_neighbours(nodes, wave);
        }
        let moved = outcomes.iter().filter(|(_, outcome)| outcome.is_ok()).count();
        let is_faster = moved > 0 && region.clock.cost(&nodes) < region.clock.cost(region.nodes);
        self.hoisted += if is_faster { moved } else { 0 };
        outcomes.sort_by_key(|(load, _)| load.line);
        self.remarks.extend(outcomes.into_iter().map(|(load, outcome)| {
            let account = match outcome {
                Ok(account) if is_faster => account,
                Ok(_) => "stays: moving it would gain nothing".to_owned(),
                Err(reason) => format!("stays: {reason}"),
            };
            load.remark(format!("`{}` {account}", load.opcode().name()))
        }));
        is_faster.then_some(nodes)
    }

    /// Hoists the load at `load` above as many stalls as possible. Returns the text of a remark, which says what was
    /// done or why nothing was, or `None` if there is no stall above the load.
    fn hoist(&self, nodes: &mut Vec<Node>, load: usize, live_out: Units) -> Option<Result<String, String>> {
        let stalls = stalls(&nodes[..load], nodes[load].item.class());
        if stalls.is_empty() {
            return None;
        }
        let (hoists, mut reason) = self.possible_hoists(nodes, load, &stalls);
        // The longest move gains most, so it is tried first. A shorter one may still succeed, because it needs its
        // registers for less time.
        let tries = std::iter::successors(hoists.len().checked_sub(1), |&at| (at > 0).then_some(at / 2));
        for hoist in tries.map(|at| &hoists[at]) {
            match rename::apply(nodes, hoist, live_out, self.usable, self.wave) {
                Ok((edited, result)) => {
                    let renamed = result.map(|reg| format!(", into {reg}")).unwrap_or_default();
                    let account = format!("hoisted above {}{renamed}", nodes[hoist.to].item.describe());
                    *nodes = edited;
                    return Some(Ok(account));
                }
                Err(failure) => reason = failure.to_owned(),
            }
        }
        Some(Err(reason))
    }

    /// The stalls that dependences let the load pass, nearest first, and what stops it going further.
    fn possible_hoists(&self, nodes: &[Node], load: usize, stalls: &[Stall]) -> (Vec<Hoist>, String) {
        let mut needed = nodes[load].effects.reads;
        let mut slice = VecDeque::from([load]);
        let (mut hoists, mut stalls) = (Vec::new(), stalls.iter().rev().peekable());
        for (at, node) in nodes[..load].iter().enumerate().rev() {
            let concerned = MemoryOrder::concerns(&node.item);
            if let Some(obstacle) = concerned.then(|| self.order.obstacle(&node.item, &nodes[load].item)).flatten() {
                return (hoists, describe(obstacle, &node.item));
            }
            if node.effects.writes.intersects(&needed) {
                if concerned || sees_inactive_lanes(&node.item.instruction) || slice.len() == LONGEST_SLICE {
                    return (hoists, format!("its address comes from {}", node.item.describe()));
                }
                needed = node.effects.live_before(needed);
                slice.push_front(at);
            }
            if stalls.next_if(|stall| stall.at == at).is_some_and(|stall| !stall.pending.intersects(&needed)) {
                hoists.push(Hoist { to: at, slice: slice.clone().into() });
            }
        }
        (hoists, "its address needs an earlier load".to_owned())
    }
}

fn describe(obstacle: Obstacle, item: &Item) -> String {
    let why = match obstacle {
        Obstacle::Alias => "may write what it reads",
        Obstacle::Fence => "must come first, to keep memory in order",
        Obstacle::Count => "must come first, for a wait that counts both",
    };
    format!("{} {why}", item.describe())
}

/// The instructions in `nodes` that stall on a load whose latency is at least that of a load of `class`.
fn stalls(nodes: &[Node], class: Class) -> Vec<Stall> {
    let queues: &[Queue] = match class {
        Class::VmemLoad => &[Queue::Vmem],
        Class::LdsLoad => &[Queue::Vmem, Queue::Lds],
        _ => &[Queue::Vmem, Queue::Scalar],
    };
    let mut outstanding = vec![Vec::<Units>::new(); queues.len()];
    let (mut stalls, mut pending) = (Vec::new(), Units::default());
    for (at, node) in nodes.iter().enumerate() {
        let used = if Queue::Vmem.holds(&node.item) { node.effects.reads } else { node.effects.touched() };
        if used.intersects(&pending) {
            stalls.push(Stall { at, pending });
            for (&queue, loads) in queues.iter().zip(&mut outstanding) {
                let last = loads.iter().rposition(|results| results.intersects(&used));
                loads.drain(..last.map_or(0, |last| if queue == Queue::Scalar { loads.len() } else { last + 1 }));
            }
            pending = outstanding.iter().flatten().fold(Units::default(), |all, results| all | *results);
        }
        for (_, loads) in queues.iter().zip(&mut outstanding).filter(|(queue, _)| queue.holds(&node.item)) {
            loads.push(node.claims());
            pending |= node.claims();
        }
    }
    stalls
}

/// Pairs adjacent instructions for dual issue. The region's pairs were split so that their halves could be moved and
/// renamed.
fn pair_neighbours(nodes: Vec<Node>, wave: WaveSize) -> Vec<Node> {
    let mut paired: Vec<Node> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let independent = |last: &&mut Node| !last.effects.writes.intersects(&node.effects.touched());
        match paired.last_mut().filter(independent).and_then(|last| Some((pair(last, &node, wave).ok()?, last))) {
            Some((both, last)) => *last = both,
            None => paired.push(node),
        }
    }
    paired
}
