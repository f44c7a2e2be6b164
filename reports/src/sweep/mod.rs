//! The report of a sweep, a comparison or a run: a folder with a page, tables, plots and timelines.

mod folder;
mod perfetto;
mod records;
mod summary;

use std::collections::BTreeSet;

use rayon::prelude::*;
use wavesim_compare::{Comparison, ExperimentOptions, Result, Run};
use wavesim_workloads::sweep::{Detail, Judgement, Row, Sweep};

use crate::html;
use crate::plot::{self, Plot};
pub use folder::Folder;
pub(crate) use perfetto::timeline;
use records::write_csv;
pub use records::write_json;
use summary::markdown;
pub use summary::text;
pub(crate) use summary::{Column, columns, headline, remarks, verdict};

/// The most rows whose plots and timelines are also written as files.
const MOST_WITH_FILES: usize = 16;

/// Writes `index.html`, `results.json`, `results.csv`, `summary.md` and the plots.
pub fn write(sweep: &Sweep, judgement: &Judgement, folder: Folder) -> Result<()> {
    let (results, plots) = (&sweep.results, plot::of_sweep(&sweep.results));
    let mut names = BTreeSet::new();
    let with_files: Vec<_> = notable(sweep, judgement)
        .into_iter()
        .take(MOST_WITH_FILES)
        .map(|row| (row, format!("cases/{}/", file_name(&results.rows[row].name, &mut names))))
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
///
/// There is a timeline only if `options` had [some waves](wavesim_workloads::sweep::TIMELINE_WAVES) kept.
pub fn write_run(run: &Run, options: &ExperimentOptions, folder: Folder) -> Result<()> {
    write_one(&run.kernel.label, None, &Detail::of_run(run, options, crate::findings::message), folder)
}

/// As [`write_run`], for a comparison.
pub fn write_comparison(comparison: &Comparison, options: &ExperimentOptions, folder: Folder) -> Result<()> {
    let row = Row::of(&comparison.after.kernel.program.name, comparison, crate::findings::message);
    write_one(&row.name, Some(&row), &Detail::of_comparison(comparison, options, crate::findings::message), folder)
}

fn write_one(name: &str, row: Option<&Row>, detail: &Detail, folder: Folder) -> Result<()> {
    folder.write("index.html", html::page_of_one(name, row, detail).as_bytes())?;
    write_files(&folder, "", name, detail)?;
    folder.finish()
}

fn write_files(folder: &Folder, prefix: &str, name: &str, detail: &Detail) -> Result<()> {
    write_plots(folder, prefix, &plot::of_case(name, detail))?;
    timeline(detail).map_or(Ok(()), |json| folder.write(&format!("{prefix}timeline.json"), json.as_bytes()))
}

fn write_plots(folder: &Folder, prefix: &str, plots: &[Plot]) -> Result<()> {
    plots.par_iter().try_for_each(|plot| {
        folder.write(&format!("{prefix}{}.svg", plot.name), plot.to_svg().as_bytes())?;
        folder.write(&format!("{prefix}{}.png", plot.name), &plot.to_png())
    })
}

/// The rows, those most worth a look first: by standing, then by how much they changed in either direction.
pub(crate) fn notable(sweep: &Sweep, judgement: &Judgement) -> Vec<usize> {
    let change = |ratio: Option<f64>| ratio.map_or(1.0, |ratio| ratio.max(1.0 / ratio));
    let mut rows: Vec<_> =
        judgement.rows.iter().filter(|judged| sweep.results.rows[judged.row].measured().is_some()).collect();
    rows.sort_by(|a, b| a.standing.cmp(&b.standing).then(change(b.ratio).total_cmp(&change(a.ratio))));
    rows.into_iter().map(|judged| judged.row).collect()
}

/// A name that any file system takes, and that is not among those `taken`, which it joins.
pub(crate) fn file_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|w| !w.is_empty()).collect();
    let stem: String = if words.is_empty() { "case".into() } else { words.join("-").chars().take(80).collect() };
    let mut candidates = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}-{count}") });
    candidates.find(|name| taken.insert(name.to_ascii_lowercase())).unwrap_or_default()
}
