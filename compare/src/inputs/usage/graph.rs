//! A program as a def-use graph of 32-bit values, with an edge from each operand to each result.
//!
//! The graph is built much like SSA form. A block that reads a register before writing it gets a new node, which
//! acts as a phi, and is joined to the values of the block's predecessors once all blocks have been visited.

use std::collections::{BTreeMap, HashMap};

use wavesim_isa::{Class, Program, Reg};

use super::uses::{Uses, Via};

pub type Node = usize;

/// Somewhere that a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cell {
    Scalar(u8),
    Vector(u8),
    Scc,
    /// An SGPR spilled to a lane of a VGPR.
    Lane(u8, u32),
    /// A word at a fixed offset in scratch, which is usually a spill slot.
    Spill(i32),
}

impl Cell {
    pub fn of(reg: Reg, dword: usize) -> Cell {
        let index = reg.first.wrapping_add(dword as u8);
        if reg.file == wavesim_isa::File::Vector { Cell::Vector(index) } else { Cell::Scalar(index) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Value {
    pub uses: Uses,
    /// The types of the float arithmetic that produced it, if any did.
    pub float_types: Uses,
    pub constant: Option<u32>,
    /// The constants that it is compared with.
    pub compared: Vec<u32>,
    pub operands: Vec<(Node, Via)>,
    pub results: Vec<(Node, Via)>,
}

/// A load, store or atomic.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The high word of the address, or `None` for LDS and scratch.
    pub pointer: Option<Node>,
    /// The low word of the base address, if nothing but the constant `offsets` is added to it.
    pub fixed_base: Option<Node>,
    /// The part of the address that is in a VGPR.
    pub lane_address: Option<Node>,
    pub offsets: Vec<i32>,
    /// The number of bytes accessed at each offset.
    pub bytes: u32,
    pub loaded: Vec<Node>,
    pub stored: Vec<Node>,
    pub is_coherent: bool,
    /// What the hardware needs the address to be a multiple of, or 0 if any will do.
    pub alignment: u32,
}

#[derive(Default)]
struct Block {
    predecessors: Vec<usize>,
    /// The latest value of each cell that the block has written or read so far.
    cells: HashMap<Cell, Node>,
}

pub struct Graph {
    pub values: Vec<Value>,
    pub accesses: Vec<Access>,
    /// What the program reads before it writes it.
    pub live_in: BTreeMap<Cell, Node>,
    /// What a fragment leaves in the registers that it writes.
    pub live_out: BTreeMap<Cell, Node>,
    blocks: Vec<Block>,
    block: usize,
    /// Values on entry to a block that are not yet joined to its predecessors.
    unresolved: Vec<(usize, Cell, Node)>,
}

impl Graph {
    /// One node stands for all of LDS, and another for all scratch that is accessed at a computed offset.
    pub const LDS: Node = 0;
    pub const SCRATCH: Node = 1;
    /// An empty block before the entry.
    const START: usize = 0;

    pub fn new(program: &Program) -> Self {
        let (blocks, block_of) = blocks(program);
        let mut graph = Graph {
            values: vec![Value::default(); 2],
            accesses: Vec::new(),
            live_in: BTreeMap::new(),
            live_out: BTreeMap::new(),
            blocks,
            block: Self::START,
            unresolved: Vec::new(),
        };
        let exits = loop_exits(program);
        for (index, statement) in program.code.iter().enumerate() {
            graph.block = block_of[index];
            graph.add(&statement.instruction, program.wave_size, exits[index]);
        }
        if !program.entry.is_kernel() {
            let written = program.code.iter().flat_map(|s| s.instruction.written_regs(program.wave_size));
            for cell in written.flat_map(|reg| (0..reg.dwords.into()).map(move |dword| Cell::of(reg, dword))) {
                let node = graph.read(cell);
                graph.live_out.insert(cell, node);
            }
        }
        graph.join_blocks();
        graph
    }

    pub(super) fn node(&mut self) -> Node {
        self.values.push(Value::default());
        self.values.len() - 1
    }

    pub(super) fn edge(&mut self, from: Node, to: Node, via: Via) {
        self.values[from].results.push((to, via));
        self.values[to].operands.push((from, via));
    }

    pub(super) fn read(&mut self, cell: Cell) -> Node {
        if let Some(&node) = self.blocks[self.block].cells.get(&cell) {
            return node;
        }
        let node = self.node();
        self.unresolved.push((self.block, cell, node));
        self.write(cell, node);
        node
    }

    pub(super) fn write(&mut self, cell: Cell, node: Node) {
        self.blocks[self.block].cells.insert(cell, node);
    }

    fn join_blocks(&mut self) {
        while let Some((block, cell, node)) = self.unresolved.pop() {
            if block == Self::START {
                self.live_in.insert(cell, node);
            }
            for at in 0..self.blocks[block].predecessors.len() {
                self.block = self.blocks[block].predecessors[at];
                let earlier = self.read(cell);
                self.edge(earlier, node, Via::Copy);
            }
        }
    }
}

/// The basic blocks, and the block of each statement.
fn blocks(program: &Program) -> (Vec<Block>, Vec<usize>) {
    let count = program.code.len();
    let successors = |index: usize| program.successors(index).chain(program.code[index].target.map(|at| at as usize));
    let mut starts = vec![false; count + 1];
    starts[0] = true;
    starts[program.start] = true;
    for index in (0..count).filter(|&index| !successors(index).eq([index + 1])) {
        successors(index).chain([index + 1]).for_each(|next| starts[next] = true);
    }
    let mut blocks = vec![Block::default()];
    let mut block_of = Vec::with_capacity(count);
    for &starts in &starts[..count] {
        blocks.extend(starts.then(Block::default));
        block_of.push(blocks.len() - 1);
    }
    blocks[block_of[program.start]].predecessors.push(Graph::START);
    for index in 0..count {
        for next in successors(index).filter(|&next| starts[next]) {
            blocks[block_of[next]].predecessors.push(block_of[index]);
        }
    }
    (blocks, block_of)
}

/// Which statements are branches that may repeat or leave a loop.
///
/// A loop is taken to be all that lies between a backward branch and its target.
fn loop_exits(program: &Program) -> Vec<bool> {
    let target = |index: usize| {
        let statement = &program.code[index];
        statement.target.filter(|_| statement.instruction.opcode.class() == Class::Branch).map(|at| at as usize)
    };
    let count = program.code.len();
    let mut last_of_loop = vec![None; count];
    for index in 0..count {
        if let Some(head) = target(index).filter(|&head| head <= index) {
            last_of_loop[head] = Some(index);
        }
    }
    let mut enclosing: Vec<usize> = Vec::new();
    let exits = (0..count).map(|index| {
        enclosing.retain(|&last| last >= index);
        enclosing.extend(last_of_loop[index]);
        target(index).is_some_and(|to| to <= index || enclosing.iter().any(|&last| to > last))
    });
    exits.collect()
}
