//! Follows the inputs of one program through its graph of values.

use wavesim_isa::signature::ScalarType;
use wavesim_isa::{ArgumentKind, Descriptor, Program};

use super::graph::{Access, Cell, Graph};
use super::nodes::{Adjacency, ByNode, Edge, Node};
use super::result::{Origin, Span, UsageAnalysis};
use super::uses::{Uses, Via, is_upper_word};

/// How many loads deep a pointer is followed.
const DEPTH: usize = 3;

/// The input from which a value is derived by copies and additions.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Trace {
    /// Index into the tracer's inputs.
    input: u32,
    /// What has been added, if that is a constant.
    plus: Option<i32>,
}

pub struct Tracer {
    pub graph: Graph,
    inputs: Vec<(Origin, Node)>,
    traces: ByNode<Option<Trace>>,
}

impl Tracer {
    /// Builds the graph, and runs the three propagations over it.
    pub fn new(program: &Program) -> Self {
        let mut graph = Graph::new(program);
        let (edges, count) = (std::mem::take(&mut graph.edges), graph.values.0.len());
        let mut tracer = Self { traces: ByNode(vec![None; count]), graph, inputs: Vec::new() };
        let results = Adjacency::new(&edges, count, |edge| edge.operand);
        tracer.trace_inputs(program, &results);
        tracer.spread_float_types(&results);
        drop(results);
        tracer.spread_uses(&Adjacency::new(&edges, count, |edge| edge.result));
        tracer
    }

    /// Each round follows the words loaded through the previous round's.
    fn trace_inputs(&mut self, program: &Program, results: &Adjacency) {
        let kernarg = program.descriptor().and_then(Descriptor::kernarg_register).map(|reg| reg.first);
        let origin = |cell: Cell| match (program.descriptor(), cell) {
            (None, Cell::Scalar(_) | Cell::Vector(_)) => Some(Origin::Register(cell)),
            (None, Cell::Spill(_)) if program.entry.signature().is_some() => Some(Origin::Register(cell)),
            (Some(_), Cell::Scalar(index)) if Some(index & !1) == kernarg => Some(Origin::Kernarg),
            _ => None,
        };
        let live_in = self.graph.live_in.iter();
        let mut found: Vec<_> = live_in.filter_map(|(&cell, &node)| Some((origin(cell)?, node))).collect();
        for _ in 0..=DEPTH {
            // In a sum, the first input to arrive is taken for the pointer.
            found.sort_by(|(a, _), (b, _)| a.cmp(b));
            found.sort_by_cached_key(|(origin, _)| !is_pointer_argument(program, origin));
            self.inputs.reserve(found.len());
            found.into_iter().for_each(|(origin, node)| self.follow(origin, node, results));
            self.forget_varying_offsets(results);
            found = self.graph.accesses.iter().flat_map(|access| self.newly_traced(access)).collect();
        }
    }

    /// Marks every value that is derived from an input and does not yet belong to another.
    fn follow(&mut self, origin: Origin, start: Node, results: &Adjacency) {
        let input = self.inputs.len() as u32;
        self.inputs.push((origin, start));
        let mut work = vec![(start, Some(0_i32))];
        while let Some((node, plus)) = work.pop() {
            if self.traces[node].is_none() {
                self.traces[node] = Some(Trace { input, plus });
                let onward = results.at(node).filter(|edge| edge.via.keeps_pointer());
                work.extend(onward.map(|edge| (edge.result, add(plus, edge.via))));
            }
        }
    }

    /// Drops the constant offset of each value whose offset depends on the path taken, as in a loop.
    fn forget_varying_offsets(&mut self, results: &Adjacency) {
        let mut work: Vec<Node> = self.traces.nodes().collect();
        while let Some(node) = work.pop() {
            let Some(from) = self.traces[node] else { continue };
            for Edge { result, via, .. } in results.at(node).filter(|edge| edge.via.keeps_pointer()) {
                if let Some(to) = &mut self.traces[result]
                    && to.plus.is_some()
                    && (to.input, to.plus) != (from.input, add(from.plus, via))
                {
                    to.plus = None;
                    work.push(result);
                }
            }
        }
    }

    fn origin(&self, node: Node) -> Option<&Origin> {
        self.traces[node].map(|trace| self.origin_of(trace))
    }

    fn origin_of(&self, trace: Trace) -> &Origin {
        &self.inputs[trace.input as usize].0
    }

    /// The words that an access loads through a traced pointer, and that are not yet inputs themselves.
    fn newly_traced(&self, access: &Access) -> Vec<(Origin, Node)> {
        let Some(pointer) = access.pointer.and_then(|node| self.origin(node)) else { return Vec::new() };
        let start = access.fixed_base.and_then(|node| self.traces[node]?.plus);
        let words = access.loaded.iter().zip(0..).filter(|&(&node, _)| self.traces[node].is_none());
        let origin = |dword: i32| match start {
            Some(start) => pointer.field(start.wrapping_add(access.offsets[0] + 4 * dword) & !3),
            None => pointer.data(),
        };
        words.map(|(&node, dword)| (origin(dword), node)).collect()
    }

