//! Hoists a load and its slice, renaming the registers that they would overwrite too early.
//!
//! Later readers are changed to read the new register. Some cannot be, such as an accumulator, or a reader of a whole
//! VGPR of which only one half was renamed. For those the value is copied back just before the read. EXEC does not
//! change within a region, so the inactive lanes keep their values.

use wavesim_isa::{File, Flags, Instruction, Opcode, Operand, Part, Reg, WaveSize};

use crate::post_ra::Item;
use crate::post_ra::effects::{Node, sees_inactive_lanes};
use crate::post_ra::units::Units;

/// A planned move of a load and its slice to just before position `to`.
pub(super) struct Hoist {
    pub to: usize,
    /// The positions of the inpub(super) structions that move, in ascending order. The last is the load.
    pub slice: Vec<usize>,
}

/// Why a hoist cannot be done.
type Failure = &'static str;

/// Performs `hoist`, using only free registers in `usable`. Returns the region's new code, and the load's new
/// destination if it was renamed.
pub(super) fn apply(
    nodes: &[Node],
    hoist: &Hoist,
    live_out: Units,
    usable: Units,
    wave: WaveSize,
) -> Result<(Vec<Node>, Option<Reg>), Failure> {
    let mut live = vec![live_out; nodes.len() + 1];
    for (at, node) in nodes.iter().enumerate().skip(hoist.to).rev() {
        live[at] = node.effects.live_before(live[at + 1]);
    }
    let load = hoist.load();
    let clashing = clashes(nodes, hoist, live[load + 1]);
    if !(clashing - Units::VGPRS - Units::SGPRS).is_empty() {
        return Err("its address needs VCC, SCC or M0, which is in use");
    }
    let runs = runs_to_rename(nodes, hoist, clashing, wave);
    let end = end_of_use(nodes, hoist, runs.iter().copied().collect(), &live);
    let busy = nodes[hoist.to..end].iter().fold(live[hoist.to], |busy, node| busy | node.effects.touched());
    let map = Map::allocate(&runs, usable - busy.widened()).ok_or("no register is free within the budget")?;
    let result = nodes[load].item.instruction.dst.reg().and_then(|reg| map.translate(reg));

    let mut renamer = Renamer { map, wave, moved: Units::default(), stale: Units::default() };
    let (mut edited, mut rest) = (nodes[..hoist.to].to_vec(), Vec::new());
    for (at, node) in nodes.iter().enumerate().take(end).skip(hoist.to) {
        if hoist.slice.contains(&at) {
            renamer.emit_hoisted(node, &mut edited)?;
        } else {
            let later = hoist.slice.iter().filter(|&&member| member > at);
            let lost = later.fold(Units::default(), |lost, &member| lost | nodes[member].claims());
            if (node.effects.reads & renamer.moved).intersects(&lost) {
                return Err("its address passes through a value that other instructions need");
            }
            renamer.emit_in_place(node, &mut rest);
        }
    }
    let owed = renamer.stale & live[end];
    let is_read = nodes[load + 1..end].iter().any(|node| node.effects.reads.intersects(&nodes[load].effects.writes));
    if owed.intersects(&nodes[load].effects.writes) && !is_read {
        return Err("its result is for later code, which expects it in this register");
    }
    renamer.copy_back(owed, &nodes[load].item, &mut rest);
    edited.append(&mut rest);
    edited.extend_from_slice(&nodes[end..]);
    Ok((edited, result))
}

impl Hoist {
    fn load(&self) -> usize {
        self.slice[self.slice.len() - 1]
    }
}

/// The units that the slice may not write from its new position, because another instruction would then read the wrong
/// value or wait for the load.
fn clashes(nodes: &[Node], hoist: &Hoist, live_after: Units) -> Units {
    let load = hoist.load();
    let mut clashing = Units::default();
    let written = hoist.slice.iter().fold(Units::default(), |all, &member| all | nodes[member].effects.writes);
    // These are the units whose value at the current instruction differs between the old order and the new.
    let mut differing = written;
    for (at, node) in nodes.iter().enumerate().take(load + 1).skip(hoist.to) {
        let writes = node.effects.writes;
        if hoist.slice.contains(&at) {
            let later = hoist.slice.iter().filter(|&&member| member > at);
            let rewritten = later.fold(Units::default(), |all, &member| all | nodes[member].effects.writes);
            let skipped = (hoist.to..at).filter(|other| !hoist.slice.contains(other));
            let overwritten = skipped.fold(Units::default(), |all, other| all | nodes[other].effects.writes);
            differing = (differing - writes) | (writes & (rewritten | overwritten));
        } else {
            clashing |= node.effects.reads & differing;
            differing -= writes;
            if node.effects.touched().intersects(&nodes[load].claims()) {
                clashing |= nodes[load].effects.writes;
            }
        }
    }
    clashing | (differing & live_after)
}

