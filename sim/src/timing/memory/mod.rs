//! The memory system: when an access returns.
//!
//! A request passes through the caches in turn. At each it waits for bandwidth, and where it hits it takes that
//! level's whole latency from issue to use. A line that is still on its way is waited for, not fetched again. All of
//! this is decided when the instruction issues.
//!
//! Every level counts a request as arriving when its instruction issues. A request that has waited at one level would
//! otherwise hold the next one idle until it came, and with it the requests of other CUs.
//!
//! Stores and atomics go to L2. A line that they make dirty is charged at once for being written back.
//! There are no address translation, no DRAM banks and no channels.
//!
//! Everything up to GL1 belongs to one shader array. What lies beyond is shared (`outer`), and an array reaches it
//! either directly or, in a run that goes by epochs, through a view of its own (`view`).

mod l0;
mod lds;
mod outer;
mod pipe;
mod rivals;
mod tags;
mod view;

use std::ops::Range;
use std::sync::Arc;

use wavesim_isa::{CachePolicy, Opcode};

use self::l0::L0;
use self::lds::Lds;
use self::outer::{Outer, Request};
use self::pipe::Pipe;
use self::tags::{Found, LookUp, Replacement, SCALAR_LINE_BYTES, Served, Tags};
pub(super) use self::view::Log;
use self::view::View;
use super::cycle::Cycle;
use super::latencies::Latencies;
use super::model::{self, Parameters};
use super::occupancy::Footprint;
use super::options::Caches;
use super::part::ChipPart;
use super::results::{Level, Resource, Traffic};
use super::sample::sharing::{Rounds, Sharing};
use super::simd::{Completion, Wave};
use crate::intrinsics::prefetch;
use crate::trace::{LINE_BYTES, PackedAddress, SCRATCH_BASE, Transfer};

/// WGPs run up to this far ahead of each other, so what they share sees requests that far out of order.
pub(super) const QUANTUM: Cycle = 128;

/// Atomics on lines that are this many apart wait for each other.
const ATOMIC_UNITS: usize = 64;

/// What is added to the line numbers in a wave's trace: the workgroup's salt for global memory, and the base of the
/// wave's own scratch.
struct LineOffsets {
    salt: u64,
    scratch: u64,
}

impl LineOffsets {
    #[inline(always)]
    fn of(wave: &Wave<'_>) -> LineOffsets {
        LineOffsets {
            salt: wave.placement.salt,
            scratch: ((u64::from(wave.simd) << 5 | wave.slot as u64) << 32) / LINE_BYTES,
        }
    }

    #[inline(always)]
    fn line(&self, line: u64) -> u64 {
        line.wrapping_add(if line < SCRATCH_BASE / LINE_BYTES { self.salt } else { self.scratch })
    }
}

struct Cache {
    pipe: Pipe,
    tags: Tags,
}

struct Wgp {
    /// One for each CU.
    l0: [L0; 2],
    lds: Lds,
    scalar: Cache,
    instruction: Cache,
    /// When its last vector or scalar access issued. Only those wait for the rest of the chip, so a SIMD may fetch code far
    /// ahead of the others' time. The shared pipes count such a fetch as arriving in this cycle.
    last_access: Cycle,
    /// The shader array that it is in.
    array: usize,
}

struct Array {
    l1: Cache,
    /// Present in a run that goes by epochs.
    view: Option<View>,
}

/// The memory of a chip. In a run on several threads each has one, and uses only the inner caches of its own arrays.
pub(super) struct Memory {
    model: Parameters,
    wgps: Vec<Wgp>,
    arrays: Vec<Array>,
    outer: Outer,
    /// They need no view, since a kernel with atomics does not go by epochs.
    atomic_units: Vec<Pipe>,
}

impl Memory {
    pub fn new(model: &Parameters, part: ChipPart, wgps: u32, caches: Caches, footprint: &Footprint) -> Self {
        let cache = |level, given: &model::Cache, share: f64, slack| Cache {
            pipe: Pipe::new(f64::from(given.bandwidth) * share, slack),
            tags: Tags::new(level, given.size, share, given.latency),
        };
        let wgp = |index: u32| {
            let mut instruction = cache(Level::Instruction, &model.instruction, 1.0, 0);
            instruction.tags.warm_lines = u64::from(model.fetch.preloaded) * 1024 / LINE_BYTES;
            Wgp {
                l0: [0; 2].map(|_| L0::new(model)),
                lds: Lds::new(&model.lds, footprint.wgp_mode),
                scalar: cache(Level::Scalar, &model.scalar, 1.0, 0),
                instruction,
                last_access: 0,
                array: (index % part.arrays) as usize,
            }
        };
        let slack = if wgps > 1 { QUANTUM } else { 0 };
        let array = |_| Array { l1: cache(Level::L1, &model.l1, part.array_share, slack), view: None };
        Self {
            model: *model,
            wgps: (0..wgps).map(wgp).collect(),
            arrays: (0..part.arrays).map(array).collect(),
            outer: Outer::new(model, part, caches, slack),
            atomic_units: vec![Pipe::new(part.chip_share, slack); ATOMIC_UNITS],
        }
    }

