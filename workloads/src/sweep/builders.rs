//! A small LRU cache of opened inputs, so that a file is not compiled again for each of its kernels and points.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use wavesim_compare::{BuiltProgram, Error, LaunchSpec, Result};
use wavesim_toolchain::{Build, Builder, Input};
use xxhash_rust::xxh3::Xxh3;

use super::journal::Key;

/// The most recently used entry is last.
#[derive(Default)]
pub struct Builders(Mutex<VecDeque<Arc<Opened>>>);

struct Opened {
    key: Key,
    /// The kernel that was asked for, if its name picked the lines that were read, as it does among FileCheck lines.
    only_for: Option<Option<String>>,
    /// A failure is kept too, or llc would fail again for each row of the file.
    builder: Result<Builder>,
}

impl Builders {
    /// Builds a kernel. Two threads may both open the same input, since making one wait for the other could
    /// deadlock rayon's work-stealing pool.
    pub fn kernel(&self, input: &Input, build: &Build, spec: &LaunchSpec) -> Result<BuiltProgram> {
        let mut hasher = Xxh3::new();
        (input, build, spec.wave_size, &spec.chip, &spec.check_prefix).hash(&mut hasher);
        let key = hasher.digest128();
        let serves =
            |opened: &Opened| opened.key == key && opened.only_for.as_ref().is_none_or(|name| *name == spec.kernel);
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|opened| serves(opened)).cloned();
        let opened = known.unwrap_or_else(|| {
            let only_for = input.is_read_by_name(spec).then(|| spec.kernel.clone());
            Arc::new(Opened { key, only_for, builder: input.builder(build, spec) })
        });
        let oldest = {
            let mut recent = lock();
            recent.retain(|other| !serves(other));
            recent.push_back(opened.clone());
            (recent.len() > 4 * rayon::current_num_threads()).then(|| recent.pop_front())
        };
        drop(oldest);
        let builder = opened.builder.as_ref().map_err(Clone::clone)?;
        let built = builder.kernel(spec.kernel.as_deref())?;
        // The entries of bitcode or of a paste are not known when the rows are planned, and the first is not all.
        if spec.kernel.is_none() && !built.program.entry.is_kernel() && builder.entries()?.len() > 1 {
            let problem = "has several functions, which a sweep cannot list in this kind of file; use `compare`";
            return Err(Error::Usage(format!("{} {problem}", input.name)));
        }
        Ok(built)
    }
}
