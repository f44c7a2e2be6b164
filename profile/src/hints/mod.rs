//! What an author could change to make a kernel faster, and what each change is worth.
//!
//! A hint needs two things. First the waste must be there, which the run's own counts and a `survey` of a few
//! workgroups show. Then it must matter, which `retime` finds out by timing the dispatch again without it. Many kernels
//! have conflicts or low occupancy that cost them nothing, because something else is the limit. They get no hint.

mod coalescing;
mod grid;
mod lds;
mod loads;
mod occupancy;
mod retime;
mod spills;
mod survey;

use std::cmp::Reverse;

use wavesim_compare::{ExperimentOptions, Run};
use wavesim_isa::{Instruction, Program};
use wavesim_sim::timing::Timing;

use crate::lines::{Charges, line_of};
pub use lds::Padding;
use retime::Retimer;
use survey::Survey;

/// The least share of a run's time that waste must cost to be worth a hint.
const WORTH_A_HINT: f64 = 0.03;
/// The most hints of one kind.
const MOST_LINES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The statement that it points at.
    pub at: usize,
    pub evidence: Evidence,
    pub saving: Saving,
}

/// What the run would gain. The gains of several hints do not add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saving {
    /// In cycles of the whole dispatch.
    pub cycles: u64,
    /// Whether this comes from timing the dispatch again. If not, it is worked out from the run's counts.
    pub is_measured: bool,
    /// The share of time that a full GPU would gain. It is given if this launch is too small to gain much itself.
    pub on_full_gpu: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// Accesses to scratch. With no spilled VGPRs they are to an array or to the stack.
    Spills {
        spilled_vgprs: u32,
        bytes_per_item: u32,
        accesses: u64,
    },
    /// The byte counts are those of the whole dispatch.
    Uncoalesced {
        stores: bool,
        used_bytes: u64,
        moved_bytes: u64,
        lane_stride: Option<u64>,
        buffer: Option<String>,
    },
    /// The accesses take `ways` times the passes that they need.
    LdsConflicts {
        ways: f64,
        lane_stride: Option<u64>,
        padding: Option<Padding>,
    },
    SmallGrid {
        groups: u64,
        waves: u64,
        wgps: u32,
        enough_groups: u64,
    },
    /// `vgprs` and `lds_bytes` are present if they stand in the way of `better_waves`: what is used, and what would do.
    Occupancy {
        waves: u32,
        better_waves: u32,
        vgprs: Option<[u32; 2]>,
        lds_bytes: Option<[u32; 2]>,
    },
    /// A wave waits for memory `round_trips` times in a row. `is_chase` says that the address itself was loaded.
    DependentLoads {
        round_trips: f64,
        loads_per_trip: f64,
        is_chase: bool,
    },
}

impl Evidence {
    pub fn kind(&self) -> &'static str {
        match self {
            Evidence::Spills { .. } => "spills",
            Evidence::Uncoalesced { .. } => "uncoalesced",
            Evidence::LdsConflicts { .. } => "lds-conflicts",
            Evidence::SmallGrid { .. } => "small-grid",
            Evidence::Occupancy { .. } => "occupancy",
            Evidence::DependentLoads { .. } => "dependent-loads",
        }
    }
}

/// The hints for a run that was made with `options`, with the most cycles at stake first.
pub fn hints(run: &Run, options: &ExperimentOptions) -> Vec<Hint> {
    let (program, Some(timing)) = (&*run.kernel.program, &run.outcome.timing) else { return Vec::new() };
    let Some(retimer) = Retimer::new(run, options).filter(|_| program.entry.is_kernel()) else { return Vec::new() };
    let case = Case { run, program, timing, charges: Charges::of(run), survey: Survey::of(run, options), retimer };
    let finders = [spills::find, coalescing::find, lds::find, grid::find, occupancy::find, loads::find];
    let mut hints: Vec<Hint> = finders.iter().flat_map(|find| find(&case)).collect();
    hints.sort_by_key(|hint| Reverse(hint.saving.cycles));
    hints
}

/// What is known of the run that hints are sought for.
struct Case<'a> {
    run: &'a Run,
    program: &'a Program,
    timing: &'a Timing,
    charges: Charges,
    survey: Survey,
    retimer: Retimer<'a>,
}

impl Case<'_> {
    /// How often all waves together executed a statement.
    fn count(&self, at: usize) -> u64 {
        self.run.extrapolated(self.run.outcome.execution.counts[at])
    }

    fn instruction(&self, at: usize) -> &Instruction {
        &self.program.code[at].instruction
    }

    /// The statements that ran and pass `test`.
    fn statements(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.program.code.len()).filter(|&at| self.count(at) > 0 && test(at)).collect()
    }

    /// The share of all wave-cycles in which waves were stalled by these statements.
    fn stall_share(&self, statements: &[usize]) -> f64 {
        self.charges.total(statements) as f64 / self.timing.wave_cycles.max(1) as f64
    }

    /// Groups statements by their source line, with the heaviest line first. Each group starts with its heaviest
    /// statement, and comes with its share of the weight.
    fn by_line(&self, statements: &[usize], weight: impl Fn(usize) -> f64) -> Vec<(Vec<usize>, f64)> {
        let has_lines = line_of(self.program, 0).is_some();
        let line = |at: usize| has_lines.then(|| line_of(self.program, at));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for &at in statements {
            match groups.iter_mut().find(|group| line(group[0]) == line(at)) {
                Some(group) => group.push(at),
                None => groups.push(vec![at]),
            }
        }
        let sum = |group: &[usize]| group.iter().map(|&at| weight(at)).sum::<f64>();
        let total = sum(statements).max(f64::MIN_POSITIVE);
        let with_share = groups.into_iter().map(|mut group| {
            group.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
            let share = sum(&group) / total;
            (group, share)
        });
        let mut groups: Vec<_> = with_share.collect();
        groups.sort_by(|a, b| b.1.total_cmp(&a.1));
        groups
    }

    /// Divides a saving among lines by their shares. One that is cured alone often gains little while the others
    /// remain, so they are timed together.
    fn shared_out(
        &self,
        saving: Option<Saving>,
        lines: Vec<(Vec<usize>, f64)>,
        evidence: impl Fn(&[usize]) -> Evidence,
    ) -> Vec<Hint> {
        let Some(all) = saving else { return Vec::new() };
        let gain = all.on_full_gpu.unwrap_or(all.cycles as f64 / self.timing.cycles as f64);
        let matters = |nth: usize, share: f64| nth == 0 || share * gain >= WORTH_A_HINT;
        let kept = lines.into_iter().take(MOST_LINES).enumerate().filter(|(nth, (_, share))| matters(*nth, *share));
        let hint = |(_, (statements, share)): (usize, (Vec<usize>, f64))| {
            let cycles = (all.cycles as f64 * share).ceil() as u64;
            let saving = Saving { cycles, on_full_gpu: all.on_full_gpu.map(|gain| gain * share), ..all };
            Hint { at: statements[0], evidence: evidence(&statements), saving }
        };
        kept.map(hint).collect()
    }
}
