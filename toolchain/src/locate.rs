//! Finds an llc that knows gfx1100.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use crate::error::OLDEST;
use crate::process;

/// `WAVESIM_LLC`; else the newest `llc` or `llc-N` in the first folder of `PATH` that has a usable one.
///
/// So a build folder put in front of `PATH` wins, and a distribution's old default `llc` does not.
pub(super) fn llc() -> Option<PathBuf> {
    static ON_PATH: OnceLock<Option<PathBuf>> = OnceLock::new();
    let named = std::env::var_os("WAVESIM_LLC").filter(|path| !path.is_empty());
    let search = || std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| newest_in(&folder));
    named.map(PathBuf::from).or_else(|| ON_PATH.get_or_init(search).clone())
}

fn newest_in(folder: &Path) -> Option<PathBuf> {
    let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let versions = paths.filter_map(|path| Some((version(&path)?, path)));
    versions.filter(|&(version, _)| version >= OLDEST).max().map(|(_, path)| path)
}

fn version(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    match name.strip_suffix(std::env::consts::EXE_SUFFIX)?.strip_prefix("llc")? {
        "" => reported_version(path),
        suffix => suffix.strip_prefix('-')?.parse().ok(),
    }
}

/// The major version that `llc --version` prints, or `None` if the build lacks the AMDGPU back end.
fn reported_version(path: &Path) -> Option<u32> {
    let output = process::run(Command::new(path).arg("--version"), &[], Duration::from_secs(20)).ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let (_, version) = text.split_once("LLVM version ")?;
    let has_target = text.contains("amdgcn") || text.contains("amdgpu");
    version.split('.').next()?.parse().ok().filter(|_| has_target)
}
