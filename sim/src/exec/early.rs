//! Executes a wave ahead of its time, where no other wave could tell.
//!
//! A timed chip takes thousands of waves in turn, an instruction or two each, and their registers do not fit in the
//! host's caches. Doing a wave's private work in one go touches them once. Arithmetic is always private. So is an LDS
//! load, while no wave of the workgroup can change LDS before the next barrier.

use wavesim_isa::{Class, Format, Program};

use super::access::Spaces;
use super::code::Grain;
use super::{Access, Machine, Run, Stop, WaveId, prefetch};

/// A run with this many LDS loads is taken to need most of the wave's registers.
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
    /// `loaded` is told of each LDS load, and says whether it has room for another.
    #[inline(always)]
    pub(crate) fn advance_early(
        &mut self,
        id: WaveId,
        loaded: impl FnMut(u32, &Access) -> bool,
    ) -> Result<Option<Run>, Box<crate::Fault>> {
        let group = &self.groups[id.group.0 as usize];
        let context = &group.contexts[id.wave as usize];
        let block = &self.codes[context.code].blocks[context.next as usize];
        let may_be_private = block.falls_through || group.lds_is_constant && block.access.is_some();
        if self.grain != Grain::Observed || !may_be_private {
            return Ok(None);
        }
        Ok(self.run_private_blocks(id, loaded))
    }

    #[inline(always)]
    fn run_private_blocks(&mut self, id: WaveId, mut loaded: impl FnMut(u32, &Access) -> bool) -> Option<Run> {
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, context) = (&mut group.waves[id.wave as usize], &mut group.contexts[id.wave as usize]);
        let (code, first, exec) = (&self.codes[context.code], context.next, wave.exec());
        // With no lane active a load is not issued, so nobody would ask for it.
        let (mut next, mut loads, mut may_load) = (first, 0, group.lds_is_constant && exec != 0);
        let mut spaces = Spaces { global: &mut self.memory, lds: self.lds.of(id.group), scratch: &mut context.scratch };
        while wave.exec() == exec {
            let block = &code.blocks[next as usize];
            match &block.access {
                None if block.falls_through => code.run_steps(block, wave),
                Some(op) if may_load && op.loads_lds => {
                    let done = op.run(self.options.host, wave, &mut spaces, &mut self.access, true);
                    debug_assert!(done.is_ok(), "LDS refuses no access");
                    may_load = loaded(next, &self.access);
                    if let Some(observer) = &mut self.observer {
                        observer.loaded_early(id, next as usize, &self.access, wave);
                    }
                    loads += 1;
                    if loads == LOADS_OF_A_LONG_RUN {
                        prefetch(&wave.rows[..]);
                    }
                }
                _ => break,
            }
            self.run_counts[next as usize] += 1;
            next += block.len;
        }
        let len = Some(next - first).filter(|&len| len > 0)?;
        context.next = next;
        group.instructions += u64::from(len);
        self.until_probe = self.until_probe.saturating_sub(len.into());
        let run = Run { first, len, exec, exec_after: wave.exec(), taken: false, next, stop: Stop::None };
        if let Some(observer) = &mut self.observer {
            observer.ran(id, &run, None, wave);
        }
        Some(run)
    }
}
