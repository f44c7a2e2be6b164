//! The metadata of a code object: YAML in assembly, MessagePack in an ELF note.

use std::collections::HashMap;

use serde::Deserialize;

use crate::error::{ensure, excerpt, invalid};
use crate::unit::EntryPoint;
use crate::{Descriptor, Invalid, Target, WaveSize, limits};

/// What the compiler recorded about a kernel's arguments and launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    /// The explicit and the hidden arguments, in the order of their offsets.
    pub arguments: Vec<Argument>,
    pub required_block: Option<[u32; 3]>,
    pub max_block: Option<u32>,
    /// The most workgroups along each axis, where the kernel was compiled for a limit.
    pub max_groups: [Option<u32>; 3],
    /// The size of the arguments, from which the runtime allocates them. Zero if it is not given.
    pub kernarg_bytes: u32,
    /// How many VGPRs the compiler spilled.
    pub spilled_vgprs: u32,
    /// The formats of a buffered `printf`, as `amdhsa.printf` lists them for the whole file.
    pub printf_formats: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: Option<String>,
    /// The source language's type, such as `float*`.
    pub type_name: Option<String>,
    pub offset: u32,
    pub size: u32,
    pub kind: ArgumentKind,
    /// For any other argument than a pointer, this promises nothing.
    pub promises: Promises,
}

/// What the source says of a pointer argument, and the compiler may therefore have relied on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Promises {
    pub is_restrict: bool,
    /// The kernel does not write through this pointer. It may still write the same memory through another.
    pub is_const: bool,
    /// It points into the constant address space, which nothing writes while the kernel runs.
    pub is_in_constant_memory: bool,
    /// The access qualifier in the source.
    pub access: Option<PointerAccess>,
    /// What the compiler found the kernel to do. LLVM records this only for a `noalias` pointer.
    pub actual_access: Option<PointerAccess>,
    /// The alignment in bytes. Only IR states one, so metadata has no key for it.
    pub align: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl Promises {
    /// Whether no other pointer may be used to write what this one reads, or to access what it writes.
    pub fn excludes_overlap(&self) -> bool {
        self.is_restrict || self.is_in_constant_memory || self.actual_access.is_some()
    }
}

impl PointerAccess {
    fn name(self) -> &'static str {
        ["read_only", "write_only", "read_write"][self as usize]
    }

    fn named(name: Option<String>) -> Option<Self> {
        [Self::ReadOnly, Self::WriteOnly, Self::ReadWrite]
            .into_iter()
            .find(|access| Some(access.name()) == name.as_deref())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Pointer,
    Value,
    /// The address of LDS that the launch allocates, with its alignment.
    DynamicLds {
        align: u32,
    },
    /// Filled in by the runtime. The name has no `hidden_` prefix: `block_count_x`.
    Hidden(String),
    /// An image, sampler, pipe or queue.
    Other(String),
}

/// Far above the 4 KiB that runtimes allow, and small enough to allocate without thought.
const MOST_KERNARG_BYTES: u64 = 1 << 24;

#[derive(Default, Deserialize)]
pub(crate) struct Document {
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Vec<KernelRecord>,
    #[serde(rename = "amdhsa.printf", default)]
    printf_formats: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct KernelRecord {
    #[serde(rename = ".name")]
    name: Option<String>,
    #[serde(rename = ".symbol")]
    symbol: Option<String>,
    #[serde(rename = ".args", default)]
    arguments: Vec<ArgumentRecord>,
    #[serde(rename = ".reqd_workgroup_size")]
    required_block: Option<[u32; 3]>,
    #[serde(rename = ".max_flat_workgroup_size")]
    max_block: Option<u32>,
    #[serde(rename = ".max_num_workgroups_x")]
    max_groups_x: Option<u32>,
    #[serde(rename = ".max_num_workgroups_y")]
    max_groups_y: Option<u32>,
    #[serde(rename = ".max_num_workgroups_z")]
    max_groups_z: Option<u32>,
    #[serde(rename = ".kernarg_segment_size", default)]
    kernarg_bytes: u32,
    #[serde(rename = ".vgpr_count")]
    pub vgprs: Option<u32>,
    #[serde(rename = ".sgpr_count", default)]
    pub sgprs: u32,
    #[serde(rename = ".vgpr_spill_count", default)]
    spilled_vgprs: u32,
    #[serde(skip)]
    printf_formats: Vec<String>,
}

#[derive(Deserialize)]
struct ArgumentRecord {
    #[serde(rename = ".name")]
    name: Option<String>,
    #[serde(rename = ".type_name")]
    type_name: Option<String>,
    #[serde(rename = ".offset")]
    offset: u32,
    #[serde(rename = ".size")]
    size: u32,
    #[serde(rename = ".value_kind")]
    kind: String,
    #[serde(rename = ".pointee_align")]
    align: Option<u32>,
    #[serde(rename = ".address_space")]
    address_space: Option<String>,
    #[serde(rename = ".is_restrict", default)]
    is_restrict: bool,
    #[serde(rename = ".is_const", default)]
    is_const: bool,
    #[serde(rename = ".access")]
    access: Option<String>,
    #[serde(rename = ".actual_access")]
    actual_access: Option<String>,
}

impl Document {
    /// Parses the block. An error comes with its line within `yaml`, counted from 1.
    pub fn from_yaml(yaml: &str) -> Result<Document, (u32, Invalid)> {
        // The YAML reader takes quadratic time over nested brackets, so their depth is limited first.
        let mut depths = yaml.bytes().scan(0usize, |depth, byte| {
            *depth = (*depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
            Some(*depth)
        });
        if depths.any(|depth| depth > limits::NESTING) {
            return Err((0, invalid!("the metadata is nested more than {} deep", limits::NESTING)));
        }
        yaml_serde::from_str::<Option<Document>>(yaml).map(Option::unwrap_or_default).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            (error.location().map_or(0, |at| at.line() as u32), invalid!("the metadata is not valid: {cause}"))
        })
    }

