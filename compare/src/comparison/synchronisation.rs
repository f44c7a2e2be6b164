//! Whether code that is not a whole kernel has lost some of its synchronisation.
//!
//! A barrier or a fence also orders what comes before and after such code, so no run of it alone can show that one is
//! not needed.

use wavesim_isa::{Class, Entry, Instruction, Program};

use crate::run::Run;

/// The kind of instruction that AFTER executes less often than BEFORE, if there is one.
pub(super) fn dropped(programs: [&Program; 2], runs: [&Run; 2]) -> Option<&'static str> {
    if programs[0].entry.is_kernel() || runs.iter().any(|run| run.fault().is_some()) {
        return None;
    }
    let executed = |is_of_kind: fn(&Instruction) -> bool| {
        [0, 1].map(|side| {
            let counts = programs[side].code.iter().zip(&runs[side].outcome.execution.counts);
            counts.filter(|(statement, _)| is_of_kind(&statement.instruction)).map(|(_, count)| count).sum::<u64>()
        })
    };
    let barriers = executed(|instruction| instruction.opcode.class() == Class::Barrier);
    let invalidations = executed(|instruction| instruction.opcode.class() == Class::CacheControl);
    let coherent = executed(Instruction::is_coherent);
    let store_waits = executed(|instruction| instruction.wait().is_some_and(|wait| wait.vscnt.is_some()));
    let is_fragment = matches!(programs[0].entry, Entry::Fragment { .. });
    // Compilers merge waits, and peel loops of atomics, so of those only the loss of the last one counts.
    let lost_all = |[before, after]: [u64; 2]| before > 0 && after == 0;
    match () {
        _ if barriers[1] < barriers[0] => Some("barriers"),
        _ if invalidations[1] < invalidations[0] => Some("cache invalidations"),
        _ if lost_all(coherent) => Some("atomics and loads with glc"),
        _ => (is_fragment && lost_all(store_waits)).then_some("waits for stores"),
    }
}
