//! Which kernels, functions and shaders of two folders or files belong together.
//!
//! Files pair by their path in the folder, first with their extensions and then without. In a pair of files, kernels
//! pair by name, unless each file has only one. What is left pairs by the kernel's name, where that is unique.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wavesim_compare::{Error, LaunchSpec, Result};
use wavesim_files::cannot;
use wavesim_isa::{EntryName, LoadOptions, Module, decode_text};
use wavesim_toolchain::{self as toolchain, Build, Input, Kind};

const EXTENSIONS: [&str; 14] =
    ["s", "asm", "amdgcn", "isa", "ll", "bc", "mir", "hsaco", "co", "o", "so", "elf", "hip", "cl"];

#[derive(Debug, Default)]
pub struct Pair {
    /// The name within its case. It is empty if the case has only this pair.
    pub name: String,
    /// The paths relative to each side's folder. A side that is a single file has an empty path.
    pub files: [PathBuf; 2],
    /// The entry's name on each side, if either file has several entries.
    pub kernels: [Option<String>; 2],
    pub role: Role,
}

/// What an entry is to its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A kernel, or the file's only entry.
    #[default]
    Principal,
    /// A function or shader of a file that has kernels, whose launch does not apply to it.
    BesideKernels,
    /// One of the functions and shaders of a file that has no kernel.
    AmongFunctions,
}

#[derive(Debug, Default)]
pub struct Pairing {
    pub pairs: Vec<Pair>,
    pub unpaired: Vec<String>,
    /// The files that hold the unpaired kernels.
    pub unpaired_files: Vec<PathBuf>,
}

/// A kernel of one side.
struct Entry {
    file: PathBuf,
    kernel: Option<String>,
    /// Whether it is the only entry or the only kernel in its file, and so goes by the file's name.
    alone: bool,
    has_neighbours: bool,
    role: Role,
}

impl Entry {
    fn label(&self, file: &Path) -> String {
        // Baselines store these names, so the separator must be the same on every host.
        let file = file.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        match self.kernel.as_ref().filter(|_| !self.alone) {
            Some(kernel) if file.is_empty() => kernel.clone(),
            Some(kernel) => format!("{file}:{kernel}"),
            None => file,
        }
    }
}

/// A file and a kernel's name. Entries with the same key are partners.
type Key = (PathBuf, Option<String>);

/// Pairs the kernels under two roots. If `only` is given, every file is taken to hold just that kernel.
pub fn pair(roots: [&Path; 2], only: Option<&str>) -> Result<Pairing> {
    if roots[0].is_dir() != roots[1].is_dir() {
        let [folder, other] = if roots[0].is_dir() { roots } else { [roots[1], roots[0]] };
        let problem = if other.exists() { "this is a file" } else { "no such folder" };
        return Err(Error::in_file(other, format!("{problem}, and the other side is the folder {}", folder.display())));
    }
    let (mut before, mut after) = (entries(roots[0], only)?, entries(roots[1], only)?);
    let rounds: [fn(&Entry) -> Option<Key>; 4] = [
        |entry| Some((entry.file.clone(), entry.kernel.clone())),
        |entry| Some((entry.file.with_extension(""), entry.kernel.clone())),
        |entry| entry.alone.then(|| (entry.file.with_extension(""), None)),
        |entry| Some((PathBuf::new(), Some(entry.kernel.clone()?))),
    ];
    let mut pairs = Vec::new();
    for key in rounds {
        let (firsts, seconds) = (unique(&before, key), unique(&after, key));
        for (first, second) in firsts.iter().filter_map(|(key, first)| Some(((*first)?, (*seconds.get(key)?)?))) {
            let (Some(first), Some(second)) = (before[first].take(), after[second].take()) else { continue };
            let (name, is_named) = (first.label(&first.file), first.has_neighbours || second.has_neighbours);
            let kernels = [first.kernel, second.kernel].map(|kernel| kernel.filter(|_| is_named));
            pairs.push(Pair { name, files: [first.file, second.file], kernels, role: first.role });
        }
    }
    pairs.sort_by(|a, b| a.name.cmp(&b.name));
    let files_of = |root, entries: &[Option<Entry>]| -> Vec<PathBuf> {
        entries.iter().flatten().map(|entry| within(root, &entry.file)).collect()
    };
    let unpaired_files = [files_of(roots[0], &before), files_of(roots[1], &after)].concat();
    let left = [("before", before), ("after", after)].into_iter().flat_map(|(side, entries)| {
        entries.into_iter().flatten().map(move |entry| format!("{} (only {side})", entry.label(&entry.file)))
    });
    Ok(Pairing { pairs, unpaired: left.collect(), unpaired_files })
}

