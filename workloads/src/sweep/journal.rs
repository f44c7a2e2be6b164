//! The journal: an append-only file to which a sweep saves each result as it is computed.
//!
//! It serves three purposes. An interrupted sweep resumes where it stopped; a repeated sweep computes only what has
//! changed; and the bulky details of the rows stay on disk until a report asks for them. It has three kinds of
//! line:
//!
//! - A header in JSON, which identifies the build of wavesim. Another build may give other results, so it starts
//!   the journal afresh.
//! - A record for each comparison: `checksum key measured <tab> detail`. The key is a hash of the comparison's
//!   inputs and options, so a changed input simply finds no record. A line that was cut short or damaged fails its
//!   checksum, and its comparison is made again.
//! - Once the sweep has finished, a trailer that starts with `=` and lists the rows with their keys. Reopening the
//!   journal removes it. Shards can be merged only if they have one.

use std::collections::{BTreeSet, HashMap};
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use wavesim_compare::{Error, Result};
use wavesim_files::{self as files, cannot};
use xxhash_rust::xxh3::xxh3_64;

use super::detail::Detail;
use super::results::{Measured, Results};
use super::shard::Shard;

const FORMAT: &str = "wavesim sweep journal";
const VERSION: u32 = 1;
const TRAILER_MARK: u8 = b'=';

static PROGRAM_FILE: OnceLock<PathBuf> = OnceLock::new();

/// Names the file that holds wavesim's code, where that is not the process's executable.
///
/// Its size and date tell a journal that wavesim was rebuilt.
pub fn set_program_file(path: PathBuf) {
    PROGRAM_FILE.get_or_init(|| path);
}

/// A hash of all that a comparison depends on.
pub type Key = u128;

#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    #[serde(default)]
    wavesim: String,
    /// Tells apart two builds of one version, whose results may differ.
    #[serde(default)]
    build: String,
}

/// The last line of a finished journal.
#[derive(Serialize, Deserialize)]
pub struct Trailer {
    /// The plan's fingerprint, which is the same for all the shards of one sweep.
    pub plan: Key,
    pub shard: Shard,
    pub results: Results,
    pub keys: Vec<Option<Key>>,
}

pub struct Journal {
    /// This is `None` for a temporary file.
    path: Option<PathBuf>,
    state: Mutex<State>,
}

struct State {
    file: File,
    /// Where each record starts, and its length.
    index: HashMap<Key, (u64, usize)>,
    end: u64,
}

impl Header {
    fn current() -> Self {
        let program = PROGRAM_FILE.get().cloned().map_or_else(std::env::current_exe, Ok).and_then(std::fs::metadata);
        let build = program.map(|file| xxh3_64(format!("{} {:?}", file.len(), file.modified().ok()).as_bytes()));
        let (wavesim, build) = (env!("CARGO_PKG_VERSION").into(), format!("{:016x}", build.unwrap_or(0)));
        Self { format: FORMAT.into(), version: VERSION, wavesim, build }
    }

    fn parse(path: &Path, line: &[u8]) -> Result<Self> {
        match serde_json::from_slice::<Header>(line).ok().filter(|header| header.format == FORMAT) {
            None => Err(Error::in_file(path, "this is not the journal of a wavesim sweep, and is left as it is")),
            Some(Header { version, .. }) if version > VERSION => {
                Err(Error::in_file(path, format!("this journal has version {version}; this wavesim reads {VERSION}")))
            }
            Some(header) => Ok(header),
        }
    }

    fn line(&self) -> Vec<u8> {
        (json(self) + "\n").into_bytes()
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only text for keys")
}

/// The key of a record, if its checksum is right.
fn checked_key(line: &[u8]) -> Option<Key> {
    let (checksum, rest) = std::str::from_utf8(line).ok()?.split_once(' ')?;
    let whole = u64::from_str_radix(checksum, 16).ok()? == xxh3_64(rest.as_bytes());
    Key::from_str_radix(rest.split_once(' ').filter(|_| whole)?.0, 16).ok()
}

impl State {
    fn append(&mut self, key: Option<Key>, line: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(line)?;
        self.index.extend(key.map(|key| (key, (self.end, line.len()))));
        self.end += line.len() as u64;
        Ok(())
    }

    fn record(&mut self, key: Key) -> io::Result<Vec<u8>> {
        let &(start, length) = self.index.get(&key).ok_or_else(|| io::Error::other("a record is missing"))?;
        let mut line = vec![0; length];
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_exact(&mut line)?;
        Ok(line)
    }
}

impl Journal {
    pub fn temporary() -> Result<Self> {
        let file = tempfile::tempfile().map_err(|error| cannot("write", &std::env::temp_dir(), &error))?;
        Self::start(None, file)
    }

