//! What the whole chip shares: L2, the Infinity Cache and DRAM.

use wavesim_isa::CachePolicy;

use super::cache::{Cache, Found, Pipe, Replacement, Served};
use crate::timing::cycle::Cycle;
use crate::timing::model::Parameters;
use crate::timing::options::Caches;
use crate::timing::part::ChipPart;
use crate::timing::results::Level;
use crate::timing::sharing::Sharing;
use crate::trace::LINE_BYTES;

/// A request for one cache line.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub line: u64,
    pub bytes: f64,
    pub policy: CachePolicy,
    /// The cycles to take off each latency. Scalar loads take a shorter path to the same caches.
    pub saving: Cycle,
    /// A store is done when L2 has it.
    pub store: bool,
    pub statement: u32,
}

pub(super) struct Outer {
    pub l2: Cache,
    pub mall: Cache,
    pub dram: Pipe,
    /// Indexed by statement. It is empty unless a sample is timed.
    pub sharing: Vec<Sharing>,
    chip_share: f64,
    /// The lines that were asked of the Infinity Cache and of DRAM, less those that another part would have fetched.
    mall_requests: f64,
    dram_requests: f64,
}

impl Outer {
    pub fn new(model: &Parameters, part: ChipPart, caches: Caches, slack: Cycle) -> Outer {
        let pipe = |bandwidth: u32| Pipe::new(f64::from(bandwidth) * part.chip_share, slack).with_reserve(part.reserve);
        let (l2, mall) = (model.l2, model.mall);
        let given =
            [(Level::L2, l2.size, l2.latency, l2.bandwidth), (Level::Mall, mall.size, mall.latency, mall.bandwidth)];
        let [l2, mall] = given.map(|(level, size, latency, bandwidth)| {
            let lines = (f64::from(size) * 1024.0 * part.cache_share) as u64 / LINE_BYTES;
            let mut cache = Cache::new(level, lines, latency, pipe(bandwidth));
            cache.warm_lines = if caches == Caches::Warm { cache.lines() } else { 0 };
            cache
        });
        let (dram, chip_share) = (pipe(model.dram.bandwidth), part.chip_share);
        Outer { l2, mall, dram, sharing: Vec::new(), chip_share, mall_requests: 0.0, dram_requests: 0.0 }
    }

    #[inline(always)]
    pub fn serve(&mut self, request: Request, now: Cycle, model: &Parameters) -> Served {
        let mut accepted = self.l2.pipe.take(now, request.bytes);
        let served = self.load(request, &mut accepted, model);
        if request.store { (accepted + Cycle::from(model.memory.store_latency), Level::L2) } else { served }
    }

    /// Looks a line up from L2 outwards. `accepted` is advanced to the cycle in which the farthest level that is asked
    /// accepts the request.
    #[inline(always)]
    fn load(&mut self, request: Request, accepted: &mut Cycle, model: &Parameters) -> Served {
        let Request { line, policy, saving, .. } = request;
        let after = |start: Cycle, latency: u32| start + (Cycle::from(latency) - saving).max(1);
        let way = match self.l2.look_up(line, Replacement::streaming_if(policy.slc), *accepted, saving) {
            Found::Hit(served) => return served,
            Found::Miss(way) => way,
        };
        let sharing = self.sharing.get_mut(request.statement as usize);
        let (weight, seen_before) = sharing.map_or((1.0, None), |sharing| (sharing.weight, sharing.seen_before()));
        match seen_before {
            Some(Level::L2) => return way.fill((after(*accepted, model.l2.latency), Level::L2)),
            Some(_) => self.mall.warm_lines = self.mall.warm_lines.max(1),
            None => {}
        }
        self.mall_requests += weight;
        let bytes = LINE_BYTES as f64 * weight;
        if model.mall.size == 0 {
            self.dram_requests += weight;
            *accepted = self.dram.take(*accepted, bytes);
            return way.fill((after(*accepted, model.dram.latency), Level::Dram));
        }
        *accepted = self.mall.pipe.take(*accepted, bytes);
        way.fill(match self.mall.look_up(line, Replacement::streaming_if(policy.dlc), *accepted, saving) {
            Found::Hit(served) => served,
            Found::Miss(way) => {
                self.dram_requests += weight;
                *accepted = self.dram.take(*accepted, bytes);
                way.fill((after(*accepted, model.dram.latency), Level::Dram))
            }
        })
    }

    /// The nearest cache in which all that the chip has fetched so far would fit.
    pub fn nearest_that_holds_all(&self, model: &Parameters) -> Option<Level> {
        let kibibytes = self.mall.pipe.bytes.max(self.dram.bytes) / self.chip_share / 1024.0;
        let caches = [(Level::L2, model.l2.size), (Level::Mall, model.mall.size)];
        caches.into_iter().find(|&(_, size)| kibibytes <= size.into()).map(|(level, _)| level)
    }

    /// The requests, hits and bytes of one of these levels.
    pub fn totals(&self, level: Level) -> (u64, u64, f64) {
        let [mall, dram] = [self.mall_requests, self.dram_requests].map(|requests| requests.round() as u64);
        match level {
            Level::L2 => (self.l2.requests, self.l2.requests - mall, self.l2.pipe.bytes),
            // Nothing passes through an Infinity Cache that the chip does not have.
            Level::Mall if self.mall.pipe.bytes == 0.0 => (0, 0, 0.0),
            Level::Mall => (mall, mall - dram, self.mall.pipe.bytes),
            _ => (dram, dram, self.dram.bytes),
        }
    }
}
