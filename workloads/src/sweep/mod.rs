//! Many comparisons in parallel.
//!
//! A [`Suite`] lists cases, and each case stands for one comparison for every kernel in its files and every point on
//! its axes. [`run`] makes them, and records each in a journal as it ends, under a hash of its inputs. A later run
//! finds it there. A finished journal holds all that a report needs, so it is also what a shard hands to [`merge()`].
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
//! # Ok::<(), wavesim_compare::Error>(())
//! ```

mod axes;
mod builders;
mod case;
mod detail;
mod finished;
mod gate;
mod generate;
mod job;
mod journal;
mod merge;
mod note;
mod overview;
mod pairs;
mod results;
mod settings;
mod shard;
mod suite;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use wavesim_compare::{Error, Result};

pub use detail::{Access, Detail, Line, SideDetail, Span, TIMELINE_WAVES, Wave};
pub use finished::Sweep;
pub use gate::{Baseline, Gate, Judged, Judgement, Standing};
pub use journal::set_program_file;
pub use merge::{journals_in, merge, merge_files};
pub use note::{Note, Wording};
pub use overview::{HintNote, Overview, SourceRow};
pub use results::{Coordinate, Measured, Outcome, Results, Row, Side};
pub use settings::Settings;
pub use shard::Shard;
pub use suite::Suite;

use job::Plan;
use journal::{Journal, Trailer};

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
    let trailer = Trailer { plan: plan.fingerprint(), shard: settings.shard, results, keys };
    journal.finish(&trailer)?;
    Ok(Sweep { results: trailer.results, reused: reused.into_inner(), keys: trailer.keys, journal })
}