    /// Serves the requests that all arrays have logged in the last epoch. `arrays` then see the outer memory as that leaves
    /// it, until the new `epoch` ends.
    pub fn begin_epoch(&mut self, logs: &[Log], arrays: impl Iterator<Item = usize>, epoch: Range<Cycle>) {
        self.outer.merge(logs, &self.model);
        let count = self.arrays.len() as u32;
        for array in arrays {
            self.arrays[array]
                .view
                .get_or_insert_with(|| View::new(&self.outer, count))
                .begin(&self.outer, epoch.clone());
        }
    }

    /// The requests that an array has made in this epoch.
    pub fn take_log(&mut self, array: usize) -> Log {
        self.arrays[array].view.as_mut().map(View::take_log).unwrap_or_default()
    }

    /// Takes over a shader array that another thread has run.
    pub fn adopt(&mut self, other: &mut Memory, array: usize) {
        std::mem::swap(&mut self.arrays[array], &mut other.arrays[array]);
        let wgps = self.wgps.iter_mut().zip(&mut other.wgps).filter(|(wgp, _)| wgp.array == array);
        wgps.for_each(|(own, other)| std::mem::swap(own, other));
    }

    /// The first cycle in which the backlog before a SIMD's L0 is short enough for another access.
    #[inline(always)]
    pub fn path_open(&self, simd: u32) -> Cycle {
        self.wgps[wgp_of(simd)].l0[cu_of(simd)].pipe.free() - Cycle::from(self.model.memory.backlog)
    }

    /// Prefetches the state of a WGP's own caches, but not their tags.
    #[inline(always)]
    pub fn prefetch(&self, wgp: usize) {
        prefetch(&self.wgps[wgp]);
    }

    /// Tells a sample how each statement's lines are shared with the rest of the chip.
    pub fn share(&mut self, sharing: Arc<[Sharing]>) {
        self.outer.share(sharing);
    }

    /// Has a sample work out which lines its grid's later rounds find in the caches.
    pub fn end_first_round(&mut self, rounds: Rounds) {
        self.outer.end_first_round(rounds, &self.model);
    }

    /// Prefetches the tags of all levels for a wave's next vector access. The host would otherwise miss on them one
    /// after another.
    #[inline(always)]
    pub fn prefetch_tags(&self, wave: &Wave<'_>) {
        if let Some(line) = wave.trace.next_address().map(|line| LineOffsets::of(wave).line(line)) {
            let wgp = &self.wgps[wgp_of(wave.simd)];
            wgp.l0[cu_of(wave.simd)].tags.prefetch(line);
            self.arrays[wgp.array].l1.tags.prefetch(line);
            self.outer.prefetch(line);
        }
    }

    /// Times the LDS access that is next in the wave's trace.
    #[inline(always)]
    pub fn lds(&mut self, wave: &mut Wave<'_>, transfer: Transfer, now: Cycle) -> Completion {
        let lds = &mut self.wgps[wgp_of(wave.simd)].lds;
        lds.access(wave.placement.half, wave.trace.pop_lds(), transfer.writes, now, &self.model.lds)
    }

