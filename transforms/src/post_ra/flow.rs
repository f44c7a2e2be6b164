//! Control flow between blocks, and the fixed point of an analysis over it.
//!
//! A call leads to its callee, and every return to the block after every call. That admits paths
//! that cannot happen, and none is missed. Returns, and indirect calls, each meet in a *junction*, so
//! that the edges are not as many as the calls times the functions.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use wavesim_isa::CallingConvention;

use super::effects::Effects;
use super::units::Units;
use super::{Function, Item};

pub(super) struct Flow {
    /// Of the blocks, and then of the two junctions.
    successors: Vec<Vec<usize>>,
    /// Whether control can leave the function after this block, into code that is not known.
    pub exits: Vec<bool>,
}

/// What an analysis knows at one point. The default stands for "not reached".
pub(super) trait State: Clone + Default + PartialEq {
    /// Weakens `self` so that it also holds on a path that arrives with `other`.
    fn join(&mut self, other: &Self);
}

/// The units of which something holds on at least one path.
impl State for Units {
    fn join(&mut self, other: &Self) {
        *self |= *other;
    }
}

impl Flow {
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

    /// The state at the start of each block. `step` carries a state through a block.
    ///
    /// Earlier blocks go first: a loop settles before the code after it is looked at.
    pub fn forward<S: State>(&self, entry: S, step: impl FnMut(usize, &mut S)) -> Vec<S> {
        let mut states = vec![S::default(); self.exits.len()];
        if let Some(first) = states.first_mut() {
            *first = entry;
        }
        settle(states, &self.successors, |block| block, step)
    }

    /// The state at the end of each block. `step` carries a state back through a block.
    pub fn backward<S: State>(&self, at_exit: S, step: impl FnMut(usize, &mut S)) -> Vec<S> {
        let states = self.exits.iter().map(|&exits| if exits { at_exit.clone() } else { S::default() }).collect();
        settle(states, &self.predecessors(), Reverse, step)
    }
}

/// Carries the blocks' states along `edges` until none changes, the lowest `rank` first.
///
/// A state only ever weakens, so this ends even if `step` is not monotonic, as when a weaker state
/// makes it insert a wait. A junction waits for all else, since a change there reaches many blocks.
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
    /// For each block: `given`, and what some path to its start has written.
    pub(super) fn written_before_blocks(&self, given: Units) -> Vec<Units> {
        Flow::of(self).forward(given, |block, written| {
            self.blocks[block].items.iter().for_each(|item| *written |= Effects::of(item, self.wave_size).writes);
        })
    }

    /// Inserts and removes instructions as a forward analysis directs. `edit` carries a state
    /// through a block and gives the block's new items.
    pub(super) fn rewrite<S: State>(&mut self, entry: S, edit: impl Fn(usize, &[Item], &mut S) -> Vec<Item>) {
        let states = Flow::of(self).forward(entry, |at, state| drop(edit(at, &self.blocks[at].items, state)));
        for (at, (block, mut state)) in self.blocks.iter_mut().zip(states).enumerate() {
            block.items = edit(at, &block.items, &mut state);
        }
    }
}
