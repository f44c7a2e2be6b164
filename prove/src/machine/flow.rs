//! The control-flow graph of a program, with a copy of each callee at each call, and its loops.

use rustc_hash::{FxHashMap, FxHashSet};
use wavesim_isa::{Class, Opcode, Program};

use crate::Construct;

/// Inlining can make a graph of any size.
const MOST_NODES: usize = 1 << 20;

/// A loop is named by the node of its header.
pub type LoopId = u32;

pub(super) struct Node {
    pub statement: usize,
    /// Where control goes if the instruction does not branch, and if it does.
    pub successors: [Option<u32>; 2],
}

/// The nodes are in reverse post-order, so every edge leads to a later one unless it closes a loop.
pub struct Flow {
    pub(super) nodes: Vec<Node>,
    loops: FxHashMap<LoopId, FxHashSet<u32>>,
}

/// A statement, after the calls that lead to it.
type Site = (Vec<usize>, usize);
/// What the prover cannot follow, and at which statement.
type Refusal = (usize, Construct);

impl Flow {
    pub fn new(program: &Program) -> Result<Flow, Refusal> {
        let nodes = in_reverse_post_order(inlined(program)?);
        let mut predecessors = vec![Vec::new(); nodes.len()];
        for (from, node) in (0..).zip(&nodes) {
            node.successors.iter().flatten().for_each(|&to| predecessors[to as usize].push(from));
        }
        let mut loops = FxHashMap::default();
        for (header, sources) in (0..).zip(&predecessors) {
            let mut pending: Vec<u32> = sources.iter().copied().filter(|&latch| latch >= header).collect();
            if pending.is_empty() {
                continue;
            }
            let mut body = FxHashSet::from_iter([header]);
            while let Some(node) = pending.pop() {
                if node < header {
                    return Err((nodes[header as usize].statement, Construct::IrreducibleLoop));
                }
                if body.insert(node) {
                    pending.extend(&predecessors[node as usize]);
                }
            }
            loops.insert(header, body);
        }
        Ok(Flow { nodes, loops })
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.is_empty()
    }

    pub(super) fn is_header(&self, node: u32) -> bool {
        self.loops.contains_key(&node)
    }

    pub(super) fn contains(&self, id: LoopId, node: u32) -> bool {
        self.loops[&id].contains(&node)
    }

    /// The first statement of a loop.
    pub fn statement_of(&self, id: LoopId) -> usize {
        self.nodes[id as usize].statement
    }
}

fn inlined(program: &Program) -> Result<Vec<Node>, Refusal> {
    let mut sites: Vec<Site> = vec![(Vec::new(), program.start)];
    let mut numbers: FxHashMap<Site, u32> = FxHashMap::from_iter([(sites[0].clone(), 0)]);
    let mut nodes = Vec::new();
    while let Some(site) = sites.get(nodes.len()).cloned() {
        if nodes.len() > MOST_NODES {
            return Err((site.1, Construct::TooLarge));
        }
        let successors = successors(program, &site)?.map(|next| {
            Some(*numbers.entry(next?).or_insert_with_key(|next| {
                sites.push(next.clone());
                sites.len() as u32 - 1
            }))
        });
        nodes.push(Node { statement: site.1, successors });
    }
    Ok(nodes)
}

/// Execution checks that a jump's address is the one that is assumed here.
fn successors(program: &Program, (calls, at): &Site) -> Result<[Option<Site>; 2], Refusal> {
    let statement = &program.code[*at];
    let (opcode, target) = (statement.instruction.opcode, statement.target.map(|target| target as usize));
    let within = |next: Option<usize>| next.map(|next| (calls.clone(), next));
    Ok(match (calls.split_last(), target) {
        (_, None) if opcode.is_call() => return Err((*at, Construct::UnknownCallee)),
        _ if opcode.is_call() && calls.contains(at) => return Err((*at, Construct::Recursion)),
        (_, Some(callee)) if opcode.is_call() => [None, Some(([calls, &[*at][..]].concat(), callee))],
        (Some((&call, outer)), _)
            if opcode == Opcode::s_setpc_b64 && target.is_none_or(|to| Some(to) == program.following(call)) =>
        {
            [None, program.following(call).map(|next| (outer.to_vec(), next))]
        }
        _ if opcode.class() == Class::End => [None, None],
        _ => [within(program.following(*at).filter(|_| !opcode.never_continues())), within(target)],
    })
}

fn in_reverse_post_order(nodes: Vec<Node>) -> Vec<Node> {
    let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; nodes.len()], vec![0]);
    seen[0] = true;
    while let Some(&node) = stack.last() {
        // Taking the branch first puts the code that follows it early, as it is in the text.
        match nodes[node].successors.iter().rev().flatten().find(|&&next| !seen[next as usize]) {
            Some(&next) => {
                seen[next as usize] = true;
                stack.push(next as usize);
            }
            None => order.extend(stack.pop()),
        }
    }
    let mut ranks = vec![0; nodes.len()];
    order.iter().rev().zip(0..).for_each(|(&node, rank)| ranks[node] = rank);
    let renumbered = |&node: &usize| Node {
        statement: nodes[node].statement,
        successors: nodes[node].successors.map(|next| next.map(|next| ranks[next as usize])),
    };
    order.iter().rev().map(renumbered).collect()
}
