//! The cost model of the post-RA passes: an estimate of when one wave issues each instruction.
//!
//! The latencies are rough, like those in a compiler's scheduling model. They are deliberately not taken from the
//! simulator's timing model, because that is what judges the passes.

use wavesim_isa::Class;

use super::effects::{Node, drains_valu};
use super::memory::Queue;
use super::units::Units;

/// Cycles from an instruction's issue until its result can be used.
pub(super) fn latency(class: Class) -> u32 {
    match class {
        _ if class.is_vmem() => 320,
        _ if class.is_memory() => 40,
        Class::Double | Class::TransDouble | Class::Wmma => 32,
        Class::Trans => 10,
        Class::ValuMul => 8,
        Class::SaluFloat => 4,
        _ if class.is_valu() => 5,
        _ if class.is_salu() => 2,
        _ => 1,
    }
}

/// How many recent operations of each queue are tracked. A wait with this count or a higher one is taken to cost
/// nothing.
const REMEMBERED: usize = 16;

/// The estimated state of a wave after some instructions have issued. All times are in cycles.
#[derive(Clone)]
pub(super) struct Clock {
    now: u32,
    /// When the value of each register unit is ready.
    ready: Box<[u32; Units::COUNT]>,
    /// When the last few operations of each queue complete, the youngest first.
    completions: [[u32; REMEMBERED]; Queue::ALL.len()],
    /// When the last VALU result is written, which every vector memory and LDS instruction awaits.
    valu_done: u32,
    /// The units that a vector memory load wrote last.
    from_vmem: Units,
    /// The units that an outstanding scalar load writes. Scalar loads return out of order, so a use of one waits for
    /// all.
    from_scalar_load: Units,
}

impl Clock {
    /// A clock at cycle 0, with loads into the `pending` registers of each queue just issued.
    pub fn new(pending: [Units; Queue::ALL.len()]) -> Self {
        let mut clock = Self {
            now: 0,
            ready: Box::new([0; Units::COUNT]),
            completions: [[0; REMEMBERED]; Queue::ALL.len()],
            valu_done: 0,
            from_vmem: pending[Queue::Vmem as usize],
            from_scalar_load: pending[Queue::Scalar as usize],
        };
        for (queue, units) in Queue::ALL.into_iter().zip(pending).rev().filter(|(_, units)| !units.is_empty()) {
            let done = latency(if queue == Queue::Vmem { Class::VmemLoad } else { Class::LdsLoad });
            clock.completions[queue as usize][0] = done;
            units.iter().for_each(|unit| clock.ready[unit] = done);
        }
        clock
    }

    /// The first cycle in which `node` could issue.
    pub fn earliest(&self, node: &Node) -> u32 {
        let mut overwrites = node.effects.writes & (self.from_vmem | self.from_scalar_load);
        if Queue::Vmem.holds(&node.item) {
            overwrites -= self.from_vmem;
        }
        let awaited = node.effects.reads | overwrites;
        let mut time = awaited.iter().map(|unit| self.ready[unit]).fold(self.now, u32::max);
        if drains_valu(&node.item) {
            time = time.max(self.valu_done);
        }
        let mut wait = node.item.wait().unwrap_or_default();
        if awaited.intersects(&self.from_scalar_load) {
            wait.lgkmcnt = Some(0);
        }
        let covered = |queue: Queue| self.completions[queue as usize].get(usize::from(queue.limit(&wait)?)).copied();
        Queue::ALL.into_iter().filter_map(covered).fold(time, u32::max)
    }

    /// Issues `node` as early as it can, and returns that cycle.
    pub fn issue(&mut self, node: &Node) -> u32 {
        let time = self.earliest(node);
        self.now = time + 1;
        if self.completions[Queue::Scalar as usize][0] <= time {
            self.from_scalar_load = Units::default();
        }
        let (claims, done) = (node.claims(), time + latency(node.item.class()));
        claims.iter().for_each(|unit| self.ready[unit] = done);
        if node.item.class().is_valu() {
            self.valu_done = self.valu_done.max(done);
        }
        self.from_vmem -= claims;
        for queue in Queue::ALL.into_iter().filter(|queue| queue.holds(&node.item)) {
            self.completions[queue as usize].rotate_right(1);
            self.completions[queue as usize][0] = done;
            match queue {
                Queue::Vmem => self.from_vmem |= claims,
                Queue::Scalar => self.from_scalar_load |= claims,
                Queue::Lds | Queue::Flat => {}
            }
        }
        time
    }

    /// The cost of running `nodes` next: the cycle in which they end, plus the cycle in which their last memory
    /// operation completes. The second term rewards starting loads early for the code that follows.
    pub fn cost(&self, nodes: &[Node]) -> u32 {
        let mut clock = self.clone();
        for node in nodes {
            clock.issue(node);
        }
        clock.now + clock.completions.iter().map(|queue| queue[0]).fold(clock.now, u32::max)
    }
}
