//! Executes whole workgroups ahead of their time, and keeps a script of each wave for the timing to follow.
//!
//! A full chip takes thousands of waves in turn, an instruction or two each, and their registers do not fit in the
//! host's caches. Here a workgroup's are fetched once for thousands of instructions, and a short one has ended before
//! its first cycle is timed. This is sound only while the order of the waves cannot show (`exec::order`). Once it may,
//! the rehearsal ends in a fault, and the dispatch must be run again without one.

use super::script::{Habits, Scribe, Script};
use crate::exec::{Executor, GroupSlot, Stop, WaveId};
use crate::{Fault, FaultKind};

/// A workgroup that is being timed.
#[derive(Default)]
struct Group {
    /// Its place in the machine, until it has ended there.
    executing: Option<GroupSlot>,
    /// For each wave, what comes after the script that it has.
    scripts: Vec<Script>,
}

#[derive(Default)]
pub(super) struct Rehearsal {
    /// By a slot of their own.
    groups: Vec<Group>,
    free: Vec<GroupSlot>,
    /// The latest to be used up is the first to be used again, while the host's caches still have it.
    spare: Vec<Script>,
}

impl Rehearsal {
    /// For a workgroup that has just started in the machine.
    pub fn start_group(&mut self, executing: GroupSlot, waves: u32) -> GroupSlot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.groups.push(Group::default());
            GroupSlot(self.groups.len() as u32 - 1)
        });
        let group = &mut self.groups[slot.0 as usize];
        group.executing = Some(executing);
        group.scripts.resize_with(waves as usize, Script::default);
        slot
    }

    pub fn end_group(&mut self, slot: GroupSlot) {
        self.free.push(slot);
    }

    /// Replaces a wave's used script with the next. False if that has yet to be written.
    #[inline(always)]
    pub fn renew(&mut self, id: WaveId, script: &mut Script) -> bool {
        let next = &mut self.groups[id.group.0 as usize].scripts[id.wave as usize];
        let is_written = !next.is_empty();
        if is_written {
            self.spare.push(std::mem::replace(script, std::mem::take(next)));
        }
        is_written
    }

    /// Executes a workgroup until it ends, or each wave has plenty to follow or waits for one that has.
    pub fn execute(
        &mut self,
        slot: GroupSlot,
        machine: &mut Executor<'_>,
        habits: &mut Habits<'_>,
    ) -> Result<(), Box<Fault>> {
        machine.host().run(
            #[inline(always)]
            || self.execute_on_host(slot, machine, habits),
        )
    }

    #[inline(always)]
    fn execute_on_host(
        &mut self,
        slot: GroupSlot,
        machine: &mut Executor<'_>,
        habits: &mut Habits<'_>,
    ) -> Result<(), Box<Fault>> {
        let group = &mut self.groups[slot.0 as usize];
        let executing = group.executing.expect("a wave's last script holds its end");
        loop {
            let (mut running, mut at_barrier) = (false, false);
            for (wave, script) in (0..).zip(&mut group.scripts) {
                let id = WaveId { group: executing, wave };
                let mut stop = machine.stop(id);
                if stop == Stop::None && script.is_empty() {
                    *script = self.spare.pop().unwrap_or_default();
                    script.clear();
                }
                while stop == Stop::None && script.has_room() {
                    stop = record_run(script, id, machine, habits)?;
                }
                (running, at_barrier) = (running || stop == Stop::None, at_barrier || stop == Stop::Barrier);
            }
            match (running, at_barrier) {
                (true, _) => break,
                (false, true) => machine.open_barrier(executing),
                (false, false) => {
                    machine.end_group(executing);
                    group.executing = None;
                    break;
                }
            }
        }
        match machine.order_may_show() {
            true => Err(Box::new(Fault { kind: FaultKind::Unsupported, at: 0, message: "the order may show".into() })),
            false => Ok(()),
        }
    }
}

#[inline(always)]
fn record_run(
    script: &mut Script,
    id: WaveId,
    machine: &mut Executor<'_>,
    habits: &mut Habits<'_>,
) -> Result<Stop, Box<Fault>> {
    let mut scribe = Scribe { script, habits, active: machine.exec_mask(id) != 0 };
    let run = scribe.note_run(
        #[inline(always)]
        |scribe| machine.advance_straight(id, scribe),
    )?;
    Ok(run.stop)
}
