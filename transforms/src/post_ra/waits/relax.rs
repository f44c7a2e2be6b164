//! Removes the waits that only protect registers, and sinks the others to the points where they order memory.
//!
//! The operations that a removed wait covered become *deferred*. A new wait for them is inserted before the next
//! instruction that could reveal, to another wave or another queue, that they are still outstanding. At every such
//! point, whatever was complete in the original code is therefore complete in the new code.
//!
//! Some waits are fences, and stay as they are: waits on stores, waits that cover an atomic or volatile access, and
//! waits for operations of code that is not visible, such as a caller.
//!
//! A release store compiles to a wait and a plain store, so every store that other waves can see is such a point. In CU
//! mode an acquire load is a plain load and a wait, so every access that could overtake a load is one too.

use std::ops::RangeInclusive;

use wavesim_isa::{Class, CounterLimits, Format, Instruction, Opcode, Wait, WaveSize};

use crate::post_ra::cfg::{Cfg, State};
use crate::post_ra::effects::Effects;
use crate::post_ra::memory::Queue;
use crate::post_ra::units::Units;
use crate::post_ra::{Function, Item};

/// A set of a queue's operations. Bit N is the one that N others have followed; bit 63 is any older.
type Ages = u64;

/// What is known about the operations in one queue.
#[derive(Clone, Copy, Default, PartialEq)]
struct QueueState {
    outstanding: Ages,
    /// The outstanding operations that a removed wait covered.
    deferred: Ages,
    /// The operations that write memory.
    writes: Ages,
    /// The operations whose timing another wave could observe: all but loads of invariant memory.
    observable: Ages,
    /// The atomic and volatile operations.
    ordered: Ages,
    /// The registers that have been loaded and not used since.
    unused_results: Units,
    /// The unused results that were loaded before a removed wait.
    deferred_results: Units,
}

impl QueueState {
    fn sets(&mut self) -> [&mut Ages; 5] {
        [&mut self.outstanding, &mut self.deferred, &mut self.writes, &mut self.observable, &mut self.ordered]
    }

    fn issue(&mut self, item: &Item, results: Units) {
        let member = [true, false, item.writes_memory(), !item.memory.invariant, item.is_ordered()];
        for (set, member) in self.sets().into_iter().zip(member) {
            *set = *set << 1 | *set & 1 << 63 | Ages::from(member);
        }
        self.unused_results |= results;
    }

    /// Records that a wait with this count has been removed.
    fn defer(&mut self, limit: Option<u8>) {
        self.deferred |= self.covered_by(limit);
        if limit.is_some() {
            self.deferred_results = self.unused_results;
        }
    }

    /// The outstanding operations that a wait with this count proves complete.
    fn covered_by(&self, limit: Option<u8>) -> Ages {
        limit.map_or(0, |limit| self.outstanding >> limit << limit)
    }
}

/// The state of the analysis: the outstanding and deferred operations of every queue.
#[derive(Clone, Default, PartialEq)]
struct Queues([QueueState; Queue::ALL.len()]);

impl State for Queues {
    fn join(&mut self, other: &Self) {
        for (state, mut other) in self.0.iter_mut().zip(other.0) {
            state.unused_results |= other.unused_results;
            state.deferred_results |= other.deferred_results;
            state.sets().into_iter().zip(other.sets()).for_each(|(set, other)| *set |= *other);
        }
    }
}

impl Queues {
    fn iter_mut(&mut self) -> impl Iterator<Item = (Queue, &mut QueueState)> {
        Queue::ALL.into_iter().zip(&mut self.0)
    }

    fn pass(&mut self, wait: &Wait) {
        for (queue, state) in self.iter_mut() {
            let done = state.covered_by(queue.limit(wait));
            state.sets().into_iter().for_each(|set| *set &= !done);
        }
    }

    /// Completes the deferred operations among those that `due` selects. Returns the immediate of the `s_waitcnt` that
    /// does so, if there are any.
    fn flush(&mut self, limits: CounterLimits, due: impl Fn(Queue, &QueueState) -> Ages) -> Option<i32> {
        let mut wait = Wait::default();
        for (queue, state) in self.iter_mut() {
            let ages = state.deferred & due(queue, state);
            if ages != 0 {
                queue.require(queue.largest_count(limits).min(ages.trailing_zeros() as u8), &mut wait);
            }
        }
        self.pass(&wait);
        (wait != Wait::default()).then(|| wait.waitcnt_imm())
    }
}

struct Relaxer {
    limits: CounterLimits,
    wave: WaveSize,
    is_fragment: bool,
    has_flat: bool,
    plain_loads_may_acquire: bool,
    /// For each block, whether a called function starts there.
    is_callee: Vec<bool>,
    /// For each block, whether control can leave a fragment after it.
    exits: Vec<bool>,
    /// For each block, the registers that are used by the loops that it enters.
    loop_uses: Vec<Units>,
}

impl Function {
    pub(in crate::post_ra) fn relax_waits(&mut self) {
        self.hints_to_annotations();
        self.strip_dealloc_nops();
        let cfg = Cfg::of(self);
        let has_flat = self.items().any(|item| item.opcode().format() == Format::Flat);
        let relaxer = Relaxer {
            limits: self.target.counters,
            wave: self.wave_size,
            is_fragment: self.descriptor.is_none(),
            has_flat,
            plain_loads_may_acquire: self.plain_loads_may_acquire(),
            is_callee: self.blocks.iter().map(|block| block.symbol.is_some()).collect(),
            loop_uses: loop_uses(self, &cfg),
            exits: cfg.exits,
        };
        self.rewrite(Queues::default(), |block, items, queues| relaxer.run(block, items, queues));
    }
}

