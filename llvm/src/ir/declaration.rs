//! Reads the types and attributes that decide where a function's arguments and results are passed.

use std::ops::Range;

use wavesim_isa::ImplicitInput;
use wavesim_isa::signature::{Convention, Declaration, Extension, Parameter, Passing};

use super::Signature;
use super::types::{Types, leading_type};
use crate::text::{inside, outermost, split_list};

/// Each implicit input, and the `amdgpu-no-*` attributes that a function needs all of to waive it.
const WAIVERS: [(ImplicitInput, &[&str]); 9] = [
    (ImplicitInput::DispatchPtr, &["dispatch-ptr"]),
    (ImplicitInput::QueuePtr, &["queue-ptr"]),
    (ImplicitInput::ImplicitArgPtr, &["implicitarg-ptr"]),
    (ImplicitInput::DispatchId, &["dispatch-id"]),
    (ImplicitInput::WorkgroupIdX, &["workgroup-id-x", "cluster-id-x"]),
    (ImplicitInput::WorkgroupIdY, &["workgroup-id-y", "cluster-id-y"]),
    (ImplicitInput::WorkgroupIdZ, &["workgroup-id-z", "cluster-id-z"]),
    (ImplicitInput::LdsKernelId, &["lds-kernel-id"]),
    (ImplicitInput::WorkitemIds, &["workitem-id-x", "workitem-id-y", "workitem-id-z"]),
];

/// The largest alignment that is accepted, in bytes.
const LARGEST_ALIGNMENT: u32 = 1 << 16;

impl Signature<'_> {
    /// Returns `None` for a kernel, and if the calling convention or a type is not understood.
    pub fn declaration(&self) -> Option<Declaration> {
        let types = Types::new(self.ir);
        let head = words(self.head);
        // The result's type is the last thing before the name.
        let type_words = 1 + head.iter().rev().take_while(|word| word.starts_with("addrspace(")).count();
        let (attributes, ty) = head.split_at(head.len().checked_sub(type_words)?);
        let result = parameter(&types, "the result".into(), &ty.join(" "), attributes)?;

        let (mut unnamed, has_alias_metadata) = (0.., self.has_alias_metadata());
        let parameters = split_list(self.parameters).into_iter().filter(|text| *text != "...").map(|text| {
            let (ty, rest) = leading_type(text);
            let attributes = words(rest);
            let given = attributes.last().filter(|word| word.starts_with('%'));
            let number = given.is_none_or(|name| name[1..].parse::<u32>().is_ok()).then(|| unnamed.next()).flatten();
            let name = given.map_or_else(|| format!("%{}", number.unwrap_or(0)), |name| (*name).to_owned());
            let (is_used, as_index) = (mentions(self.body, &name), index_range(self.body, &name));
            let declared = parameter(&types, name, ty, &attributes)?;
            let is_restrict = declared.is_restrict || has_alias_metadata;
            Some(Parameter { is_used, is_restrict, range: declared.range.clone().or(as_index), ..declared })
        });
        let is_waived =
            |names: &[&str]| names.iter().all(|name| self.attribute(&format!("amdgpu-no-{name}")).is_some());
        let reserved = self.attribute("InitialPSInputAddr").and_then(|number| match number.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => number.parse().ok(),
        });
        Some(Declaration {
            convention: self.convention()?,
            parameters: parameters.collect::<Option<_>>()?,
            result,
            waived_inputs: WAIVERS.iter().filter(|(_, names)| is_waived(names)).map(|&(input, _)| input).collect(),
            reserved_pixel_inputs: reserved.unwrap_or(0),
            compiled_pixel_inputs: None,
        })
    }

    /// Returns `None` for a kernel, and for a convention that is not understood.
    pub fn convention(&self) -> Option<Convention> {
        let is_convention = |word: &&str| word.starts_with("amdgpu_") || word.starts_with("cc") || word.ends_with("cc");
        match words(self.head).into_iter().find(|word| is_convention(word) && !word.starts_with('%')) {
            _ if self.is_kernel => None,
            None | Some("ccc" | "fastcc" | "coldcc") => Some(Convention::Default),
            Some("amdgpu_gfx") => Some(Convention::Gfx),
            Some("amdgpu_ps") => Some(Convention::PixelShader),
            Some("amdgpu_cs" | "amdgpu_vs" | "amdgpu_gs" | "amdgpu_hs" | "amdgpu_es" | "amdgpu_ls") => {
                Some(Convention::Shader)
            }
            Some(_) => None,
        }
    }

    /// Whether the body takes `poison` or `undef` for a pointer, so that the compiler may use any address there.
    pub fn has_undefined_pointer(&self) -> bool {
        let is_debug_info = |line: &str| line.contains("#dbg_") || line.contains("@llvm.dbg.");
        self.body.lines().filter(|line| !is_debug_info(line)).any(|line| {
            let words: Vec<&str> = line.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
            (0..words.len()).any(|at| matches!(words[at], "poison" | "undef") && ends_with_pointer_type(&words[..at]))
        })
    }
}

