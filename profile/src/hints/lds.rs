//! LDS bank conflicts, and a padding that removes them.

use std::collections::BTreeSet;

use wavesim_isa::set_bits;
use wavesim_sim::exec::Access;
use wavesim_sim::timing::{Cause, Relief, Resource};

use super::{Case, Evidence, Hint, WORTH_A_HINT};

/// The bytes after which the 32 banks repeat.
const BANK_ROW: u64 = 128;
/// A padding is only named if it removes this share of the conflicts.
const CURED: f64 = 0.75;

/// `bytes` more after every `row_bytes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Padding {
    pub row_bytes: u64,
    pub bytes: u64,
    /// The share of the conflicts that it removes from the accesses that were seen.
    pub cures: f64,
}

pub fn find(case: &Case) -> Vec<Hint> {
    let sites = &case.survey.sites;
    let statements = case.statements(|at| sites[at].conflicts > 0);
    let scaled = |at: usize, passes: u64| passes as f64 / sites[at].accesses.max(1) as f64 * case.count(at) as f64;
    let conflicts = |statements: &[usize]| statements.iter().map(|&at| scaled(at, sites[at].conflicts)).sum::<f64>();
    let passes = |statements: &[usize]| statements.iter().map(|&at| scaled(at, sites[at].passes)).sum::<f64>();

    // Conflicts cost time through the waves that wait for them, or through the passes that they take from others.
    let busy = case.timing.usage.iter().find(|usage| usage.resource == Resource::Lds).map_or(0.0, |usage| usage.share);
    let taken = busy * conflicts(&statements) / passes(&case.statements(|_| true)).max(1.0);
    let estimate = taken.max(case.timing.stall(Cause::LdsConflict) as f64 / case.timing.wave_cycles.max(1) as f64);
    if statements.is_empty() || estimate < WORTH_A_HINT / 8.0 {
        return Vec::new();
    }
    let saving = case.retimer.saving_without(&statements, Relief::ConflictFree, estimate);
    case.shared_out(saving, case.by_line(&statements, |at| conflicts(&[at])), |line| Evidence::LdsConflicts {
        ways: passes(line) / (passes(line) - conflicts(line)),
        lane_stride: sites[line[0]].lane_stride(),
        padding: padding(case, line),
    })
}

/// Tries paddings on the accesses that were seen, and returns the best, or of equals the one that takes the least room.
fn padding(case: &Case, line: &[usize]) -> Option<Padding> {
    let stores = |at: usize| case.instruction(at).opcode.class().writes_memory();
    let of = |&at: &usize| case.survey.sites[at].examples.iter().map(move |access| (access, stores(at)));
    let examples: Vec<(&Access, bool)> = line.iter().flat_map(of).take(256).collect();
    let addresses = |access: &Access| set_bits(access.lds).map(|lane| access.addresses[lane]).collect::<Vec<_>>();
    let start = examples.iter().flat_map(|(access, _)| addresses(access)).min()?;
    let conflicts = |row_bytes: u64, bytes: u64| {
        let padded = examples.iter().map(|&(access, stores)| {
            let mut padded = access.clone();
            padded.addresses = access.addresses.map(|at| at + at.saturating_sub(start) / row_bytes * bytes);
            padded.lds_passes(stores, false).1
        });
        f64::from(padded.sum::<u32>())
    };
    // Lanes that go down a column are a row apart. Smaller strides are cured by treating the banks' width as a row.
    let first = addresses(examples[0].0);
    let strides = first.windows(2).map(|pair| pair[0].abs_diff(pair[1])).filter(|&stride| stride >= BANK_ROW / 2);
    let rows: BTreeSet<u64> = strides.collect();
    let rows = if (1..=2).contains(&rows.len()) { rows } else { [BANK_ROW].into() };
    // A padding must keep the widest access aligned.
    let unit = examples.iter().map(|(access, _)| u64::from(access.bytes.next_power_of_two())).fold(4, u64::max);
    let unpadded = conflicts(BANK_ROW, 0);
    let candidates = (1..=16).map(|units| units * unit).flat_map(|bytes| rows.iter().map(move |&row| (row, bytes)));
    let tried = candidates.filter(|(row_bytes, bytes)| 2 * bytes <= *row_bytes).map(|(row_bytes, bytes)| Padding {
        row_bytes,
        bytes,
        cures: 1.0 - conflicts(row_bytes, bytes) / unpadded,
    });
    tried.min_by(|a, b| b.cures.total_cmp(&a.cures)).filter(|best| best.cures >= CURED)
}
