//! Hunts for miscompiles: generates functions or mutates tests, validates each under several builds, and groups what is
//! wrong by its cause.
//!
//! A campaign is a numbered series of batches, each a function of the seed alone. Batches are scanned in parallel, and
//! their finds are then triaged in order, so the results do not depend on the number of threads. The [`Record`] is saved
//! after each batch, and a later run goes on from it.

mod awkward;
mod batch;
mod cause;
mod generate;
mod mutate;
mod record;
mod triage;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use wavesim_compare::{Error, ExperimentOptions, LaunchSpec, Result};
use wavesim_toolchain::Llc;
use wavesim_toolchain::reduce::{Reproducer, Rig};

pub use cause::{Cause, Kind};
pub use generate::{Reach, Ty, generate};
pub use record::{Record, Tally, merge};

use crate::sweep::Shard;
use batch::{BATCH, Scanned};

/// The builds that are tried unless the user names others. GlobalISel leaves what it does not support to SelectionDAG.
pub const USUAL_FLAGS: [&str; 4] =
    ["-O3", "-O0", "-O3 -global-isel -global-isel-abort=0", "-O3 -mattr=-real-true16,+wavefrontsize64"];

pub struct Campaign<'a> {
    /// Each function is compiled with each of these.
    pub builds: Vec<Llc>,
    /// Files of IR. With any, every second batch is made of mutants of their functions.
    pub tests: Vec<PathBuf>,
    /// Reproducers of causes that are to be passed over.
    pub known: Vec<PathBuf>,
    /// How many functions all shards together try, and how long this run may take.
    pub functions: u64,
    pub time_limit: Option<Duration>,
    pub shard: Shard,
    pub folder: &'a Path,
    pub spec: &'a LaunchSpec,
    pub options: &'a ExperimentOptions,
    /// Words a reproducer as a lit test, and as a report.
    pub wording: fn(&Reproducer) -> [String; 2],
    /// It is told how many batches are done, and how many there are.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Send + Sync)>,
}

impl Campaign<'_> {
    pub fn run(&self) -> Result<Record> {
        let (started, mut record) = (Instant::now(), Record::open(self)?);
        let batches: Vec<u64> =
            self.shard.indices(self.functions.div_ceil(BATCH) as usize).map(|at| at as u64).collect();
        let mut waves = batches.get(record.batches_done..).unwrap_or_default().chunks(rayon::current_num_threads());
        let mut scanned: Vec<Scanned> = Vec::new();
        loop {
            let next = waves.next().filter(|_| self.time_limit.is_none_or(|limit| started.elapsed() < limit));
            if next.is_none() && scanned.is_empty() {
                return Ok(record);
            }
            let triage = || {
                scanned.drain(..).try_for_each(|batch| {
                    self.triage(batch, &mut record)?;
                    // What was cut short must not be saved as done.
                    if self.options.is_cancelled() {
                        return Err(Error::Usage("cancelled".into()));
                    }
                    record.batches_done += 1;
                    self.progress.inspect(|tell| tell(record.batches_done, batches.len()));
                    record.save(self.folder)
                })
            };
            let scan = || next.unwrap_or_default().par_iter().map(|&batch| self.scan(batch)).collect::<Result<_>>();
            let (triaged, new) = rayon::join(triage, scan);
            scanned = triaged.and(new)?;
        }
    }

    fn rig(&self, build: usize) -> Rig<'_> {
        Rig { llc: &self.builds[build], spec: self.spec, options: self.options }
    }
}

/// The paths that are files, and the files with this extension under those that are folders, in a fixed order.
pub fn files_under(paths: &[PathBuf], extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let known = files.len();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| wavesim_files::cannot("read", path, &error.into()))?;
            let is_wanted = entry.depth() == 0 || entry.path().extension().is_some_and(|own| own == extension);
            files.extend((is_wanted && entry.path().is_file()).then(|| entry.into_path()));
        }
        if files.len() == known {
            return Err(Error::in_file(path, format!("this folder has no .{extension} file")));
        }
    }
    Ok(files)
}
