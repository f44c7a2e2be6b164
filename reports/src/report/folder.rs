//! A report's folder, in which only wavesim's own files are replaced.
//!
//! A hidden list holds the name and checksum of each file that was written. A file is listed before it takes its name,
//! so a report that is killed half-way leaves nothing that the next one takes for the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use wavesim_compare::{Error, Result};
use wavesim_files as files;
use xxhash_rust::xxh3::Xxh3;

const LIST: &str = ".wavesim-files";

/// These are checked before the work starts, so that the usual clash with a file of the user's is reported at once.
const MAIN_FILES: [&str; 4] = ["index.html", "results.json", "results.csv", "summary.md"];

/// The plots whose names do not depend on the suite. Each is an `.svg` and a `.png`.
const PLOTS: [&str; 7] = ["roofline", "stalls", "trade-off", "latency", "timeline", "pressure", "memory-latency"];

/// The folder that a report is written to.
pub struct Folder {
    path: PathBuf,
    force: bool,
    /// The names and checksums of the files of earlier reports.
    earlier: BTreeSet<(String, u64)>,
    written: Mutex<BTreeMap<String, u64>>,
}

/// A writer that computes the checksum of what passes through it.
struct ChecksumWriter<W>(W, Box<Xxh3>);

impl<W: Write> Write for ChecksumWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn entry(name: &str, checksum: u64) -> String {
    format!("{checksum:016x} {name}\n")
}

/// The paths in a folder. One that cannot be read counts as empty.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Folder {
    /// Checks that a report may be written to `path`, but creates nothing yet.
    ///
    /// With `force`, files that wavesim did not write are replaced too.
    pub fn open(path: &Path, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::in_file(path, "this is a file, and a report needs a folder"));
        }
        let parse = |line: &str| {
            let (checksum, name) = line.split_once(' ')?;
            let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            Some((name.to_owned(), u64::from_str_radix(checksum, 16).ok().filter(|_| is_inside)?))
        };
        let earlier = std::fs::read_to_string(path.join(LIST)).unwrap_or_default().lines().filter_map(parse).collect();
        let folder = Self { path: path.to_owned(), force, earlier, written: Mutex::default() };
        MAIN_FILES.into_iter().try_for_each(|name| folder.may_replace(name))?;
        Ok(folder)
    }

    /// The files that a report in `path` may write, so that the caller can check that none of them is an input.
    ///
    /// The names of some plots depend on the suite, so every existing file that is named like one is included.
    pub fn files(path: &Path) -> files::Ledger {
        let plots = PLOTS.iter().flat_map(|plot| [format!("{plot}.svg"), format!("{plot}.png")]);
        let names: Vec<String> =
            plots.chain(MAIN_FILES.into_iter().chain([LIST, "timeline.json"]).map(Into::into)).collect();
        let is_plot_of_axis = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.contains("by-") && (name.ends_with(".svg") || name.ends_with(".png"))
        };
        let in_cases = entries(&path.join("cases")).flat_map(|case| names.iter().map(move |name| case.join(name)));
        let existing = in_cases.filter(|file| file.exists()).chain(entries(path).filter(is_plot_of_axis));
        files::Ledger::default().writes("the report", names.iter().map(|name| path.join(name)).chain(existing))
    }

    fn is_ours(&self, name: &str) -> bool {
        let mut sum = ChecksumWriter(io::sink(), Box::default());
        let path = self.path.join(name);
        let read = path.is_file() && File::open(path).and_then(|mut file| io::copy(&mut file, &mut sum)).is_ok();
        read && self.earlier.contains(&(name.to_owned(), sum.1.digest()))
    }

    fn may_replace(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if self.force || path.symlink_metadata().is_err() || self.is_ours(name) {
            return Ok(());
        }
        let problem = "wavesim did not write this file, or it was changed since";
        Err(Error::in_file(&path, format!("{problem}; choose another folder, or replace it with --force")))
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(name, |file| file.write_all(bytes))
    }

    pub(super) fn write_with(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.may_replace(name)?;
        let path = self.path.join(name);
        let parent = path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(parent).map_err(|error| Error::in_file(parent, format!("cannot create: {error}")))?;
        files::write_with(&path, |file| {
            let mut writer = BufWriter::new(ChecksumWriter(file, Box::default()));
            fill(&mut writer)?;
            writer.flush()?;
            let checksum = writer.get_ref().1.digest();
            let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
            written.insert(name.to_owned(), checksum);
            File::options()
                .append(true)
                .create(true)
                .open(self.path.join(LIST))?
                .write_all(entry(name, checksum).as_bytes())
        })
    }

    /// Removes what is left of an earlier report, which would pass for a part of this one.
    pub(super) fn finish(self) -> Result<()> {
        let written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        entries(&self.path.join("cases")).for_each(|case| files::remove_abandoned_drafts(&case));
        for (name, _) in self.earlier.iter().filter(|(name, _)| !written.contains_key(name) && self.is_ours(name)) {
            let path = self.path.join(name);
            std::fs::remove_file(&path).map_err(|error| Error::in_file(&path, format!("cannot remove: {error}")))?;
            // This fails, as it should, for a folder that still holds something.
            let _ = path.parent().map(std::fs::remove_dir);
        }
        let list: String = written.iter().map(|(name, &checksum)| entry(name, checksum)).collect();
        files::write(&self.path.join(LIST), list.as_bytes())
    }
}
