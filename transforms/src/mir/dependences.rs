//! The dependence graph of one pre-RA scheduling region, with registers tracked by subrange.

use std::collections::HashMap;

use wavesim_isa::{Class, File, Format};
use wavesim_llvm::mir::{AddressSpace, Function, Inst, Lanes, RegOperand};

use super::intervals::{Intervals, Range, Slot};
use super::unit::Unit;

/// Register pressure in 16-bit lanes, for SGPRs and then VGPRs.
pub type Weight = [i32; 2];

/// One instruction of the region.
#[derive(Default)]
pub struct Node {
    /// The nodes that depend on this one, each with the latency of the edge.
    successors: Vec<(usize, u32)>,
    /// The number of predecessors that have not been scheduled.
    pub waiting_for: usize,
    /// Whether this is a load, or something that a load has to wait for.
    pub leads_to_load: bool,
    /// Whether this is a 16-bit load, or depends on one.
    follows_load: bool,
    /// The values that it reads, as indexes into the graph's `values`, without repeats.
    reads: Vec<usize>,
    writes: Vec<usize>,
}

/// One definition of a subrange, which adds to the pressure until its last reader is scheduled.
struct Value {
    file: usize,
    lanes: i32,
    /// The number of readers that have not been scheduled, plus one if the value is live after the region.
    readers: u32,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    values: Vec<Value>,
}

/// The last node that wrote a subrange or an address space, and the nodes that have read it since.
#[derive(Default)]
struct History {
    writer: Option<usize>,
    readers: Vec<usize>,
    value: Option<usize>,
}

/// A rough latency in cycles. It only has to rank the scheduler's choices, and is deliberately independent of the
/// timing model.
fn latency(inst: &Inst) -> u32 {
    match inst.class() {
        Some(Class::VmemLoad | Class::VmemAtomic) => 320,
        Some(Class::Double | Class::TransDouble | Class::Wmma) => 32,
        Some(class) if class.is_memory() => 20,
        Some(Class::Trans | Class::ValuMul) => 10,
        Some(class) if class.is_valu() => 5,
        _ => 2,
    }
}

fn is_load(inst: &Inst) -> bool {
    matches!(inst.class(), Some(Class::VmemLoad | Class::LdsLoad | Class::ScalarLoad))
}

/// Whether the instruction must be ordered with accesses to global memory, to LDS and to scratch, in that order.
fn memories(inst: &Inst) -> [bool; 3] {
    let Some(opcode) = inst.opcode().filter(|op| op.class().is_memory() && op.class() != Class::LdsPermute) else {
        return [false; 3];
    };
    let all = |wanted: fn(&_) -> bool| !inst.memory.is_empty() && inst.memory.iter().all(wanted);
    match opcode.format() {
        _ if inst.memory.iter().any(|access| access.is_ordered()) => [true; 3],
        _ if is_load(inst) && all(|access| access.invariant) => [false; 3],
        Format::Flat if !all(|access| access.space == AddressSpace::Global) => [true; 3],
        Format::Ds => [false, true, false],
        Format::Scratch => [false, false, true],
        _ => [true, false, false],
    }
}

struct Builder<'a> {
    function: &'a Function,
    intervals: &'a Intervals,
    region: &'a [Inst],
    graph: Graph,
    registers: HashMap<(Unit, Lanes), History>,
    memory: [History; 3],
}

impl Graph {
    pub fn new(function: &Function, intervals: &Intervals, region: &[Inst]) -> Graph {
        let (graph, registers, memory) = Default::default();
        let mut builder = Builder { function, intervals, region, graph, registers, memory };
        (0..region.len()).for_each(|at| builder.add(at));
        builder.put_other_halves_first();
        let mut graph = builder.graph;
        for at in (0..region.len()).rev() {
            let feeds = graph.nodes[at].successors.iter().any(|&(next, _)| graph.nodes[next].leads_to_load);
            graph.nodes[at].leads_to_load |= feeds || is_load(&region[at]);
        }
        graph
    }

    /// How the pressure changes if this node is scheduled next.
    pub fn pressure_change(&self, at: usize) -> Weight {
        let mut change = [0, 0];
        let (node, value) = (&self.nodes[at], |&index: &usize| &self.values[index]);
        node.reads
            .iter()
            .map(value)
            .filter(|value| value.readers == 1)
            .for_each(|last| change[last.file] -= last.lanes);
        node.writes.iter().map(value).filter(|value| value.readers > 0).for_each(|new| change[new.file] += new.lanes);
        change
    }

    /// Marks the node as scheduled, and returns its successors.
    pub fn take(&mut self, at: usize) -> Vec<(usize, u32)> {
        self.nodes[at].reads.iter().for_each(|&value| self.values[value].readers -= 1);
        std::mem::take(&mut self.nodes[at].successors)
    }

