//! How a dispatch is to be timed.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::model::choice::ModelChoice;
use super::relief::Relief;

#[derive(Clone, Debug, Default)]
pub struct TimingOptions {
    pub model: ModelChoice,
    pub caches: Caches,
    pub jitter: Option<Jitter>,
    /// Time a part of a large grid on a part of the chip, and extrapolate.
    pub sample: bool,
    /// Have one WGP be that part, which is quicker and less exact.
    pub sample_one_wgp: bool,
    /// [`Execution::work`](crate::exec::Execution::work) of an earlier run, which saves a sample its survey of the grid.
    pub known_work: Arc<[u64]>,
    pub trace: Option<CsvTrace>,
    /// How many of the first waves to keep a timeline of.
    pub timeline: usize,
    /// The numbers of further waves to keep one of, if `timeline` is not zero.
    pub also_in_timeline: Vec<u64>,
    /// Statements that are timed without one of their costs.
    pub reliefs: Vec<(usize, Relief)>,
    pub driver: Driver,
}

/// How execution feeds the timing model. The choice changes the speed of a run, and none of its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Driver {
    /// Trace first if the grid is large enough to gain from that, and otherwise lockstep.
    #[default]
    Auto,
    /// Executes workgroups ahead, and lets timing follow their traces. It falls back on lockstep where that could change
    /// a result.
    TraceFirst,
    /// Executes each run as it issues. This is the reference.
    Lockstep,
}

/// What the caches hold at launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caches {
    /// The caches are empty, so the first use of any data goes to DRAM.
    #[default]
    Cold,
    /// As after an earlier dispatch on the same data: L2 and the Infinity Cache hold the first lines
    /// that are asked for, as many as fit. The nearer caches are emptied between dispatches.
    Warm,
}

/// Seeded noise in the timing, which makes races show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jitter {
    pub seed: u64,
    /// Each memory latency grows by a random amount of up to this percentage.
    pub latency_percent: u32,
    /// The chance that a wave is held up before a memory instruction, or before the one after it.
    pub hold_up_percent: u32,
    /// Hold-ups last up to this many cycles, and short ones are commoner.
    pub longest_hold_up: u32,
}

impl Jitter {
    /// Varies memory latency only.
    pub fn latency(seed: u64, percent: u32) -> Self {
        Self { seed, latency_percent: percent, hold_up_percent: 0, longest_hold_up: 0 }
    }

    /// Also holds waves up, often and long enough for a load to overtake the instruction after it.
    pub fn provoking(seed: u64) -> Self {
        Self { seed, latency_percent: 50, hold_up_percent: 50, longest_hold_up: 2048 }
    }
}

/// Receives a CSV row for each instruction as it is timed. Each wave's rows are in program order.
#[derive(Clone)]
pub struct CsvTrace(Arc<Mutex<Sink>>);

struct Sink {
    writer: Box<dyn Write + Send>,
    error: Option<io::Error>,
}

impl CsvTrace {
    /// Rows are written in large blocks, so `writer` needs no buffer.
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Sink { writer: Box::new(writer), error: None })))
    }

    /// Flushes the writer, and reports the first write that failed.
    pub fn finish(&self) -> io::Result<()> {
        let mut sink = self.lock();
        sink.error.take().map_or_else(|| sink.writer.flush(), Err)
    }

    pub(super) fn write(&self, rows: &[u8]) {
        let mut sink = self.lock();
        if sink.error.is_none() {
            sink.error = sink.writer.write_all(rows).err();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Sink> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for CsvTrace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("CsvTrace")
    }
}
