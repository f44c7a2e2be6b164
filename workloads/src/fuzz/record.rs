//! What a campaign has found so far, and the file from which it resumes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wavesim_compare::{Error, Result};
use wavesim_files as files;
use xxhash_rust::xxh3::Xxh3;

use super::{Campaign, Cause, files_under, triage};
use crate::sweep::Shard;

const FORMAT: &str = "wavesim fuzz record";
const VERSION: u32 = 1;
const EXTENSION: &str = "fuzz";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    format: String,
    version: u32,
    pub seed: u64,
    /// The flags of each build.
    pub builds: Vec<Vec<String>>,
    /// A hash of all else that decides the results: the versions of wavesim and llc, the tests and the options.
    fingerprint: u64,
    /// This is `None` for the sum of several.
    shard: Option<Shard>,
    pub(super) batches_done: usize,
    pub tally: Tally,
    pub causes: Vec<Cause>,
    /// The files that it has written beside itself, and may therefore replace or remove.
    files: BTreeSet<String>,
}

/// But for the first, the counts are of one function under one build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub functions: u64,
    pub right: u64,
    pub wrong: u64,
    pub unjudged: u64,
    /// llc does not take the function.
    pub refused: u64,
    /// llc crashed, hung, or printed what is not valid assembly.
    pub failed: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.functions += other.functions;
        self.right += other.right;
        self.wrong += other.wrong;
        self.unjudged += other.unjudged;
        self.refused += other.refused;
        self.failed += other.failed;
    }
}

fn file_name(shard: Option<Shard>) -> PathBuf {
    PathBuf::from(shard.map_or("merged".into(), Shard::file_name)).with_extension(EXTENSION)
}

impl Campaign<'_> {
    fn fingerprint(&self) -> Result<u64> {
        let (mut hasher, options) = (Xxh3::new(), self.options);
        let llc: Vec<_> = self.builds.iter().map(|llc| llc.version()).collect();
        let checks = options.checks.as_ref().map(|checks| &checks.off);
        let settings = (env!("CARGO_PKG_VERSION"), llc, options.trials, options.moderate, options.budget, checks);
        hasher.update(format!("{settings:?} {}", self.tests.len()).as_bytes());
        for path in self.tests.iter().chain(&self.known) {
            hasher.update(&files::read(path)?);
        }
        Ok(hasher.digest())
    }
}

impl Record {
    /// The record that an earlier run of the same campaign left, or else a new one.
    pub(super) fn open(campaign: &Campaign) -> Result<Record> {
        let mut record = Record {
            format: FORMAT.into(),
            version: VERSION,
            seed: campaign.options.seed,
            builds: campaign.builds.iter().map(|llc| llc.flags.clone()).collect(),
            fingerprint: campaign.fingerprint()?,
            shard: Some(campaign.shard),
            batches_done: 0,
            tally: Tally::default(),
            causes: Vec::new(),
            files: BTreeSet::new(),
        };
        let path = campaign.folder.join(file_name(record.shard));
        match path.exists().then(|| Record::read(&path)).transpose()? {
            Some(earlier) if earlier.is_of_same_campaign(&record) => record = earlier,
            Some(_) => {
                let message =
                    "this campaign had another seed, llc, flags, tests or options; name another folder with --out";
                return Err(Error::in_file(&path, message));
            }
            None => record.causes = campaign.known_causes()?,
        }
        record.save(campaign.folder)?;
        Ok(record)
    }

    fn is_of_same_campaign(&self, other: &Record) -> bool {
        (self.seed, &self.builds, self.fingerprint) == (other.seed, &other.builds, other.fingerprint)
    }

    fn read(path: &Path) -> Result<Record> {
        let record = serde_json::from_slice::<Record>(&files::read(path)?).ok();
        let is_plain = |name: &String| Path::new(name).file_name().is_some_and(|own| own == name.as_str());
        let is_sound = |record: &Record| {
            let is_sound = |cause: &Cause| {
                (cause.test.is_none() && cause.report.is_none() || is_plain(&cause.name))
                    && cause.builds.iter().all(|&build| build < record.builds.len())
            };
            (&*record.format, record.version) == (FORMAT, VERSION)
                && record.files.iter().all(is_plain)
                && record.causes.iter().all(is_sound)
        };
        record
            .filter(is_sound)
            .ok_or_else(|| Error::in_file(path, "this is not a record of `fuzz` that this wavesim reads"))
    }

    /// Writes the record, and each cause's test and report. The record goes first, so that it knows every file.
    pub(super) fn save(&mut self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|error| files::cannot("write", folder, &error))?;
        let each = self.causes.iter().flat_map(|cause| [(cause, "ll", &cause.test), (cause, "md", &cause.report)]);
        let each = each.filter_map(|(cause, kind, text)| Some((format!("{}.{kind}", cause.name), text.clone()?)));
        let wanted: Vec<(String, String)> = each.collect();
        let had = std::mem::replace(&mut self.files, wanted.iter().map(|(name, _)| name.clone()).collect());
        had.difference(&self.files).for_each(|name| drop(std::fs::remove_file(folder.join(name))));
        let json = serde_json::to_vec_pretty(self).expect("a record has only text for keys");
        files::write(&folder.join(file_name(self.shard)), &json)?;
        // A file that is there is left alone, since the user may have edited it.
        let mut missing =
            wanted.iter().map(|(name, text)| (folder.join(name), text)).filter(|(path, _)| !path.exists());
        missing.try_for_each(|(path, text)| files::write(&path, text.as_bytes()))
    }
}

/// Adds up the records of a campaign's shards, which are these files or lie under these folders.
pub fn merge(paths: &[PathBuf], folder: &Path) -> Result<Record> {
    let mut parts: Vec<(PathBuf, Record)> = Vec::new();
    for path in files_under(paths, EXTENSION)? {
        let part = Record::read(&path)?;
        let clash = parts.iter().find(|(_, other)| {
            let counts = [other, &part].map(|record| record.shard.map(Shard::count));
            !other.is_of_same_campaign(&part) || other.shard == part.shard || counts[0] != counts[1]
        });
        match clash {
            _ if part.shard.is_none() => {}
            Some((other, _)) => {
                return Err(Error::in_file(
                    &path,
                    format!("this and {} are not two shards of one campaign", other.display()),
                ));
            }
            None => parts.push((path, part)),
        }
    }
    let mut parts = parts.into_iter().map(|(_, part)| part);
    let first = parts.next().ok_or_else(|| Error::Usage("there is no shard's record to merge".into()))?;
    let mut sum = Record { shard: None, files: BTreeSet::new(), ..first };
    for part in parts {
        sum.tally += part.tally;
        sum.batches_done += part.batches_done;
        part.causes.into_iter().for_each(|cause| _ = triage::add(&mut sum.causes, cause));
    }
    sum.save(folder)?;
    Ok(sum)
}
