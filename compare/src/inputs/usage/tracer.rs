//! Follows the inputs of one program through its graph of values.

use wavesim_isa::signature::ScalarType;
use wavesim_isa::{ArgumentKind, Descriptor, Program};

use super::graph::{Access, Cell, Graph, Node};
use super::result::{Origin, Span, UsageAnalysis};
use super::uses::{Uses, Via, is_upper_word};

/// How many loads deep a pointer is followed.
const DEPTH: usize = 3;

/// The input from which a value is derived by copies and additions.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Trace {
    /// Index into the tracer's inputs.
    input: usize,
    /// What has been added, if that is a constant.
    plus: Option<i32>,
}

pub struct Tracer {
    pub graph: Graph,
    inputs: Vec<(Origin, Node)>,
    traces: Vec<Option<Trace>>,
}

impl Tracer {
    /// Builds the graph and traces the inputs. Each round follows the words loaded through the previous round's.
    pub fn new(program: &Program) -> Self {
        let graph = Graph::new(program);
        let kernarg = program.descriptor().and_then(Descriptor::kernarg_register).map(|reg| reg.first);
        let origin = |cell: Cell| match (program.descriptor(), cell) {
            (None, Cell::Scalar(_) | Cell::Vector(_)) => Some(Origin::Register(cell)),
            (None, Cell::Spill(_)) if program.entry.signature().is_some() => Some(Origin::Register(cell)),
            (Some(_), Cell::Scalar(index)) if Some(index & !1) == kernarg => Some(Origin::Kernarg),
            _ => None,
        };
        let mut found: Vec<_> = graph.live_in.iter().filter_map(|(&cell, &node)| Some((origin(cell)?, node))).collect();
        let mut tracer = Self { traces: vec![None; graph.values.len()], graph, inputs: Vec::new() };
        for _ in 0..=DEPTH {
            // In a sum, the first input to arrive is taken for the pointer.
            found.sort_by_cached_key(|(origin, _)| (!is_pointer_argument(program, origin), origin.clone()));
            found.into_iter().for_each(|(origin, node)| tracer.follow(origin, node));
            tracer.forget_varying_offsets();
            found = tracer.graph.accesses.iter().flat_map(|access| tracer.newly_traced(access)).collect();
        }
        tracer
    }

    /// Marks every value that is derived from an input and does not yet belong to another.
    fn follow(&mut self, origin: Origin, start: Node) {
        let input = self.inputs.len();
        self.inputs.push((origin, start));
        let mut work = vec![(start, Some(0_i32))];
        while let Some((node, plus)) = work.pop() {
            if self.traces[node].is_none() {
                self.traces[node] = Some(Trace { input, plus });
                let onward = self.graph.values[node].results.iter().filter(|(_, via)| via.keeps_pointer());
                work.extend(onward.map(|&(result, via)| (result, add(plus, via))));
            }
        }
    }

    /// Drops the constant offset of each value whose offset depends on the path taken, as in a loop.
    fn forget_varying_offsets(&mut self) {
        let mut work: Vec<Node> = (0..self.traces.len()).collect();
        while let Some(node) = work.pop() {
            let Some(from) = self.traces[node] else { continue };
            for &(result, via) in self.graph.values[node].results.iter().filter(|(_, via)| via.keeps_pointer()) {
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
        self.traces[node].map(|trace| &self.inputs[trace.input].0)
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
    pub fn spread_uses(&mut self) {
        let values = &mut self.graph.values;
        let mut work: Vec<Node> = (0..values.len()).collect();
        while let Some(node) = work.pop() {
            for at in 0..values[node].operands.len() {
                let (operand, via) = values[node].operands[at];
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
    pub fn spread_float_types(&mut self) {
        let values = &mut self.graph.values;
        let mut work: Vec<Node> = (0..values.len()).filter(|&node| !values[node].float_types.is_empty()).collect();
        while let Some(node) = work.pop() {
            for at in 0..values[node].results.len() {
                let (result, via) = values[node].results[at];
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
        for (value, trace) in values.iter().zip(&self.traces).filter(|(value, _)| !value.compared.is_empty()) {
            analysis.constants.extend(&value.compared);
            if let Some(Trace { input, plus }) = *trace {
                let shifted = value.compared.iter().map(|constant| constant.wrapping_sub(plus.unwrap_or(0) as u32));
                analysis.inputs.entry(self.inputs[input].0.clone()).or_default().constants.extend(shifted);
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
            analysis.inputs.entry(self.inputs[trace.input].0.clone()).or_default().footprint.extend(spans);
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