    /// Opens a journal to continue it. Records that another build of wavesim wrote are discarded.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |error| cannot("write", path, &error);
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(failed)?;
        files::remove_abandoned_drafts(folder);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        // Some network file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::in_file(path, "another sweep is writing to this folder"));
        }
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        let mut at = reader.read_until(b'\n', &mut line).map_err(failed)? as u64;
        if line.is_empty() || Header::parse(path, &line)? != Header::current() {
            return Self::start(Some(path.to_owned()), file);
        }
        let (mut index, mut end) = (HashMap::new(), at);
        while next_line(&mut reader, &mut line).map_err(failed)? && line[0] != TRAILER_MARK {
            if let Some(key) = checked_key(&line) {
                index.insert(key, (at, line.len()));
                end = at + line.len() as u64;
            }
            at += line.len() as u64;
        }
        file.set_len(end).map_err(failed)?;
        Ok(Self { path: Some(path.to_owned()), state: Mutex::new(State { file, index, end }) })
    }

    fn start(path: Option<PathBuf>, file: File) -> Result<Self> {
        let journal = Self { path, state: Mutex::new(State { file, index: HashMap::new(), end: 0 }) };
        journal.with("write", |state| {
            state.file.set_len(0).and_then(|()| state.append(None, &Header::current().line()))
        })?;
        Ok(journal)
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("the temporary journal"))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(&self, verb: &str, work: impl FnOnce(&mut State) -> io::Result<T>) -> Result<T> {
        work(&mut self.lock()).map_err(|error| cannot(verb, self.name(), &error))
    }

    pub fn add(&self, key: Key, measured: &Measured, detail: &Detail) -> Result<()> {
        let rest = format!("{key:032x} {}\t{}\n", json(measured), json(detail));
        let line = format!("{:016x} {rest}", xxh3_64(rest.as_bytes()));
        self.with("write", |state| state.append(Some(key), line.as_bytes()))
    }

    pub fn measured(&self, key: Key) -> Option<Measured> {
        let line = self.lock().record(key).ok()?;
        let fields = line.splitn(3, |&byte| byte == b' ').nth(2)?;
        serde_json::from_slice(fields.split(|&byte| byte == b'\t').next()?).ok()
    }

    pub fn detail(&self, key: Key) -> Result<Detail> {
        let line = self.with("read", |state| state.record(key))?;
        let field = line.splitn(2, |&byte| byte == b'\t').nth(1).unwrap_or_default();
        serde_json::from_slice(field).map_err(|error| Error::in_file(self.name(), format!("is damaged: {error}")))
    }

    /// Writes the trailer. If more than half of the records belong to no row, the journal is first rewritten
    /// without them.
    pub fn finish(&mut self, trailer: &Trailer) -> Result<()> {
        let used: BTreeSet<Key> = trailer.keys.iter().flatten().copied().collect();
        if let Some(path) = self.path.clone().filter(|_| self.lock().index.len() > 2 * used.len()) {
            files::write_with(&path, |file| {
                file.write_all(&Header::current().line())?;
                used.iter().try_for_each(|&key| file.write_all(&self.lock().record(key)?))
            })?;
            *self = Self::open(&path)?;
        }
        self.with("write", |state| {
            state.file.seek(SeekFrom::Start(state.end))?;
            let mut writer = BufWriter::new(&state.file);
            writer.write_all(&[TRAILER_MARK])?;
            serde_json::to_writer(&mut writer, trailer)?;
            writer.write_all(b"\n")?;
            writer.flush()
        })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.with("read", |state| state.file.rewind().and_then(|()| state.file.read_to_end(&mut bytes)))?;
        Ok(bytes)
    }

    /// Copies in the records of another, finished journal, and returns its trailer.
    pub fn absorb(&self, name: &Path, mut other: impl BufRead) -> Result<Trailer> {
        let mut line = Vec::new();
        let mut advance =
            |line: &mut Vec<u8>| next_line(&mut other, line).map_err(|error| cannot("read", name, &error));
        advance(&mut line)?;
        let (theirs, ours) = (Header::parse(name, &line)?.wavesim, env!("CARGO_PKG_VERSION"));
        if theirs != ours {
            return Err(Error::in_file(name, format!("wavesim {theirs} made this shard, and this is {ours}")));
        }
        while advance(&mut line)? && line[0] != TRAILER_MARK {
            if let Some(key) = checked_key(&line) {
                self.with("write", |state| state.append(Some(key), &line))?;
            }
        }
        let state = self.lock();
        let is_whole = |trailer: &Trailer| {
            trailer.keys.len() == trailer.results.rows.len()
                && trailer.keys.iter().flatten().all(|key| state.index.contains_key(key))
        };
        let trailer = serde_json::from_slice(line.get(1..).unwrap_or_default()).ok().filter(is_whole);
        trailer.ok_or_else(|| Error::in_file(name, "this shard did not finish, or is damaged; run it again"))
    }
}

/// Replaces `line` with the next, if there is one.
fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    Ok(reader.read_until(b'\n', line)? > 0)
}
