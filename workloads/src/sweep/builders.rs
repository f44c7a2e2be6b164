//! A small LRU cache of opened inputs, so that a file is not compiled again for each of its kernels and points.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use wavesim_compare::{BuiltProgram, LaunchSpec, Result};
use wavesim_toolchain::{Build, Builder, Input};
use xxhash_rust::xxh3::Xxh3;

use super::journal::Key;

/// The most recently used entry is last.
#[derive(Default)]
pub struct Builders(Mutex<VecDeque<(Key, Arc<Builder>)>>);

impl Builders {
    /// Builds a kernel. Two threads may both open the same input, since making one wait for the other could
    /// deadlock rayon's work-stealing pool.
    pub fn kernel(&self, input: &Input, build: &Build, spec: &LaunchSpec) -> Result<BuiltProgram> {
        let mut hasher = Xxh3::new();
        (&input.name, &input.bytes, build, spec.wave_size, &spec.chip).hash(&mut hasher);
        let key = hasher.digest128();
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|(known, _)| *known == key).map(|(_, builder)| builder.clone());
        let builder = known.map_or_else(|| input.builder(build, spec).map(Arc::new), Ok)?;
        let oldest = {
            let mut recent = lock();
            recent.retain(|(known, _)| *known != key);
            recent.push_back((key, builder.clone()));
            (recent.len() > 4 * rayon::current_num_threads()).then(|| recent.pop_front())
        };
        drop(oldest);
        builder.kernel(spec.kernel.as_deref())
    }
}
