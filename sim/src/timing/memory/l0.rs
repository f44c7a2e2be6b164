//! A CU's path for vector memory: the address unit, the L0 cache, and the queue in which loads wait for their lines.
//!
//! The path is one pipeline that keeps its order. So a load that hits waits behind another wave's load that missed.

use super::pipe::Pipe;
use super::tags::Tags;
use crate::timing::cycle::Cycle;
use crate::timing::model::Parameters;
use crate::timing::results::Level;
use crate::trace::{AccessHeader, LINE_BYTES};

pub(super) struct L0 {
    pub tags: Tags,
    /// It is charged in cycles, since bytes are only one of its limits.
    pub pipe: Pipe,
    /// The bytes that went to and from the SIMDs.
    pub bytes: f64,
    cycles_per_byte: f64,
    cycles_per_tag: f64,
    /// The first cycle in which the loads so far have all returned.
    drained: Cycle,
}

impl L0 {
    pub fn new(model: &Parameters) -> L0 {
        L0 {
            tags: Tags::new(Level::L0, model.l0.size, 1.0, model.l0.latency),
            pipe: Pipe::new(1.0, 0),
            bytes: 0.0,
            cycles_per_byte: f64::from(model.l0.bandwidth).recip(),
            cycles_per_tag: f64::from(model.memory.tag_lookups).recip(),
            drained: 0,
        }
    }

    /// Queues an access that touches `lines`, of which `passing` come from GL1 or go to it. It takes as long as the
    /// slowest stage needs. Returns the cycles from its first lanes to its last.
    #[inline(always)]
    pub fn occupy(&mut self, now: Cycle, header: AccessHeader, lines: usize, passing: u64) -> Cycle {
        let (lanes, bytes) = (f64::from(header.lanes), f64::from(header.bytes));
        // Each lane gets at least a dword of its own, even if all have one address.
        let data = lanes * bytes.max(4.0) * self.cycles_per_byte;
        let (tags, transfer) =
            (lines as f64 * self.cycles_per_tag, (passing * LINE_BYTES) as f64 * self.cycles_per_byte);
        let start = self.pipe.take(now, data.max(tags).max(transfer));
        self.bytes += lanes * bytes;
        (self.pipe.free() - start - 1).max(0)
    }

    /// When the first lanes of a load return, if its lines are there by `ready`.
    #[inline(always)]
    pub fn return_in_order(&mut self, ready: Cycle, spread: Cycle) -> Cycle {
        let first = ready.max(self.drained);
        self.drained = first + spread + 1;
        first
    }
}
