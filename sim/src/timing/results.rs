//! What a timed run reports.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Index, IndexMut};

use super::latencies::Latencies;
use super::occupancy::Occupancy;

/// Declares an enum whose variants have a stable name and a description for the user.
macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident $name:literal $meaning:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $kind { $(#[doc = $meaning] $variant,)* }

        impl $kind {
            pub const ALL: [$kind; [$($name),*].len()] = [$($kind::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn meaning(self) -> &'static str {
                [$($meaning),*][self as usize]
            }
        }

        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    };
}

named! {
    /// Why a wave did not issue in a cycle.
    Cause {
        Vmcnt "vmcnt" "waiting for a vector memory load",
        Vscnt "vscnt" "waiting for a vector memory store",
        Dscnt "dscnt" "waiting for LDS",
        Kmcnt "kmcnt" "waiting for a scalar load",
        Barrier "barrier" "waiting for the workgroup's other waves",
        AluDependency "alu_dependency" "waiting for an ALU result",
        UnitBusy "unit_busy" "the ALU was busy, or its queue full",
        MemoryQueue "memory_queue" "the path to memory was full, or still reading its operands",
        LdsConflict "lds_conflict" "LDS bank conflicts",
        Arbitration "arbitration" "another wave issued",
        Fetch "fetch" "waiting for instructions",
        Branch "branch" "resolving a branch",
        Control "control" "s_nop, s_sleep, and the fixed cost of a wait or message",
        Injected "injected" "a hold-up that was injected to provoke races",
    }
}

named! {
    /// Where a memory request can be served.
    Level {
        Lds "lds" "LDS",
        Scalar "scalar" "scalar cache",
        Instruction "instruction" "instruction cache",
        L0 "l0" "vector L0",
        L1 "l1" "GL1",
        L2 "l2" "L2",
        Mall "mall" "Infinity Cache",
        Dram "dram" "DRAM",
    }
}

named! {
    /// Something with a peak rate.
    Resource {
        Valu "valu" "vector ALU",
        Trans "trans" "transcendental unit",
        Salu "salu" "scalar ALU",
        Lds "lds" "LDS",
        L0 "l0" "vector L0 bandwidth",
        L1 "l1" "GL1 bandwidth",
        L2 "l2" "L2 bandwidth",
        Mall "mall" "Infinity Cache bandwidth",
        Dram "dram" "DRAM bandwidth",
    }
}

/// The result of timing one dispatch.
///
/// After [sampling](Self::sample), every count is scaled to the whole grid, but for those in the histograms.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// The cycles from the launch to the end of the last wave.
    pub cycles: u64,
    /// The same time at the model's clock frequency.
    pub microseconds: f64,
    pub waves: u64,
    /// The sum of the waves' lifetimes, which equals `issuing` plus all `stalls`.
    pub wave_cycles: u64,
    /// Wave-cycles in which an instruction issued.
    pub issuing: u64,
    /// Wave-cycles by the name of their [`Cause`], without zeros.
    pub stalls: BTreeMap<&'static str, u64>,
    /// The stalls of each statement, indexed as the program's code.
    pub statements: Vec<Stalls>,
    /// The counter stalls by the memory instruction waited for, longest first.
    pub waits: Vec<WaitedFor>,
    /// The levels that were asked for anything, nearest first.
    pub levels: Vec<Traffic>,
    /// The latencies from issue to return, by the index of the memory instruction.
    pub latencies: BTreeMap<usize, Latencies>,
    /// The resources that were used at all, busiest first.
    pub usage: Vec<Usage>,
    /// The share of VALU instructions that were VOPD pairs.
    pub vopd_rate: f64,
    pub occupancy: Occupancy,
    /// The WGPs that were given work, and those that the chip has.
    pub wgps_used: u32,
    pub wgps: u32,
    /// Present if only part of the grid ran. Memory then lacks the other workgroups' results.
    pub sample: Option<Sample>,
    /// The waves that [`TimingOptions::timeline`](super::TimingOptions::timeline) asks for, in launch order.
    pub timeline: Vec<WaveTimeline>,
    /// The numbers of the few waves that ended last, the very last one first.
    pub last_waves: Vec<u64>,
}

impl Timing {
    /// A resource this busy is taken to be the limit.
    const SATURATED: f64 = 0.7;

    pub fn stall_cycles(&self) -> u64 {
        self.stalls.values().sum()
    }