impl Relaxer {
    fn run(&self, block: usize, items: &[Item], queues: &mut Queues) -> Vec<Item> {
        let mut out: Vec<Item> = Vec::with_capacity(items.len());
        for item in items {
            let follows_fence = out.last().map_or(self.is_callee[block], |last| last.fence);
            let fence = item.wait().is_some_and(|wait| follows_fence || self.is_fence(item, &wait, queues));
            if let Some(wait) = item.wait().filter(|_| !fence) {
                queues.iter_mut().for_each(|(queue, state)| state.defer(queue.limit(&wait)));
                continue;
            }
            queues.pass(&item.wait().unwrap_or_default());
            let flush = queues.flush(self.limits, |queue, state| self.due_before(item, queue, state));
            out.extend(flush.map(|imm| item.control(Opcode::s_waitcnt, imm)));
            let effects = Effects::of(item, self.wave);
            for (queue, state) in queues.iter_mut() {
                state.unused_results -= effects.touched();
                state.deferred_results -= effects.touched();
                if queue.holds(item) {
                    state.issue(item, effects.writes);
                }
            }
            out.push(Item { fence, ..item.clone() });
        }
        // Deferred operations must complete before control leaves a fragment. They also complete before a loop that
        // uses their results, where the wait would run on every iteration.
        let leaves = self.exits[block] && items.last().is_none_or(|last| last.class() != Class::End);
        let due = |_, state: &QueueState| {
            if leaves || state.deferred_results.intersects(&self.loop_uses[block]) { !0 } else { 0 }
        };
        if let Some(imm) = queues.flush(self.limits, due) {
            let at = out.len() - usize::from(out.last().is_some_and(Item::ends_block));
            out.insert(at, Item::new(Instruction { imm, ..Instruction::new(Opcode::s_waitcnt) }));
        }
        out
    }

    /// Whether a wait must stay exactly as it is.
    fn is_fence(&self, item: &Item, wait: &Wait, queues: &mut Queues) -> bool {
        let counts_nothing_here = *wait == Wait::default();
        // Hardware may count flat and LDS accesses as one queue, and the original may rely on that.
        let mixes_queues = self.has_flat && Queue::Lds.limit(wait).is_some_and(|limit| limit > 0);
        let covers_ordered =
            queues.iter_mut().any(|(queue, state)| state.covered_by(queue.limit(wait)) & state.ordered != 0);
        let is_idle = |counter: &[Queue]| {
            counter.iter().any(|queue| queue.limit(wait).is_some())
                && counter.iter().all(|&queue| queues.0[queue as usize].covered_by(queue.limit(wait)) == 0)
        };
        let is_for_earlier_code =
            self.is_fragment && (wait.expcnt.is_some() || Queue::BY_COUNTER.into_iter().any(is_idle));
        item.fence
            || wait.vscnt.is_some()
            || counts_nothing_here
            || mixes_queues
            || covers_ordered
            || is_for_earlier_code
    }

    /// The operations of `queue` that must not stay deferred past `item`.
    fn due_before(&self, item: &Item, queue: Queue, state: &QueueState) -> Ages {
        let format = item.opcode().format();
        let is_shared = item.accesses_shared_memory();
        let synchronises = match item.class() {
            Class::Barrier | Class::Message | Class::CacheControl => true,
            Class::Wait => item.wait().is_some(),
            Class::Control => matches!(item.opcode(), Opcode::s_sleep | Opcode::s_sethalt | Opcode::s_trap),
            // `s_getreg_b32` reads the clock.
            _ => item.is_ordered() || item.is_call() || item.is_return() || item.opcode() == Opcode::s_getreg_b32,
        };
        match queue {
            _ if synchronises => !0,
            Queue::Flat if item.class().is_memory() && format != Format::Flat => !0,
            _ if is_shared && item.writes_memory() => state.observable,
            // Atomic loads are never scalar, and the loads of one queue keep their order without a wait.
            Queue::Vmem | Queue::Lds if is_shared && self.plain_loads_may_acquire && !queue.holds(item) => {
                state.observable
            }
            Queue::Lds if format == Format::Flat => state.writes,
            _ => 0,
        }
    }
}

/// For each block, the registers that are used by the loops that it enters.
fn loop_uses(function: &Function, cfg: &Cfg) -> Vec<Units> {
    let touched = |items: &[Item]| {
        items.iter().fold(Units::default(), |all, item| all | Effects::of(item, function.wave_size).touched())
    };
    let by_block: Vec<Units> = function.blocks.iter().map(|block| touched(&block.items)).collect();
    // A loop is the blocks from the target of a backward branch to the last such branch.
    let mut loops: Vec<Option<RangeInclusive<usize>>> = vec![None; by_block.len()];
    for (latch, block) in function.blocks.iter().enumerate() {
        let back = block.items.last().filter(|last| !last.is_call()).and_then(|last| last.target);
        if let Some(header) = back.filter(|&header| header <= latch) {
            loops[header] = Some(header..=latch);
        }
    }
    let mut uses = vec![Units::default(); by_block.len()];
    let predecessors = cfg.direct_predecessors();
    for body in loops.into_iter().flatten() {
        let used = by_block[body.clone()].iter().fold(Units::default(), |all, block| all | *block);
        let entering = predecessors[body.clone()].iter().flatten().filter(|block| !body.contains(block));
        entering.for_each(|&block| uses[block] |= used);
    }
    uses
}
