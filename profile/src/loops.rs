//! The loops of a program, as a listing shows them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wavesim_compare::Run;

/// The statements from a branch's target up to the last branch that goes back to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub first: usize,
    pub last: usize,
    /// How often a wave passed its first statement, on average.
    pub trips_per_wave: f64,
}

/// The loops that went round at all, in the order of their first statements.
pub fn loops(run: &Run) -> Vec<Loop> {
    let (program, launch, counts) = (&run.kernel.program, &run.inputs.launch, &run.outcome.execution.counts);
    let waves = launch.group_count() as f64 * f64::from(launch.waves_per_group(program));
    let backward = program.code.iter().enumerate().filter_map(|(last, statement)| {
        let first = statement.target.filter(|_| statement.instruction.opcode.is_relative_branch())? as usize;
        // Compilers also branch back to leave a block that they have moved out of line, once for each pass.
        let entered = first.checked_sub(1).map_or(0, |before| counts[before]);
        (first <= last && counts[last] > 0 && counts[first] > entered).then_some((first, last))
    });
    let trips = |first: usize| run.extrapolated(counts[first]) as f64 / waves;
    let ends: BTreeMap<usize, usize> = backward.collect();
    let all = ends.into_iter().map(|(first, last)| Loop { first, last, trips_per_wave: trips(first) });
    all.filter(|found| found.trips_per_wave > 1.0).collect()
}
