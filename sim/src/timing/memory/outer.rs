//! What the whole chip shares: L2, the Infinity Cache and DRAM.
//!
//! [`Links::serve`] is the one description of a request's way through them. It runs on the real tags here, and on a
//! snapshot of them in a shader array's [`View`](super::view::View).

use std::sync::Arc;

use wavesim_isa::CachePolicy;

use super::pipe::Pipe;
use super::tags::{Found, LookUp, Replacement, Served, Tags};
use crate::timing::cycle::Cycle;
use crate::timing::model::Parameters;
use crate::timing::options::Caches;
use crate::timing::part::ChipPart;
use crate::timing::results::Level;
use crate::timing::sample::sharing::{self, Rounds, Sharing};
use crate::trace::LINE_BYTES;

/// A request for one cache line.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub line: u64,
    pub bytes: f64,
    pub policy: CachePolicy,
    /// The cycles to take off each latency. Scalar loads take a shorter path to the same caches.
    pub saving: Cycle,
    pub writes: bool,
    /// A store that returns nothing is done when L2 has it, and fetches nothing.
    pub returns: bool,
    pub statement: u32,
    /// The cycle in which its instruction left the SIMD.
    pub issued: Cycle,
}

pub(super) struct Outer {
    pub l2: Tags,
    pub mall: Tags,
    pub links: Links,
    chip_share: f64,
    /// In the first round of a sample, the lines that each statement has had the whole chip move beyond L2.
    moved: Vec<f64>,
}

/// All of [`Outer`] but its tags. It is small, since each view starts each epoch with a copy.
#[derive(Clone)]
pub(super) struct Links {
    pub l2: Pipe,
    pub mall: Pipe,
    pub dram: Pipe,
    /// Indexed by statement. It is empty unless a sample is timed.
    sharing: Arc<[Sharing]>,
    /// The lines that missed L2, less those that another part would have fetched.
    missed: f64,
}