/// Splits at the white space that is outside quotes and brackets.
fn words(text: &str) -> Vec<&str> {
    let spaces = outermost(text).filter(|&(_, c)| c.is_ascii_whitespace()).map(|(at, _)| at);
    let mut start = 0;
    let pieces = spaces.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end + 1)..end]);
    pieces.filter(|word| !word.is_empty()).collect()
}

fn parameter(types: &Types, name: String, ty: &str, attributes: &[&str]) -> Option<Parameter> {
    let mut parameter = Parameter { name, ty: types.data_type(ty)?, ..Parameter::default() };
    for (at, &attribute) in attributes.iter().enumerate() {
        let (key, operand) = attribute.split_at(attribute.find('(').unwrap_or(attribute.len()));
        match key {
            "inreg" => parameter.in_reg = true,
            "noalias" => parameter.is_restrict = true,
            "zeroext" => parameter.extension = Some(Extension::Zero),
            "signext" => parameter.extension = Some(Extension::Sign),
            "byval" => parameter.passing = Passing::Copy(types.data_type(inside(operand)?)?),
            "sret" | "byref" => parameter.passing = Passing::Reference(types.data_type(inside(operand)?)?),
            "range" => parameter.range = inside(operand).and_then(declared_range),
            "align" => {
                let align: u32 = inside(operand).or(attributes.get(at + 1).copied())?.parse().ok()?;
                parameter.align = Some(Some(align).filter(|&n| n.is_power_of_two() && n <= LARGEST_ALIGNMENT)?);
            }
            _ => {}
        }
    }
    Some(parameter)
}

/// Reads the operand of a `range` attribute, such as `i8 -1, 9`. A range that wraps around ends above the type's
/// largest value.
fn declared_range(operand: &str) -> Option<Range<i128>> {
    let [ty, start, end] = operand.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] else {
        return None;
    };
    let bits = ty.strip_prefix('i')?.parse::<u32>().ok().filter(|&bits| bits <= 64)?;
    let (start, end): (i128, i128) = (start.parse::<i64>().ok()?.into(), end.parse::<i64>().ok()?.into());
    Some(start..start + (end - start).rem_euclid(1 << bits)).filter(|range| !range.is_empty())
}

/// The values that give no poison, if this name is used only as the index of a vector or the amount of a shift.
fn index_range(body: &str, name: &str) -> Option<Range<i128>> {
    let limit = |line: &str| {
        let rest = line.trim_end().strip_suffix(name).filter(|rest| !mentions(rest, name))?;
        let mut words = rest.split_once(" = ")?.1.split([' ', '<', '>']).filter(|word| !word.is_empty());
        let number = match words.next()? {
            "extractelement" | "insertelement" => words.next()?,
            "shl" | "lshr" | "ashr" => words.find_map(|word| word.strip_prefix('i'))?,
            _ => return None,
        };
        number.parse::<i128>().ok().filter(|&limit| limit > 0)
    };
    let limits: Option<Vec<i128>> = body.lines().filter(|line| mentions(line, name)).map(limit).collect();
    Some(0..limits?.into_iter().max()?)
}

fn ends_with_pointer_type(words: &[&str]) -> bool {
    matches!(words, [.., "ptr"] | [.., "ptr", "addrspace", _]) || words.last().is_some_and(|word| word.ends_with('*'))
}

/// Whether `body` has this name as a whole word.
fn mentions(body: &str, name: &str) -> bool {
    let continues_name = |c: char| c.is_ascii_alphanumeric() || "-$._".contains(c);
    body.match_indices(name).any(|(at, _)| !body[at + name.len()..].starts_with(continues_name))
}
