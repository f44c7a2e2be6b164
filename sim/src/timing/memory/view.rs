//! How a shader array sees the outer memory during an epoch, while the other arrays advance apart from it.
//!
//! The array reads the tags and the backlogs as they stood at the epoch's start, and adds its own requests. It estimates
//! what the others add to each pipe (`rivals`). That decides when its accesses return. It also logs its
//! requests, and at the epoch's end [`Outer::merge`] serves those of all arrays in order of time. So the tags, the
//! backlogs and the counts of traffic are always those of real requests, and an error does not outlast its epoch.
//!
//! Every thread keeps an [`Outer`] of its own, and merges the same logs into it. If they shared one, each set of tags would
//! pass from the cache of one host core to another's in every epoch, which costs more than the merge.

use std::ops::Range;

use super::outer::{Links, Outer, Request};
use super::rivals::Rivals;
use super::tags::{Fills, Served, Snapshot};
use crate::timing::cycle::Cycle;
use crate::timing::model::Parameters;

/// Requests within this many cycles count as simultaneous.
const SLICE: Cycle = 32;

/// The merge prefetches this many requests ahead in each log.
const PREFETCH_DISTANCE: usize = 2;

/// An array's requests in one epoch, each with the cycle in which it reached L2.
#[derive(Default)]
pub(in crate::timing) struct Log(Vec<(Request, Cycle)>);

pub(super) struct View {
    links: Links,
    /// For each of [`Links::pipes`], what the other arrays do to it, and its bytes at the epoch's start.
    rivals: Vec<(Rivals, f64)>,
    epoch: Range<Cycle>,
    /// The cycle up to which the rivals' steady load is in the pipes.
    charged: Cycle,
    /// The lines that the array has brought into L2 past GL1, which keeps track of the others.
    fills: Fills,
    log: Log,
}

impl View {
    pub fn new(outer: &Outer, arrays: u32) -> View {
        let mut links = outer.links.clone();
        let rivals = vec![(Rivals::new(arrays - 1), 0.0); links.pipes().count()];
        View { links, rivals, epoch: 0..0, charged: 0, fills: Fills::default(), log: Log::default() }
    }

    pub fn begin(&mut self, outer: &Outer, epoch: Range<Cycle>) {
        let mut before = std::mem::replace(&mut self.links, outer.links.clone());
        let elapsed = (epoch.start - self.epoch.start).max(1) as f64;
        for ((pipe, seen), (rivals, at_start)) in self.links.pipes().zip(before.pipes()).zip(&mut self.rivals) {
            // The last epoch's copy has had this array's requests alone.
            let loads = [seen.bytes - *at_start, (pipe.bytes - seen.bytes).max(0.0)];
            let [own, others] = loads.map(|bytes| pipe.cycles_for(bytes) / elapsed);
            rivals.observe(own, others);
            *at_start = pipe.bytes;
            pipe.slow_down(1.0 + rivals.echo());
        }
        (self.charged, self.epoch) = (epoch.start, epoch);
        self.fills.clear();
    }

    pub fn take_log(&mut self) -> Log {
        let next = Log(Vec::with_capacity(2 * self.log.0.len()));
        std::mem::replace(&mut self.log, next)
    }

    #[inline(always)]
    fn serve(&mut self, outer: &Outer, request: Request, past_l1: bool, now: Cycle, model: &Parameters) -> Served {
        self.log.0.push((request, now));
        if request.issued >= self.charged + SLICE {
            self.charge_rivals(request.issued.min(self.epoch.end));
        }
        let mut l2 = Snapshot { tags: &outer.l2, fills: past_l1.then_some(&mut self.fills), forgotten: 0 };
        let mut mall = Snapshot { tags: &outer.mall, fills: None, forgotten: 0 };
        self.links.serve(&mut l2, &mut mall, request, now, model)
    }

    fn charge_rivals(&mut self, until: Cycle) {
        let elapsed = (until - std::mem::replace(&mut self.charged, until)) as f64;
        self.links
            .pipes()
            .zip(&self.rivals)
            .for_each(|(pipe, (rivals, _))| pipe.lend(until, rivals.steady() * elapsed));
    }
}

impl Outer {
    /// Serves a request through its array's `view`, or directly if the run does not go by epochs.
    #[inline(always)]
    pub fn serve_through(
        &mut self,
        view: &mut Option<View>,
        request: Request,
        past_l1: bool,
        now: Cycle,
        model: &Parameters,
    ) -> Served {
        match view {
            Some(view) => view.serve(self, request, past_l1, now, model),
            None => self.serve(request, now, model),
        }
    }

    /// Serves the requests of an epoch. `logs` is in the order of the arrays.
    pub fn merge(&mut self, logs: &[Log], model: &Parameters) {
        let mut rests: Vec<&[(Request, Cycle)]> = logs.iter().map(|log| &log.0[..]).collect();
        while let Some(earliest) = rests.iter().filter_map(|rest| Some(rest.first()?.0.issued)).min() {
            for rest in &mut rests {
                while let Some(((request, now), later)) = rest.split_first()
                    && request.issued < earliest + SLICE
                {
                    later.get(PREFETCH_DISTANCE).into_iter().for_each(|(coming, _)| self.prefetch(coming.line));
                    self.serve(*request, *now, model);
                    *rest = later;
                }
            }
        }
    }
}
