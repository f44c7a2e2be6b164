//! The `schedule` pass: a post-RA list scheduler that forms dual-issue pairs and orders instructions to hide latency.
//!
//! It renames no register, so it never needs more of them. With the default `vopd-guard`, a region keeps its old order
//! unless the cost model finds the new one faster. The other guards exist to show a bad schedule, so they skip that
//! test.

mod graph;
mod pairing;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wavesim_isa::{PassReport, Remark, WaveSize};

use super::cost_model::Clock;
use super::effects::Node;
use super::memory::MemoryOrder;
use super::regions::{Region, singles};
use super::{Function, Item};
use crate::report::counted;
use crate::{Pass, Schedule, VopdGuard};
use graph::{Edges, Set};
use pairing::{Attempt, Pairing, Refusal};

/// A region has at most as many instructions as a [`Set`] has bits.
const LONGEST_REGION: usize = Set::BITS as usize;
/// The cost model is assumed to be off by one cycle for every this many instructions.
const INSTRUCTIONS_PER_CYCLE_OF_ERROR: usize = 6;

impl Function {
    /// Schedules the code, and then gives it its waits, hazard fixes, clauses and delays.
    pub fn schedule(&mut self, options: Schedule) -> PassReport {
        self.strip_waits_and_fixes();
        let mut scheduler =
            Scheduler { options, wave: self.wave_size, order: MemoryOrder::of(self), tally: Tally::default() };
        let changed = self.edit_regions(LONGEST_REGION, |region| scheduler.region(&region));
        let had_hints = self.has_hints();
        self.restore_waits_and_fixes(|block| changed[block] || !had_hints);
        let summary = scheduler.tally.summary();
        PassReport { pass: Pass::Schedule(options).to_string(), summary, remarks: scheduler.tally.remarks }
    }
}

struct Scheduler {
    options: Schedule,
    wave: WaveSize,
    order: MemoryOrder,
    tally: Tally,
}

impl Scheduler {
    /// Schedules one region. Returns `None` if its code stays the same.
    fn region(&mut self, &Region { nodes, clock, .. }: &Region<'_>) -> Option<Vec<Node>> {
        let singles: &[Node] = &nodes.iter().flat_map(|node| singles(node, self.wave)).collect::<Vec<_>>();
        let original = if self.options.vopd { nodes } else { singles };
        let edges = graph::dependences(singles, &self.order);
        let (mut best, times) = list_schedule(singles, &edges, &[], clock);
        let mut attempts = Vec::new();
        if self.options.vopd && self.wave == WaveSize::Wave32 {
            attempts = Pairing::new(singles, &edges, self.options.guard).choose(&times, self.wave);
        }
        let is_careful = self.options.guard == VopdGuard::Result || !self.options.vopd;
        let rank = |nodes: &[Node]| (clock.cost(nodes), nodes.len());
        if attempts.iter().any(|attempt| attempt.outcome.is_ok()) {
            let (paired, _) = list_schedule(singles, &edges, &attempts, clock);
            if !is_careful || rank(&paired) <= rank(&best) {
                best = paired;
            }
        }
        // The cost model is rough, so a new order that saves no instruction must win by more than the model's likely
        // error.
        let margin =
            if best.len() < original.len() { 0 } else { (original.len() / INSTRUCTIONS_PER_CYCLE_OF_ERROR) as u32 };
        if is_careful && rank(original) <= (clock.cost(&best) + margin, best.len()) {
            best = original.to_vec();
        }
        for attempt in &mut attempts {
            let is_kept = |pair: &Node| best.iter().any(|node| same_operations(node, pair));
            if attempt.outcome.as_ref().is_ok_and(|pair| !is_kept(pair)) {
                attempt.outcome = Err(Refusal::NoFaster);
            }
        }
        self.tally.record(singles, &attempts);
        let instructions = |nodes: &[Node]| nodes.iter().map(|node| node.item.instruction).collect::<Vec<_>>();
        let is_new = instructions(&best) != instructions(nodes);
        self.tally.reordered += usize::from(is_new);
        is_new.then_some(best)
    }
}

