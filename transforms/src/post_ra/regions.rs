//! Splits blocks into scheduling regions, and holds the other steps that the reordering passes share.

use wavesim_isa::{Format, Instruction, WaveSize};

use super::cost_model::Clock;
use super::effects::Node;
use super::memory::is_boundary;
use super::waits::pending_at_block_starts;
use super::{Function, Item, hints};

/// A part of a block within which instructions may be reordered. It has no barrier, and no change of EXEC or MODE.
pub(super) struct Region<'a> {
    pub nodes: &'a [Node],
    pub block: usize,
    /// The position in the block just after the region's last item.
    pub end: usize,
    /// The state of the cost model at the start of the region.
    pub clock: &'a Clock,
}

impl Function {
    /// Removes the waits and hazard fixes, which depend on the order of instructions. Waits that order memory stay.
    pub(super) fn strip_waits_and_fixes(&mut self) {
        self.hints_to_annotations();
        self.strip_hazard_fixes();
        self.relax_waits();
    }

    /// Inserts the waits and hazard fixes that the new order needs, and new clauses and delays in the `changed` blocks.
    pub(super) fn restore_waits_and_fixes(&mut self, changed: impl Fn(usize) -> bool) {
        self.restore_waits();
        self.fix_hazards();
        for (_, block) in self.blocks.iter_mut().enumerate().filter(|&(at, _)| changed(at)) {
            hints::renew(&mut block.items, self.wave_size);
        }
    }

    /// Replaces each region for which `edit` has a better version. Regions are cut at `longest`
    /// instructions, which keeps the work linear in the length of the program. Returns which blocks changed.
    pub(super) fn edit_regions(
        &mut self,
        longest: usize,
        mut edit: impl FnMut(Region<'_>) -> Option<Vec<Node>>,
    ) -> Vec<bool> {
        let mut changed = vec![false; self.blocks.len()];
        let (wave, pending) = (self.wave_size, pending_at_block_starts(self));
        let stays = |node: &Node| is_boundary(&node.item, node.effects.writes_exec());
        for (at, (block, pending)) in self.blocks.iter_mut().zip(pending).enumerate() {
            let nodes: Vec<Node> = block.items.drain(..).map(|item| Node::new(item, wave)).collect();
            let (mut clock, mut end) = (Clock::new(pending), 0);
            for nodes in nodes.chunk_by(|a, b| !stays(a) && !stays(b)).flat_map(|run| cut(run, longest)) {
                end += nodes.len();
                let edited =
                    if stays(&nodes[0]) { None } else { edit(Region { nodes, block: at, end, clock: &clock }) };
                changed[at] |= edited.is_some();
                for node in edited.as_deref().unwrap_or(nodes) {
                    clock.issue(node);
                    block.items.push(node.item.clone());
                }
            }
        }
        changed
    }
}

/// Cuts `nodes` into pieces of at most `longest` operations. A dual-issue pair counts as two.
fn cut(mut nodes: &[Node], longest: usize) -> impl Iterator<Item = &[Node]> {
    std::iter::from_fn(move || {
        let mut operations = 0;
        let fits = |node: &&Node| {
            operations += node.item.instruction.operations().count();
            operations <= longest
        };
        let length = nodes.iter().take_while(fits).count();
        nodes.split_off(..length).filter(|piece| !piece.is_empty())
    })
}

/// Splits a dual-issue pair into two instructions, in an order that has the same effect. A pair stays whole if each
/// half overwrites a source of the other, or if one half exists only in pairs. Any other instruction is returned as it
/// is.
pub(super) fn singles(node: &Node, wave: WaveSize) -> Vec<Node> {
    if node.item.instruction.dual.is_none() {
        return vec![node.clone()];
    }
    let half = |instruction| Node::new(Item { instruction, ..node.item.clone() }, wave);
    let mut halves: Vec<Node> = node.item.instruction.operations().map(half).collect();
    let first_feeds_second = |halves: &[Node]| halves[0].effects.writes.intersects(&halves[1].effects.reads);
    if first_feeds_second(&halves) {
        halves.reverse();
    }
    let exists_only_paired = halves.iter().any(|half| half.item.opcode().format() == Format::Vopd);
    if exists_only_paired || first_feeds_second(&halves) { vec![node.clone()] } else { halves }
}

/// Two instructions as one pair, in whichever order the encoding allows.
pub(super) fn pair(a: &Node, b: &Node, wave: WaveSize) -> Result<Node, wavesim_isa::DualViolation> {
    let (x, y) = if a.item.opcode().can_be_dual_x() { (&a.item, &b.item) } else { (&b.item, &a.item) };
    let instruction = Instruction::pair(x.instruction, y.instruction, wave)?;
    let implicit_reads = [x, y].iter().flat_map(|half| half.implicit_reads.clone()).collect();
    Ok(Node::new(Item { implicit_reads, ..a.item.derived(instruction) }, wave))
}
