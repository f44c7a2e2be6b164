//! Reading and writing whole files.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use wavesim_compare::{Error, Result, suggestion};
use wavesim_sim::timing::Model;

use crate::draft::Draft;
use crate::error::{STDIN, cannot, is_standard_stream};
use crate::mapped;
use crate::source::Source;

/// The largest code object or library. One with code for many chips can pass a gigabyte.
const LARGEST_BINARY: u64 = 4 << 30;
/// The largest text. Decoding and parsing take several times its size.
const LARGEST_TEXT: u64 = 256 << 20;
/// The largest data file, which is also the largest buffer.
const LARGEST_DATA: u64 = 128 << 30;

/// The bytes of a file; `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    if is_standard_stream(path) {
        return Source::stdin().into_bytes().map_err(|error| cannot("read", Path::new(STDIN), &error));
    }
    let limit = if is_large_binary(path).unwrap_or(false) { LARGEST_BINARY } else { LARGEST_TEXT };
    Source::open(path, limit).and_then(Source::into_bytes).map_err(|error| cannot("read", path, &error))
}

fn is_large_binary(path: &Path) -> io::Result<bool> {
    let mut start = [0; 64];
    if path.metadata()?.len() > LARGEST_TEXT {
        File::open(path)?.read_exact(&mut start)?;
    }
    Ok(wavesim_isa::is_binary(&start))
}

/// Reads a text file, in any encoding that `decode_text` accepts.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(wavesim_isa::decode_text(&path.display().to_string(), &read(path)?)?)
}

/// Reads a data file. A large one is memory-mapped, if the process allows that.
pub fn read_data(path: &Path) -> Result<Bytes> {
    Source::open(path, LARGEST_DATA).and_then(mapped::contents).map_err(|error| cannot("read", path, &error))
}

/// Parses a RON file of this `kind`, unless its `version` is above `newest`.
pub fn parse_ron<T: DeserializeOwned>(name: &str, text: &str, kind: &str, newest: u32) -> Result<T> {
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

/// The built-in model of this name, or else the model in the file of this name, relative to `folder`.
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