    /// Adds an edge from `first` to `second`.
    fn order(&mut self, first: usize, second: usize, latency: u32) {
        if first != second {
            self.nodes[first].successors.push((second, latency));
            self.nodes[second].waiting_for += 1;
        }
    }

    fn read(&mut self, history: &mut History, at: usize, latency: impl Fn(usize) -> u32) {
        history.writer.into_iter().for_each(|writer| self.order(writer, at, latency(writer)));
        history.readers.push(at);
    }

    fn write(&mut self, history: &mut History, at: usize) {
        let earlier = history.writer.replace(at).into_iter().chain(history.readers.drain(..));
        earlier.for_each(|earlier| self.order(earlier, at, 0));
    }

    fn new_value(&mut self, file: File, lanes: Lanes, outlives: bool) -> usize {
        let (file, lanes) = (usize::from(file == File::Vector), lanes.count_ones() as i32);
        self.values.push(Value { file, lanes, readers: outlives.into() });
        self.values.len() - 1
    }
}

impl<'a> Builder<'a> {
    fn subranges(&self, reg: &RegOperand) -> impl Iterator<Item = (Unit, Lanes, &'a Range)> + use<'a> {
        let intervals = self.intervals;
        Unit::named_by(self.function, reg).flat_map(move |(unit, lanes)| {
            let named = intervals[unit].subranges.iter().filter(move |subrange| subrange.lanes & lanes != 0);
            named.map(move |subrange| (unit, subrange.lanes, &subrange.range))
        })
    }

    fn add(&mut self, at: usize) {
        let (region, inst) = (self.region, &self.region[at]);
        let end = Slot::dead(&region[region.len() - 1]);
        let outlives = |range: &Range, slot| range.at(slot).is_some_and(|segment| segment.end > end);
        self.graph.nodes.push(Node::default());
        for reg in inst.regs().filter(|reg| reg.is_read()) {
            for (unit, lanes, range) in self.subranges(reg) {
                let history = self.registers.entry((unit, lanes)).or_default();
                self.graph.read(history, at, |writer| latency(&region[writer]));
                let file = self.function.file(reg);
                let value = *history
                    .value
                    .get_or_insert_with(|| self.graph.new_value(file, lanes, outlives(range, Slot::before(inst))));
                if !self.graph.nodes[at].reads.contains(&value) {
                    self.graph.nodes[at].reads.push(value);
                    self.graph.values[value].readers += 1;
                }
            }
        }
        for reg in inst.defs() {
            for (unit, lanes, range) in self.subranges(reg) {
                let history = self.registers.entry((unit, lanes)).or_default();
                self.graph.write(history, at);
                let value = self.graph.new_value(self.function.file(reg), lanes, outlives(range, Slot::register(inst)));
                history.value = Some(value);
                self.graph.nodes[at].writes.push(value);
            }
        }
        for (history, _) in self.memory.iter_mut().zip(memories(inst)).filter(|(_, touched)| *touched) {
            if inst.has_side_effects() {
                self.graph.write(history, at);
            } else {
                self.graph.read(history, at, |_| 0);
            }
        }
    }

    /// Orders each 16-bit load after the instructions that access the other half of its VGPR, since they would
    /// otherwise have to wait for the load. Instructions that depend on such a load are left out, which also prevents
    /// cycles.
    fn put_other_halves_first(&mut self) {
        let (function, region) = (self.function, self.region);
        for (at, inst) in region.iter().enumerate() {
            if self.graph.nodes[at].follows_load || is_half_load(function, inst) {
                self.graph.nodes[at].follows_load = true;
                for index in 0..self.graph.nodes[at].successors.len() {
                    let (next, _) = self.graph.nodes[at].successors[index];
                    self.graph.nodes[next].follows_load = true;
                }
            }
        }
        let halves = |inst: &'a Inst| inst.regs().flat_map(move |reg| Unit::named_by(function, reg));
        let mut touching: HashMap<(Unit, Lanes), Vec<usize>> = HashMap::new();
        for (at, inst) in region.iter().enumerate().filter(|&(at, _)| !self.graph.nodes[at].follows_load) {
            halves(inst)
                .filter(|(_, lanes)| lanes.count_ones() == 1)
                .for_each(|half| touching.entry(half).or_default().push(at));
        }
        for (at, inst) in region.iter().enumerate().filter(|(_, inst)| is_half_load(function, inst)) {
            let other = halves(inst).next().map(|(unit, lanes)| (unit, 1 << (lanes.trailing_zeros() ^ 1)));
            for first in other.and_then(|other| touching.remove(&other)).unwrap_or_default() {
                self.graph.order(first, at, 0);
                self.graph.nodes[first].leads_to_load = true;
            }
        }
    }
}

pub fn is_half_load(function: &Function, inst: &Inst) -> bool {
    is_load(inst) && inst.defs().next().is_some_and(|def| function.span(def).count == 1)
}
