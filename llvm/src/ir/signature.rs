//! What the IR declares about a function: its parameters, its attributes and the metadata attached to it.

use wavesim_isa::{Argument, ArgumentKind, Promises, WaveSize};

use super::{Function, Module, Parameter, ScalarType, Type};

/// A view of the `define` or `declare` of one function.
pub struct Signature<'a> {
    pub(super) function: &'a Function,
    pub is_kernel: bool,
}

impl<'a> Signature<'a> {
    pub fn find(ir: &'a Module, name: &str) -> Option<Signature<'a>> {
        ir.function(name).map(Signature::of)
    }

    pub fn of(function: &'a Function) -> Signature<'a> {
        Signature { function, is_kernel: function.is_kernel() }
    }

    /// A `declare` that can stand in for this function's definition.
    pub fn as_declare(&self) -> String {
        format!("declare {}", self.function.prototype)
    }

    /// The value of a string attribute. It is empty for an attribute that is present but has no value.
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.function.attributes.text(key)
    }

    /// Whether its attributes let it write memory, or leave that open.
    pub fn may_write_memory(&self) -> bool {
        let only_reads = ["readnone", "readonly"].iter().any(|name| self.function.attributes.has(name));
        !only_reads && self.attribute("memory").is_none_or(|effects| effects.contains("write"))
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

    /// The workgroup size from OpenCL's `reqd_work_group_size`.
    pub fn required_block(&self) -> Option<[u32; 3]> {
        let sizes = self.function.attached("reqd_work_group_size")?.iter();
        sizes.map(|size| size.bits()?.try_into().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The most workgroups along each axis, where an attribute limits them.
    pub fn max_groups(&self) -> [Option<u32>; 3] {
        let limits = self.numbers("amdgpu-max-num-workgroups");
        [0, 1, 2].map(|axis| limits.get(axis).copied().filter(|&most| most > 0))
    }

    /// Whether metadata on the body's accesses lets LLVM take some of them to be apart, in a way that the parameters do
    /// not show. OpenCL lists the types that its `!tbaa` goes by.
    pub(super) fn has_alias_metadata(&self) -> bool {
        let has = |kind| self.function.instructions().any(|instruction| instruction.attached(kind).is_some());
        has("noalias") || has("invariant.load") || has("tbaa") && self.function.attached("kernel_arg_type").is_none()
    }

    /// A kernel's explicit arguments, with their offsets in the kernarg segment. Returns `None` if a type is not
    /// understood.
    pub fn arguments(&self) -> Option<Vec<Argument>> {
        let listed = |kind: &str, at: usize| self.function.attached(kind)?.get(at)?.text();
        let (mut end, has_alias_metadata) = (0_u32, self.has_alias_metadata());
        let argument = |(at, parameter): (usize, &Parameter)| {
            let by_reference = parameter.attributes.ty("byref");
            let stated = parameter.attributes.number("align");
            let (size, natural) = by_reference.unwrap_or(&parameter.ty).layout()?;
            let align = stated.filter(|_| by_reference.is_some()).unwrap_or(natural);
            let (offset, size) = (end.checked_next_multiple_of(align.try_into().ok()?)?, size.try_into().ok()?);
            end = offset.checked_add(size)?;
            let (kind, float) = match parameter.ty {
                _ if by_reference.is_some() => (ArgumentKind::Value, None),
                Type::Scalar(ScalarType::LDS_POINTER) => {
                    (ArgumentKind::DynamicLds { align: stated.unwrap_or(1).try_into().ok()? }, None)
                }
                Type::Scalar(ScalarType::Pointer(_)) => (ArgumentKind::Pointer, None),
                Type::Scalar(float @ (ScalarType::Half | ScalarType::Float | ScalarType::Double)) => {
                    (ArgumentKind::Value, Some(float.to_string()))
                }
                _ => (ArgumentKind::Value, None),
            };
            let in_ir = Some(parameter.name.as_str()).filter(|name| name.parse::<u32>().is_err());
            let name = listed("kernel_arg_name", at).or(in_ir).map(Into::into);
            let type_name = listed("kernel_arg_type", at).map(Into::into).or(float);
            let promises = Promises {
                is_restrict: has_alias_metadata || parameter.attributes.has("noalias"),
                is_in_constant_memory: parameter.ty == Type::Scalar(ScalarType::Pointer(4)),
                align: stated.and_then(|align| align.try_into().ok()),
                ..Promises::default()
            };
            let promises = if kind == ArgumentKind::Pointer { promises } else { Promises::default() };
            Some(Argument { name, type_name, offset, size, kind, promises })
        };
        self.function.parameters.iter().enumerate().map(argument).collect()
    }
}
