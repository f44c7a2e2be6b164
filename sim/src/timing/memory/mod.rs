//! The memory system: when an access returns.
//!
//! A request passes through the caches in turn. At each it waits for bandwidth, and where it hits it takes that
//! level's whole latency from issue to use. A line that is still on its way is waited for, not fetched again. All of
//! this is decided when the instruction issues.
//!
//! Stores and atomics go to L2. A line that they bring into a cache is charged at once for being written back.
//! There are no address translation, no DRAM banks and no channels.

mod cache;
mod lds;
mod outer;

use wavesim_isa::{CachePolicy, Opcode};

use self::cache::{Cache, Found, Pipe, Replacement, Served};
use self::lds::Lds;
use self::outer::{Outer, Request};
use super::cycle::Cycle;
use super::model::{self, Parameters};
use super::occupancy::Footprint;
use super::options::Caches;
use super::part::ChipPart;
use super::results::{Latencies, Level, Resource, Traffic};
use super::sharing::Sharing;
use super::simd::{Completion, Wave};
use crate::intrinsics::prefetch;
use crate::trace::{LINE_BYTES, PackedAddress, SCRATCH_BASE, Transfer};

/// WGPs run up to this far ahead of each other, so what they share sees requests that far out of order.
pub(super) const QUANTUM: Cycle = 128;

const SCALAR_LINE_BYTES: u64 = 64;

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

struct Wgp {
    /// One for each CU.
    l0: [Cache; 2],
    lds: Lds,
    scalar: Cache,
    instruction: Cache,
    /// The shader array that it is in.
    array: usize,
}

pub(super) struct Memory {
    model: Parameters,
    wgps: Vec<Wgp>,
    l1: Vec<Cache>,
    outer: Outer,
    atomic_units: Vec<Pipe>,
}