/// The position of the entry with each key, or nothing where several have it.
fn unique<K: Ord>(entries: &[Option<Entry>], key: fn(&Entry) -> Option<K>) -> BTreeMap<K, Option<usize>> {
    let mut found = BTreeMap::new();
    for (index, key) in entries.iter().enumerate().filter_map(|(index, entry)| Some((index, key(entry.as_ref()?)?))) {
        found.entry(key).and_modify(|slot| *slot = None).or_insert(Some(index));
    }
    found
}

fn entries(root: &Path, only: Option<&str>) -> Result<Vec<Option<Entry>>> {
    let mut found = vec![PathBuf::new()];
    if root.is_dir() {
        let is_known =
            |extension: &std::ffi::OsStr| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        found = files_under(root)?.into_iter().filter(|file| file.extension().is_some_and(is_known)).collect();
        if found.is_empty() {
            return Err(Error::in_file(root, format!("no file in this folder ends in .{}", EXTENSIONS.join(", ."))));
        }
    }
    let of_file = |file: PathBuf| {
        let names = if only.is_some() { Vec::new() } else { entry_names(&within(root, &file)) };
        let (count, kernels) = (names.len(), names.iter().filter(|entry| entry.is_kernel).count());
        if count == 0 {
            return vec![Some(Entry { file, kernel: None, alone: true, has_neighbours: false, role: Role::Principal })];
        }
        let entry = |EntryName { name, is_kernel, .. }| {
            let role = match kernels {
                _ if is_kernel || count == 1 => Role::Principal,
                0 => Role::AmongFunctions,
                _ => Role::BesideKernels,
            };
            let alone = count == 1 || is_kernel && kernels == 1;
            Some(Entry { file: file.clone(), kernel: Some(name), alone, has_neighbours: count > 1, role })
        };
        names.into_iter().map(entry).collect()
    };
    Ok(found.into_par_iter().flat_map_iter(of_file).collect())
}

pub fn within(root: &Path, file: &Path) -> PathBuf {
    if file.as_os_str().is_empty() { root.to_owned() } else { root.join(file) }
}

/// The entries of a file. The list is empty for a fragment, for bitcode, and for a file that cannot be read, whose
/// row will report the error.
fn entry_names(path: &Path) -> Vec<EntryName> {
    let Ok(bytes) = wavesim_files::read(path) else { return Vec::new() };
    let (input, spec) = (Input::new(Input::name_of(path), &*bytes), LaunchSpec::default());
    if input.source_language(&spec).is_some() {
        return input.builder(&Build::default(), &spec).and_then(|builder| builder.entries()).unwrap_or_default();
    }
    let text = || decode_text("", &bytes).unwrap_or_default();
    let mut entries = match toolchain::kind(&bytes) {
        Some(Kind::Bitcode) => return Vec::new(),
        Some(Kind::Mir) => {
            // Whether a machine function is a kernel shows only when it is read, so each is given the file's launch.
            let entry = |line: &str| {
                let name = line.strip_prefix("name:")?.trim().trim_matches(['"', '\'']).to_owned();
                Some(EntryName { name, is_kernel: true, is_called_by_kernel: false })
            };
            return text().lines().filter_map(entry).collect();
        }
        Some(Kind::Ir) => toolchain::ir_entries(&text()),
        None => Module::load("", &bytes, LoadOptions::default()).map_or(Vec::new(), |module| module.entry_names()),
    };
    entries.retain(|entry| !entry.is_called_by_kernel);
    toolchain::drop_kernel_bodies(&mut entries);
    if matches!(&entries[..], [only] if !only.is_kernel && only.name == "fragment") {
        entries.clear();
    }
    entries
}

/// The files in a folder and below it, sorted and relative to it. Hidden ones and links to folders are left out.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        let failed = |error| cannot("read", &within(root, &folder), &error);
        for entry in std::fs::read_dir(root.join(&folder)).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().map_err(failed)?.is_dir() {
                folders.push(folder.join(entry.file_name()));
            } else if entry.path().is_file() || !entry.path().exists() {
                found.push(folder.join(entry.file_name()));
            }
        }
    }
    found.sort();
    Ok(found)
}
