//! Joins the journals of a sweep's shards into the result of the whole sweep.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use wavesim_compare::{Error, Result};
use wavesim_files::{Source, cannot};

use super::finished::Sweep;
use super::journal::{Journal, Trailer};
use super::pairs;
use super::results::Results;
use super::shard::Shard;

/// Joins the journals of all the shards of a sweep, in any order. Each comes with a name for messages.
pub fn merge(parts: impl IntoIterator<Item = (String, impl BufRead)>) -> Result<Sweep> {
    let journal = Journal::temporary()?;
    let trailers = parts.into_iter().map(|(name, part)| Ok((journal.absorb(name.as_ref(), part)?, name)));
    join(trailers.collect::<Result<_>>()?, journal)
}

/// The journals that `paths` name. Folders are searched for them.
pub fn journals_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = pairs::files_under(path)?.into_iter().map(|file| path.join(file));
            files.extend(found.filter(|file| file.extension().is_some_and(|extension| extension == "journal")));
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

/// As [`merge`], for journal files.
pub fn merge_files(files: &[PathBuf]) -> Result<Sweep> {
    let journal = Journal::temporary()?;
    let absorb = |path: &PathBuf| {
        let file = Source::open(path, u64::MAX).map_err(|error| cannot("read", path, &error))?;
        Ok((journal.absorb(path, BufReader::new(file))?, path.display().to_string()))
    };
    join(files.iter().map(absorb).collect::<Result<_>>()?, journal)
}

fn join(trailers: Vec<(Trailer, String)>, mut journal: Journal) -> Result<Sweep> {
    let (first, first_name) = trailers.first().ok_or_else(|| Error::Usage("there are no shards to merge".into()))?;
    let (plan, count, first_name) = (first.plan, first.shard.count, first_name.clone());
    let mut results =
        Results { suite: first.results.suite.clone(), unpaired: first.results.unpaired.clone(), rows: vec![] };
    let mut parts = BTreeMap::new();
    for (trailer, name) in trailers {
        let refuse = |why: String| Err(Error::in_file(Path::new(&name), why));
        if trailer.shard.count != count {
            return refuse(format!("this is shard {}, and {first_name} is one of {count}", trailer.shard));
        } else if trailer.plan != plan {
            return refuse(format!("this shard ran another suite, or with other options, than {first_name}"));
        } else if parts.insert(trailer.shard.index, trailer.results.rows.into_iter().zip(trailer.keys)).is_some() {
            return refuse(format!("shard {} is given twice", trailer.shard));
        }
    }
    let missing: Vec<_> =
        (1..=count).filter(|index| !parts.contains_key(index)).take(20).map(|i| i.to_string()).collect();
    if !missing.is_empty() {
        return Err(Error::Usage(format!("of {count} shards, these are missing: {}", missing.join(", "))));
    }

    let mut parts: Vec<_> = parts.into_values().collect();
    let keys;
    (results.rows, keys) = (0..count).cycle().map_while(|turn| parts[turn].next()).unzip();
    let trailer = Trailer { plan, shard: Shard::default(), results, keys };
    journal.finish(&trailer)?;
    Ok(Sweep { results: trailer.results, reused: 0, keys: trailer.keys, journal })
}
