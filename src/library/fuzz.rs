//! Hunting for miscompiles.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use wavesim_reports::{json, reproducer, text};
use wavesim_toolchain::{Build, Llc};
use wavesim_workloads::fuzz as inner;
use wavesim_workloads::sweep::Shard;

use super::error::{Error, Result};
use super::options::{Call, Options};
use super::results::TextStyle;

const USUAL_FUNCTIONS: u64 = 2_048;
/// A campaign with a time limit has this many, which is more than a week's work for one machine.
const MOST_FUNCTIONS: u64 = 1 << 28;
/// A batch takes llc about a second.
const USUAL_LLC_LIMIT: Duration = Duration::from_secs(12);

/// A hunt for miscompiles. It generates functions, validates each under several builds, and reduces and groups what is
/// wrong. Each setter is named after its flag on the command line.
///
/// ```no_run
/// let finds = wavesim::Campaign::new("finds").functions(10_000).flags("-O3").run(&wavesim::Options::new().seed(7))?;
/// for cause in finds.causes() {
///     println!("{}: {:?}", cause.name, cause.pass);
/// }
/// # Ok::<(), wavesim::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Campaign {
    folder: PathBuf,
    llc: Option<PathBuf>,
    flags: Vec<String>,
    tests: Vec<PathBuf>,
    known: Vec<PathBuf>,
    functions: Option<u64>,
    time_limit: Option<Duration>,
    llc_limit: Option<Duration>,
    shard: Option<(usize, usize)>,
}

impl Campaign {
    /// The folder gets a test and a report for each cause, and the record from which the campaign resumes.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Uses this llc.
    pub fn llc(self, path: impl Into<PathBuf>) -> Self {
        Self { llc: Some(path.into()), ..self }
    }

    /// Adds a build with these flags of llc. Without any, four usual ones are tried.
    pub fn flags(mut self, flags: impl Into<String>) -> Self {
        self.flags.push(flags.into());
        self
    }

    /// Adds a file of IR, or a folder of them, whose functions are mutated.
    pub fn mutate(mut self, tests: impl Into<PathBuf>) -> Self {
        self.tests.push(tests.into());
        self
    }

    /// Adds a reduced reproducer, or a folder of them, whose cause is to be passed over.
    pub fn known(mut self, reproducers: impl Into<PathBuf>) -> Self {
        self.known.push(reproducers.into());
        self
    }

    /// Tries this many functions over all shards and runs, in whole batches of 64.
    ///
    /// By default it is 2,048, or with a time limit as many as fit.
    pub fn functions(self, count: u64) -> Self {
        Self { functions: Some(count), ..self }
    }

    /// Starts no batch after this time.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Takes a run of llc that lasts longer for a hang. The default is 12 s.
    pub fn llc_limit(self, limit: Duration) -> Self {
        Self { llc_limit: Some(limit), ..self }
    }

    /// Tries only every `count`th batch, from the `index`th, which is counted from 1.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: Some((index, count)), ..self }
    }

    /// Runs the campaign, or what is left of it. Of the options, the seed, the chip and those on trials and checks apply.
    pub fn run(&self, options: &Options) -> Result<Finds> {
        options.perform(Call::Other, |settings| {
            let functions = self.functions.unwrap_or(self.time_limit.map_or(USUAL_FUNCTIONS, |_| MOST_FUNCTIONS));
            if !(1..=MOST_FUNCTIONS).contains(&functions) {
                return Err(Error::invalid("functions", format_args!("give a number from 1 to {MOST_FUNCTIONS}")));
            }
            let usual = inner::USUAL_FLAGS.map(str::to_owned);
            let llc = |flags: &String| {
                let build = Build { llc: self.llc.clone(), llc_flags: Some(flags.clone()), ..Build::default() };
                let llc = build.llc_for("", &settings.launch)?;
                // Flags that llc refuses would otherwise look like a campaign that finds nothing.
                llc.compile("an empty function", b"define void @empty() {\n  ret void\n}")
                    .map_err(wavesim_compare::Error::from)?;
                Ok(Llc { time_limit: self.llc_limit.unwrap_or(USUAL_LLC_LIMIT), ..llc })
            };
            let campaign = inner::Campaign {
                builds: if self.flags.is_empty() { &usual[..] } else { &self.flags }
                    .iter()
                    .map(llc)
                    .collect::<Result<_>>()?,
                tests: inner::files_under(&self.tests, "ll")?,
                known: inner::files_under(&self.known, "ll")?,
                functions,
                time_limit: self.time_limit,
                shard: self.shard.map_or(Ok(Shard::default()), |(index, count)| Shard::new(index, count))?,
                folder: &self.folder,
                spec: &wavesim_compare::LaunchSpec::default(),
                options: &settings.for_validation()?,
                wording: reproducer::both,
                progress: options.on_progress.as_ref().map(|progress| &*progress.0),
            };
            Ok(Finds { record: campaign.run()?, folder: self.folder.clone() })
        })
    }
}

