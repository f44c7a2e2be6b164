//! The order in which a wave runs the blocks of a function, which decides where its lanes converge.
//!
//! Lanes wait at a block until every block that can still lead there has run. So they meet again after a branch, run
//! each trip of a loop together, and leave a loop together.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use wavesim_llvm::ir::{BlockId, Body, Function, Operand, Type, Value};

use crate::outcome::{Result, Stop, StopKind};

/// Limits on the size of a value, and on the nesting of loops.
const MOST_SCALARS: u64 = 1 << 14;
const WIDEST_INTEGER: u32 = 1 << 14;
const DEEPEST_LOOP: u32 = 200;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Block(BlockId),
    /// The end of a loop. The wave goes back to this step while a lane waits at a block from there to here.
    Repeat(usize),
}

pub(super) struct Schedule<'m> {
    pub function: &'m Function,
    pub body: &'m Body,
    pub steps: Vec<Step>,
    /// For each local value, whether any instruction reads it.
    pub is_used: Vec<bool>,
}

impl<'m> Schedule<'m> {
    pub fn of(function: &'m Function) -> Result<Self> {
        let stop = |line, message| Stop { line, ..Stop::new(StopKind::Unknown, message) };
        let body = match &function.body {
            Some(Ok(body)) => body,
            Some(Err(error)) => return Err(stop(error.line, format!("cannot be read: {}", error.message))),
            None => return Err(stop(function.lines.start as u32 + 1, "only declares the function".into())),
        };
        let mut schedule = Schedule { function, body, steps: Vec::new(), is_used: vec![false; body.names.len()] };
        for instruction in function.instructions() {
            instruction.uses().filter_map(Operand::local).for_each(|id| schedule.is_used[id.0] = true);
            if !instruction.uses().map(|operand| &operand.ty).chain([&instruction.ty]).all(is_within_limits) {
                let limits = format!("{MOST_SCALARS} elements or {WIDEST_INTEGER} bits in each");
                return Err(stop(instruction.line, format!("has a value of more than {limits}")));
            }
            let is_unknown = |ty: &Type| matches!(ty, Type::Opaque(name) if !matches!(&**name, "metadata" | "token"));
            let values = instruction.uses().filter(|operand| !matches!(operand.value, Value::Metadata(_)));
            if let Some(Type::Opaque(name)) =
                values.map(|value| &value.ty).chain([&instruction.ty]).find(|ty| is_unknown(ty))
            {
                return Err(Stop { line: instruction.line, ..Stop::unknown(format_args!("the type {name}")) });
            }
        }
        let all: Vec<BlockId> = (0..body.blocks.len()).map(BlockId).collect();
        schedule.add(&all, None, 0).ok_or_else(|| {
            stop(function.lines.start as u32 + 1, format!("nests loops more than {DEEPEST_LOOP} deep"))
        })?;
        Ok(schedule)
    }

    /// Orders some blocks, leaving out the edges that go back to `header`.
    fn add(&mut self, blocks: &[BlockId], header: Option<BlockId>, depth: u32) -> Option<()> {
        let body = self.body;
        let successors = |block: BlockId| body.blocks[block.0].successors().iter().copied();
        let mut graph = DiGraphMap::<BlockId, ()>::new();
        blocks.iter().for_each(|&block| _ = graph.add_node(block));
        for &block in blocks {
            for next in successors(block) {
                if Some(next) != header && graph.contains_node(next) {
                    graph.add_edge(block, next, ());
                }
            }
        }
        for mut component in kosaraju_scc(&graph).into_iter().rev() {
            if let [only] = component[..]
                && !graph.contains_edge(only, only)
            {
                self.steps.push(Step::Block(only));
                continue;
            }
            component.sort();
            let is_entered = |&&block: &&BlockId| {
                let mut predecessors = graph.neighbors_directed(block, petgraph::Incoming);
                predecessors.any(|other| component.binary_search(&other).is_err())
            };
            let (header, start) = (*component.iter().find(is_entered).unwrap_or(&component[0]), self.steps.len());
            (depth < DEEPEST_LOOP).then(|| self.add(&component, Some(header), depth + 1))??;
            self.steps.push(Step::Repeat(start));
        }
        Some(())
    }
}

pub(super) fn is_within_limits(ty: &Type) -> bool {
    ty.scalar_count() <= MOST_SCALARS
        && ty.layout().is_none_or(|(size, _)| size <= MOST_SCALARS * 64)
        && ty.members().iter().all(|member| member.ty.bits() <= WIDEST_INTEGER)
}
