//! Which model a program is timed on. Unless the user picks one, that depends on the program's chip.

use wavesim_isa::{RegisterFileOverride, Target};

use super::{Model, ModelError, Origin};

/// What the user says about the machine: a model or none, and changes to it.
///
/// It becomes a [`Model`] only for a given program, so that the two sides of a comparison can be for different chips.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelChoice {
    base: Option<Model>,
    changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
enum Change {
    Set { key: String, value: i64 },
    MemoryLatency { percent: u32 },
}

impl From<Model> for ModelChoice {
    fn from(model: Model) -> Self {
        Self { base: Some(model), changes: Vec::new() }
    }
}

impl ModelChoice {
    /// The model that code for `target` is timed on.
    pub fn for_target(&self, target: &Target) -> Model {
        let base = self.base.clone().unwrap_or_else(|| Model::default_for(target));
        self.changes.iter().fold(base, |mut model, change| match change {
            Change::MemoryLatency { percent } => model.with_memory_latency(*percent),
            Change::Set { key, value } => {
                model.set_value(key, *value).expect("the value was checked, and its range is the same in every model");
                model
            }
        })
    }

    /// What the choice says about the register file. The passes need that before there is a program to time.
    pub fn register_file(&self) -> RegisterFileOverride {
        let model = self.for_target(&Target::default());
        let chosen = |key: &str| {
            let parameter = &model.entries[key];
            (self.base.is_some() || parameter.origin == Origin::Set).then_some(parameter.value)
        };
        RegisterFileOverride { vgprs: chosen("simd.vgprs"), granule: chosen("simd.vgpr_granule") }
    }

    /// Applies `KEY=VALUE`.
    pub fn set(&mut self, assignment: &str) -> Result<(), ModelError> {
        let (key, value) = super::parse_assignment(assignment)?;
        self.set_value(key, value)
    }

    pub fn set_value(&mut self, key: &str, value: i64) -> Result<(), ModelError> {
        Model::default().set_value(key, value)?;
        self.changes.push(Change::Set { key: key.to_owned(), value });
        Ok(())
    }

    /// The same choice, with the latencies of L2, the Infinity Cache and DRAM scaled to `percent`.
    pub fn with_memory_latency(&self, percent: u32) -> Self {
        let mut choice = self.clone();
        choice.changes.push(Change::MemoryLatency { percent });
        choice
    }
}
