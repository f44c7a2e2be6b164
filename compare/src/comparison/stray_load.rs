//! Finds a load of AFTER that goes beyond all that BEFORE touches in its buffer.
//!
//! Such a load changes no result here, where chosen buffers are unbounded. On a card, it faults if the buffer ends
//! where BEFORE stops. It is only a warning, since a compiler may know that the bytes are there.

use std::ops::Range;

use wavesim_isa::Program;
use wavesim_sim::exec::{Access, Execution, Observer, Run, Wave, WaveId};
use wavesim_sim::memory::RESERVED;

use super::result::StrayLoad;
use super::trials::Trials;
use crate::coverage::lanes;
use crate::inputs::Inputs;

/// Compilers widen a load within an aligned block, which cannot reach another page.
const BLOCK: u64 = 16;

struct StrayLoadSearch<'a> {
    program: &'a Program,
    /// The buffer's addresses, and those of them that BEFORE reaches.
    mapped: Range<u64>,
    allowed: Range<u64>,
    /// A statement, and the address of a byte that it loads.
    found: Option<(usize, u64)>,
}

impl Observer for StrayLoadSearch<'_> {
    fn ran(&mut self, _id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let at = run.first as usize;
        let is_load = !self.program.code[at].instruction.opcode.class().writes_memory();
        let Some(access) = access.filter(|_| is_load && self.found.is_none()) else { return };
        let starts = lanes(access.global).map(|lane| access.addresses[lane]);
        let mut ends = starts.flat_map(|start| [start, start + u64::from(access.bytes.max(1)) - 1]);
        let stray = ends.find(|address| self.mapped.contains(address) && !self.allowed.contains(address));
        self.found = stray.map(|address| (at, address));
    }
}

impl Trials<'_> {
    pub(super) fn stray_load(&self, trial: u32, inputs: &Inputs, executions: [&Execution; 2]) -> Option<StrayLoad> {
        let [before, after] = executions.map(|execution| &execution.memory);
        let regions = before.mapped().zip(before.reached().zip(after.reached()));
        regions.take_while(|(mapped, _)| mapped.start < RESERVED).find_map(|(mapped, ([read, stored], [loaded, _]))| {
            let allowed =
                read.start.min(stored.start) / BLOCK * BLOCK..read.end.max(stored.end).next_multiple_of(BLOCK);
            // A buffer whose size is known faults by itself.
            let buffer = inputs.buffer_at(loaded.start).filter(|buffer| buffer.size.is_none() && !loaded.is_empty())?;
            if allowed.start <= loaded.start && loaded.end <= allowed.end {
                return None;
            }
            let mut search = StrayLoadSearch { program: self.programs[1], mapped, allowed, found: None };
            self.execute(1, inputs, None, Some(&mut search));
            let (at, address) = search.found?;
            Some(StrayLoad {
                at,
                trial,
                buffer: buffer.label.clone(),
                offset: address.wrapping_sub(buffer.address) as i64,
            })
        })
    }
}