    pub fn from_message_pack(bytes: &[u8]) -> Result<Document, Invalid> {
        let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
        reader.set_max_depth(limits::NESTING);
        Document::deserialize(&mut reader).map_err(|error| invalid!("the metadata note is not valid: {error}"))
    }

    pub fn append(&mut self, other: Document) {
        self.kernels.extend(other.kernels);
        self.printf_formats.extend(other.printf_formats);
    }

    /// The records by the name of their kernel's entry symbol.
    pub fn into_records(self) -> HashMap<String, KernelRecord> {
        let named = self.kernels.into_iter().filter_map(|mut record| {
            if record.arguments.iter().any(|argument| argument.kind == "hidden_printf_buffer") {
                record.printf_formats.clone_from(&self.printf_formats);
            }
            let by_symbol = record.symbol.as_deref().and_then(|symbol| symbol.strip_suffix(".kd"));
            Some((by_symbol.or(record.name.as_deref())?.to_owned(), record))
        });
        named.collect()
    }
}

impl KernelRecord {
    pub fn into_metadata(self) -> Result<Metadata, Invalid> {
        let mut arguments =
            self.arguments.into_iter().map(ArgumentRecord::into_argument).collect::<Result<Vec<_>, _>>()?;
        arguments.sort_by_key(|argument| argument.offset);
        let required_block = self.required_block.filter(|block| !block.contains(&0));
        let max_block = self.max_block.filter(|&most| most > 0);
        let max_groups = [self.max_groups_x, self.max_groups_y, self.max_groups_z].map(|most| most.filter(|&n| n > 0));
        let KernelRecord { kernarg_bytes, spilled_vgprs, printf_formats, .. } = self;
        Ok(Metadata { arguments, required_block, max_block, max_groups, kernarg_bytes, spilled_vgprs, printf_formats })
    }
}

impl ArgumentRecord {
    fn into_argument(self) -> Result<Argument, Invalid> {
        let promises = Promises {
            is_restrict: self.is_restrict,
            is_const: self.is_const,
            is_in_constant_memory: self.address_space.as_deref() == Some("constant"),
            access: PointerAccess::named(self.access),
            actual_access: PointerAccess::named(self.actual_access),
            align: None,
        };
        let ArgumentRecord { name, type_name, offset, size, kind, align, .. } = self;
        let end = u64::from(offset) + u64::from(size);
        ensure!(end <= MOST_KERNARG_BYTES, "the metadata has a `{}` argument that ends at byte {end}", excerpt(&kind));
        let kind = match kind.as_str() {
            "global_buffer" => ArgumentKind::Pointer,
            "by_value" => ArgumentKind::Value,
            "dynamic_shared_pointer" => ArgumentKind::DynamicLds { align: align.unwrap_or(1).max(1) },
            other => match other.strip_prefix("hidden_") {
                Some(hidden) => ArgumentKind::Hidden(hidden.to_owned()),
                None => ArgumentKind::Other(kind),
            },
        };
        // Clang marks a HIP pointer that it has moved into the global address space.
        let name = name.map(|name| name.strip_suffix(".coerce").map(str::to_owned).unwrap_or(name));
        Ok(Argument { name, type_name, offset, size, kind, promises })
    }
}

impl Metadata {
    /// The `.amdgpu_metadata` block of the kernel `name`, with the counts and sizes of its descriptor.
    pub fn to_assembly(&self, name: &str, descriptor: &Descriptor, wave_size: WaveSize, target: &Target) -> String {
        let (descriptor, metadata) = (Some(descriptor.clone()), Some(self.clone()));
        metadata_block(&[EntryPoint { name: name.to_owned(), entry: 0, wave_size, descriptor, metadata }], target)
    }
}