    /// Propagates uses from results back to operands, until nothing changes.
    fn spread_uses(&mut self, operands: &Adjacency) {
        let values = &mut self.graph.values;
        let mut work: Vec<Node> = values.nodes().collect();
        while let Some(node) = work.pop() {
            for Edge { operand, via, .. } in operands.at(node) {
                let mut uses = via.back(values[node].uses);
                let input = |node: Node| self.traces[node].map(|trace| trace.input);
                if via == Via::Sum && uses.contains(Uses::POINTER) && input(operand) != input(node) {
                    uses = (uses - Uses::POINTER) | Uses::TO_HIGH;
                }
                if !values[operand].uses.contains(uses) {
                    values[operand].uses |= uses;
                    work.push(operand);
                }
            }
        }
    }

    /// Propagates float types from operands to results, until nothing changes.
    fn spread_float_types(&mut self, results: &Adjacency) {
        let values = &mut self.graph.values;
        let mut work: Vec<Node> = values.nodes().filter(|&node| !values[node].float_types.is_empty()).collect();
        while let Some(node) = work.pop() {
            for Edge { result, via, .. } in results.at(node) {
                let made = via.forward(values[node].float_types);
                if !values[result].float_types.contains(made) {
                    values[result].float_types |= made;
                    work.push(result);
                }
            }
        }
    }

    /// Merges what was found about this program's inputs into `analysis`.
    pub fn report(&self, program: &Program, analysis: &mut UsageAnalysis) {
        let values = &self.graph.values;
        for (origin, node) in self.inputs.iter().filter(|(origin, _)| !matches!(origin, Origin::Data(_))) {
            analysis.inputs.entry(origin.clone()).or_default().uses |= values[*node].uses;
        }
        for &(node, constant) in &self.graph.compared {
            analysis.constants.push(constant);
            if let Some(trace) = self.traces[node] {
                let usage = analysis.inputs.entry(self.origin_of(trace).clone()).or_default();
                usage.constants.push(constant.wrapping_sub(trace.plus.unwrap_or(0) as u32));
            }
        }
        self.graph.accesses.iter().for_each(|access| self.report_access(access, analysis));
        if let Some(descriptor) = program.descriptor() {
            let axes = (0..3).filter(|&axis| descriptor.workgroup_id[axis]);
            for (axis, register) in axes.zip(descriptor.user_sgpr_count..) {
                analysis.reads_group_id[axis] |= self.graph.live_in.contains_key(&Cell::Scalar(register));
            }
        }
    }

    /// Records how aligned this program takes its data to be. It is called for the first program alone.
    pub fn report_alignments(&self, analysis: &mut UsageAnalysis) {
        for access in self.graph.accesses.iter().filter(|access| access.bytes > 0) {
            let Some(pointer) = access.pointer.and_then(|node| self.origin(node)) else { continue };
            let data = analysis.inputs.entry(pointer.data()).or_default();
            data.widest_in_before = data.widest_in_before.max(Some(1 << access.bytes.trailing_zeros()));
            data.alignment_in_before = data.alignment_in_before.max(access.alignment);
        }
    }

    fn report_access(&self, access: &Access, analysis: &mut UsageAnalysis) {
        let values = &self.graph.values;
        let sized = |uses: Uses| if access.bytes == 2 { uses.as_half() } else { uses };
        let behind = |pointer| self.origin(pointer).map_or(Origin::Untraced, Origin::data);
        let data = analysis.inputs.entry(access.pointer.map_or(Origin::Lds, behind)).or_default();
        data.is_coherent |= access.is_coherent;
        data.is_written |= !access.stored.is_empty();
        for (dword, &node) in access.loaded.iter().enumerate() {
            // A word at a fixed offset is chosen on its own, and says little about its neighbours.
            let alone = matches!(self.origin(node), Some(Origin::Field(..)));
            let uses = sized(values[node].uses) - if alone { Uses::STRUCTURE | Uses::LOCAL } else { Uses::empty() };
            let upper = dword % 2 == 1 && is_upper_word(uses);
            data.uses |= (uses - Uses::UPPER) | if upper { Uses::UPPER } else { Uses::empty() };
            data.narrowest = Some(data.narrowest.map_or(access.bytes, |bytes| bytes.min(access.bytes)));
        }
        for value in access.stored.iter().map(|&node| &values[node]).filter(|value| value.constant.is_none()) {
            data.stored.0 |= sized(value.float_types);
            data.stored.1 |= value.float_types.is_empty() || access.bytes == 1;
        }
        if let Some(trace) = access.lane_address.and_then(|node| self.traces[node]) {
            let spans = access.offsets.iter().map(|offset| Span {
                offset: offset.wrapping_add(trace.plus.unwrap_or(0)),
                bytes: access.bytes,
                stores: !access.stored.is_empty(),
            });
            analysis.inputs.entry(self.origin_of(trace).clone()).or_default().footprint.extend(spans);
        }
    }
}

fn add(plus: Option<i32>, via: Via) -> Option<i32> {
    match via {
        Via::Copy => plus,
        Via::Plus(constant) => Some(plus?.wrapping_add(constant)),
        _ => None,
    }
}

fn is_pointer_argument(program: &Program, origin: &Origin) -> bool {
    if let Some(signature) = program.entry.signature() {
        let pointers = signature.arguments.iter().filter(|argument| matches!(argument.ty, ScalarType::Pointer(_)));
        return pointers.flat_map(|pointer| &pointer.homes).any(|&home| Origin::of_home(home) == *origin);
    }
    let Origin::Field(pointer, offset) = origin else { return false };
    let mut arguments = program.metadata().into_iter().flat_map(|metadata| &metadata.arguments);
    **pointer == Origin::Kernarg
        && arguments.any(|argument| argument.kind == ArgumentKind::Pointer && argument.offset == *offset as u32 & !7)
}