impl Memory {
    pub fn new(model: &Parameters, part: ChipPart, wgps: u32, caches: Caches, footprint: &Footprint) -> Self {
        let cache = |level, given: &model::Cache, line_bytes: u64, share: f64, slack| {
            let lines = (f64::from(given.size) * 1024.0 * share) as u64 / line_bytes;
            Cache::new(level, lines, given.latency, Pipe::new(f64::from(given.bandwidth) * share, slack))
        };
        let wgp = |index: u32| {
            let mut instruction = cache(Level::Instruction, &model.instruction, LINE_BYTES, 1.0, 0);
            instruction.warm_lines = u64::from(model.fetch.preloaded) * 1024 / LINE_BYTES;
            Wgp {
                l0: [0; 2].map(|_| cache(Level::L0, &model.l0, LINE_BYTES, 1.0, 0)),
                lds: Lds::new(&model.lds, footprint.wgp_mode),
                scalar: cache(Level::Scalar, &model.scalar, SCALAR_LINE_BYTES, 1.0, 0),
                instruction,
                array: (index % part.arrays) as usize,
            }
        };
        let slack = if wgps > 1 { QUANTUM } else { 0 };
        Self {
            model: *model,
            wgps: (0..wgps).map(wgp).collect(),
            l1: vec![cache(Level::L1, &model.l1, LINE_BYTES, part.array_share, slack); part.arrays as usize],
            outer: Outer::new(model, part, caches, slack),
            atomic_units: vec![Pipe::new(part.chip_share, slack); ATOMIC_UNITS],
        }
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
    pub fn share(&mut self, sharing: Vec<Sharing>) {
        self.outer.sharing = sharing;
    }

    /// Has a sample note which cache still holds what the whole chip fetched in the first round.
    pub fn end_first_round(&mut self) {
        let keeper = self.outer.nearest_that_holds_all(&self.model);
        self.outer.sharing.iter_mut().for_each(|sharing| sharing.earlier_round_is_in = keeper);
    }

    /// Prefetches the tags of all levels for a wave's next vector access. The host would otherwise miss on them one
    /// after another.
    #[inline(always)]
    pub fn prefetch_tags(&self, wave: &Wave<'_>) {
        if let Some(line) = wave.trace.next_address().map(|line| LineOffsets::of(wave).line(line)) {
            let wgp = &self.wgps[wgp_of(wave.simd)];
            wgp.l0[cu_of(wave.simd)].prefetch(line);
            self.l1[wgp.array].prefetch(line);
            self.outer.l2.prefetch(line);
            self.outer.mall.prefetch(line);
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
        let (data, line_bytes) = (u32::from(header.bytes), lines.len() as u32 * LINE_BYTES as u32);
        let l0 = &mut self.wgps[wgp_of(wave.simd)].l0[cu_of(wave.simd)];
        let start = l0.pipe.take(now, data.max(line_bytes).into());
        let spread = (l0.pipe.free() - start - 1).max(0);
        let (mut done, mut level) = (start + l0.latency, Level::L0);

        // Half a line is the least that a store moves.
        let bytes = LINE_BYTES as f64 * if transfer.writes && data <= line_bytes / 2 { 0.5 } else { 1.0 };
        let (store, policy, statement) = (transfer.writes && !transfer.returns, transfer.cache, wave.op.index);
        for line in lines.iter().map(|line| offsets.line(line.get())) {
            let request = Request { line, bytes, policy, saving: 0, store, statement };
            let served = if transfer.writes || policy.glc {
                let start = if transfer.atomic { self.take_turns(line, header.passes.turns, start) } else { start };
                self.outer.serve(request, start, &self.model)
            } else {
                self.inner(wave.simd, Level::L0, request, start)
            };
            (done, level) = (done.max(served.0), level.max(served.1));
        }
        if header.passes.total > 0 {
            let lds = &mut self.wgps[wgp_of(wave.simd)].lds;
            let in_lds = lds.access(wave.placement.half, header.passes, transfer.writes, now, &self.model.lds);
            if data == 0 {
                return in_lds;
            }
        }
        Completion { done: done + spread, spread: spread as u32, conflict: 0, level }
    }

    /// Times the scalar load that is next in the wave's trace.
    #[inline(always)]
    pub fn scalar(&mut self, wave: &mut Wave<'_>, now: Cycle) -> Completion {
        let (header, address) = wave.trace.pop_access();
        let (scalar, bytes) = (&mut self.wgps[wgp_of(wave.simd)].scalar, header.bytes.max(1));
        let start = scalar.pipe.take(now, bytes.max(16).into());
        let (mut done, mut level) = (start + scalar.latency, Level::Scalar);
        if let Some(address) = address.first().map(PackedAddress::get) {
            for line in
                address / SCALAR_LINE_BYTES..address.saturating_add(u64::from(bytes) - 1) / SCALAR_LINE_BYTES + 1
            {
                let served = self.inner(wave.simd, Level::Scalar, self.plain(line, wave), start);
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
        let mut arrived = now;
        for line in first / LINE_BYTES..=(last + u64::from(self.model.fetch.prefetch)) / LINE_BYTES {
            let (at, level) = self.inner(wave.simd, Level::Instruction, self.plain(line, wave), now);
            if line <= last / LINE_BYTES && level != Level::Instruction {
                arrived = arrived.max(at);
            }
        }
        arrived
    }

    #[inline(always)]
    fn plain(&self, line: u64, wave: &Wave<'_>) -> Request {
        let saving = self.model.memory.scalar_saving.into();
        Request {
            line,
            bytes: LINE_BYTES as f64,
            policy: CachePolicy::default(),
            saving,
            store: false,
            statement: wave.op.index,
        }
    }

    pub fn invalidate(&mut self, simd: u32, opcode: Opcode) {
        let wgp = &mut self.wgps[wgp_of(simd)];
        match opcode {
            Opcode::buffer_gl0_inv => wgp.l0[cu_of(simd)].invalidate(),
            Opcode::buffer_gl1_inv | Opcode::s_gl1_inv => self.l1[wgp.array].invalidate(),
            Opcode::s_dcache_inv => wgp.scalar.invalidate(),
            _ => {}
        }
    }

    /// A load through one of a WGP's own caches, and then GL1.
    #[inline(always)]
    fn inner(&mut self, simd: u32, first: Level, request: Request, now: Cycle) -> Served {
        let wgp = &mut self.wgps[wgp_of(simd)];
        let (near, line) = match first {
            Level::Scalar => (&mut wgp.scalar, request.line / (LINE_BYTES / SCALAR_LINE_BYTES)),
            Level::Instruction => (&mut wgp.instruction, request.line),
            _ => (&mut wgp.l0[cu_of(simd)], request.line),
        };
        let (l1, replacement) = (&mut self.l1[wgp.array], Replacement::streaming_if(request.policy.slc));
        let way = match near.look_up(request.line, Replacement::Lru, now, 0) {
            Found::Hit(served) => return served,
            Found::Miss(way) => way,
        };
        let now = l1.pipe.take(now, request.bytes);
        way.fill(match l1.look_up(line, replacement, now, request.saving) {
            Found::Hit(served) => served,
            Found::Miss(way) => way.fill(self.outer.serve(Request { line, ..request }, now, &self.model)),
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
                .filter(|cache| cache.level == level)
                .fold((0, 0, 0.0), |sum, cache| (sum.0 + cache.requests, sum.1 + cache.hits, sum.2 + cache.pipe.bytes)),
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
        [
            (Resource::Lds, self.wgps.iter().map(|wgp| wgp.lds.busy_cycles()).sum::<f64>() / self.wgps.len() as f64),
            (Resource::L0, mean(self.wgps.iter().flat_map(|wgp| &wgp.l0).map(|l0| &l0.pipe).collect())),
            (Resource::L1, mean(self.l1.iter().map(|l1| &l1.pipe).collect())),
            (Resource::L2, self.outer.l2.pipe.busy_cycles()),
            (Resource::Mall, self.outer.mall.pipe.busy_cycles()),
            (Resource::Dram, self.outer.dram.busy_cycles()),
        ]
    }

    fn inner_caches(&self) -> impl Iterator<Item = &Cache> {
        let near = self.wgps.iter().flat_map(|wgp| [&wgp.scalar, &wgp.instruction, &wgp.l0[0], &wgp.l0[1]]);
        near.chain(&self.l1)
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