/// The `.amdgpu_metadata` block for these kernels, or nothing if none of them has metadata.
pub(crate) fn metadata_block(kernels: &[EntryPoint], target: &Target) -> String {
    let records: String = kernels.iter().filter_map(kernel_yaml).collect();
    if records.is_empty() {
        return records;
    }
    let formats = kernels.iter().filter_map(|kernel| kernel.metadata.as_ref()).map(|metadata| &metadata.printf_formats);
    let formats = formats.max_by_key(|formats| formats.len()).into_iter().flatten();
    let formats: String = formats.map(|format| format!("  - {}\n", string(format))).collect();
    let printf = if formats.is_empty() { formats } else { format!("amdhsa.printf:\n{formats}") };
    let rest = format!("{printf}amdhsa.target: {}\namdhsa.version: [1, 2]", target.id());
    format!("\t.amdgpu_metadata\n---\namdhsa.kernels:\n{records}{rest}\n...\n\t.end_amdgpu_metadata\n")
}

fn kernel_yaml(kernel: &EntryPoint) -> Option<String> {
    let (descriptor, metadata) = (kernel.descriptor.as_ref()?, kernel.metadata.as_ref()?);
    let mut lines = vec![
        format!(".name: {}", string(&kernel.name)),
        format!(".symbol: {}", string(&format!("{}.kd", kernel.name))),
        format!(".group_segment_fixed_size: {}", descriptor.lds_bytes),
        format!(".private_segment_fixed_size: {}", descriptor.scratch_bytes),
        format!(".uses_dynamic_stack: {}", descriptor.dynamic_stack),
        format!(".kernarg_segment_size: {}", metadata.kernarg_bytes),
        ".kernarg_segment_align: 8".to_owned(),
        format!(".wavefront_size: {}", kernel.wave_size.lanes()),
        format!(".sgpr_count: {}", descriptor.sgprs),
        format!(".vgpr_count: {}", descriptor.vgprs),
        format!(".max_flat_workgroup_size: {}", metadata.max_block.unwrap_or(0)),
    ];
    lines.extend((metadata.spilled_vgprs > 0).then(|| format!(".vgpr_spill_count: {}", metadata.spilled_vgprs)));
    lines.extend(metadata.required_block.map(|block| format!(".reqd_workgroup_size: {block:?}")));
    let limits = ["x", "y", "z"].into_iter().zip(metadata.max_groups);
    lines.extend(limits.filter_map(|(axis, most)| Some(format!(".max_num_workgroups_{axis}: {}", most?))));
    lines.push(if metadata.arguments.is_empty() { ".args: []" } else { ".args:" }.to_owned());
    lines.extend(metadata.arguments.iter().map(|argument| format!("  - {{ {} }}", argument_yaml(argument))));
    Some(format!("  - {}\n", lines.join("\n    ")))
}

fn argument_yaml(argument: &Argument) -> String {
    let kind = match &argument.kind {
        ArgumentKind::Pointer => format!("global_buffer, {}", promises_yaml(&argument.promises)),
        ArgumentKind::Value => "by_value".to_owned(),
        ArgumentKind::DynamicLds { align } => {
            format!("dynamic_shared_pointer, .address_space: local, .pointee_align: {align}")
        }
        ArgumentKind::Hidden(name) => string(&format!("hidden_{name}")),
        ArgumentKind::Other(name) => string(name),
    };
    let names = [(".name", &argument.name), (".type_name", &argument.type_name)];
    let names: String =
        names.iter().filter_map(|(key, name)| Some(format!("{key}: {}, ", string(name.as_ref()?)))).collect();
    format!("{names}.offset: {}, .size: {}, .value_kind: {kind}", argument.offset, argument.size)
}

fn promises_yaml(promises: &Promises) -> String {
    let keys = [
        (".address_space", Some(if promises.is_in_constant_memory { "constant" } else { "global" })),
        (".is_restrict", promises.is_restrict.then_some("true")),
        (".is_const", promises.is_const.then_some("true")),
        (".access", promises.access.map(PointerAccess::name)),
        (".actual_access", promises.actual_access.map(PointerAccess::name)),
    ];
    let present: Vec<String> = keys.iter().filter_map(|&(key, value)| Some(format!("{key}: {}", value?))).collect();
    present.join(", ")
}

/// A YAML scalar that stays a string. LLVM reads even a quoted `n` as false unless it has a tag.
fn string(text: &str) -> String {
    let is_word = text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let reserved = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"];
    let starts_as_name = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if is_word && starts_as_name && !reserved.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return text.to_owned();
    }
    let escape =
        |c: char| if c.is_control() || "\"\\;#".contains(c) { format!("\\x{:02x}", c as u32) } else { c.into() };
    format!("!str \"{}\"", text.chars().map(escape).collect::<String>())
}