    /// Times the vector memory access that is next in the wave's trace.
    #[inline(always)]
    pub fn vector(&mut self, wave: &mut Wave<'_>, transfer: Transfer, now: Cycle) -> Completion {
        let offsets = LineOffsets::of(wave);
        let (header, lines) = wave.trace.pop_access();
        self.wgps[wgp_of(wave.simd)].last_access = now;
        let l0 = self.l0(wave.simd);
        let (start, missed_before) = (now.max(l0.pipe.free()), l0.tags.misses());
        let (mut done, mut level) = (start + l0.tags.latency, Level::L0);

        // Half a line is the least that a store moves.
        let is_sparse = usize::from(header.lanes) * usize::from(header.bytes) <= lines.len() * LINE_BYTES as usize / 2;
        let bytes = LINE_BYTES as f64 * if transfer.writes && is_sparse { 0.5 } else { 1.0 };
        let (policy, statement) = (transfer.cache, wave.op.index);
        let (Transfer { writes, returns, .. }, bypasses) = (transfer, transfer.writes || policy.glc);
        for line in lines.iter().map(|line| offsets.line(line.get())) {
            let request = Request { line, bytes, policy, saving: 0, writes, returns, statement, issued: now };
            let served = if bypasses {
                let start = if transfer.atomic { self.take_turns(line, header.passes.turns, start) } else { start };
                let view = &mut self.arrays[self.wgps[wgp_of(wave.simd)].array].view;
                self.outer.serve_through(view, request, true, start, &self.model)
            } else {
                self.inner(wave.simd, Level::L0, request, start)
            };
            (done, level) = (done.max(served.0), level.max(served.1));
        }
        if header.passes.total > 0 {
            let lds = &mut self.wgps[wgp_of(wave.simd)].lds;
            let in_lds = lds.access(wave.placement.half, header.passes, writes, now, &self.model.lds);
            if header.lanes == 0 {
                return in_lds;
            }
        }
        let l0 = self.l0(wave.simd);
        let passing = if bypasses { lines.len() as u64 } else { l0.tags.misses() - missed_before };
        let spread = l0.occupy(now, header, lines.len(), passing);
        if returns {
            done = l0.return_in_order(done, spread);
        }
        Completion { done: done + spread, spread: spread as u32, conflict: 0, level }
    }

    #[inline(always)]
    fn l0(&mut self, simd: u32) -> &mut L0 {
        &mut self.wgps[wgp_of(simd)].l0[cu_of(simd)]
    }

    /// Times the scalar load that is next in the wave's trace.
    #[inline(always)]
    pub fn scalar(&mut self, wave: &mut Wave<'_>, now: Cycle) -> Completion {
        let (header, address) = wave.trace.pop_access();
        self.wgps[wgp_of(wave.simd)].last_access = now;
        let (scalar, bytes) = (&mut self.wgps[wgp_of(wave.simd)].scalar, header.bytes.max(1));
        let start = scalar.pipe.take(now, bytes.max(16).into());
        let (mut done, mut level) = (start + scalar.tags.latency, Level::Scalar);
        if let Some(address) = address.first().map(PackedAddress::get) {
            for line in
                address / SCALAR_LINE_BYTES..address.saturating_add(u64::from(bytes) - 1) / SCALAR_LINE_BYTES + 1
            {
                let served = self.inner(wave.simd, Level::Scalar, self.plain(line, wave, now), start);
                (done, level) = (done.max(served.0), level.max(served.1));
            }
        }
        Completion { done, spread: 0, conflict: 0, level }
    }

    /// Serialises the lanes of an atomic that hit one address, and returns when the last is done.
    fn take_turns(&mut self, line: u64, turns: u8, now: Cycle) -> Cycle {
        let cycles = u32::from(turns) * self.model.memory.atomic_interval;
        self.atomic_units[line as usize % ATOMIC_UNITS].take(now, cycles.into()) + Cycle::from(cycles)
    }

    /// Fetches the code from `first` to `last` and prefetches a little beyond. Returns when the code up to `last` has
    /// arrived.
    pub fn fetch(&mut self, wave: &Wave<'_>, first: u64, last: u64, now: Cycle) -> Cycle {
        let (mut arrived, issued) = (now, self.wgps[wgp_of(wave.simd)].last_access);
        for line in first / LINE_BYTES..=(last + u64::from(self.model.fetch.prefetch)) / LINE_BYTES {
            let (at, level) = self.inner(wave.simd, Level::Instruction, self.plain(line, wave, issued), now);
            if line <= last / LINE_BYTES && level != Level::Instruction {
                arrived = arrived.max(at);
            }
        }
        arrived
    }

    #[inline(always)]
    fn plain(&self, line: u64, wave: &Wave<'_>, issued: Cycle) -> Request {
        let saving = self.model.memory.scalar_saving.into();
        Request {
            line,
            bytes: LINE_BYTES as f64,
            policy: CachePolicy::default(),
            saving,
            writes: false,
            returns: true,
            statement: wave.op.index,
            issued,
        }
    }

    pub fn invalidate(&mut self, simd: u32, opcode: Opcode) {
        let wgp = &mut self.wgps[wgp_of(simd)];
        match opcode {
            Opcode::buffer_gl0_inv => wgp.l0[cu_of(simd)].tags.invalidate(),
            Opcode::buffer_gl1_inv | Opcode::s_gl1_inv => self.arrays[wgp.array].l1.tags.invalidate(),
            Opcode::s_dcache_inv => wgp.scalar.tags.invalidate(),
            _ => {}
        }
    }

