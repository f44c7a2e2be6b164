//! The regression gate: which rows fail, against BEFORE or against a saved baseline.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use wavesim_compare::{Basis, Error, Result, Verdict};
use wavesim_files as files;

use super::results::{Measured, Results, Row, ratio};

const FORMAT: &str = "wavesim baseline";
const VERSION: u32 = 1;

/// The slowdown against a baseline, in percent, that is allowed where nothing else is said.
const BASELINE_THRESHOLD: f64 = 2.0;

/// The verdicts and AFTER's cycles of an earlier sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    format: String,
    version: u32,
    rows: BTreeMap<String, Saved>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Saved {
    /// This is `None` if the row was an error.
    verdict: Option<Verdict>,
    cycles: Option<u64>,
}

impl Baseline {
    pub fn of(results: &Results) -> Self {
        let saved = |row: &Row| Saved {
            verdict: row.measured().map(|measured| measured.verdict),
            cycles: row.measured().and_then(|measured| measured.after.cycles),
        };
        let rows = results.rows.iter().map(|row| (row.name.clone(), saved(row))).collect();
        Self { format: FORMAT.into(), version: VERSION, rows }
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u32>,
        }
        let text = files::read_text(path)?;
        let refuse = |why: String| Error::in_file(path, why);
        let malformed = |error| refuse(format!("this is not a baseline that `sweep --save-baseline` wrote: {error}"));
        match serde_json::from_str(&text).map_err(malformed)? {
            Header { format, .. } if format.as_deref() != Some(FORMAT) => {
                Err(refuse("this is not a baseline; `sweep --save-baseline FILE` writes one".into()))
            }
            Header { version: Some(version), .. } if version > VERSION => {
                Err(refuse(format!("this baseline has version {version}; this wavesim reads up to {VERSION}")))
            }
            _ => serde_json::from_str(&text).map_err(malformed),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_with(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            file.write_all(b"\n")
        })
    }
}

/// The criteria by which rows pass or fail.
#[derive(Clone, Debug, Default)]
pub struct Gate {
    /// If this is set, AFTER's cycles are compared with the baseline's. Otherwise they are compared with BEFORE's.
    pub baseline: Option<Baseline>,
    /// The slowdown allowed, in percent, in place of the suite's thresholds.
    pub threshold: Option<f64>,
    /// The least that an `equal` or `fixed` must rest on.
    pub basis: Option<Basis>,
}

/// How a row fares at the gate. The worst standing sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// A verdict that is bad, unexpected, not the baseline's, or on too weak a basis.
    Failed,
    /// Slower than the threshold allows.
    Regressed,
    /// The comparison could not be made.
    Error,
    Inconclusive,
    Passed,
}

impl Standing {
    pub const ALL: [Standing; 5] = [Self::Failed, Self::Regressed, Self::Error, Self::Inconclusive, Self::Passed];

    pub fn name(self) -> &'static str {
        ["failed", "regressed", "error", "inconclusive", "passed"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    /// Index into the results.
    pub row: usize,
    pub standing: Standing,
    /// Which expectation it missed.
    pub why: Option<String>,
    pub baseline_cycles: Option<u64>,
    /// AFTER's cycles over the baseline's, or, with no baseline, over BEFORE's.
    pub ratio: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The worst first: by standing, then by ratio.
    pub rows: Vec<Judged>,
    /// The geometric mean of the rows' ratios, and how many rows it covers. Without a baseline, only the rows whose
    /// sides do the same work count.
    pub geometric_mean: Option<(f64, usize)>,
    pub has_baseline: bool,
    /// The names that only the baseline has, and those that it lacks.
    pub gone: Vec<String>,
    pub new: Vec<String>,
}

impl Judgement {
    pub fn worst(&self) -> Standing {
        self.rows.first().map_or(Standing::Passed, |judged| judged.standing)
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.rows.iter().filter(|judged| judged.standing == standing).count()
    }
}

impl Gate {
    /// Judges every row. It is an error if the baseline has none of them, since all would then pass unexamined.
    pub fn judge(&self, results: &Results) -> Result<Judgement> {
        let mut rows: Vec<_> = results.rows.iter().enumerate().map(|(index, row)| self.judge_row(index, row)).collect();
        let counts = |judged: &&Judged| {
            self.baseline.is_some() || results.rows[judged.row].measured().is_some_and(Measured::is_like_for_like)
        };
        let logs: Vec<f64> = rows.iter().filter(counts).filter_map(|judged| judged.ratio).map(libm::log).collect();
        let mean = || (libm::exp(logs.iter().sum::<f64>() / logs.len() as f64), logs.len());
        rows.sort_by(|a, b| {
            a.standing.cmp(&b.standing).then(b.ratio.unwrap_or(0.0).total_cmp(&a.ratio.unwrap_or(0.0)))
        });

        let (mut gone, mut new) = (Vec::new(), Vec::new());
        if let Some(baseline) = &self.baseline {
            let names: BTreeSet<&String> = results.rows.iter().map(|row| &row.name).collect();
            gone.extend(baseline.rows.keys().filter(|name| !names.contains(name)).cloned());
            new.extend(names.into_iter().filter(|&name| !baseline.rows.contains_key(name)).cloned());
            if new.len() == results.rows.len() {
                return Err(Error::Usage("the baseline has none of this sweep's rows; is it of another suite?".into()));
            }
        }
        let geometric_mean = (!logs.is_empty()).then(mean);
        Ok(Judgement { rows, geometric_mean, has_baseline: self.baseline.is_some(), gone, new })
    }

