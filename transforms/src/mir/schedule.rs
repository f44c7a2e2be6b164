//! The pre-RA scheduler, which issues loads early and fills stalls as far as register pressure allows.
//!
//! Each region between scheduling barriers is list-scheduled from the top, and source order breaks ties. A load, or an
//! instruction that a load depends on, moves ahead as long as that costs no occupancy. Any other instruction moves
//! ahead only to fill a stall, and only within the peak pressure of the source order.

use std::collections::BTreeSet;

use wavesim_isa::{Class, Flags, Opcode};
use wavesim_llvm::mir::{Function, Inst, Pseudo, Register};

use super::dependences::{Graph, Weight};
use super::flags;
use super::intervals::Intervals;
use super::pressure::PressureProfile;
use crate::post_ra::Pressure;

/// How many ready instructions of each kind are considered. The limit keeps scheduling linear in the size of the
/// region.
const WINDOW: usize = 32;
/// The VGPRs that are kept out of the budget, because the allocator loses some to gaps between tuples.
const SLACK: u32 = 4;
/// The SGPR pressure up to which loads are moved ahead.
const SGPR_BUDGET: u32 = 88;

/// Schedules every block, and returns the peak VGPR pressure of the source order.
pub fn run(function: &mut Function, vgpr_limit: u32) -> u32 {
    let intervals = Intervals::of(function);
    let profile = PressureProfile::of(function, &intervals, |_| true);
    let peak = profile.peak();
    let vgprs = function.target.occupancy_step(peak.vgprs, function.wave_size).min(vgpr_limit).saturating_sub(SLACK);
    let budgets = Budgets { for_loads: weight(Pressure { vgprs, sgprs: SGPR_BUDGET }), for_others: weight(peak) };
    for index in 0..function.blocks.len() {
        let mut order = Vec::new();
        for stretch in function.blocks[index].code.split_inclusive(is_barrier) {
            let (first, region) = (order.len(), stretch.split_last().filter(|(last, _)| is_barrier(last)));
            let region = region.map_or(stretch, |(_, region)| region);
            let graph = Graph::new(function, &intervals, region);
            order.extend(Scheduler::new(graph, region, &profile, budgets).run().into_iter().map(|at| first + at));
            order.extend(first + region.len()..first + stretch.len());
        }
        let mut old: Vec<Option<Inst>> = function.blocks[index].code.drain(..).map(Some).collect();
        function.blocks[index].code = order.into_iter().filter_map(|at| old[at].take()).collect();
    }
    function.renumber();
    flags::clear_undef_writes(function);
    peak.vgprs
}

/// Whether no instruction may be moved across this one.
fn is_barrier(inst: &Inst) -> bool {
    use Class::*;
    let sets_mode = inst.defs().any(|def| matches!(def.register, Register::Other(_)));
    let by_opcode = inst.opcode().is_some_and(|opcode| match opcode.class() {
        Control => opcode != Opcode::s_nop,
        Wait | Barrier | Message | CacheControl => true,
        _ => {
            opcode.has(Flags::RELATIVE)
                || matches!(opcode, Opcode::s_getreg_b32 | Opcode::s_getpc_b64 | Opcode::s_swappc_b64)
        }
    });
    let by_pseudo = matches!(inst.pseudo(), Some(Pseudo::Boundary | Pseudo::Fence | Pseudo::Call));
    by_opcode || by_pseudo || sets_mode || inst.is_terminator() || inst.writes_exec()
}

fn weight(pressure: Pressure) -> Weight {
    [2 * pressure.sgprs as i32, 2 * pressure.vgprs as i32]
}

/// The pressure up to which an instruction may be scheduled ahead of the source order.
#[derive(Clone, Copy)]
struct Budgets {
    for_loads: Weight,
    for_others: Weight,
}

struct Scheduler {
    graph: Graph,
    budgets: Budgets,
    /// For each position in the source order, how much the pressure has yet to rise before the region ends. An
    /// instruction that moves ahead must leave that much room.
    rise: Vec<Weight>,
    live: Weight,
    /// The nodes whose predecessors have all been scheduled. The second set has those that lead to a load, and the
    /// first has the rest.
    ready: [BTreeSet<usize>; 2],
    /// For each node, the cycle in which its operands are ready.
    available: Vec<u32>,
    cycle: u32,
}

impl Scheduler {
    fn new(graph: Graph, region: &[Inst], profile: &PressureProfile, budgets: Budgets) -> Self {
        let mut highest = [0, 0];
        let mut rise = vec![[0, 0]; region.len()];
        for (inst, rise) in region.iter().zip(&mut rise).rev() {
            let (at, before) = (weight(profile.at(inst)), weight(profile.before(inst)));
            highest = [0, 1].map(|file| highest[file].max(at[file]));
            *rise = [0, 1].map(|file| highest[file] - before[file]);
        }
        let mut ready = [BTreeSet::new(), BTreeSet::new()];
        for (at, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.waiting_for == 0) {
            ready[usize::from(node.leads_to_load)].insert(at);
        }
        let live = region.first().map_or([0, 0], |first| weight(profile.before(first)));
        Scheduler { graph, budgets, rise, live, ready, available: vec![0; region.len()], cycle: 0 }
    }

    fn run(mut self) -> Vec<usize> {
        std::iter::from_fn(|| {
            let next = self.choose()?;
            self.issue(next);
            Some(next)
        })
        .collect()
    }

    fn choose(&self) -> Option<usize> {
        let oldest = *self.ready.iter().filter_map(BTreeSet::first).min()?;
        let fits = |at: usize, budget: Weight| {
            let change = self.graph.pressure_change(at);
            (0..2).all(|file| {
                change[file] <= 0 || self.live[file] + change[file] + self.rise[oldest][file] <= budget[file]
            })
        };
        let window = |urgent: usize, budget| {
            self.ready[urgent].iter().copied().take(WINDOW).filter(move |&at| at == oldest || fits(at, budget))
        };
        let candidates = window(1, self.budgets.for_loads).chain(window(0, self.budgets.for_others));
        // Among the candidates that can issue soonest, this picks the first, so loads win ties.
        candidates.min_by_key(|&at| self.available[at].max(self.cycle))
    }

    fn issue(&mut self, at: usize) {
        let change = self.graph.pressure_change(at);
        self.live = [0, 1].map(|file| self.live[file] + change[file]);
        self.cycle = self.cycle.max(self.available[at]);
        self.ready[usize::from(self.graph.nodes[at].leads_to_load)].remove(&at);
        for (next, latency) in self.graph.take(at) {
            self.available[next] = self.available[next].max(self.cycle + latency);
            let node = &mut self.graph.nodes[next];
            node.waiting_for -= 1;
            if node.waiting_for == 0 {
                self.ready[usize::from(node.leads_to_load)].insert(next);
            }
        }
        self.cycle += 1;
    }
}
