//! The dependences among the instructions of a region.

use wavesim_isa::set_bits;

use crate::post_ra::cost_model::latency;
use crate::post_ra::effects::Node;
use crate::post_ra::memory::{MemoryOrder, Queue};

/// A set of a region's instructions, a bit for each.
pub(super) type Set = u128;

pub(super) fn members(set: Set) -> impl Iterator<Item = usize> {
    set_bits(set as u64).chain(set_bits((set >> 64) as u64).map(|bit| 64 + bit))
}

/// The predecessors of one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    /// Every instruction that must issue before it.
    pub all: Set,
    /// The predecessors whose result it has to wait for.
    pub results: Set,
    /// The predecessors that are only anti-dependences: they read a register that it overwrites.
    pub readers: Set,
}

/// The edges into each node. All come from earlier nodes.
pub(super) fn dependences(nodes: &[Node], order: &MemoryOrder) -> Vec<Edges> {
    let claims: Vec<_> = nodes.iter().map(Node::claims).collect();
    let in_order: Vec<_> = nodes.iter().map(|node| MemoryOrder::concerns(&node.item)).collect();
    let edges_into = |to: usize| {
        let (later, mut edges) = (&nodes[to], Edges::default());
        let (mut read, mut overwritten) = (later.effects.reads, claims[to]);
        for (from, earlier) in nodes[..to].iter().enumerate().rev() {
            let (feeds, rewrites) = (claims[from].intersects(&read), claims[from].intersects(&overwritten));
            let lands_in_order = Queue::Vmem.holds(&earlier.item) && Queue::Vmem.holds(&later.item);
            let ordered = in_order[from] && in_order[to] && order.obstacle(&earlier.item, &later.item).is_some();
            let only_reads = earlier.effects.reads.intersects(&overwritten) && !(feeds || rewrites || ordered);
            edges.all |= Set::from(feeds || rewrites || ordered || only_reads) << from;
            edges.results |= Set::from(feeds || (rewrites && earlier.is_load() && !lands_in_order)) << from;
            edges.readers |= Set::from(only_reads) << from;
            // Earlier accesses to these registers are ordered through this write, and need no edge of their own.
            read -= claims[from];
            overwritten -= claims[from];
        }
        edges
    };
    (0..nodes.len()).map(edges_into).collect()
}

/// The height of each node: the latency of the longest chain of dependences that starts with it.
pub(super) fn heights(nodes: &[Node], edges: &[Edges]) -> Vec<u32> {
    let own = |node: &Node| if node.effects.writes.is_empty() { 1 } else { latency(node.item.class()) };
    let mut heights: Vec<u32> = nodes.iter().map(own).collect();
    for (to, edges) in edges.iter().enumerate().rev() {
        for from in members(edges.all) {
            let step = if edges.results >> from & 1 != 0 { own(&nodes[from]) } else { 1 };
            heights[from] = heights[from].max(heights[to] + step);
        }
    }
    heights
}
