//! Many comparisons in parallel.
//!
//! A [`Suite`] lists cases, and each case stands for one comparison for every kernel in its files and every point on
//! its axes. [`run`] makes them, and records each in a journal as it ends, under a hash of its inputs. A later run
//! finds it there. A finished journal holds all that a report needs, so it is also what a shard hands to [`merge`].
//!
//! ```no_run
//! use wavesim_workloads::sweep::{self, Settings, Shard, Suite};
//!
//! let suite = Suite::read("suite.ron".as_ref())?;
//! let settings = Settings::new(Default::default(), |finding| finding.rule.description().into());
//! let whole = sweep::run(&suite, &settings)?;
//!
//! let part = |index| sweep::run(&suite, &Settings { shard: Shard::new(index, 2)?, ..settings.clone() })?.to_bytes();
//! let (first, second) = (part(1)?, part(2)?);
//! let merged = sweep::merge([("first".into(), &first[..]), ("second".into(), &second[..])])?;
//! assert_eq!(merged.results, whole.results);
//! # Ok::<(), wavesim_workloads::Error>(())
//! ```

mod axes;
mod builders;
mod case;
mod detail;
mod gate;
mod generate;
mod job;
mod journal;
mod pairs;
mod results;
mod shard;
mod suite;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use detail::{Access, Detail, Line, Note, SideDetail, Span, TIMELINE_WAVES, Wave, Wording};
pub use gate::{Baseline, Gate, Judged, Judgement, Standing};
pub use journal::set_program_file;
pub use results::{Coordinate, Measured, Outcome, Results, Row, Side};
pub use shard::{Shard, journals_in, merge, merge_files};
pub use suite::Suite;

use job::Plan;
use journal::{Ending, Journal, Key};
use wavesim_compare::Error;
use wavesim_compare::ExperimentOptions;
use wavesim_compare::Result;
use wavesim_files::Ledger;

/// How a suite is run. The threads are those of the current rayon pool.
#[derive(Clone)]
pub struct Settings<'a> {
    /// What the suite and its axes start from.
    pub options: ExperimentOptions,
    pub wording: Wording,
    pub shard: Shard,
    /// Where the journal is kept. Without it, nothing outlives the [`Sweep`].
    pub folder: Option<&'a Path>,
    /// What the caller reads and writes, which is held against the suite's own files.
    pub files: Ledger,
    /// Is told how many comparisons are done, of how many.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl Settings<'_> {
    /// The whole suite, with no journal.
    pub fn new(options: ExperimentOptions, wording: Wording) -> Self {
        Self { options, wording, shard: Shard::default(), folder: None, files: Ledger::default(), progress: None }
    }
}

/// A finished sweep, or shard of one. The details of its rows stay on disk until they are asked for.
pub struct Sweep {
    pub results: Results,
    /// How many rows were found in the journal and not computed again.
    pub reused: usize,
    /// For each row, unless it is an error.
    keys: Vec<Option<Key>>,
    journal: Journal,
}

/// Makes the suite's comparisons. One that cannot be made becomes a row with its error.
pub fn run(suite: &Suite, settings: &Settings<'_>) -> Result<Sweep> {
    let mut plan = Plan::new(suite, settings)?;
    let journal_file = settings.folder.map(|folder| folder.join(settings.shard.file_name()));
    plan.files().and(settings.files.clone()).writes("the journal", &journal_file).check()?;
    let mut journal = journal_file.map_or_else(Journal::temporary, |path| Journal::open(&path))?;
    let mine: Vec<usize> = settings.shard.indices(plan.len()).collect();
    let (done, reused) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let mut rows: Vec<Row> = mine.iter().map(|&index| plan.row(index)).collect();
    let mut keys = vec![None; mine.len()];
    (&mine, &mut rows, &mut keys).into_par_iter().with_max_len(1).try_for_each(|(&index, row, key)| {
        let finished = plan.job(index).finish(&journal)?;
        (row.outcome, *key) = (finished.outcome, finished.key);
        reused.fetch_add(finished.reused.into(), Ordering::Relaxed);
        if let Some(progress) = settings.progress {
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, mine.len());
        }
        Ok::<_, Error>(())
    })?;

    let results = Results { suite: suite.name.clone(), unpaired: std::mem::take(&mut plan.unpaired), rows };
    let ending = Ending { plan: plan.fingerprint(), shard: settings.shard, results, keys };
    journal.finish(&ending)?;
    Ok(Sweep { results: ending.results, reused: reused.into_inner(), keys: ending.keys, journal })
}

impl Sweep {
    /// The listings, histograms and timelines of a row, unless it is an error.
    pub fn detail(&self, row: usize) -> Result<Option<Detail>> {
        self.keys[row].map(|key| self.journal.detail(key)).transpose()
    }

    /// The journal, which [`merge`] takes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.journal.to_bytes()
    }
}