fn same_operations(a: &Node, b: &Node) -> bool {
    let (a, b) = (&a.item.instruction, &b.item.instruction);
    a.dual.is_some() && a.operations().all(|half| b.operations().any(|other| other == half))
}

/// An instruction or a dual-issue pair that has not been scheduled yet.
struct Candidate<'a> {
    node: &'a Node,
    members: Set,
    /// The instructions that must issue before it.
    after: Set,
    height: u32,
}

/// Repeatedly picks the candidate that can issue soonest, and the one of the greatest height in a tie. Returns the new
/// order, and the cycle in which each of `nodes` issues.
fn list_schedule(nodes: &[Node], edges: &[Edges], attempts: &[Attempt], clock: &Clock) -> (Vec<Node>, Vec<u32>) {
    let heights = graph::heights(nodes, edges);
    let single =
        |at: usize| Candidate { node: &nodes[at], members: 1 << at, after: edges[at].all, height: heights[at] };
    let mut waiting: Vec<_> = (0..nodes.len()).map(single).collect();
    for Attempt { halves: [a, b], outcome } in attempts {
        if let Ok(node) = outcome {
            let members = 1 << a | 1 << b;
            let after = (edges[*a].all | edges[*b].all) & !members;
            waiting[*a] = Candidate { node, members, after, height: heights[*a].max(heights[*b]) };
            waiting[*b].members = 0;
        }
    }
    waiting.retain(|candidate| candidate.members != 0);

    let (mut clock, mut issued) = (clock.clone(), 0);
    let (mut order, mut times) = (Vec::with_capacity(waiting.len()), vec![0; nodes.len()]);
    while !waiting.is_empty() {
        let ready = waiting.iter().enumerate().filter(|(_, candidate)| candidate.after & !issued == 0);
        let best = ready.min_by_key(|(_, candidate)| (clock.earliest(candidate.node), Reverse(candidate.height)));
        let next = waiting.remove(best.expect("pairing makes no cycle").0);
        let time = clock.issue(next.node);
        graph::members(next.members).for_each(|member| times[member] = time);
        issued |= next.members;
        order.push(next.node.clone());
    }
    (order, times)
}

/// The totals and remarks for the pass's report.
#[derive(Default)]
struct Tally {
    reordered: usize,
    formed: usize,
    /// The number of pairs that were refused for each reason.
    refused: BTreeMap<String, usize>,
    remarks: Vec<Remark>,
}

impl Tally {
    fn record(&mut self, nodes: &[Node], attempts: &[Attempt]) {
        let mut attempts: Vec<_> = attempts.iter().collect();
        attempts.sort_by_key(|attempt| attempt.halves);
        for Attempt { halves, outcome } in attempts {
            let [a, b]: [&Item; 2] = halves.map(|half| &nodes[half].item);
            let verdict = match outcome {
                Ok(_) => "formed".to_owned(),
                Err(Refusal::Encoding(violation)) => format!("refused: {violation}"),
                Err(Refusal::SerialisesLoads(loads)) => {
                    let [first, second] = loads.map(|load| nodes[load].item.describe());
                    format!("refused: {second} would wait for the result of {first}")
                }
                Err(refusal) => format!("refused: it {refusal}"),
            };
            match outcome {
                Ok(_) => self.formed += 1,
                Err(refusal) => *self.refused.entry(refusal.to_string()).or_default() += 1,
            }
            self.remarks.push(a.remark(format!("pair of `{}` and {} {verdict}", a.opcode().name(), b.describe())));
        }
    }

    fn summary(&self) -> String {
        let refused: usize = self.refused.values().sum();
        let reasons: Vec<_> = self.refused.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", ")) };
        let (regions, tried) = (counted(self.reordered, "region"), counted(self.formed + refused, "pair"));
        format!("{regions} changed; {tried} tried, {} formed, {refused} refused{reasons}", self.formed)
    }
}
