//! The queues that memory operations complete in, and the rules for when two of them may be reordered.

use wavesim_isa::{Class, CounterLimits, Format, Opcode, Wait};

use super::{Function, Item};

/// A class of memory operations that a wait counter counts. Within a queue they complete in the order of issue, except
/// in `Scalar`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    /// Vector memory operations that return data, which `vmcnt` counts.
    Vmem,
    /// LDS operations. `lgkmcnt` counts these and the next two queues together.
    Lds,
    /// Flat accesses, which may go to LDS. A flat load is also in `Vmem`.
    Flat,
    /// Scalar loads and messages, which complete in any order.
    Scalar,
}

impl Queue {
    pub const ALL: [Queue; 4] = [Queue::Vmem, Queue::Lds, Queue::Flat, Queue::Scalar];
    /// The queues of `vmcnt`, and those of `lgkmcnt`.
    pub const BY_COUNTER: [&[Queue]; 2] = [&[Queue::Vmem], &[Queue::Lds, Queue::Flat, Queue::Scalar]];

    /// Whether the instruction enters this queue.
    pub fn holds(self, item: &Item) -> bool {
        let (class, format) = (item.class(), item.opcode().format());
        match self {
            Queue::Vmem => class.is_vmem() && item.instruction.dst.reg().is_some(),
            Queue::Lds => class.is_lds(),
            Queue::Flat => format == Format::Flat,
            Queue::Scalar => format == Format::Smem || class == Class::Message,
        }
    }

    /// How many of the queue's most recent operations may still be outstanding after `wait`, or `None` if it proves
    /// nothing about them.
    pub fn limit(self, wait: &Wait) -> Option<u8> {
        match self {
            Queue::Vmem => wait.vmcnt,
            Queue::Lds | Queue::Flat => wait.lgkmcnt.into_iter().chain(wait.dscnt).min(),
            Queue::Scalar => (wait.lgkmcnt == Some(0) || wait.kmcnt == Some(0)).then_some(0),
        }
    }

    /// The weakest count that a wait on this queue can have. The counter's limit itself means no wait.
    pub fn largest_count(self, limits: CounterLimits) -> u8 {
        let limit = match self {
            Queue::Vmem => limits.loads,
            Queue::Lds | Queue::Flat => limits.lds,
            Queue::Scalar => limits.scalar,
        };
        limit - 1
    }

    /// Strengthens `wait` so that it covers an operation that `later` more operations of this queue have followed.
    pub fn require(self, later: u8, wait: &mut Wait) {
        let count = if self == Queue::Scalar { 0 } else { later };
        let counter = if self == Queue::Vmem { &mut wait.vmcnt } else { &mut wait.lgkmcnt };
        *counter = Some(counter.map_or(count, |known| known.min(count)));
    }
}

impl Item {
    /// What this instruction is known to wait for.
    pub(super) fn wait(&self) -> Option<Wait> {
        // `s_waitcnt_vmcnt` and its like add a register to their count. Its value is unknown, so such a wait proves
        // nothing.
        let adds_a_register = self.instruction.src[0].reg().is_some_and(|reg| !reg.is_null());
        self.instruction.wait().map(|wait| if adds_a_register { Wait::default() } else { wait })
    }

    pub(super) fn writes_memory(&self) -> bool {
        self.class().writes_memory()
    }

    /// Whether it is an atomic or volatile access, through which waves may signal to each other.
    pub(super) fn is_ordered(&self) -> bool {
        let cache = self.instruction.mods.cache;
        self.memory.ordered
            || match self.class() {
                Class::LdsAtomic | Class::VmemAtomic => true,
                Class::VmemLoad | Class::ScalarLoad => cache.glc,
                Class::VmemStore => cache.dlc && !cache.slc,
                _ => false,
            }
    }

    fn is_fence(&self) -> bool {
        self.fence || self.is_ordered() || self.class() == Class::CacheControl
    }

    /// The address spaces in which the access can conflict with another: bit 0 for global memory, 1 for LDS and 2 for
    /// scratch.
    fn spaces(&self) -> u8 {
        match self.opcode().format() {
            _ if self.class() == Class::LdsPermute || self.memory.invariant => 0,
            Format::Flat => 0b111,
            Format::Ds => 0b010,
            Format::Scratch => 0b100,
            _ => 0b001,
        }
    }

    /// Whether it accesses memory that another wave can write or read: anything but scratch and constants.
    pub(super) fn accesses_shared_memory(&self) -> bool {
        self.class().is_memory() && self.spaces() & 0b011 != 0
    }

