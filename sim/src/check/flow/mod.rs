//! The control-flow graph of a program, and forward data-flow analysis over it.
//!
//! An analysis supplies a [`State`] with a join, and a function that moves it past one statement. [`Graph::solve`]
//! iterates to a fixed point. Calls are inlined into the graph where possible, so analyses are context-sensitive
//! without handling calls themselves.

mod build;
mod graph;

use wavesim_isa::Program;

use build::Builder;
pub use graph::{Graph, Paths, State, join_lists};

impl Graph {
    pub fn new(program: &Program) -> Graph {
        let mut graph = Builder::new(program).build();
        graph.keep_only_avoidable_shortcuts();
        graph.order = graph.reverse_postorder();
        graph.stretches = graph.find_stretches();
        graph
    }
}
