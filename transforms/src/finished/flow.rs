//! Control flow between blocks, and the fixed point of a forward analysis over it.
//!
//! A call leads to its callee, and every return to the block after every call. That admits paths
//! that cannot happen, and none is missed.

use std::collections::BTreeSet;

use wavesim_isa::{Operand, Reg};

use super::effects::Units;
use super::{Address, Function, Item};

pub(super) const RETURN_ADDRESS: Operand = Operand::Reg(Reg::scalar(30, 2));

pub(super) struct Flow {
    pub successors: Vec<Vec<usize>>,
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
        let successors_of = |block: usize| {
            let mut next = Vec::new();
            if last(block).is_none_or(Item::falls_through) && block + 1 < count {
                next.push(block + 1);
            }
            match last(block) {
                Some(Item { target: Some(target), .. }) => next.push(*target),
                Some(call) if call.is_call() => next.extend(callable.iter().copied().chain(Some(block + 1))),
                Some(jump) if jump.is_return() => {
                    next.extend(&after_calls);
                    next.extend(callable.iter().filter(|_| jump.instruction.src[0] != RETURN_ADDRESS));
                }
                _ => {}
            }
            next.retain(|&block| block < count);
            next
        };
        let successors: Vec<_> = (0..count).map(successors_of).collect();
        let exits = |block: usize| {
            let leaves = successors[block].is_empty() || last(block).is_some_and(Item::is_return);
            let runs_off = block + 1 == count && last(block).is_none_or(Item::falls_through);
            function.descriptor.is_none() && (leaves || runs_off)
        };
        Self { exits: (0..count).map(exits).collect(), successors }
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.successors.len()];
        for (block, successors) in self.successors.iter().enumerate() {
            successors.iter().for_each(|&next| predecessors[next].push(block));
        }
        predecessors
    }

    /// The state at the start of each block. `step` carries a state through a block.
    ///
    /// A block's state only ever weakens, so this ends even if `step` is not monotonic, as when a
    /// weaker state makes it insert a wait. Earlier blocks go first: a loop settles before the code
    /// after it is looked at.
    pub fn forward<S: State>(&self, entry: S, mut step: impl FnMut(usize, &mut S)) -> Vec<S> {
        let mut states = vec![S::default(); self.successors.len()];
        if let Some(first) = states.first_mut() {
            *first = entry;
        }
        let mut work: BTreeSet<usize> = (0..states.len()).collect();
        while let Some(block) = work.pop_first() {
            let mut state = states[block].clone();
            step(block, &mut state);
            for &next in &self.successors[block] {
                let known = states[next].clone();
                states[next].join(&state);
                if states[next] != known {
                    work.insert(next);
                }
            }
        }
        states
    }
}

/// Where an indirect call or jump may go.
fn callable_blocks(function: &Function) -> BTreeSet<usize> {
    let named = function.blocks.iter().enumerate().filter(|(_, block)| block.symbol.is_some()).map(|(at, _)| at);
    let taken = function.addresses().filter_map(|address| match address {
        Address::Block(block) => Some(block),
        Address::Data { .. } => None,
    });
    named.chain(taken).collect()
}

impl Function {
    /// Inserts and removes instructions as a forward analysis directs. `edit` carries a state
    /// through a block and gives the block's new items.
    pub(super) fn rewrite<S: State>(&mut self, entry: S, edit: impl Fn(usize, &[Item], &mut S) -> Vec<Item>) {
        let states = Flow::of(self).forward(entry, |at, state| drop(edit(at, &self.blocks[at].items, state)));
        for (at, (block, mut state)) in self.blocks.iter_mut().zip(states).enumerate() {
            block.items = edit(at, &block.items, &mut state);
        }
    }
}