    /// Only address spaces are compared. Different offsets prove nothing, because one lane may load what another lane
    /// stores.
    fn may_alias(&self, other: &Item) -> bool {
        self.spaces() & other.spaces() != 0
    }
}

impl Function {
    /// Whether any load may be an acquire. In CU mode a workgroup shares one L0 cache, so a workgroup-scope acquire has
    /// no `glc` and no invalidation after it, and looks like any other load.
    pub(super) fn plain_loads_may_acquire(&self) -> bool {
        self.descriptor.as_ref().is_some_and(|descriptor| !descriptor.wgp_mode)
    }
}

/// Why one memory instruction must stay after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// They may access the same bytes, and one of them writes.
    Alias,
    /// The memory model or a wait orders them.
    Fence,
    /// A wait with a nonzero count relies on their order in a queue.
    Count,
}

/// The facts about a whole function that decide which of its memory instructions may be reordered.
pub(super) struct MemoryOrder {
    /// The queues that some wait has a nonzero count for. Reordering their operations would change what it waits for.
    counted: Vec<Queue>,
    /// Whether the function has flat accesses. These are not ordered with other accesses, so a wait may be all that
    /// orders them.
    has_flat: bool,
    plain_loads_may_acquire: bool,
}

impl MemoryOrder {
    pub fn of(function: &Function) -> Self {
        let counts = |queue: Queue| {
            function.items().filter_map(Item::wait).any(|wait| queue.limit(&wait).is_some_and(|count| count > 0))
        };
        Self {
            counted: Queue::ALL.into_iter().filter(|&queue| counts(queue)).collect(),
            has_flat: function.items().any(|item| item.opcode().format() == Format::Flat),
            plain_loads_may_acquire: function.plain_loads_may_acquire(),
        }
    }

    /// Whether the instruction is a memory access, a cache control or a wait, which are all that these rules order.
    pub fn concerns(item: &Item) -> bool {
        item.class().is_memory() || item.class() == Class::CacheControl || item.wait().is_some()
    }

    /// What keeps `later` after `earlier`. Both must be ones that the order [concerns](Self::concerns).
    pub fn obstacle(&self, earlier: &Item, later: &Item) -> Option<Obstacle> {
        let counts =
            |wait: &Wait, item| Queue::ALL.iter().any(|queue| queue.holds(item) && queue.limit(wait).is_some());
        let shares = |queue: &Queue| queue.holds(earlier) && queue.holds(later);
        let may_be_acquired = self.plain_loads_may_acquire
            && earlier.accesses_shared_memory()
            && later.accesses_shared_memory()
            && [Queue::Vmem, Queue::Lds].iter().any(shares);
        match (earlier.wait(), later.wait()) {
            _ if earlier.is_fence() || later.is_fence() => Some(Obstacle::Fence),
            (Some(_), Some(_)) => Some(Obstacle::Fence),
            (Some(wait), None) => {
                let may_be_acquired = self.plain_loads_may_acquire && later.accesses_shared_memory();
                // Any other load may move above the wait, since that only makes the wait stricter.
                let may_overtake = self.has_flat && counts(&wait, later);
                (later.writes_memory() || may_be_acquired || may_overtake).then_some(Obstacle::Fence)
            }
            (None, Some(wait)) => counts(&wait, earlier).then_some(Obstacle::Fence),
            (None, None) => match (earlier.writes_memory(), later.writes_memory()) {
                (true, true) => Some(Obstacle::Alias),
                (true, false) | (false, true) if earlier.may_alias(later) => Some(Obstacle::Alias),
                _ if may_be_acquired => Some(Obstacle::Fence),
                _ => self.counted.iter().any(shares).then_some(Obstacle::Count),
            },
        }
    }
}

/// Whether nothing at all may be moved past this instruction.
pub(super) fn is_boundary(item: &Item, writes_exec: bool) -> bool {
    use Opcode::*;
    let special = matches!(item.opcode(), s_getreg_b32 | s_setreg_b32 | s_setreg_imm32_b32 | s_getpc_b64 | v_pipeflush);
    let ordinary = item.class().is_valu() || item.class().is_salu() || MemoryOrder::concerns(item);
    let indexes_registers = item.opcode().has(wavesim_isa::Flags::RELATIVE);
    !ordinary || special || indexes_registers || writes_exec || item.address_of.is_some()
}
