//! What a program does with each of its inputs, found without running it.
//!
//! The program becomes a graph of values. Each input is followed forward for as long as it stays a
//! pointer or an offset, which tells what buffer each load reads and each store writes. Uses
//! (address, loop bound, f16...) are then carried backward to the inputs.
//!
//! This is a guess that only steers the choice of inputs: EXEC is ignored, all of LDS is one value,
//! and where two pointers merge, the accesses count towards the first.

mod access;
mod alu;
mod graph;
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
            let mut tracer = Tracer::new(program);
            tracer.spread_uses();
            tracer.spread_float_types();
            tracer.report(program, &mut analysis);
            if position == 0 {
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
}
