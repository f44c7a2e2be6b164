//! What the passes that reorder instructions have in common.

use std::ops::Range;

use wavesim_isa::{Format, Instruction, WaveSize};

use super::clock::Clock;
use super::effects::Node;
use super::memory::is_boundary;
use super::waits::pending_at_block_starts;
use super::{Function, Item};

/// A stretch of one block that runs under one EXEC and one mode, with no barrier in it.
pub(super) struct Region<'a> {
    pub nodes: &'a [Node],
    pub block: usize,
    /// Its place among the block's items.
    pub span: Range<usize>,
    /// As the region starts.
    pub clock: &'a Clock,
}

impl Function {
    /// Takes out whatever depends on the order of instructions.
    pub(super) fn loosen(&mut self) {
        self.forget_hints();
        self.strip_cures();
        self.relax_waits();
    }

    /// Puts back what [`loosen`](Self::loosen) took out.
    pub(super) fn finish(&mut self) {
        self.restore_waits();
        self.cure_hazards();
        self.form_clauses();
        self.insert_delays();
    }

    /// Replaces each region for which `edit` has a better version. Regions are cut at `longest`
    /// instructions, which keeps the work linear in the length of the program.
    pub(super) fn edit_regions(&mut self, longest: usize, mut edit: impl FnMut(Region<'_>) -> Option<Vec<Node>>) {
        let (wave, pending) = (self.wave_size, pending_at_block_starts(self));
        let stays = |node: &Node| is_boundary(&node.item, node.effects.writes_exec());
        for (at, (block, pending)) in self.blocks.iter_mut().zip(pending).enumerate() {
            let nodes: Vec<Node> = block.items.drain(..).map(|item| Node::new(item, wave)).collect();
            let (mut clock, mut start) = (Clock::new(pending), 0);
            for nodes in nodes.chunk_by(|a, b| !stays(a) && !stays(b)).flat_map(|run| run.chunks(longest)) {
                let span = start..start + nodes.len();
                start = span.end;
                let edited = if nodes.len() > 1 || nodes[0].item.instruction.dual.is_some() {
                    edit(Region { nodes, block: at, span, clock: &clock })
                } else {
                    None
                };
                for node in edited.as_deref().unwrap_or(nodes) {
                    clock.issue(node);
                    block.items.push(node.item.clone());
                }
            }
        }
    }
}

/// The halves of a dual-issue pair, in an order that has the same effect. Halves that exchange
/// registers have none.
pub(super) fn unpair(node: &Node, wave: WaveSize) -> Option<[Node; 2]> {
    let mut halves = node.item.instruction.operations().map(|instruction| Item { instruction, ..node.item.clone() });
    let [x, y] = [halves.next()?, halves.next()?].map(|item| Node::new(item, wave));
    let feeds = |a: &Node, b: &Node| a.effects.writes.intersects(&b.effects.reads);
    match (feeds(&x, &y), feeds(&y, &x)) {
        _ if [&x, &y].iter().any(|half| half.item.opcode().format() == Format::Vopd) => None,
        (false, _) => Some([x, y]),
        (true, false) => Some([y, x]),
        (true, true) => None,
    }
}

/// Two instructions as one pair, in whichever order the encoding allows.
pub(super) fn pair(a: &Node, b: &Node, wave: WaveSize) -> Result<Node, wavesim_isa::DualViolation> {
    let (x, y) = if a.item.opcode().can_be_dual_x() { (&a.item, &b.item) } else { (&b.item, &a.item) };
    let instruction = Instruction::pair(x.instruction, y.instruction, wave)?;
    let implicit_reads = [x, y].iter().flat_map(|half| half.implicit_reads.clone()).collect();
    Ok(Node::new(Item { implicit_reads, ..a.item.companion(instruction) }, wave))
}
