//! Reading and writing whole files.

mod mapped;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tempfile::TempPath;
use wavesim_sim::timing::Model;

use crate::{Error, Result, suggestion};
pub use mapped::allow_mapping;
pub(crate) use mapped::rest_of;

/// The name that messages use for standard input.
pub const STDIN: &str = "<stdin>";

/// The bytes of a file; `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new("-") {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map_err(|error| cannot("read", Path::new(STDIN), &error))?;
        return Ok(bytes);
    }
    std::fs::read(path).map_err(|error| cannot("read", path, &error))
}

/// The text of a file, however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(wavesim_isa::decode_text(&path.display().to_string(), &read(path)?)?)
}

/// Parses a RON file of this `kind`, unless its `version` is above `newest`.
pub(crate) fn parse_ron<T: DeserializeOwned>(name: &str, text: &str, kind: &str, newest: u32) -> Result<T> {
    let ron = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    // The version comes first, because a newer file may have fields that are unknown here.
    if let Ok(ron::Value::Map(fields)) = ron.from_str(text)
        && let Some(Ok(version)) = fields.get(&"version".into()).map(|value| value.clone().into_rust::<u32>())
        && version > newest
    {
        let message = format!("this {kind} has version {version}; this wavesim reads up to {newest}");
        return Err(wavesim_isa::Error::in_file(name, message).into());
    }
    ron.from_str(text).map_err(|error| {
        wavesim_isa::Error::at_line(name, text, error.span.end.line as u32, error.code.to_string()).into()
    })
}

/// The built-in model of this name, or else the one in that file, whose path starts from `folder`.
pub fn read_model(name: &Path, folder: &Path) -> Result<Model> {
    let (word, path) = (name.display().to_string(), folder.join(name));
    if let Some(model) = Model::built_in(&word) {
        return Ok(model);
    }
    if name.extension().is_none() && !path.exists() && word != "-" {
        let known: Vec<_> = Model::built_in_names().collect();
        let (list, close) = (known.join(", "), suggestion(&word, known));
        return Err(Error::Usage(format!("`{word}` is neither a file nor one of the models {list}{close}")));
    }
    Ok(Model::from_ron(&path.display().to_string(), &read_text(&path)?)?)
}

/// Replaces a file, so that a reader sees either all of the old contents or all of the new.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// As [`write`], for contents that are made piece by piece.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let draft = Draft::new(path)?;
    let mut writer = BufWriter::new(draft.file()?);
    draft.finish(fill(&mut writer).and_then(|()| writer.flush()))
}

/// The new contents of a file. If it is dropped unfinished, the file stays as it was.
pub struct Draft {
    path: PathBuf,
    file: File,
    /// Absent for a pipe or a device, which can only be written to directly.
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
        // A symbolic link stays a link.
        let target = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(".wavesim-").make_in(folder, |name| File::create_new(name))?;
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

pub(crate) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string(),
    };
    Error::in_file(path, format!("cannot {verb}: {cause}"))
}
