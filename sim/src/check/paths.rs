//! The static check, which applies the rules to every path through a program without running it.

use wavesim_isa::{Program, RegSet};

use super::breach::Doubt;
use super::convention::Obligations;
use super::facts::{Facts, Lanes};
use super::finding::{Finding, Findings};
use super::flow::{Graph, Paths};
use super::options::CheckOptions;
use super::rule::Rule;
use super::state::WaveState;
use super::{descriptor, legality, slack};

/// Applies the wait, hazard and encoding rules to every path of a program, and runs nothing.
pub fn check_static(program: &Program, options: &CheckOptions) -> Vec<Finding> {
    let graph = Graph::new(program);
    let mut found = breaches(program, &graph, Paths::All);
    // An error that arises only on paths that are taken with EXEC = 0 is demoted to a warning. Solving again
    // without those paths tells which errors remain.
    if found.iter().any(Finding::is_error) {
        let anywhere = found.into_iter().map(|finding| finding.doubted(Some(Doubt::OnlyWithoutLanes)));
        found = breaches(program, &graph, Paths::WithLanes).into_iter().chain(anywhere).collect();
    }
    if has_one_wave(program) {
        found.retain(|finding| finding.rule != Rule::BarrierWait);
    }
    found.extend(graph.statements().flat_map(|index| legality::check(program, &Facts::of(program, index))));
    found.extend(descriptor::examine(program, &graph));
    found.extend(Obligations::of(program).iter().flat_map(|obligations| obligations.examine()));
    if options.is_on(Rule::StrongWait) {
        found.extend(slack::strong_waits(program, &graph));
    }
    let merged = found.into_iter().collect::<Findings>().into_sorted(options);
    merged.into_iter().map(|finding| Finding { count: 1, ..finding }).collect()
}

/// The registers into which a load may still be pending when control leaves a fragment.
pub fn pending_at_end(program: &Program) -> RegSet {
    let mut pending = RegSet::default();
    if let Some(exit) = program.exit() {
        Graph::new(program).solve(WaveState::default(), Paths::WithLanes, |state, index| {
            if index == exit {
                pending |= state.pending.results();
            }
            state.step(&Facts::of(program, index), Lanes::Unknown, &mut Vec::new());
        });
    }
    pending
}

fn breaches(program: &Program, graph: &Graph, paths: Paths) -> Vec<Finding> {
    let (mut found, mut provisional) = (Vec::new(), Vec::new());
    graph.solve_and_replay(WaveState::default(), paths, |state, index, is_final| {
        state.step(&Facts::of(program, index), Lanes::Unknown, if is_final { &mut found } else { &mut provisional });
        provisional.clear();
    });
    found
}

fn has_one_wave(program: &Program) -> bool {
    let largest = program.metadata().and_then(|metadata| {
        let required = metadata.required_block.map(|block| block.into_iter().fold(1, u32::saturating_mul));
        required.or(metadata.max_block)
    });
    largest.is_some_and(|size| size as usize <= program.wave_size.lanes())
}
