//! Executes a wave ahead of its time, where no other wave could tell.
//!
//! A timed chip takes thousands of waves in turn, an instruction or two each, and their registers do not fit in the
//! host's caches. Doing a wave's private work in one go touches them once. Arithmetic is always private. So is an LDS
//! load, while no wave of the workgroup can change LDS before the next barrier. Where the order of the waves cannot
//! show at all (`order`), any access can go ahead.

use wavesim_isa::{Class, Format, Program};

use super::access::Spaces;
use super::code::{Block, Grain};
use super::{Access, Machine, Run, Stop, WaveId};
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

impl Machine<'_> {
    /// Executes as many of the wave's next runs as are private, and returns them as one, unless there are none.
    ///
    /// `accessed` is told of each access, and says whether it has room for another. The caller should be compiled for
    /// the host.
    #[inline(always)]
    pub(crate) fn advance_early(
        &mut self,
        id: WaveId,
        accessed: impl FnMut(u32, &Access) -> bool,
    ) -> Result<Option<Run>, Box<Fault>> {
        match self.grain {
            Grain::Observed => self.run_blocks::<true>(id, accessed),
            _ => Ok(None),
        }
    }

    /// The same, private or not, up to and with the next instruction that branches, stops or changes EXEC.
    #[inline(always)]
    pub(crate) fn advance_straight(
        &mut self,
        id: WaveId,
        mut accessed: impl FnMut(u32, &Access) -> bool,
    ) -> Result<Run, Box<Fault>> {
        let mut has_room = true;
        let before = self.run_blocks::<false>(
            id,
            #[inline(always)]
            |at, access| {
                has_room = accessed(at, access);
                has_room
            },
        )?;
        if let Some(run) = before.filter(|run| run.exec_after != run.exec || !has_room) {
            return Ok(run);
        }
        let last = self.advance(id, 0)?;
        if self.program.code[last.first as usize].instruction.opcode.class().is_memory() {
            accessed(last.first, &self.access);
        }
        Ok(before.map_or(last, |before| Run { first: before.first, len: before.len + last.len, ..last }))
    }

    #[inline(always)]
    fn run_blocks<const PRIVATE: bool>(
        &mut self,
        id: WaveId,
        mut accessed: impl FnMut(u32, &Access) -> bool,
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
        while wave.exec() == exec {
            let block = &code.blocks[next as usize];
            match &block.access {
                None if block.falls_through => code.run_steps(block, wave),
                // An observer needs a flat access as a run of its own, to see which counters it is in.
                Some(op) if may_access && if PRIVATE { op.loads_lds } else { !op.is_flat } => {
                    let at = next + block.len - 1;
                    code.run_steps(block, wave);
                    op.run(self.options.host, wave, &mut spaces, &mut self.access, true)
                        .map_err(|bad| bad.into_fault(at as usize, spaces.global))?;
                    may_access = accessed(at, &self.access);
                    if let Some(observer) = &mut self.observer {
                        observer.accessed_early(id, at as usize, &self.access, wave);
                    }
                    if watches_lds && self.access.lds != 0 {
                        group.lds_phase.note(id.wave, &self.access, op.stores, lds_bytes);
                    }
                    group.stores += u64::from(!PRIVATE && op.stores);
                    loads += 1;
                    if PRIVATE && loads == LOADS_OF_A_LONG_RUN {
                        prefetch(&wave.rows[..]);
                    }
                }
                _ => break,
            }
            self.run_counts[next as usize] += 1;
            next += block.len;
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
