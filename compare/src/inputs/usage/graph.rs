//! A program as a def-use graph of 32-bit values, with an edge from each operand to each result.
//!
//! The graph is built much like SSA form. A block that reads a register before writing it gets a new node, which
//! acts as a phi, and is joined to the values of the block's predecessors once all blocks have been visited.

use std::collections::BTreeMap;

use wavesim_isa::{Class, Program, Reg};

use super::nodes::{ByNode, Edge, Node};
use super::uses::{Uses, Via};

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
    pub offsets: Box<[i32]>,
    /// The number of bytes accessed at each offset.
    pub bytes: u32,
    pub loaded: Box<[Node]>,
    pub stored: Box<[Node]>,
    pub is_coherent: bool,
    /// What the hardware needs the address to be a multiple of, or 0 if any will do.
    pub alignment: u32,
}

#[derive(Default)]
struct Block {
    predecessors: Vec<usize>,
    /// The latest value of each cell that the block has written or read so far, in the order of the cells.
    cells: Vec<(Cell, Node)>,
}

impl Block {
    fn position(&self, cell: Cell) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&cell, |&(cell, _)| cell)
    }
}

pub struct Graph {
    pub values: ByNode<Value>,
    pub edges: Vec<Edge>,
    /// Each value that is compared with a constant, and that constant.
    pub compared: Vec<(Node, u32)>,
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
    pub const LDS: Node = Node(0);
    pub const SCRATCH: Node = Node(1);
    /// An empty block before the entry.
    const START: usize = 0;

    pub fn new(program: &Program) -> Self {
        let (blocks, starts) = blocks(program);
        // A long list that has to grow leaves its earlier copies in the allocator.
        let mut values = Vec::with_capacity(2 * program.code.len());
        values.resize(2, Value::default());
        let accesses = program.code.iter().filter(|statement| statement.instruction.opcode.class().is_memory());
        let mut graph = Graph {
            values: ByNode(values),
            edges: Vec::with_capacity(2 * program.code.len()),
            compared: Vec::new(),
            accesses: Vec::with_capacity(accesses.count()),
            live_in: BTreeMap::new(),
            live_out: BTreeMap::new(),
            blocks,
            block: Self::START,
            unresolved: Vec::new(),
        };
        let exits = loop_exits(program);
        for (index, statement) in program.code.iter().enumerate() {
            graph.block += usize::from(starts[index]);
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
        self.values.0.push(Value::default());
        Node(self.values.0.len() as u32 - 1)
    }

    pub(super) fn edge(&mut self, operand: Node, result: Node, via: Via) {
        self.edges.push(Edge { operand, result, via });
    }

    pub(super) fn read(&mut self, cell: Cell) -> Node {
        let block = &self.blocks[self.block];
        if let Ok(at) = block.position(cell) {
            return block.cells[at].1;
        }
        let node = self.node();
        self.unresolved.push((self.block, cell, node));
        self.write(cell, node);
        node
    }

    pub(super) fn write(&mut self, cell: Cell, node: Node) {
        let block = &mut self.blocks[self.block];
        match block.position(cell) {
            Ok(at) => block.cells[at].1 = node,
            Err(at) => block.cells.insert(at, (cell, node)),
        }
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
        (self.blocks, self.unresolved) = Default::default();
    }
}

/// The basic blocks, and whether each statement starts one.
fn blocks(program: &Program) -> (Vec<Block>, Vec<bool>) {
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
    (blocks, starts)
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
    let mut last_of_loop = BTreeMap::new();
    for index in 0..count {
        if let Some(head) = target(index).filter(|&head| head <= index) {
            last_of_loop.insert(head, index);
        }
    }
    let mut enclosing: Vec<usize> = Vec::new();
    let exits = (0..count).map(|index| {
        enclosing.retain(|&last| last >= index);
        enclosing.extend(last_of_loop.get(&index));
        target(index).is_some_and(|to| to <= index || enclosing.iter().any(|&last| to > last))
    });
    exits.collect()
}
