//! Which memory instructions may change places.

use wavesim_isa::{Class, CounterLimits, Format, Opcode, Wait};

use super::{Function, Item};

/// Operations that complete in the order of their issue, but for `Scalar`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    /// Counted by `vmcnt`.
    Vmem,
    /// This and the next two are counted together by `lgkmcnt`.
    Lds,
    /// A flat load is in `Vmem` as well.
    Flat,
    Scalar,
}

impl Queue {
    pub const ALL: [Queue; 4] = [Queue::Vmem, Queue::Lds, Queue::Flat, Queue::Scalar];
    /// The queues of `vmcnt`, and those of `lgkmcnt`.
    pub const BY_COUNTER: [&[Queue]; 2] = [&[Queue::Vmem], &[Queue::Lds, Queue::Flat, Queue::Scalar]];

    pub fn holds(self, item: &Item) -> bool {
        let (class, format) = (item.class(), item.opcode().format());
        match self {
            Queue::Vmem => class.is_vmem() && item.instruction.dst.reg().is_some(),
            Queue::Lds => class.is_lds(),
            Queue::Flat => format == Format::Flat,
            Queue::Scalar => format == Format::Smem || class == Class::Message,
        }
    }

    /// After `wait`, an operation is complete if at least this many of the queue came after it.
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

    /// Strengthens `wait` to cover the operation that `later` others of the queue have followed.
    pub fn require(self, later: u8, wait: &mut Wait) {
        let count = if self == Queue::Scalar { 0 } else { later };
        let counter = if self == Queue::Vmem { &mut wait.vmcnt } else { &mut wait.lgkmcnt };
        *counter = Some(counter.map_or(count, |known| known.min(count)));
    }
}

impl Item {
    /// What this instruction is known to wait for.
    pub(super) fn wait(&self) -> Option<Wait> {
        // `s_waitcnt_vmcnt` and its like add a register to their count.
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

    /// A bit each for global memory, LDS and scratch.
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

    /// Offsets prove nothing: one lane may load what another stores.
    fn may_alias(&self, other: &Item) -> bool {
        self.spaces() & other.spaces() != 0
    }
}

impl Function {
    /// In CU mode a workgroup has one cache, so a load that acquires within it has no `glc` and no
    /// invalidation after it. Nothing tells it from any other load.
    pub(super) fn plain_loads_may_acquire(&self) -> bool {
        self.descriptor.as_ref().is_some_and(|descriptor| !descriptor.wgp_mode)
    }
}

/// Why one memory instruction must stay after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    Alias,
    Fence,
    Count,
}

pub(super) struct MemoryOrder {
    /// The queues for which some wait counts operations, so that their order matters.
    counted: Vec<Queue>,
    /// A flat access is in no order with the others, so a wait between them may be what orders them.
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

    /// Whether the instruction has a place in the order at all.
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
                // Otherwise a load may pass: that only gives the wait more to wait for.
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
