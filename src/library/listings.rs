//! Saves the assembly that line numbers refer to, where that is not one of the user's files.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use wavesim_isa::Program;

use super::error::Result;

/// Writes each distinct source that is not among the `given` files, and returns its name with its path.
///
/// A file is named after its contents, so a command that is run again says the same and adds no file.
pub(super) fn save<'a>(
    programs: impl Iterator<Item = &'a Program>,
    given: &[String],
    folder: &Path,
) -> Result<Vec<(String, PathBuf)>> {
    let (mut saved, mut seen) = (Vec::new(), BTreeSet::new());
    for program in programs.filter(|program| !given.contains(&program.source.name)) {
        let source = &program.source;
        let Some(text) = source.text.as_ref().filter(|&text| seen.insert((&source.name, text))) else { continue };
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let path = folder.join(format!("wavesim-{:016x}.s", hasher.finish()));
        wavesim_files::write(&path, text.as_bytes())?;
        saved.push((source.name.clone(), path));
    }
    Ok(saved)
}