/// What a campaign has found. It displays as the command line prints it.
#[derive(Debug)]
pub struct Finds {
    record: inner::Record,
    folder: PathBuf,
}

/// One fault of llc.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundCause {
    /// The stem of its files, or the reproducer that made it known.
    pub name: String,
    /// What llc does.
    pub kind: FoundKind,
    /// How the code is wrong, or what llc says as it fails.
    pub symptom: String,
    /// The pass at fault, or the stretch that has it.
    pub pass: Option<String>,
    /// The flags of each build that has it.
    pub builds: Vec<Vec<String>>,
    /// How many functions showed it.
    pub functions: u64,
    /// Its lit test. It is `None` for a cause that was known.
    pub test: Option<PathBuf>,
}

/// The ways in which llc can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FoundKind {
    /// The code does what the IR does not allow, or breaks a rule.
    Miscompile,
    /// What it prints is not valid assembly.
    BadAssembly,
    /// It crashes.
    Crash,
    /// It does not finish.
    Hang,
}

/// How much a campaign has tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CampaignTally {
    /// The functions that were generated or mutated.
    pub functions: u64,
    /// Over all builds, the times that a function's code was right.
    pub right: u64,
    /// The times that it was wrong.
    pub wrong: u64,
    /// The times that there was no code, or no verdict on it.
    pub unjudged: u64,
}

impl Finds {
    /// Adds up the shards whose records are these files or lie under these folders, and writes their tests to `folder`.
    pub fn merge(shards: &[PathBuf], folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { record: inner::merge(shards, folder.as_ref())?, folder: folder.as_ref().into() })
    }

    /// The known causes, and then the others in the order in which they were found.
    pub fn causes(&self) -> Vec<FoundCause> {
        let convert = |cause: &inner::Cause| FoundCause {
            name: cause.name.clone(),
            kind: match cause.kind {
                inner::Kind::Miscompile => FoundKind::Miscompile,
                inner::Kind::BadAssembly => FoundKind::BadAssembly,
                inner::Kind::Crash => FoundKind::Crash,
                inner::Kind::Hang => FoundKind::Hang,
            },
            symptom: cause.symptom.clone(),
            pass: cause.pass.clone(),
            builds: cause.builds.iter().map(|&at| self.record.builds[at].clone()).collect(),
            functions: cause.functions,
            test: cause.test.as_ref().map(|_| self.folder.join(format!("{}.ll", cause.name))),
        };
        self.record.causes.iter().map(convert).collect()
    }

    /// How much was tried.
    pub fn tally(&self) -> CampaignTally {
        let inner::Tally { functions, right, wrong, unjudged, refused, failed } = self.record.tally;
        CampaignTally { functions, right, wrong, unjudged: unjudged + refused + failed }
    }

    /// What `wavesim fuzz` prints on standard output.
    pub fn text(&self, style: TextStyle) -> String {
        text::campaign(&self.record, style.format())
    }

    /// What `wavesim fuzz --json` prints.
    pub fn json_value(&self) -> serde_json::Value {
        json::document(json::campaign(&self.record))
    }
}

impl fmt::Display for Finds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(TextStyle::new()))
    }
}
