//! Builds the graph of a program.
//!
//! A function has a copy of its blocks for each chain of calls that reaches it, so that a return
//! goes only to its own caller. A call is *opaque* if its target is unknown, if it recurses, or once
//! the copies have outgrown a multiple of the program; its callee is then examined on its own.

use rustc_hash::FxHashMap;
use wavesim_isa::{Class, Opcode, Program};

use super::graph::{Block, Edge, Graph};

/// How many times the program's length the copies of functions may add up to.
const MOST_GROWTH: usize = 16;

/// A call whose callee has been copied.
#[derive(Clone, Copy)]
struct Frame {
    callee: usize,
    /// The statement to return to, and its frame.
    resume: Option<(usize, Option<usize>)>,
}

pub(super) struct Builder<'a> {
    program: &'a Program,
    is_target: Vec<bool>,
    reached: Vec<bool>,
    graph: Graph,
    ids: FxHashMap<(usize, Option<usize>), usize>,
    /// Frame 0 is that of the functions examined on their own, which return nowhere.
    frames: Vec<Frame>,
    copied: usize,
    /// Whether control may reach code that no edge leads to, through an opaque call or an indirect jump.
    has_unknown_target: bool,
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut is_target = vec![false; program.code.len()];
        for target in program.code.iter().filter_map(|statement| statement.target) {
            is_target[target as usize] = true;
        }
        Builder {
            program,
            is_target,
            reached: vec![false; program.code.len()],
            graph: Graph::default(),
            ids: FxHashMap::default(),
            frames: vec![Frame { callee: usize::MAX, resume: None }],
            copied: 0,
            has_unknown_target: false,
        }
    }

    pub fn build(mut self) -> Graph {
        if self.program.start < self.program.code.len() {
            self.add_root(self.program.start, None);
        }
        for index in 0..self.program.code.len() {
            if self.has_unknown_target && !self.reached[index] {
                self.add_root(index, Some(0));
            }
        }
        self.graph
    }

    fn add_root(&mut self, first: usize, frame: Option<usize>) {
        let mut id = self.block(first, frame);
        self.graph.roots.push(id);
        while id < self.graph.blocks.len() {
            self.connect(id);
            id += 1;
        }
    }

    /// The block that starts at a statement, made if it is new.
    fn block(&mut self, first: usize, frame: Option<usize>) -> usize {
        *self.ids.entry((first, frame)).or_insert_with(|| {
            let mut last = first;
            while !matches!(self.program.code[last].instruction.opcode.class(), Class::Branch | Class::End)
                && self.program.following(last).is_some_and(|next| !self.is_target[next])
            {
                last += 1;
            }
            self.reached[first..=last].fill(true);
            self.copied += last + 1 - first;
            let statements = first..last + 1;
            self.graph.blocks.push(Block { statements, frame, ends_in_opaque_call: false, edges: Default::default() });
            self.graph.blocks.len() - 1
        })
    }

    fn connect(&mut self, id: usize) {
        let (last, frame) = (self.graph.blocks[id].statements.end - 1, self.graph.blocks[id].frame);
        let opcode = self.program.code[last].instruction.opcode;
        let target = self.program.code[last].target.map(|target| target as usize);
        if opcode.is_call() {
            if let Some(callee) = target.filter(|&callee| self.may_copy(callee, frame)) {
                self.frames.push(Frame { callee, resume: self.program.following(last).map(|next| (next, frame)) });
                return self.add_edge(id, callee, Some(self.frames.len() - 1), false);
            }
            self.graph.blocks[id].ends_in_opaque_call = true;
            self.has_unknown_target = true;
        } else if opcode == Opcode::s_setpc_b64 && target.is_none() {
            match frame.and_then(|frame| self.frames[frame].resume) {
                Some((next, caller)) => self.add_edge(id, next, caller, false),
                None => self.has_unknown_target = true,
            }
        }
        for next in self.program.successors(last) {
            let taken = Some(next) == target;
            let without_lanes = opcode == if taken { Opcode::s_cbranch_execz } else { Opcode::s_cbranch_execnz };
            self.add_edge(id, next, frame, without_lanes);
        }
    }

    fn may_copy(&self, callee: usize, frame: Option<usize>) -> bool {
        let mut callers = std::iter::successors(frame, |&frame| self.frames[frame].resume?.1);
        self.copied < MOST_GROWTH * self.program.code.len() && !callers.any(|frame| self.frames[frame].callee == callee)
    }

    fn add_edge(&mut self, from: usize, first: usize, frame: Option<usize>, shortcut: bool) {
        let to = self.block(first, frame);
        self.graph.blocks[from].edges.push(Edge { to, shortcut });
    }
}
