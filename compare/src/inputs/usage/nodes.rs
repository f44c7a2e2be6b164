//! The nodes and edges of the graph. They are packed, since a long program has several for each instruction.

use std::ops::{Index, IndexMut};

use super::uses::Via;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(pub u32);

/// One item for each node.
pub struct ByNode<T>(pub Vec<T>);

impl<T> ByNode<T> {
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<T> {
        (0..self.0.len() as u32).map(Node)
    }
}

impl<T> Index<Node> for ByNode<T> {
    type Output = T;

    fn index(&self, node: Node) -> &T {
        &self.0[node.0 as usize]
    }
}

impl<T> IndexMut<Node> for ByNode<T> {
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.0[node.0 as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub operand: Node,
    pub result: Node,
    pub via: Via,
}

/// Finds the edges that have a given node at one of their ends.
pub struct Adjacency<'a> {
    edges: &'a [Edge],
    /// Indices into `edges`, grouped by node.
    grouped: Vec<u32>,
    /// Where each node's group starts, and then where the last one ends.
    starts: Vec<u32>,
}

impl<'a> Adjacency<'a> {
    pub fn new(edges: &'a [Edge], nodes: usize, end: fn(&Edge) -> Node) -> Self {
        // This is a counting sort. Filling each group from its back moves its mark from its end to its start.
        let (mut starts, mut grouped) = (vec![0; nodes + 1], vec![0; edges.len()]);
        edges.iter().for_each(|edge| starts[end(edge).0 as usize] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        for (index, edge) in edges.iter().enumerate().rev() {
            let start = &mut starts[end(edge).0 as usize];
            *start -= 1;
            grouped[*start as usize] = index as u32;
        }
        Adjacency { edges, grouped, starts }
    }

    /// In the order in which they were added.
    pub fn at(&self, Node(node): Node) -> impl Iterator<Item = Edge> {
        let group = self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize;
        self.grouped[group].iter().map(|&index| self.edges[index as usize])
    }
}
