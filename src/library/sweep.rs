//! Many comparisons.

use std::fmt;
use std::path::Path;

use wavesim_compare::LaunchSpec;
use wavesim_reports::sweep as report;
use wavesim_toolchain::Build;
use wavesim_workloads::sweep::{self, Gate, Judgement, Settings, Shard, Standing};

use super::{Error, Options, Result, results};

/// A list of comparisons to make.
///
/// ```
/// let sweep = wavesim::Suite::built_in().run(&wavesim::Options::new())?;
/// assert!(sweep.passed(), "{sweep}");
/// # Ok::<(), wavesim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Suite(sweep::Suite);

impl Suite {
    /// The built-in reproducers.
    pub fn built_in() -> Self {
        Self(sweep::Suite::built_in())
    }

    /// Reads a suite file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        sweep::Suite::read(path.as_ref()).map(Self).map_err(Error::of)
    }

    /// The kernels of two folders, paired by name.
    pub fn of_folders(before: impl AsRef<Path>, after: impl AsRef<Path>) -> Result<Self> {
        let paths = [before.as_ref(), after.as_ref()];
        sweep::Suite::of_paths(paths, <[Build; 2]>::default(), LaunchSpec::default()).map(Self).map_err(Error::of)
    }

    /// Makes every comparison, in parallel. The launches are the suite's, so `options` must describe none.
    pub fn run(&self, options: &Options) -> Result<Sweep> {
        Sweep::judged(self.compute(Shard::default(), options)?)
    }

    /// Makes every `count`th comparison from number `index`, counted from 1. [`Sweep::merge`] takes the result.
    pub fn run_shard(&self, index: usize, count: usize, options: &Options) -> Result<Vec<u8>> {
        self.compute(Shard::new(index, count).map_err(Error::of)?, options)?.to_bytes().map_err(Error::of)
    }

    fn compute(&self, shard: Shard, options: &Options) -> Result<sweep::Sweep> {
        options.perform(&[], |given| {
            if given.spec != LaunchSpec::default() {
                return Err(Error::bad_input("a sweep takes its launches from the suite, not from options"));
            }
            sweep::run(
                &self.0,
                &Settings { shard, ..Settings::new(given.options.clone(), wavesim_reports::findings::message) },
            )
            .map_err(Error::of)
        })
    }
}

/// The results of a suite. It displays as the command line's table.
pub struct Sweep {
    sweep: sweep::Sweep,
    judgement: Judgement,
}

impl Sweep {
    fn judged(sweep: sweep::Sweep) -> Result<Self> {
        let judgement = Gate { baseline: None, threshold: None }.judge(&sweep.results).map_err(Error::of)?;
        Ok(Self { sweep, judgement })
    }

    /// Joins all the shards of a suite into what [`Suite::run`] would have given.
    pub fn merge(shards: &[Vec<u8>]) -> Result<Self> {
        let named = shards.iter().enumerate().map(|(n, bytes)| (format!("shard {}", n + 1), &bytes[..]));
        Self::judged(sweep::merge(named).map_err(Error::of)?)
    }

    /// Whether every comparison came out as the suite expects.
    pub fn passed(&self) -> bool {
        self.judgement.worst() == Standing::Passed
    }

    /// The contents of `results.json`.
    pub fn json(&self) -> Result<String> {
        let mut bytes = Vec::new();
        report::write_json(&mut bytes, &self.sweep.results, &self.judgement).map_err(Error::bad_input)?;
        String::from_utf8(bytes).map_err(Error::bad_input)
    }

    /// Writes `index.html`, the results and the plots.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        report::write(&self.sweep, &self.judgement, results::open(folder.as_ref())?).map_err(Error::of)
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report::text(&self.sweep.results, &self.judgement))
    }
}
