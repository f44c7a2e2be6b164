//! What the user says about a launch, in flags or in a launch file. What is left out is chosen.

mod array;
mod candidate;
mod element;
pub mod foreign;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wavesim_isa::Target;

pub use array::{Array, Order, View};
pub use candidate::{Bits, Candidate, Input};
pub use element::Element;
pub use values::{Address, Arg, Dims, GroupId, Init, RegValue, Register};

/// A launch. Each field is named after its command-line option.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Launch")]
pub struct LaunchSpec {
    /// The format version of the launch file that this was read from.
    pub version: Option<u32>,
    pub kernel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check_prefix: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chip: Option<String>,
    pub groups: Option<Dims>,
    /// The id of the first of those workgroups. The grid also has all the earlier ones, which do not run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_group: Option<GroupId>,
    pub block: Option<Dims>,
    /// The arguments, keyed by name or by position among the explicit arguments.
    pub args: BTreeMap<String, Arg>,
    /// Buffers to write afterwards, named as in `args`.
    pub dump: BTreeMap<String, PathBuf>,
    pub lds: Option<u32>,
    pub scratch: Option<u32>,
    pub wave_size: Option<u32>,
    pub regs: BTreeMap<Register, RegValue>,
    pub mem: BTreeMap<Address, Arg>,
    pub fill: Option<Fill>,
    /// The registers on which two fragments are compared.
    pub live_out: Option<Vec<Register>>,
    /// These three give AFTER a launch of its own, for when it divides the same work differently.
    pub after_groups: Option<Dims>,
    pub after_block: Option<Dims>,
    pub after_lds: Option<u32>,
    /// Chosen buffers never overlap, and chosen addresses differ from lane to lane.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub restrict: bool,
    /// Chosen pointers are multiples of this many bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub align: Option<u32>,
    /// The one input on which to compare.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Candidate>,
}

/// What registers, LDS and scratch start as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    #[default]
    Garbage,
    /// Everything starts as zero, and no values are chosen for a fragment's registers.
    Zero,
}

impl LaunchSpec {
    /// The chip that the user asks for.
    pub fn target(&self) -> crate::Result<Option<Target>> {
        self.chip.as_deref().map(str::parse).transpose().map_err(|cause| crate::Error::Usage(format!("{cause}")))
    }

    /// Makes the relative paths start from `folder`.
    pub fn resolve_paths(&mut self, folder: &Path) {
        let inputs = self.args.values_mut().chain(self.mem.values_mut()).filter_map(|arg| match arg {
            Arg::File(path) => Some(path),
            _ => None,
        });
        inputs.chain(self.dump.values_mut()).for_each(|path| *path = folder.join(&*path));
    }

    /// The data files, each with the position, name or address that it is given for.
    pub fn data_files(&self) -> impl Iterator<Item = (String, &Path)> {
        let args = self.args.iter().map(|(key, arg)| (key.clone(), arg));
        let mapped = self.mem.iter().map(|(address, arg)| (address.to_string(), arg));
        args.chain(mapped).filter_map(|(key, arg)| match arg {
            Arg::File(path) => Some((key, path.as_path())),
            _ => None,
        })
    }

    /// Merges two launches. Where both set something, `other` wins.
    pub fn overridden_by(mut self, other: LaunchSpec) -> Self {
        self.args.extend(other.args);
        self.dump.extend(other.dump);
        self.regs.extend(other.regs);
        self.mem.extend(other.mem);
        Self {
            kernel: other.kernel.or(self.kernel),
            check_prefix: other.check_prefix.or(self.check_prefix),
            chip: other.chip.or(self.chip),
            groups: other.groups.or(self.groups),
            block: other.block.or(self.block),
            lds: other.lds.or(self.lds),
            scratch: other.scratch.or(self.scratch),
            wave_size: other.wave_size.or(self.wave_size),
            fill: other.fill.or(self.fill),
            live_out: other.live_out.or(self.live_out),
            after_groups: other.after_groups.or(self.after_groups),
            after_block: other.after_block.or(self.after_block),
            after_lds: other.after_lds.or(self.after_lds),
            first_group: other.first_group.or(self.first_group),
            restrict: other.restrict || self.restrict,
            align: other.align.or(self.align),
            repeat: other.repeat.or(self.repeat),
            ..self
        }
    }
}
