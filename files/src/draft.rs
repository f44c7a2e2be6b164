//! Replaces a file in one step, by way of a temporary file beside it.
//!
//! The writer holds a lock on the temporary file, and the system releases that when the process ends. So a temporary
//! file that can be locked was left by a process that was killed, and is removed.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use wavesim_compare::Result;

use crate::error::cannot;

/// A temporary file's name is the prefix, random letters and digits, and the suffix.
const PREFIX: &str = ".wavesim-draft-";
const SUFFIX: &str = ".tmp";
const RANDOM_CHARACTERS: usize = 10;

/// The new contents of a file. If it is dropped unfinished, the file stays as it was.
pub struct Draft {
    path: PathBuf,
    file: File,
    /// The temporary file and the path that it will replace. A pipe or a device has none, and is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        Self::create(path).map_err(|error| cannot("write", path, &error))
    }

    fn create(path: &Path) -> io::Result<Self> {
        let existing = std::fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(Self { path: path.to_owned(), file: File::create(path)?, rename: None });
        }
        // The link's target is replaced, so that a symbolic link stays a link.
        let target = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        remove_abandoned_drafts(folder);
        let mut builder = tempfile::Builder::new();
        let draft =
            builder.prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS).suffix(SUFFIX).make_in(folder, create_locked)?;
        let (file, temporary) = draft.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { path: path.to_owned(), file, rename: Some((temporary, target)) })
    }

    /// A handle to write the contents through.
    pub fn file(&self) -> Result<File> {
        self.file.try_clone().map_err(|error| cannot("write", &self.path, &error))
    }

    /// Puts the contents in place, if writing them went well.
    pub fn finish(self, written: io::Result<()>) -> Result<()> {
        let rename =
            |(temporary, target): (TempPath, PathBuf)| temporary.persist(target).map_err(|failure| failure.error);
        match written.and_then(|()| self.rename.map_or(Ok(()), rename)) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(cannot("write", &self.path, &error)),
            _ => Ok(()),
        }
    }
}

/// Creates a temporary file and locks it. On `AlreadyExists`, `tempfile` tries again with another name.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Before the lock is taken, another process may mistake the file for an abandoned one and remove it. Other
    // errors from locking are ignored, since some file systems have no locks.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Removes the temporary files that killed processes left in a folder. One that cannot be removed does no harm.
pub fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |name: &str| {
        let random = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX)).unwrap_or("");
        random.len() == RANDOM_CHARACTERS && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