impl Outer {
    /// Requests may arrive `slack` cycles out of order.
    pub fn new(model: &Parameters, part: ChipPart, caches: Caches, slack: Cycle) -> Outer {
        let pipe = |bandwidth: u32| Pipe::new(f64::from(bandwidth) * part.chip_share, slack).with_reserve(part.reserve);
        let tags = |level, size, latency| {
            let mut tags = Tags::new(level, size, part.cache_share, latency);
            tags.warm_lines = if caches == Caches::Warm { tags.lines() } else { 0 };
            tags
        };
        let [l2, mall, dram] = [model.l2.bandwidth, model.mall.bandwidth, model.dram.bandwidth].map(pipe);
        Outer {
            l2: tags(Level::L2, model.l2.size, model.l2.latency),
            mall: tags(Level::Mall, model.mall.size, model.mall.latency),
            links: Links { l2, mall, dram, sharing: Arc::default(), missed: 0.0 },
            chip_share: part.chip_share,
            moved: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn serve(&mut self, request: Request, now: Cycle, model: &Parameters) -> Served {
        let before = self.links.missed;
        let served = self.links.serve(&mut self.l2, &mut self.mall, request, now, model);
        if let Some(moved) = self.moved.get_mut(request.statement as usize) {
            *moved += (self.links.missed - before) / self.chip_share;
        }
        served
    }

    /// Prefetches the sets that a line would be in.
    #[inline(always)]
    pub fn prefetch(&self, line: u64) {
        self.l2.prefetch(line);
        self.mall.prefetch(line);
    }

    pub fn share(&mut self, sharing: Arc<[Sharing]>) {
        (self.moved, self.links.sharing) = (vec![0.0; sharing.len()], sharing);
    }

    pub fn end_first_round(&mut self, rounds: Rounds, model: &Parameters) {
        let moved = std::mem::take(&mut self.moved);
        self.links.sharing = sharing::in_later_rounds(&self.links.sharing, &moved, rounds, model);
    }

    /// The requests, hits and bytes of one of these levels.
    pub fn totals(&self, level: Level) -> (u64, u64, f64) {
        let links = &self.links;
        let [mall, dram] = [links.mall, links.dram].map(|pipe| (pipe.bytes / LINE_BYTES as f64).round() as u64);
        match level {
            Level::L2 => (self.l2.requests, self.l2.requests - links.missed.round() as u64, links.l2.bytes),
            Level::Mall => (mall, mall.saturating_sub(dram), links.mall.bytes),
            _ => (dram, dram, links.dram.bytes),
        }
    }
}

impl Links {
    /// Every pipe that the arrays compete for.
    pub fn pipes(&mut self) -> impl Iterator<Item = &mut Pipe> {
        [&mut self.l2, &mut self.mall, &mut self.dram].into_iter()
    }

    #[inline(always)]
    pub fn serve<T: LookUp>(
        &mut self,
        l2: &mut T,
        mall: &mut T,
        request: Request,
        now: Cycle,
        model: &Parameters,
    ) -> Served {
        let Request { line, policy, saving, .. } = request;
        let sharing = self.sharing.get(request.statement as usize);
        let (weight, left_in) = sharing.map_or((1.0, None), |sharing| (sharing.weight, sharing.left_in(line)));
        let mut trip = Trip { request, weight, accepted: now.max(self.l2.take(request.issued, request.bytes)) };
        let served = match l2.look_up(line, Replacement::streaming_if(policy.slc), trip.accepted, saving) {
            Found::Hit(served) => served,
            Found::Miss(way) if left_in == Some(Level::L2) => way.fill(trip.served_by(Level::L2, model.l2.latency)),
            Found::Miss(way) => {
                self.missed += weight;
                way.fill(match request.returns {
                    true => self.fetch(mall, &mut trip, left_in.is_some(), model),
                    false => trip.served_by(Level::L2, model.l2.latency),
                })
            }
        };
        if request.writes && l2.make_dirty(line) {
            self.write_back(mall, &mut trip, model);
        }
        if request.returns { served } else { (trip.accepted + Cycle::from(model.memory.store_latency), Level::L2) }
    }

    /// Fetches a line that has missed L2. `was_left` says that a sample takes it to be in the Infinity Cache.
    #[inline(always)]
    fn fetch(&mut self, mall: &mut impl LookUp, trip: &mut Trip, was_left: bool, model: &Parameters) -> Served {
        let mut from_dram = |trip: &mut Trip| {
            trip.cross(&mut self.dram);
            trip.served_by(Level::Dram, model.dram.latency)
        };
        if model.mall.size == 0 {
            return from_dram(trip);
        }
        trip.cross(&mut self.mall);
        match trip.look_up_in_mall(mall) {
            Found::Hit(served) => served,
            Found::Miss(way) if was_left => way.fill(trip.served_by(Level::Mall, model.mall.latency)),
            Found::Miss(way) => way.fill(from_dram(trip)),
        }
    }

    /// Charges a line that has become dirty in L2 for its way out, as far as the first cache in which it is dirty already.
    #[inline(always)]
    fn write_back(&mut self, mall: &mut impl LookUp, trip: &mut Trip, model: &Parameters) {
        if model.mall.size > 0 {
            trip.cross(&mut self.mall);
            if let Found::Miss(way) = trip.look_up_in_mall(mall) {
                way.fill((trip.accepted, Level::Mall));
            }
            if !mall.make_dirty(trip.request.line) {
                return;
            }
        }
        trip.cross(&mut self.dram);
    }
}

/// A request on its way outwards.
struct Trip {
    request: Request,
    /// See [`Sharing::weight`].
    weight: f64,
    /// The cycle in which the farthest level so far accepts it.
    accepted: Cycle,
}

impl Trip {
    #[inline(always)]
    fn cross(&mut self, pipe: &mut Pipe) {
        self.accepted = self.accepted.max(pipe.take(self.request.issued, LINE_BYTES as f64 * self.weight));
    }

    #[inline(always)]
    fn look_up_in_mall<'a>(&self, mall: &'a mut impl LookUp) -> Found<'a> {
        let Request { line, policy, saving, .. } = self.request;
        mall.look_up(line, Replacement::streaming_if(policy.dlc), self.accepted, saving)
    }

    #[inline(always)]
    fn served_by(&self, level: Level, latency: u32) -> Served {
        (self.accepted + (Cycle::from(latency) - self.request.saving).max(1), level)
    }
}
