//! The interpreter's fast loop, for the runs that end in a memory access or a direct branch.
//!
//! Those are nearly all runs, and they need little of what [`Executor::advance`] does for each one. This loop looks up
//! the wave, its code and its address spaces once, and stops at the first run that it cannot handle.

use super::access::Spaces;
use super::code::{Block, Code, Exit};
use super::events::{Access, AccessKey, AccessSink, WaveId};
use super::executor::Executor;
use super::wave::Wave;
use crate::fault::Fault;

/// The sink of a dispatch without timing, which keeps nothing. If it is `OBSERVED`, accesses are still described.
pub(super) struct Discard<const OBSERVED: bool>;

impl<const OBSERVED: bool> AccessSink for Discard<OBSERVED> {
    const RECORDS: bool = OBSERVED;

    fn record_known_load(&mut self, _statement: u32, _key: AccessKey) -> bool {
        true
    }

    fn record(&mut self, _statement: u32, _access: &Access) {}

    fn has_room(&self) -> bool {
        true
    }
}

/// How far the loop has taken a wave.
struct Cursor {
    /// The statement to run next.
    next: usize,
    executed: u64,
}

impl Cursor {
    /// Runs the steps of the block at `next`, and moves past it. Its exit is left to the caller.
    #[inline(always)]
    fn run_block(&mut self, code: &Code, block: &Block, wave: &mut Wave, run_counts: &mut [u64]) {
        code.run_steps(block, wave);
        run_counts[self.next] += 1;
        self.next += block.len as usize;
        self.executed += u64::from(block.len);
    }
}

impl Executor<'_> {
    /// Whether [`fast_forward`](Self::fast_forward) could take the wave's next run for a sink that does not record.
    #[inline(always)]
    pub(super) fn can_fast_forward(&self, id: WaveId) -> bool {
        let control = &self.groups[id.group.0 as usize].controls[id.wave as usize];
        let block = &self.codes[control.code].blocks[control.next as usize];
        block.continues && matches!(block.exit, Exit::Memory(_) | Exit::Branch { target: Some(_), .. })
    }

    /// Executes as many of the wave's next runs as it can, and returns the number of instructions.
    ///
    /// For a sink that records, they form straight-line code under one EXEC, so that the caller can report them as one
    /// run. Otherwise branches are followed too. The caller should be compiled for the host.
    #[inline(always)]
    pub(super) fn fast_forward<S: AccessSink>(&mut self, id: WaveId, sink: &mut S) -> Result<u64, Box<Fault>> {
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, control) = (&mut group.waves[id.wave as usize], &mut group.controls[id.wave as usize]);
        let (code, host, exec) = (&self.codes[control.code], self.options.host, wave.exec());
        let (mut cursor, mut stores) = (Cursor { next: control.next as usize, executed: 0 }, 0);
        let (blocks, counts, access) = (&code.blocks[..], &mut self.run_counts[..], &mut self.access);
        if S::RECORDS && !matches!(blocks[cursor.next].exit, Exit::Memory(_) | Exit::Next) {
            return Ok(0);
        }
        let (tracks_lds, lds_bytes) = (group.tracks_lds, self.lds.allocated());
        let allowed = self.options.budget.saturating_sub(group.instructions);
        let mut spaces = Spaces { global: &mut self.memory, lds: self.lds.of(id.group), scratch: &mut control.scratch };
        while !S::RECORDS || wave.exec() == exec {
            let block = &blocks[cursor.next];
            if !block.continues {
                break;
            }
            let Exit::Memory(op) = &block.exit else {
                if S::RECORDS {
                    if !matches!(block.exit, Exit::Next) {
                        break;
                    }
                    cursor.run_block(code, block, wave, counts);
                    continue;
                }
                let Exit::Branch { condition, target: Some(target) } = block.exit else { break };
                // The reference interpreter takes a branch at which the budget or the loop detector has work to do.
                if cursor.executed + u64::from(block.len) > allowed || control.loops.sample_is_due() {
                    break;
                }
                cursor.run_block(code, block, wave, counts);
                if condition.holds(wave) {
                    if (target as usize) < cursor.next {
                        control.loops.count_branch_back();
                    }
                    cursor.next = target as usize;
                }
                continue;
            };
            // An observer needs a flat access as a run of its own, to see which counters it is in. A full sink must still
            // take a first access, since the reference interpreter would report it at the start of its run.
            if S::RECORDS && (op.is_flat || !sink.has_room() && cursor.executed > 0) {
                break;
            }
            cursor.run_block(code, block, wave, counts);

            let at = cursor.next - 1;
            let loaded = match &op.fast_path {
                Some(path) => path.load_lds(host, wave, &mut spaces.lds).map(|key| (path, key)),
                None => None,
            };
            match loaded {
                Some(_) if !S::RECORDS => continue,
                Some((_, key)) if !tracks_lds && sink.record_known_load(at as u32, key) => continue,
                Some((path, key)) => path.describe_load(wave, key, access),
                None => op
                    .run(host, wave, &mut spaces, access, S::RECORDS)
                    .or_else(|bad| control.mailbox.take_over((bad, at), op, host, wave, &mut spaces, access))?,
            }
            stores += u64::from(op.stores);
            if S::RECORDS {
                sink.record(at as u32, access);
                if let Some(observer) = &mut self.observer {
                    observer.accessed_in_run(id, at, access, wave);
                }
                if tracks_lds && access.lds != 0 {
                    group.lds_phase.record(id.wave, access, op.stores, lds_bytes);
                }
                if let Some(owners) = &mut self.order.owners {
                    owners.record(group.first_wave + u64::from(id.wave), access, op.stores);
                }
            }
        }
        control.next = cursor.next as u32;
        (group.instructions, group.stores) = (group.instructions + cursor.executed, group.stores + stores);
        Ok(cursor.executed)
    }
}
