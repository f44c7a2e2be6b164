//! The report of a sweep, a comparison or a run: a folder with a page, tables, plots and timelines.

mod folder;

use std::collections::BTreeSet;

use rayon::prelude::*;
use wavesim_compare::{Comparison, Error, ExperimentOptions, Result, Run};
use wavesim_profile::Hint;
use wavesim_toolchain::plain_name;
use wavesim_workloads::sweep::{Detail, Judgement, Row, Sweep};

use crate::findings::message;
use crate::hints::worded;
use crate::plot::{self, Plot};
use crate::sweep::{markdown, rows_by_interest, write_csv, write_json};
use crate::words::unique_file_name;
use crate::{html, perfetto};
pub use folder::Folder;

/// Only this many rows of a sweep have their plots and timelines written as files too. The page has those of the rest.
const MOST_WITH_FILES: usize = 16;

/// Writes `index.html`, `results.json`, `results.csv`, `summary.md` and the plots.
pub fn write_sweep(sweep: &Sweep, judgement: &Judgement, folder: Folder) -> Result<()> {
    let (results, plots) = (&sweep.results, plot::of_sweep(&sweep.results));
    let mut names = BTreeSet::new();
    let with_files: Vec<_> = rows_by_interest(sweep, judgement)
        .into_iter()
        .take(MOST_WITH_FILES)
        .map(|row| (row, format!("cases/{}/", unique_file_name(&results.rows[row].name, &mut names))))
        .collect();
    let write_case = |(row, prefix): &(usize, String)| match sweep.detail(*row)? {
        Some(detail) => write_files(&folder, prefix, &results.rows[*row].name, &detail),
        None => Ok(()),
    };
    let parts: [&(dyn Fn() -> Result<()> + Sync); 6] = [
        &|| folder.write_with("index.html", |file| html::write_sweep(file, sweep, judgement, &plots)),
        &|| folder.write_with("results.json", |file| write_json(file, results, judgement)),
        &|| folder.write_with("results.csv", |file| write_csv(file, results, judgement)),
        &|| folder.write("summary.md", markdown(results, judgement).as_bytes()),
        &|| write_plots(&folder, "", &plots),
        &|| with_files.par_iter().try_for_each(write_case),
    ];
    parts.par_iter().try_for_each(|part| part())?;
    folder.finish()
}

/// Writes `index.html`, the plots and `timeline.json` of a run that was made with `options`.
pub fn write_run(run: &Run, hints: Option<&[Hint]>, options: &ExperimentOptions, folder: Folder) -> Result<()> {
    let mut detail = Detail::of_run(run, options, message);
    detail.sides[0].hints = hints.map(|hints| hints.iter().map(|hint| worded(run, hint)).collect());
    write_one(&plain_name(&run.kernel.program.name), None, &detail, options, folder)
}

/// Like [`write_run`], for a comparison. It seeks the hints of both sides itself.
pub fn write_comparison(comparison: &Comparison, options: &ExperimentOptions, folder: Folder) -> Result<()> {
    let row = Row::of(&plain_name(&comparison.after.kernel.program.name), comparison, message);
    let mut detail = Detail::of_comparison(comparison, options, message);
    for (side, run) in detail.sides.iter_mut().zip(comparison.runs()) {
        side.hints = Some(wavesim_profile::hints(run, options).iter().map(|hint| worded(run, hint)).collect());
    }
    write_one(&row.name, Some(&row), &detail, options, folder)
}

fn write_one(
    name: &str,
    row: Option<&Row>,
    detail: &Detail,
    options: &ExperimentOptions,
    folder: Folder,
) -> Result<()> {
    // The simulations behind `detail` stop when they are cancelled, and the report would then lack its plots.
    if options.is_cancelled() {
        return Err(Error::Usage("the report was cancelled".into()));
    }
    folder.write("index.html", html::page_of_one(name, row, detail).as_bytes())?;
    write_files(&folder, "", name, detail)?;
    folder.finish()
}

fn write_files(folder: &Folder, prefix: &str, name: &str, detail: &Detail) -> Result<()> {
    write_plots(folder, prefix, &plot::of_case(name, detail))?;
    perfetto::timeline(detail).map_or(Ok(()), |json| folder.write(&format!("{prefix}timeline.json"), json.as_bytes()))
}

fn write_plots(folder: &Folder, prefix: &str, plots: &[Plot]) -> Result<()> {
    plots.par_iter().try_for_each(|plot| {
        folder.write(&format!("{prefix}{}.svg", plot.name), plot.to_svg().as_bytes())?;
        folder.write(&format!("{prefix}{}.png", plot.name), &plot.to_png())
    })
}
