//! Executes a wave ahead of its time, where no other wave could tell.
//!
//! A timed chip takes thousands of waves in turn, an instruction or two each, and their registers do not fit in the
//! host's caches. Doing a wave's private work in one go touches them once. Arithmetic is always private. So is an LDS
//! load, while no wave of the workgroup can change LDS before the next barrier. Where the order of the waves cannot
//! show at all (`order`), any access can go ahead.

use wavesim_isa::{Class, Format, Program};

use super::access::Spaces;
use super::code::{Block, Grain};
use super::{Executor, Listener, Run, Stop, WaveId};
use crate::Fault;
use crate::intrinsics::prefetch;

/// A private run with this many LDS loads is taken to need most of the wave's registers.
const LOADS_OF_A_LONG_RUN: u32 = 3;

/// For each statement, whether a wave that is there may change LDS before it reaches a barrier.
pub(super) fn may_change_lds(program: &Program) -> Vec<bool> {
    let mut predecessors = vec![Vec::new(); program.code.len()];
    let mut changing = Vec::new();
    for (index, statement) in program.code.iter().enumerate() {
        let opcode = statement.instruction.opcode;
        let changes = match opcode.class() {
            Class::Barrier => continue,
            Class::LdsLoad | Class::LdsPermute => false,
            Class::VmemStore | Class::VmemAtomic => opcode.format() == Format::Flat,
            // A call or a return may lead anywhere.
            Class::Branch => !opcode.name().contains("branch"),
            class => class.is_lds(),
        };
        changing.extend(changes.then_some(index));
        program.successors(index).for_each(|next| predecessors[next].push(index));
    }
    let mut may = vec![false; program.code.len()];
    while let Some(index) = changing.pop() {
        if !std::mem::replace(&mut may[index], true) {
            changing.append(&mut predecessors[index]);
        }
    }
    may
}

impl Executor<'_> {
    /// Executes as many of the wave's next runs as are private, and returns them as one, unless there are none.
    ///
    /// The caller should be compiled for the host.
    #[inline(always)]
    pub(crate) fn advance_early(
        &mut self,
        id: WaveId,
        listener: &mut impl Listener,
    ) -> Result<Option<Run>, Box<Fault>> {
        match self.grain {
            Grain::Observed => self.run_blocks::<true>(id, listener),
            _ => Ok(None),
        }
    }

    /// The same, private or not, up to and with the next instruction that branches, stops or changes EXEC.
    #[inline(always)]
    pub(crate) fn advance_straight(&mut self, id: WaveId, listener: &mut impl Listener) -> Result<Run, Box<Fault>> {
        let before = self.run_blocks::<false>(id, listener)?;
        if let Some(run) = before.filter(|run| run.exec_after != run.exec || !listener.has_room()) {
            return Ok(run);
        }
        let last = self.advance(id, 0)?;
        if self.program.code[last.first as usize].instruction.opcode.class().is_memory() {
            listener.accessed(last.first, &self.access);
        }
        Ok(before.map_or(last, |before| Run { first: before.first, len: before.len + last.len, ..last }))
    }

    #[inline(always)]
    fn run_blocks<const PRIVATE: bool>(
        &mut self,
        id: WaveId,
        listener: &mut impl Listener,
    ) -> Result<Option<Run>, Box<Fault>> {
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, context) = (&mut group.waves[id.wave as usize], &mut group.contexts[id.wave as usize]);
        let (code, first) = (&self.codes[context.code], context.next);
        if let Block { access: None, falls_through: false, .. } = code.blocks[first as usize] {
            return Ok(None);
        }
        let exec = wave.exec();
        // With no lane active a load is not issued, so nobody would ask for it.
        let (mut next, mut loads, mut may_access) = (first, 0, !PRIVATE || group.lds_is_constant && exec != 0);
        let (watches_lds, lds_bytes) = (!PRIVATE && self.watches_lds && !group.lds_is_constant, self.lds.allocated());
        let mut spaces = Spaces { global: &mut self.memory, lds: self.lds.of(id.group), scratch: &mut context.scratch };
        let (host, is_watched) = (self.options.host, watches_lds || self.observer.is_some());
        let (blocks, counts) = (&code.blocks[..], &mut self.run_counts[..]);
        while wave.exec() == exec {
            let (block, count) = (&blocks[next as usize], &mut counts[next as usize]);
            let op = match &block.access {
                None if block.falls_through => None,
                // An observer needs a flat access as a run of its own, to see which counters it is in.
                Some(op) if may_access && if PRIVATE { op.loads_lds } else { !op.is_flat } => Some(op),
                _ => break,
            };
            code.run_steps(block, wave);
            next += block.len;
            if let Some(op) = op {
                let (at, access) = (next - 1, &mut self.access);
                let loaded = match &op.direct {
                    Some(direct) => direct.load_lds(host, wave, &mut spaces.lds).map(|outline| (direct, outline)),
                    None => None,
                };
                if is_watched || !loaded.is_some_and(|(_, outline)| listener.recognises(at, outline)) {
                    match loaded {
                        Some((direct, outline)) => direct.describe_load(wave, outline, access),
                        None => op
                            .run(host, wave, &mut spaces, access, true)
                            .map_err(|bad| bad.into_fault(at as usize, spaces.global))?,
                    }
                    listener.accessed(at, access);
                    if let Some(observer) = &mut self.observer {
                        observer.accessed_early(id, at as usize, access, wave);
                    }
                    if watches_lds && access.lds != 0 {
                        group.lds_phase.note(id.wave, access, op.stores, lds_bytes);
                    }
                    if let Some(owners) = self.owners.as_mut().filter(|_| !PRIVATE) {
                        owners.note(group.first_wave + u64::from(id.wave), access, op.stores);
                    }
                    group.stores += u64::from(!PRIVATE && op.stores);
                }
                (may_access, loads) = (listener.has_room(), loads + 1);
                if PRIVATE && loads == LOADS_OF_A_LONG_RUN {
                    prefetch(&wave.rows[..]);
                }
            }
            *count += 1;
        }
        let Some(len) = Some(next - first).filter(|&len| len > 0) else { return Ok(None) };
        context.next = next;
        group.instructions += u64::from(len);
        self.until_probe = self.until_probe.saturating_sub(len.into());
        let run = Run { first, len, exec, exec_after: wave.exec(), taken: false, next, stop: Stop::None };
        if let Some(observer) = &mut self.observer {
            observer.ran(id, &run, None, wave);
        }
        Ok(Some(run))
    }
}
