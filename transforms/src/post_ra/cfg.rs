//! The control-flow graph of a function with its callees, and a dataflow solver over it.
//!
//! The graph is not context-sensitive: a call has an edge to its callee, and every return has one to the block after
//! every call. That includes paths that cannot happen, but misses none. To keep the number of edges linear, all returns
//! go through one extra node, and all indirect calls through another. These two are called *junctions*.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use wavesim_isa::CallingConvention;

use super::effects::Effects;
use super::units::Units;
use super::{Function, Item};

pub(super) struct Cfg {
    /// The successors of each block, followed by those of the two junctions.
    successors: Vec<Vec<usize>>,
    /// For each block, whether control can leave a fragment after it, into code that is not known.
    pub exits: Vec<bool>,
}

/// The lattice value of a dataflow analysis at one point. The default value means that the point has not been reached.
pub(super) trait State: Clone + Default + PartialEq {
    /// Weakens `self` so that it also holds on a path that arrives with `other`.
    fn join(&mut self, other: &Self);
}

/// A set of units is joined by union, for facts that hold on at least one path.
impl State for Units {
    fn join(&mut self, other: &Self) {
        *self |= *other;
    }
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        let count = function.blocks.len();
        let last = |block: usize| function.blocks[block].items.last();
        let after_calls: Vec<_> = (1..count).filter(|&block| last(block - 1).is_some_and(Item::is_call)).collect();
        let callable = callable_blocks(function);
        let to_after_calls = (!after_calls.is_empty()).then_some(count);
        let to_callable = (!callable.is_empty()).then_some(count + 1);
        let successors_of = |block: usize| {
            let following = Some(block + 1).filter(|&next| next < count);
            let mut next = Vec::from_iter(following.filter(|_| last(block).is_none_or(Item::falls_through)));
            match last(block) {
                Some(Item { target: Some(target), .. }) => next.push(*target),
                Some(call) if call.is_call() => next.extend(following.into_iter().chain(to_callable)),
                Some(jump) if jump.is_return() => {
                    next.extend(to_after_calls);
                    next.extend(to_callable.filter(|_| !CallingConvention::DEFAULT.is_return(&jump.instruction)));
                }
                _ => {}
            }
            next
        };
        let successors: Vec<_> = (0..count).map(successors_of).chain([after_calls, Vec::from_iter(callable)]).collect();
        let exits = |block: usize| {
            let leaves = successors[block].is_empty() || last(block).is_some_and(Item::is_return);
            let runs_off = block + 1 == count && last(block).is_none_or(Item::falls_through);
            function.descriptor.is_none() && (leaves || runs_off)
        };
        Self { exits: (0..count).map(exits).collect(), successors }
    }

    /// The blocks that lead to each block, other than by a return or an indirect call.
    pub fn direct_predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = self.predecessors();
        predecessors.truncate(self.exits.len());
        predecessors.iter_mut().for_each(|blocks| blocks.retain(|&block| block < self.exits.len()));
        predecessors
    }

    fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.successors.len()];
        for (block, successors) in self.successors.iter().enumerate() {
            successors.iter().for_each(|&next| predecessors[next].push(block));
        }
        predecessors
    }

    /// Solves a forward analysis, and returns the state at the start of each block. `step` is the transfer function.
    ///
    /// Earlier blocks are visited first, so that a loop converges before the code after it is analyzed.
    pub fn forward<S: State>(&self, entry: S, step: impl FnMut(usize, &mut S)) -> Vec<S> {
        let mut states = vec![S::default(); self.exits.len()];
        if let Some(first) = states.first_mut() {
            *first = entry;
        }
        settle(states, &self.successors, |block| block, step)
    }

    /// Solves a backward analysis, and returns the state at the end of each block. `step` is the transfer function.
    pub fn backward<S: State>(&self, at_exit: S, step: impl FnMut(usize, &mut S)) -> Vec<S> {
        let states = self.exits.iter().map(|&exits| if exits { at_exit.clone() } else { S::default() }).collect();
        settle(states, &self.predecessors(), Reverse, step)
    }
}

/// Propagates states along `edges` until none changes, visiting the block of the lowest `rank` first.
///
/// A new state is always joined into the old one. The loop therefore ends even if `step` is not monotonic, as when a
/// weaker state makes it insert a wait. Junctions are visited last, because a change there affects many blocks.
fn settle<S: State, R: Ord>(
    mut states: Vec<S>,
    edges: &[Vec<usize>],
    rank: impl Fn(usize) -> R,
    mut step: impl FnMut(usize, &mut S),
) -> Vec<S> {
    let blocks = states.len();
    states.resize(edges.len(), S::default());
    let turn = |node: usize| (node >= blocks, rank(node), node);
    let mut work: BTreeSet<_> = (0..blocks).map(turn).collect();
    while let Some((is_junction, _, node)) = work.pop_first() {
        let mut state = states[node].clone();
        if !is_junction {
            step(node, &mut state);
        }
        for &next in &edges[node] {
            let known = states[next].clone();
            states[next].join(&state);
            if states[next] != known {
                work.insert(turn(next));
            }
        }
    }
    states.truncate(blocks);
    states
}

/// Where an indirect call or jump may go.
fn callable_blocks(function: &Function) -> BTreeSet<usize> {
    let named = function.blocks.iter().enumerate().filter(|(_, block)| block.symbol.is_some()).map(|(at, _)| at);
    named.chain(function.addressed_blocks()).collect()
}

impl Function {
    /// For each block, the units that may have been written on some path to its start. Those in `given` count as
    /// written at the entry.
    pub(super) fn written_before_blocks(&self, given: Units) -> Vec<Units> {
        Cfg::of(self).forward(given, |block, written| {
            self.blocks[block].items.iter().for_each(|item| *written |= Effects::of(item, self.wave_size).writes);
        })
    }

    /// Rewrites the function under a forward analysis. `edit` is the transfer function, and also returns the block's
    /// new items. Only the items from the converged states are kept.
    pub(super) fn rewrite<S: State>(&mut self, entry: S, edit: impl Fn(usize, &[Item], &mut S) -> Vec<Item>) {
        let states = Cfg::of(self).forward(entry, |at, state| drop(edit(at, &self.blocks[at].items, state)));
        for (at, (block, mut state)) in self.blocks.iter_mut().zip(states).enumerate() {
            block.items = edit(at, &block.items, &mut state);
        }
    }
}
