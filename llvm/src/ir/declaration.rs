//! Reads the types and attributes that decide where a function's arguments and results are passed.

use std::ops::Range;

use wavesim_isa::ImplicitInput;
use wavesim_isa::signature::{Convention, Declaration, Extension, Parameter, Passing};

use super::{Attributes, BinaryOp, Instruction, LocalId, Opcode, Operand, Signature, Type};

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
        let result = parameter("the result".into(), &self.function.result, &self.function.prefix)?;
        let has_alias_metadata = self.has_alias_metadata();
        let parameters = self.function.parameters.iter().enumerate().map(|(at, own)| {
            let declared = parameter(format!("%{}", own.name), &own.ty, &own.attributes)?;
            let range = declared.range.clone().or_else(|| self.index_range(LocalId(at)));
            let is_restrict = declared.is_restrict || has_alias_metadata;
            Some(Parameter { is_used: own.is_used, is_restrict, range, ..declared })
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
        match self.function.prefix.names().find(is_convention) {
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

    /// The values that give no poison, if a parameter is used only as the index of a vector or the amount of a shift.
    fn index_range(&self, parameter: LocalId) -> Option<Range<i128>> {
        let is_it = |operand: &Operand| operand.local() == Some(parameter);
        let limit = |instruction: &Instruction| {
            let (_, others) = instruction.operands.split_last().filter(|(last, _)| is_it(last))?;
            match (&instruction.opcode, &others.first().filter(|_| !others.iter().any(is_it))?.ty) {
                (Opcode::ExtractElement | Opcode::InsertElement, &Type::Vector(count, _)) => Some(count),
                (Opcode::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), ty) => Some(ty.element()?.bits()),
                _ => None,
            }
        };
        let users = self.function.instructions().filter(|instruction| instruction.uses().any(is_it));
        Some(0..users.map(limit).collect::<Option<Vec<u32>>>()?.into_iter().max()?.into())
    }
}

fn parameter(name: String, ty: &Type, attributes: &Attributes) -> Option<Parameter> {
    let passing = match (attributes.get("byval"), attributes.get("sret").or(attributes.get("byref"))) {
        (Some(_), _) => Passing::Copy(attributes.ty("byval")?.data_type()?),
        (_, Some(_)) => Passing::Reference(attributes.ty("sret").or(attributes.ty("byref"))?.data_type()?),
        _ => Passing::Direct,
    };
    let align = match attributes.text("align") {
        Some(text) => Some(text.parse().ok().filter(|&n: &u32| n.is_power_of_two() && n <= LARGEST_ALIGNMENT)?),
        None => None,
    };
    let extensions = [("zeroext", Extension::Zero), ("signext", Extension::Sign)];
    Some(Parameter {
        name,
        ty: ty.data_type()?,
        in_reg: attributes.has("inreg"),
        extension: extensions.into_iter().find_map(|(name, extension)| attributes.has(name).then_some(extension)),
        passing,
        align,
        range: attributes.range().and_then(declared_range),
        is_used: false,
        is_restrict: attributes.has("noalias"),
    })
}

/// The values that a `range` attribute allows, from a signed start. A range that wraps around ends above the type's
/// largest value.
fn declared_range([start, end]: &[Operand; 2]) -> Option<Range<i128>> {
    let unused = 64_u32.checked_sub(start.ty.element()?.bits())?;
    let (start, end) = (i128::from((start.bits()? << unused) as i64 >> unused), i128::from(end.bits()?));
    Some(start..start + (end - start).rem_euclid(1 << (64 - unused))).filter(|range| !range.is_empty())
}
