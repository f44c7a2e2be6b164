//! Checks, before a command starts its work, that none of its outputs would overwrite an input or another output.
//!
//! Files are compared by identity and not by path, so links and other spellings of a path are caught too.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;
use wavesim_compare::{Error, Result};

use crate::error::{STDIN, is_standard_stream};

/// The files that a command reads and writes. Each has a role for messages, such as "the kernel" or "--trace".
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Ledger {
    inputs: Vec<Entry>,
    outputs: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    role: String,
    path: PathBuf,
    /// A label for what the file holds. An output may replace an input that has the same label.
    contents: Option<String>,
}

/// What two paths to one file have in common.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Existing(Handle),
    ToBeCreated(PathBuf),
}

impl Ledger {
    pub fn reads(mut self, role: &str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| Entry::new(role, path.as_ref(), None)));
        self
    }

    pub fn writes(mut self, role: &str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.outputs.extend(paths.into_iter().map(|path| Entry::new(role, path.as_ref(), None)));
        self
    }

    /// An input that may be replaced by a [new version](Self::writes_version) of the same `contents`.
    pub fn reads_version(mut self, role: &str, path: &Path, contents: &str) -> Self {
        self.inputs.push(Entry::new(role, path, Some(contents)));
        self
    }

    pub fn writes_version(mut self, role: &str, path: &Path, contents: &str) -> Self {
        self.outputs.push(Entry::new(role, path, Some(contents)));
        self
    }

    pub fn and(mut self, other: Ledger) -> Self {
        self.inputs.extend(other.inputs);
        self.outputs.extend(other.outputs);
        self
    }

    /// Refuses an output that would replace an input or another output, by whatever path.
    pub fn check(&self) -> Result<()> {
        let mut written: HashMap<Identity, usize> = HashMap::new();
        for (index, output) in self.outputs.iter().enumerate() {
            if let Some(earlier) = Identity::of(&output.path).and_then(|file| written.insert(file, index))
                && let earlier = &self.outputs[earlier].role
                // A tool that removes duplicates may have linked the equal files of one report.
                && *earlier != output.role
            {
                return Err(output.refusal(format!("{earlier} and {} would both write this file", output.role)));
            }
        }
        if written.is_empty() {
            return Ok(());
        }
        // A sweep has thousands of inputs, so each is closed before the next is opened.
        let mut replaced: Vec<Vec<&Entry>> = vec![Vec::new(); self.outputs.len()];
        for input in &self.inputs {
            let file = if is_standard_stream(&input.path) { Identity::of_stdin() } else { Identity::of(&input.path) };
            if let Some(&index) = file.as_ref().filter(|file| file.exists()).and_then(|file| written.get(file)) {
                replaced[index].push(input);
            }
        }
        self.outputs.iter().zip(replaced).try_for_each(|(output, inputs)| output.may_replace(&inputs))
    }
}

/// Whether two paths lead to one file.
pub fn is_same(first: &Path, second: &Path) -> bool {
    Identity::of(first).is_some_and(|file| Some(file) == Identity::of(second))
}

impl Entry {
    fn new(role: &str, path: &Path, contents: Option<&str>) -> Self {
        Self { role: role.to_owned(), path: path.to_owned(), contents: contents.map(str::to_owned) }
    }

    /// Checks that this output may replace its file. `inputs` has an entry for each role in which that file is
    /// read.
    fn may_replace(&self, inputs: &[&Entry]) -> Result<()> {
        let is_update = self.contents.is_some() && inputs.iter().any(|input| input.contents == self.contents);
        match inputs.iter().find(|input| !is_update || input.contents.is_none()) {
            None => Ok(()),
            Some(Entry { role, path, .. }) => {
                let name = if is_standard_stream(path) { Path::new(STDIN) } else { path }.display();
                Err(self.refusal(format!("{} would replace {role} ({name}), which would be lost", self.role)))
            }
        }
    }

    fn refusal(&self, problem: String) -> Error {
        Error::in_file(&self.path, format!("{problem}; write to another file"))
    }
}

impl Identity {
    /// Returns `None` for a pipe or a device. It has no contents to lose, and opening it could block.
    fn of(path: &Path) -> Option<Self> {
        let path = if path.exists() { path.to_owned() } else { resolved(path) };
        match path.metadata() {
            Ok(found) if !found.is_file() => None,
            _ => Some(Handle::from_path(&path).map_or_else(|_| Self::ToBeCreated(resolved(&path)), Self::Existing)),
        }
    }

    fn of_stdin() -> Option<Self> {
        Handle::stdin().ok().map(Self::Existing)
    }

    fn exists(&self) -> bool {
        matches!(self, Self::Existing(_))
    }
}

/// The absolute path with no links and no `..`, also where its last parts do not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |mut path, part| {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
        path.canonicalize().unwrap_or(path)
    })
}
