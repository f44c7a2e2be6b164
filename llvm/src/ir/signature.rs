//! What the IR declares about a function: its parameters, its attributes and the metadata attached to it.

use wavesim_isa::{Argument, ArgumentKind, Promises, WaveSize};

use super::Module;
use super::module::Function;
use super::types::{Types, leading_type};
use crate::text::{inside, outermost, split_list};

/// A view of the `define` or `declare` of one function.
pub struct Signature<'a> {
    pub(super) ir: &'a Module,
    /// The text before the name, which ends with the result's type.
    pub(super) head: &'a str,
    pub(super) parameters: &'a str,
    pub(super) body: &'a str,
    /// The text after the parameter list, which holds inline attributes and metadata attachments.
    tail: &'a str,
    /// The contents of the attribute group, such as `#0`, that the function refers to.
    group: &'a str,
    pub is_kernel: bool,
}

impl<'a> Signature<'a> {
    pub fn find(ir: &'a Module, name: &str) -> Option<Signature<'a>> {
        let Function { head, rest, body, .. } = ir.function(name)?;
        let end = outermost(rest).nth(1).map_or(rest.len(), |(at, _)| at);
        let (parameters, tail) = (rest.get(1..end - 1)?, &rest[end..]);
        let reference = tail.split_whitespace().find(|word| word.starts_with('#'));
        let group = reference.and_then(|number| ir.definition(&format!("attributes {number}"))).unwrap_or("");
        Some(Signature { ir, head, parameters, body, tail, group, is_kernel: head.contains("_kernel ") })
    }

    /// A `declare` that can stand in for this function's definition.
    pub fn as_declare(&self, name: &str) -> String {
        let is_linkage = |word: &&str| {
            ["internal", "private", "weak", "linkonce", "available_"].iter().any(|start| word.starts_with(start))
        };
        let head: Vec<&str> = self.head.split_whitespace().filter(|word| !is_linkage(word)).collect();
        format!("declare {} @\"{name}\"({})", head.join(" "), self.parameters)
    }

    /// The value of a string attribute. It is empty for an attribute that is present but has no value.
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        let quoted = format!("\"{key}\"");
        let (_, rest) = self.tail.split_once(&quoted).or_else(|| self.group.split_once(&quoted))?;
        Some(rest.strip_prefix("=\"").and_then(|value| value.split('"').next()).unwrap_or(""))
    }

    /// Whether its attributes let it write memory, or leave that open.
    pub fn may_write_memory(&self) -> bool {
        let attributes = format!("{} {}", self.tail, self.group);
        let effects = attributes.split_once("memory(").and_then(|(_, rest)| rest.split(')').next());
        let only_reads = attributes.split_whitespace().any(|word| matches!(word, "readnone" | "readonly"));
        !only_reads && effects.is_none_or(|effects| effects.contains("write"))
    }

    /// The numbers of an attribute such as `"amdgpu-flat-work-group-size"="1,256"`.
    pub fn numbers(&self, key: &str) -> Vec<u32> {
        self.attribute(key).unwrap_or("").split(',').map_while(|number| number.trim().parse().ok()).collect()
    }

    pub fn has_feature(&self, feature: &str) -> bool {
        self.attribute("target-features").is_some_and(|list| list.split(',').any(|item| item == feature))
    }

    /// The wave size that the target features select. As in LLVM, the last one listed wins.
    pub fn wave_size(&self) -> Option<WaveSize> {
        let mut features = self.attribute("target-features")?.rsplit(',');
        features.find_map(|feature| match feature {
            "+wavefrontsize32" => Some(WaveSize::Wave32),
            "+wavefrontsize64" => Some(WaveSize::Wave64),
            _ => None,
        })
    }

    /// The items of the metadata node attached as `!kind`.
    fn attached(&self, kind: &str) -> Vec<&'a str> {
        let mut words = self.tail.split_whitespace().skip_while(|word| word.strip_prefix('!') != Some(kind));
        let node = words.nth(1).and_then(|number| self.ir.definition(number));
        let items = node.and_then(|node| node.strip_prefix("!{")?.strip_suffix('}')).map(split_list);
        items.unwrap_or_default().into_iter().map(|item| item.trim_start_matches('!').trim_matches('"')).collect()
    }

    /// The workgroup size from OpenCL's `reqd_work_group_size`.
    pub fn required_block(&self) -> Option<[u32; 3]> {
        let sizes = self.attached("reqd_work_group_size").into_iter();
        sizes.map(|item| item.rsplit(' ').next()?.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The most workgroups along each axis, where an attribute limits them.
    pub fn max_groups(&self) -> [Option<u32>; 3] {
        let limits = self.numbers("amdgpu-max-num-workgroups");
        [0, 1, 2].map(|axis| limits.get(axis).copied().filter(|&most| most > 0))
    }

    /// Whether metadata on the body's accesses lets LLVM take some of them to be apart, in a way that the parameters do
    /// not show. OpenCL lists the types that its `!tbaa` goes by.
    pub(super) fn has_alias_metadata(&self) -> bool {
        ["!noalias ", "!invariant.load "].iter().any(|kind| self.body.contains(kind))
            || self.body.contains("!tbaa ") && self.attached("kernel_arg_type").is_empty()
    }

    /// A kernel's explicit arguments, with their offsets in the kernarg segment. Returns `None` if a type is not
    /// understood.
    pub fn arguments(&self) -> Option<Vec<Argument>> {
        let (names, type_names) = (self.attached("kernel_arg_name"), self.attached("kernel_arg_type"));
        let (types, mut end) = (Types::new(self.ir), 0u32);
        let has_alias_metadata = self.has_alias_metadata();
        let argument = |(at, text): (usize, &str)| {
            let (ty, rest) = leading_type(text);
            let by_reference = rest.split_once("byref").and_then(|(_, rest)| inside(leading_type(rest).0));
            let stated = rest.split_once("align ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
            let (size, natural) = types.layout(by_reference.unwrap_or(ty), 0)?;
            let offset = end.checked_next_multiple_of(stated.filter(|_| by_reference.is_some()).unwrap_or(natural))?;
            end = offset.checked_add(size)?;
            let kind = match ty {
                _ if by_reference.is_some() || !ty.starts_with("ptr") => ArgumentKind::Value,
                _ if ty.ends_with("(3)") => ArgumentKind::DynamicLds { align: stated.unwrap_or(1) },
                _ => ArgumentKind::Pointer,
            };
            let in_ir = rest.rsplit(' ').next().and_then(|word| word.strip_prefix('%'));
            let name = names.get(at).copied().or(in_ir.filter(|name| name.parse::<u32>().is_err()));
            let type_name =
                type_names.get(at).copied().or(["half", "float", "double"].into_iter().find(|float| *float == ty));
            let (name, type_name) = (name.map(|name| name.trim_matches('"').into()), type_name.map(Into::into));
            let promises = Promises {
                is_restrict: has_alias_metadata || rest.split_whitespace().any(|word| word == "noalias"),
                is_in_constant_memory: ty.ends_with("(4)"),
                align: stated,
                ..Promises::default()
            };
            let promises = if kind == ArgumentKind::Pointer { promises } else { Promises::default() };
            Some(Argument { name, type_name, offset, size, kind, promises })
        };
        split_list(self.parameters).into_iter().enumerate().map(argument).collect()
    }
}