    pub fn stall(&self, cause: Cause) -> u64 {
        self.stalls.get(cause.name()).copied().unwrap_or(0)
    }

    /// What most limits the dispatch.
    pub fn limit(&self) -> Limit {
        match self.usage.first() {
            Some(busiest) if busiest.share >= Self::SATURATED => Limit::Throughput(busiest.resource),
            _ => {
                let causes = Cause::ALL.into_iter().filter(|&cause| self.stall(cause) > 0);
                Limit::Latency(causes.max_by_key(|&cause| self.stall(cause)).unwrap_or(Cause::Fetch))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// This resource is near its peak.
    Throughput(Resource),
    /// No resource is near its peak, and this is the largest cause of stalls.
    Latency(Cause),
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Limit::Throughput(resource) => f.write_str(resource.meaning()),
            Limit::Latency(cause) => write!(f, "latency ({})", cause.name()),
        }
    }
}

/// Wave-cycles for each [`Cause`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stalls([u64; Cause::ALL.len()]);

impl Stalls {
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The causes with any cycles.
    pub fn iter(&self) -> impl Iterator<Item = (Cause, u64)> + use<> {
        Cause::ALL.into_iter().zip(self.0).filter(|&(_, cycles)| cycles > 0)
    }
}

impl Index<Cause> for Stalls {
    type Output = u64;
    #[inline]
    fn index(&self, cause: Cause) -> &u64 {
        &self.0[cause as usize]
    }
}

impl IndexMut<Cause> for Stalls {
    #[inline]
    fn index_mut(&mut self, cause: Cause) -> &mut u64 {
        &mut self.0[cause as usize]
    }
}

impl AddAssign for Stalls {
    fn add_assign(&mut self, other: Stalls) {
        other.iter().for_each(|(cause, cycles)| self[cause] += cycles);
    }
}

/// Cycles that one statement spent waiting for one memory instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitedFor {
    /// The statement that stalled: a wait, the end, or an access that found its counter full.
    pub wait: usize,
    /// The memory instruction.
    pub access: usize,
    pub cause: Cause,
    pub cycles: u64,
}

/// What one level of memory did.
#[derive(Clone, Debug)]
pub struct Traffic {
    pub level: Level,
    /// The cache lines that were requested, or for LDS the instructions.
    pub requests: u64,
    /// The requests for lines that it held or was already fetching, or for LDS those without a bank conflict.
    pub hits: u64,
    pub bytes: u64,
    pub gigabytes_per_second: f64,
    /// The latencies of the loads for which this was the farthest level.
    pub latencies: Latencies,
}

impl Traffic {
    pub fn hit_rate(&self) -> f64 {
        self.hits as f64 / self.requests.max(1) as f64
    }
}

/// How busy a resource was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub resource: Resource,
    /// Its utilisation, from 0 to 1. Units inside a WGP count only in the WGPs that were given work.
    pub share: f64,
}

/// The part of the grid and of the chip that was timed.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Sample {
    pub groups_timed: u64,
    pub groups: u64,
    pub wgps_timed: u32,
    /// The work of the grid over the work that was timed.
    pub scale: f64,
    /// An estimate of how far the cycles are from those of a whole run, as a share of them.
    pub error: f64,
    /// [`sample_one_wgp`](super::TimingOptions::sample_one_wgp) would take this same sample. It is of one WGP already, or
    /// the workgroups do such unequal work that no smaller one could stand for them.
    #[serde(skip)]
    pub is_smallest: bool,
}

/// The life of one wave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WaveTimeline {
    /// The wave's number, in launch order.
    pub wave: u64,
    /// The index of its SIMD on the chip.
    pub simd: u32,
    pub slot: u32,
    pub start: u64,
    pub end: u64,
    /// The spans follow each other without gaps, from `start` on.
    pub spans: Vec<Span>,
    pub accesses: Vec<InFlight>,
    /// The wave had more spans or accesses than are kept.
    pub truncated: bool,
}

/// The cycles `start..end`, in all of which the wave issued, or stalled for one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub end: u64,
    /// The cause of the stall, or `None` if the wave was issuing.
    pub cause: Option<Cause>,
    /// The statement that was stalled, or the first that issued.
    pub statement: usize,
}

/// One memory instruction, from its issue to its return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InFlight {
    pub statement: usize,
    pub start: u64,
    pub end: u64,
    /// The farthest level that it reached.
    pub level: Level,
}