    /// A load through one of a WGP's own caches, and then GL1.
    #[inline(always)]
    fn inner(&mut self, simd: u32, first: Level, request: Request, now: Cycle) -> Served {
        let wgp = &mut self.wgps[wgp_of(simd)];
        let (near, line) = match first {
            Level::Scalar => (&mut wgp.scalar.tags, request.line / (LINE_BYTES / SCALAR_LINE_BYTES)),
            Level::Instruction => (&mut wgp.instruction.tags, request.line),
            _ => (&mut wgp.l0[cu_of(simd)].tags, request.line),
        };
        let (Array { l1, view }, replacement) =
            (&mut self.arrays[wgp.array], Replacement::streaming_if(request.policy.slc));
        let way = match near.look_up(request.line, Replacement::Lru, now, 0) {
            Found::Hit(served) => return served,
            Found::Miss(way) => way,
        };
        let now = now.max(l1.pipe.take(request.issued, request.bytes));
        way.fill(match l1.tags.look_up(line, replacement, now, request.saving) {
            Found::Hit(served) => served,
            Found::Miss(way) => {
                way.fill(self.outer.serve_through(view, Request { line, ..request }, false, now, &self.model))
            }
        })
    }

    /// What each level did, with each count `scale` times as large.
    pub fn traffic(&self, scale: f64, microseconds: f64, latencies: &mut [Latencies]) -> Vec<Traffic> {
        let totals = |level: Level| match level {
            Level::Lds => self.wgps.iter().fold((0, 0, 0.0), |sum, Wgp { lds, .. }| {
                (sum.0 + lds.requests, sum.1 + lds.requests - lds.with_conflict, sum.2 + lds.bytes())
            }),
            Level::L2 | Level::Mall | Level::Dram => self.outer.totals(level),
            _ => self
                .inner_caches()
                .filter(|(tags, _)| tags.level == level)
                .fold((0, 0, 0.0), |sum, (tags, bytes)| (sum.0 + tags.requests, sum.1 + tags.hits, sum.2 + bytes)),
        };
        let scaled = |count: u64| (count as f64 * scale).round() as u64;
        let traffic = Level::ALL.into_iter().zip(latencies).map(|(level, latencies)| {
            let (requests, hits, bytes) = totals(level);
            Traffic {
                level,
                requests: scaled(requests),
                hits: scaled(hits),
                bytes: (bytes * scale) as u64,
                gigabytes_per_second: bytes * scale / microseconds / 1e3,
                latencies: std::mem::take(latencies),
            }
        });
        traffic.filter(|traffic| traffic.requests > 0 || traffic.latencies.count() > 0).collect()
    }

    /// The cycles for which each resource was busy, as a mean over its instances.
    pub fn busy(&self) -> [(Resource, f64); 6] {
        let mean = |pipes: Vec<&Pipe>| pipes.iter().map(|pipe| pipe.busy_cycles()).sum::<f64>() / pipes.len() as f64;
        let links = &self.outer.links;
        [
            (Resource::Lds, self.wgps.iter().map(|wgp| wgp.lds.busy_cycles()).sum::<f64>() / self.wgps.len() as f64),
            (Resource::L0, mean(self.wgps.iter().flat_map(|wgp| &wgp.l0).map(|l0| &l0.pipe).collect())),
            (Resource::L1, mean(self.arrays.iter().map(|array| &array.l1.pipe).collect())),
            (Resource::L2, links.l2.busy_cycles()),
            (Resource::Mall, links.mall.busy_cycles()),
            (Resource::Dram, links.dram.busy_cycles()),
        ]
    }

    /// The tags of each cache up to GL1, and the bytes that it moved.
    fn inner_caches(&self) -> impl Iterator<Item = (&Tags, f64)> {
        let l0 = self.wgps.iter().flat_map(|wgp| &wgp.l0).map(|l0| (&l0.tags, l0.bytes));
        let others = self.wgps.iter().flat_map(|wgp| [&wgp.scalar, &wgp.instruction]);
        let others = others.chain(self.arrays.iter().map(|array| &array.l1));
        l0.chain(others.map(|cache| (&cache.tags, cache.pipe.bytes)))
    }
}

#[inline(always)]
fn wgp_of(simd: u32) -> usize {
    simd as usize / 4
}

/// The index of a SIMD's CU within its WGP.
#[inline(always)]
fn cu_of(simd: u32) -> usize {
    simd as usize / 2 % 2
}
