//! Executing a wave ahead of its time changes nothing.

use wavesim_corpus::Build;
use wavesim_sim::timing::{Jitter, TimingOptions};
use wavesim_sim::{Outcome, simulate};

use crate::{BUFFER, Bench};

/// A jitter of nothing adds no cycle, but has every run executed as it issues.
fn both_ways(run: impl Fn(TimingOptions) -> Outcome) -> [Outcome; 2] {
    [None, Some(Jitter::latency(0, 0))].map(|jitter| run(TimingOptions { jitter, ..TimingOptions::default() }))
}

fn essentials(outcome: &Outcome) -> impl PartialEq + std::fmt::Debug {
    let (timing, memory) = (outcome.timing.as_ref().unwrap(), &outcome.execution.memory);
    let contents = memory.written().into_iter().map(|range| {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        memory.read(range.start, &mut bytes);
        bytes
    });
    let findings = outcome.findings.iter().map(|finding| (finding.rule, finding.at, finding.count));
    let counts = outcome.execution.counts.clone();
    (timing.cycles, timing.statements.clone(), counts, contents.collect::<Vec<_>>(), findings.collect::<Vec<_>>())
}

#[test]
fn the_corpus_gives_the_same_cycles_values_and_findings() {
    for (case, repeats) in wavesim_corpus::cases().iter().flat_map(|case| [(case, 1), (case, 16)]) {
        let Some(program) = case.program(Build::STORED) else { continue };
        // A grid of this many workgroups is rehearsed, if the kernel allows it.
        let mut launch = case.launch();
        launch.groups[2] *= (repeats as u64).div_ceil(launch.group_count()) as u32;
        let [early, punctual] = both_ways(|timing| {
            let options = wavesim_sim::SimOptions {
                timing: Some(timing),
                checks: Some(Default::default()),
                ..Default::default()
            };
            simulate(&program, &launch, &options)
        });
        assert!(essentials(&early) == essentials(&punctual), "{}", case.name());
    }
}

/// The second wave stores while the first sleeps between two loads, with no barrier to order them.
#[test]
fn a_racing_load_reads_lds_when_it_issues() {
    let text = "v_readfirstlane_b32 s2, v0\nv_mov_b32 v1, 0\nv_mov_b32 v4, 7\ns_barrier\n\
                s_cmp_eq_u32 s2, 0\ns_cbranch_scc1 reader\ns_sleep 4\nds_store_b32 v1, v4\ns_endpgm\n\
                reader:\nv_mov_b32 v2, 1\nds_load_b32 v2, v1\ns_sleep 16\nds_load_b32 v3, v1\ns_waitcnt lgkmcnt(0)\n\
                global_store_b64 v1, v[2:3], s[0:1]\ns_endpgm";
    let mut stored = [0; 8];
    Bench::new(text).grid(1, 64).lds(4).outcome().execution.memory.read(BUFFER, &mut stored);
    assert_eq!(stored, [0, 0, 0, 0, 7, 0, 0, 0]);
}
