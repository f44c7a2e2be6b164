//! Accesses whose lanes are spread over more cache lines than their bytes need.

use wavesim_isa::Class;
use wavesim_sim::timing::Relief;

use super::survey::Site;
use super::{Case, Evidence, Hint};

pub fn find(case: &Case) -> Vec<Hint> {
    let sites = &case.survey.sites;
    // Where the lanes of an atomic go is decided by the data, as in a histogram.
    let is_wasteful = |at: usize| {
        let Site { wasted_bytes, moved_bytes, .. } = sites[at];
        wasted_bytes > 0 && 3 * wasted_bytes >= moved_bytes && case.instruction(at).opcode.class() != Class::VmemAtomic
    };
    let statements = case.statements(is_wasteful);
    if statements.is_empty() {
        return Vec::new();
    }
    let total = |statements: &[usize], bytes: fn(&Site) -> u64| {
        let each = |&at: &usize| bytes(&sites[at]) as f64 / sites[at].accesses as f64 * case.count(at) as f64;
        statements.iter().map(each).sum::<f64>()
    };
    let wasted = total(&statements, |site| site.wasted_bytes) / total(&statements, |site| site.moved_bytes);
    let saving = case.retimer.saving_without(&statements, Relief::Coalesced, wasted * case.stall_share(&statements));
    case.shared_out(saving, case.by_line(&statements, |at| total(&[at], |site| site.wasted_bytes)), |line| {
        let example = &sites[line[0]].examples[0];
        let buffer = case.run.inputs.buffer_at(example.addresses[example.global.trailing_zeros() as usize]);
        Evidence::Uncoalesced {
            stores: case.instruction(line[0]).opcode.class().writes_memory(),
            used_bytes: total(line, |site| site.used_bytes) as u64,
            moved_bytes: total(line, |site| site.moved_bytes) as u64,
            lane_stride: sites[line[0]].lane_stride(),
            buffer: buffer.map(|buffer| buffer.label.clone()),
        }
    })
}
