//! A static data-flow analysis that finds what a program does with each of its inputs.
//!
//! The program is first turned into a def-use graph of 32-bit values (`graph`). Each edge says how an operand
//! enters a result: copied, added, scaled, compared and so on. Three propagations then run over the graph
//! (`tracer`).
//!
//! 1. Each input is followed forward through copies and additions, which keep a pointer a pointer. This tells which
//!    buffer each load and store accesses. The words that a load returns are inputs in their turn, so pointers are
//!    followed from the kernarg segment into buffers, a few levels deep.
//! 2. Uses are propagated backward to a fixed point. An address operand makes its value a byte offset, a value that
//!    is shifted to give an offset is an index, a value that decides a loop's branch is a loop bound, and so on.
//! 3. Float types are propagated forward, to tell what type the stores write.
//!
//! For `out[i] = a * in[i]` under `if (i < n)`, this finds that `in` and `out` are pointers to f32 data, that `a`
//! is an f32, and that `n` is a guard.
//!
//! The result is a heuristic that only steers the choice of inputs, so the analysis can be coarse: EXEC is ignored,
//! all of LDS is one value, and where two pointers merge, the accesses count towards the first.

mod access;
mod alu;
mod graph;
mod nodes;
mod result;
mod tracer;
mod uses;

use wavesim_isa::Program;

pub use graph::Cell;
pub use result::{Origin, Span, Usage, UsageAnalysis};
use tracer::Tracer;
pub use uses::{Uses, is_upper_word};

impl UsageAnalysis {
    pub fn new(programs: &[&Program]) -> Self {
        let mut analysis = UsageAnalysis::default();
        for (position, program) in programs.iter().enumerate() {
            let tracer = Tracer::new(program);
            tracer.report(program, &mut analysis);
            if position == 0 {
                tracer.report_alignments(&mut analysis);
                let results = tracer.graph.live_out.iter();
                analysis.float_results =
                    results.map(|(&cell, &node)| (cell, tracer.graph.values[node].float_types)).collect();
            }
        }
        for usage in analysis.inputs.values_mut() {
            sort_distinct(&mut usage.constants);
            sort_distinct(&mut usage.footprint);
        }
        sort_distinct(&mut analysis.constants);
        analysis
    }
}

fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
    items.shrink_to_fit();
}