/// The ranges of consecutive registers to rename. Each must stay contiguous, because the slice's operands overlap
/// within it.
fn runs_to_rename(nodes: &[Node], hoist: &Hoist, clashing: Units, wave: WaveSize) -> Vec<Reg> {
    let (mut operands, mut written) = (Vec::new(), Units::default());
    for node in hoist.slice.iter().map(|&member| &nodes[member]) {
        let instruction = &node.item.instruction;
        operands.extend(instruction.read_regs(wave).filter(|&reg| written.intersects(&reg.into())));
        operands.extend(instruction.written_regs(wave));
        written |= node.effects.writes;
    }
    operands.sort();
    let mut runs: Vec<Reg> = Vec::new();
    for reg in operands {
        match runs.last_mut().filter(|run| run.overlaps(reg)) {
            Some(run) => run.dwords = run.dwords.max(reg.first - run.first + reg.dwords),
            None => runs.push(Reg { part: Part::Whole, ..reg }),
        }
    }
    runs.retain(|&run| clashing.intersects(&run.into()));
    runs
}

/// The first position after the load at which none of the values that the slice left in `renamed` is live.
fn end_of_use(nodes: &[Node], hoist: &Hoist, renamed: Units, live: &[Units]) -> usize {
    let mut held =
        hoist.slice.iter().fold(Units::default(), |all, &member| all | nodes[member].effects.writes) & renamed;
    for at in hoist.load() + 1..nodes.len() {
        if !held.intersects(&live[at]) {
            return at;
        }
        held -= nodes[at].effects.writes;
    }
    nodes.len()
}

/// A renaming: ranges of registers, each with the first register of its replacement.
struct Map(Vec<(Reg, u8)>);

impl Map {
    /// Finds a replacement for each range among the `free` registers. An SGPR tuple keeps its alignment.
    fn allocate(runs: &[Reg], mut free: Units) -> Option<Map> {
        let mut place = |&run: &Reg| {
            let (size, alignment) = match run.file {
                File::Vector => (256, 1),
                File::Scalar => (Reg::SGPR_COUNT.into(), if run.dwords > 1 { 4 } else { 1 }),
            };
            let starts = (usize::from(run.first) % alignment..=size - usize::from(run.dwords)).step_by(alignment);
            let mut places = starts.map(|first| Reg { first: first as u8, ..run });
            let found = places.find(|&reg| (Units::from(reg) - free).is_empty())?;
            free -= found.into();
            Some((run, found.first))
        };
        runs.iter().map(&mut place).collect::<Option<_>>().map(Map)
    }

    /// The new name of an operand that lies within one run.
    fn translate(&self, reg: Reg) -> Option<Reg> {
        let holds = |run: &Reg| run.overlaps(reg) && run.first <= reg.first && reg.indices().end <= run.indices().end;
        let (run, first) = self.0.iter().find(|(run, _)| holds(run))?;
        Some(Reg { first: first + (reg.first - run.first), ..reg })
    }

    fn domain(&self) -> Units {
        self.0.iter().map(|&(run, _)| run).collect()
    }
}

/// Walks the region in its original order, and tracks which register holds the current value of each renamed unit.
struct Renamer {
    map: Map,
    wave: WaveSize,
    /// The units whose new register holds the current value.
    moved: Units,
    /// The units whose old register does not hold the current value.
    stale: Units,
}

