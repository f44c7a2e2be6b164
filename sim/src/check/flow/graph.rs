//! The blocks and edges of the control-flow graph, and the solver for forward data-flow problems.

use std::collections::VecDeque;
use std::ops::Range;

use arrayvec::ArrayVec;

/// What is known at a point, about all the paths that reach it.
pub trait State: Clone + Default {
    /// Merges in the state from other paths, and returns whether that changed anything.
    fn join(&mut self, other: &Self) -> bool;

    /// Applies the effect of an opaque call, whose callee is not in the graph at this point.
    fn call_unknown(&mut self);
}

/// Joins two lists that hold one item for each key. `combine` says whether it changed its item.
pub fn join_lists<T: Clone, K: PartialEq>(
    into: &mut Vec<T>,
    from: &[T],
    key: impl Fn(&T) -> K,
    combine: impl Fn(&mut T, &T) -> bool,
) -> bool {
    let mut changed = false;
    for item in from {
        match into.iter_mut().find(|known| key(known) == key(item)) {
            Some(known) => changed |= combine(known, item),
            None => {
                into.push(item.clone());
                changed = true;
            }
        }
    }
    changed
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paths {
    All,
    /// All paths but those over *shortcuts*, the branches that skip code when no lane is active.
    WithLanes,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) to: usize,
    /// Whether the edge is taken only if EXEC is zero, and its target can also be reached otherwise. The exit of a
    /// divergent loop is no shortcut, since it is the only way out.
    pub(super) shortcut: bool,
}

#[derive(Debug)]
pub(super) struct Block {
    pub(super) statements: Range<usize>,
    /// The innermost call that this copy belongs to.
    pub(super) frame: Option<usize>,
    pub(super) ends_in_opaque_call: bool,
    pub(super) edges: ArrayVec<Edge, 2>,
}

/// A part of the order that no later block leads back into: one block outside all loops, or an outermost loop.
#[derive(Debug)]
pub(super) struct Stretch {
    positions: Range<usize>,
    loops: bool,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub(super) blocks: Vec<Block>,
    /// The entry, then the functions that only opaque calls reach.
    pub(super) roots: Vec<usize>,
    /// Reverse postorder, in which most blocks come after all their predecessors.
    pub(super) order: Vec<usize>,
    pub(super) stretches: Vec<Stretch>,
}

impl Graph {
    /// Every statement that can be reached, once for each copy.
    pub fn statements(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().flat_map(|block| block.statements.clone())
    }

    /// The reachable statements of the kernel itself, without those of the functions that it calls.
    pub fn kernel_statements(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().filter(|block| block.frame.is_none()).flat_map(|block| block.statements.clone())
    }

    /// Iterates to a fixed point. `step` moves a state past one statement, and so sees every state that one can have.
    pub fn solve<S: State>(&self, start: S, paths: Paths, mut step: impl FnMut(&mut S, usize)) {
        self.iterate(start, paths, false, |state, index, _| step(state, index));
    }

    /// As [`solve`](Self::solve), but each block is also visited exactly once with its final state. The last argument
    /// of `step` is true on that visit.
    pub fn solve_and_replay<S: State>(&self, start: S, paths: Paths, step: impl FnMut(&mut S, usize, bool)) {
        self.iterate(start, paths, true, step);
    }

    /// Solves one stretch after another. A finished stretch is never entered again, so its states are dropped.
    fn iterate<S: State>(&self, start: S, paths: Paths, replays: bool, mut step: impl FnMut(&mut S, usize, bool)) {
        let mut states: Vec<Option<Box<S>>> = vec![None; self.blocks.len()];
        let mut stale = vec![false; self.blocks.len()];
        for &root in &self.roots {
            (states[root], stale[root]) = (Some(start.clone().into()), true);
        }
        for Stretch { positions, loops } in &self.stretches {
            let stretch = &self.order[positions.clone()];
            while stretch.iter().any(|&id| stale[id]) {
                for &id in stretch {
                    if !std::mem::take(&mut stale[id]) {
                        continue;
                    }
                    let block = &self.blocks[id];
                    let mut state = if *loops { states[id].clone() } else { states[id].take() }.unwrap_or_default();
                    block.statements.clone().for_each(|index| step(&mut state, index, !loops));
                    if block.ends_in_opaque_call {
                        state.call_unknown();
                    }
                    for edge in block.edges.iter().filter(|edge| paths == Paths::All || !edge.shortcut) {
                        stale[edge.to] |= match &mut states[edge.to] {
                            Some(known) => known.join(&state),
                            unseen => unseen.replace(state.clone()).is_none(),
                        };
                    }
                }
            }
            for &id in stretch {
                if let Some(mut state) = states[id].take().filter(|_| replays) {
                    self.blocks[id].statements.clone().for_each(|index| step(&mut state, index, true));
                }
            }
        }
    }

    /// Cuts `order` wherever no edge leads back across the cut.
    pub(super) fn find_stretches(&self) -> Vec<Stretch> {
        let mut position = vec![0; self.blocks.len()];
        self.order.iter().enumerate().for_each(|(at, &id)| position[id] = at);
        let mut stretches: Vec<Stretch> = Vec::new();
        for (at, &id) in self.order.iter().enumerate() {
            let head = self.blocks[id].edges.iter().map(|edge| position[edge.to]).filter(|&to| to <= at).min();
            let mut first = head.unwrap_or(at);
            while let Some(merged) = stretches.pop_if(|earlier| earlier.positions.end > first) {
                first = first.min(merged.positions.start);
            }
            stretches.push(Stretch { positions: first..at + 1, loops: head.is_some() });
        }
        stretches
    }

    /// Clears `shortcut` on each edge whose target cannot be reached over fewer EXEC = 0 edges. A 0-1 breadth-first
    /// search counts the fewest such edges on the way to each block.
    pub(super) fn keep_only_avoidable_shortcuts(&mut self) {
        let mut distance = vec![usize::MAX; self.blocks.len()];
        let mut queue: VecDeque<_> = self.roots.iter().map(|&root| (root, 0)).collect();
        while let Some((id, reached_at)) = queue.pop_front() {
            if distance[id] != usize::MAX {
                continue;
            }
            distance[id] = reached_at;
            for edge in &self.blocks[id].edges {
                match edge.shortcut {
                    true => queue.push_back((edge.to, reached_at + 1)),
                    false => queue.push_front((edge.to, reached_at)),
                }
            }
        }
        for (id, block) in self.blocks.iter_mut().enumerate() {
            block.edges.iter_mut().for_each(|edge| edge.shortcut &= distance[edge.to] <= distance[id]);
        }
    }

    pub(super) fn reverse_postorder(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut seen = vec![false; self.blocks.len()];
        for &root in &self.roots {
            let mut stack = Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then_some(root));
            while let Some(&id) = stack.last() {
                match self.blocks[id].edges.iter().find(|edge| !seen[edge.to]) {
                    Some(edge) => {
                        seen[edge.to] = true;
                        stack.push(edge.to);
                    }
                    None => order.extend(stack.pop()),
                }
            }
        }
        order.reverse();
        order
    }
}
