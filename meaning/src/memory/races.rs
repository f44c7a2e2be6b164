//! Finds accesses of different work-items to one byte that nothing puts in order.

use wavesim_llvm::ir::AtomicOp;

use crate::invocation::WorkItem;

/// This stands for several different workgroups, waves or work-items.
const SEVERAL: u32 = u32::MAX;

/// Who makes an access, and when.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Actor {
    pub item: WorkItem,
    pub wave: u32,
    /// The barriers that its workgroup has passed, and the barriers of a wave that its wave has.
    pub group_barriers: u32,
    pub wave_barriers: u32,
    pub line: u32,
}

impl Actor {
    fn happens_before(&self, later: &Actor) -> bool {
        let within_wave = self.item.index == later.item.index || self.wave_barriers < later.wave_barriers;
        self.item.group == later.item.group
            && (self.group_barriers < later.group_barriers || self.wave == later.wave && within_wave)
    }

    /// An actor that happens before only what both do.
    fn merged(earlier: Option<Actor>, later: Actor) -> Actor {
        let Some(earlier) = earlier.filter(|earlier| !earlier.happens_before(&later)) else { return later };
        let common = |a: u32, b: u32| if a == b { a } else { SEVERAL };
        let item = WorkItem { group: common(earlier.item.group, later.item.group), index: SEVERAL };
        Actor { item, wave: common(earlier.wave, later.wave), ..later }
    }
}

/// The latest accesses to a byte.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    readers: Option<Actor>,
    writers: Option<Actor>,
    /// The atomic operation that all of `writers` made, if they made one that gives the same in any order.
    update: Option<AtomicOp>,
}

pub(super) enum Conflict {
    None,
    /// The order of the accesses does not change what the byte holds after them.
    Harmless,
    /// It does. The number is the line of the other access.
    Race(u32),
    /// The same, where both accesses are plain stores.
    Overwrite(u32),
}

impl History {
    pub fn read(&mut self, reader: Actor) -> Conflict {
        self.readers = Some(Actor::merged(self.readers, reader));
        unordered(self.writers, &reader).map_or(Conflict::None, Conflict::Race)
    }

    /// `is_repeat` tells whether the byte already holds the value that is stored.
    pub fn write(&mut self, writer: Actor, update: Option<AtomicOp>, is_repeat: impl FnOnce() -> bool) -> Conflict {
        let conflict = match (unordered(self.readers, &writer), unordered(self.writers, &writer)) {
            (None, None) => Conflict::None,
            (None, Some(_)) if update == self.update && (update.is_some() || is_repeat()) => Conflict::Harmless,
            (None, Some(line)) if update.is_none() && self.update.is_none() => Conflict::Overwrite(line),
            (Some(line), _) | (_, Some(line)) => Conflict::Race(line),
        };
        (self.writers, self.update) = (Some(Actor::merged(self.writers, writer)), update);
        conflict
    }

    pub fn is_written(&self) -> bool {
        self.writers.is_some()
    }
}

/// The line of an earlier access, if nothing orders it before this one.
fn unordered(earlier: Option<Actor>, later: &Actor) -> Option<u32> {
    earlier.filter(|earlier| !earlier.happens_before(later)).map(|earlier| earlier.line)
}