impl Renamer {
    /// Appends an instruction of the slice, with its registers renamed.
    fn emit_hoisted(&mut self, node: &Node, out: &mut Vec<Node>) -> Result<(), Failure> {
        let mut instruction = node.item.instruction;
        let results = node.effects.writes & self.map.domain();
        // A tied input is read from the destination, so it has to be copied to the new register first.
        let mut inputs = results & node.effects.reads & tied(&node.item);
        for operand in sources(&mut instruction) {
            // The source must be renamed. Copying it back would not help, because that copy runs after the slice.
            if let Some(reg) = operand.reg().filter(|&reg| self.moved.intersects(&reg.into())) {
                inputs |= reg.into();
                *operand = self.map.translate(reg).ok_or(UNENCODABLE)?.into();
            }
        }
        let y_dst = instruction.dual.as_mut().map(|y| &mut y.dst);
        for operand in [&mut instruction.dst, &mut instruction.carry_out].into_iter().chain(y_dst) {
            *operand = operand.reg().and_then(|reg| self.map.translate(reg)).map_or(*operand, Operand::from);
        }
        if node.item.opcode().has(Flags::WRITES_SRC0) && !results.is_empty() {
            return Err(UNENCODABLE);
        }
        for reg in (inputs - self.moved).regs() {
            let to = self.map.translate(reg).ok_or(UNENCODABLE)?;
            out.push(Node::new(node.item.derived(copy(to, reg)), self.wave));
        }
        let instruction = encodable(instruction, self.wave).ok_or(UNENCODABLE)?;
        out.push(Node::new(Item { instruction, ..node.item.clone() }, self.wave));
        self.moved |= inputs | results;
        self.stale |= results;
        Ok(())
    }

    /// Appends an instruction that does not move. Its sources are renamed where possible, and copied back otherwise.
    fn emit_in_place(&mut self, node: &Node, out: &mut Vec<Node>) {
        let mut renamed = node.clone();
        if node.effects.reads.intersects(&self.stale) {
            let mut instruction = node.item.instruction;
            let is_fixed = sees_inactive_lanes(&instruction) || node.item.opcode().has(Flags::WRITES_SRC0);
            let mut in_old =
                node.effects.reads & (tied(&node.item) | node.item.implicit_reads.iter().copied().collect());
            for operand in sources(&mut instruction) {
                let Some(reg) = operand.reg().filter(|&reg| self.stale.intersects(&reg.into())) else { continue };
                match self.map.translate(reg).filter(|_| (Units::from(reg) - self.moved).is_empty()) {
                    Some(new) => *operand = new.into(),
                    None => in_old |= reg.into(),
                }
            }
            match encodable(instruction, self.wave).filter(|_| !is_fixed) {
                Some(instruction) => renamed = Node::new(Item { instruction, ..node.item.clone() }, self.wave),
                None => in_old = node.effects.reads,
            }
            self.copy_back(in_old & self.stale, &node.item, out);
        }
        self.moved -= node.effects.writes;
        self.stale -= node.effects.writes;
        out.push(renamed);
    }

    fn copy_back(&mut self, units: Units, reader: &Item, out: &mut Vec<Node>) {
        for reg in units.regs() {
            let from = self.map.translate(reg).expect("only renamed registers go stale");
            out.push(Node::new(reader.derived(copy(reg, from)), self.wave));
        }
        self.stale -= units;
    }
}

const UNENCODABLE: Failure = "its address cannot be computed in other registers";

/// The destinations, if the instruction can keep some of their old value.
fn tied(item: &Item) -> Units {
    let keeps = |operation: &Instruction| crate::post_ra::effects::reads_destination(operation);
    item.instruction.operations().filter(keeps).filter_map(|operation| operation.dst.reg()).collect()
}

fn sources(instruction: &mut Instruction) -> impl Iterator<Item = &mut Operand> {
    instruction.src.iter_mut().chain(instruction.dual.iter_mut().flat_map(|y| &mut y.src))
}

/// The instruction in its own encoding if that is still valid, or else as VOP3, which can name the halves of every
/// VGPR.
fn encodable(instruction: Instruction, wave: WaveSize) -> Option<Instruction> {
    let long = (instruction.dual.is_none()).then_some(Instruction { promoted: true, ..instruction });
    [instruction].into_iter().chain(long).find(|instruction| instruction.validate(wave).is_ok())
}

fn copy(to: Reg, from: Reg) -> Instruction {
    let opcode = match (to.file, to.part) {
        (File::Scalar, _) => Opcode::s_mov_b32,
        (File::Vector, Part::Whole) => Opcode::v_mov_b32,
        (File::Vector, _) => Opcode::v_mov_b16,
    };
    Instruction {
        promoted: opcode == Opcode::v_mov_b16 && to.first.max(from.first) >= 128,
        dst: to.into(),
        src: [from.into(), Operand::None, Operand::None, Operand::None],
        ..Instruction::new(opcode)
    }
}