    fn judge_row(&self, index: usize, row: &Row) -> Judged {
        let saved = self.baseline.as_ref().and_then(|baseline| baseline.rows.get(&row.name));
        let baseline_cycles = saved.and_then(|saved| saved.cycles);
        let ratio = row.measured().and_then(|measured| match self.baseline {
            Some(_) => Some(ratio(measured.after.cycles?, baseline_cycles?)),
            None => measured.ratio(),
        });
        let (standing, why) = match (by_verdict(row, saved), self.by_time(row, ratio)) {
            ((Standing::Passed, _), _) if self.by_basis(row).is_some() => (Standing::Failed, self.by_basis(row)),
            ((standing, _), Some(why)) if standing > Standing::Regressed => (Standing::Regressed, Some(why)),
            (by_verdict, _) => by_verdict,
        };
        Judged { row: index, standing, why, baseline_cycles, ratio }
    }

    fn by_basis(&self, row: &Row) -> Option<String> {
        let (basis, required) = (row.basis()?, self.basis?);
        (basis < required).then(|| format!("only {}, and {} is required", basis.name(), required.name()))
    }

    fn by_time(&self, row: &Row, ratio: Option<f64>) -> Option<String> {
        // Rounded, so that a slowdown of exactly the threshold passes.
        let slowdown = |ratio: f64| ((ratio - 1.0) * 1e11).round() / 1e9;
        let default = self.baseline.as_ref().map(|_| BASELINE_THRESHOLD);
        let reference = if self.baseline.is_some() { "the baseline" } else { "before" };
        if let Some((slower, allowed)) = ratio.map(slowdown).zip(self.threshold.or(row.threshold).or(default))
            && slower > allowed
        {
            return Some(format!("{slower:.2}% slower than {reference}, and {allowed}% is allowed"));
        }
        let (gain, least) = (0.0 - slowdown(row.measured()?.ratio()?), row.min_gain?);
        (gain < least).then(|| format!("recovers {gain:.2}% of the cycles, and {least}% is expected"))
    }
}

fn by_verdict(row: &Row, saved: Option<&Saved>) -> (Standing, Option<String>) {
    let verdict = row.measured().map(|measured| measured.verdict);
    let failed = |why| (Standing::Failed, Some(why));
    match (verdict, row.expect, saved) {
        (Some(verdict), Some(expected), _) if verdict != expected => failed(format!("expected {}", expected.name())),
        (_, _, Some(saved)) if saved.verdict != verdict => {
            failed(format!("the baseline has {}", saved.verdict.map_or("an error", Verdict::name)))
        }
        (None, Some(_), _) | (None, _, None) => (Standing::Error, None),
        (Some(Verdict::Hazard | Verdict::Differs), None, None) => (Standing::Failed, None),
        (Some(Verdict::Inconclusive), None, None) => (Standing::Inconclusive, None),
        _ => (Standing::Passed, None),
    }
}
