//! Faults that lie in how a back end handles a type, and so show with almost any operation on it.
//!
//! Each such operation would get a row of its own. So the plainest use of each awkward type of a reduced function is
//! tried, and if that goes wrong too, the type is the cause.

use wavesim_llvm::ir::{Function, ScalarType, Type};
use wavesim_toolchain::reduce::Specimen;

/// A value that a back end has to split or to widen.
pub(super) struct Awkward<'a> {
    ty: &'a Type,
    is_uniform: bool,
}

impl<'a> Awkward<'a> {
    /// The parameters and the results in a function that are of such types.
    pub fn all_in(function: &'a Function) -> impl Iterator<Item = Awkward<'a>> {
        let parameters = function.parameters.iter().map(|parameter| Awkward {
            ty: &parameter.ty,
            is_uniform: function.is_kernel() || parameter.attributes.has("inreg"),
        });
        let results = function.instructions().map(|instruction| Awkward { ty: &instruction.ty, is_uniform: false });
        parameters.chain(results).filter(|value| value.class().is_some())
    }

    /// The feature that it shares with the types that are handled alike.
    pub fn class(&self) -> Option<String> {
        let size = match self.ty.element()?.bits() {
            bits if bits.is_power_of_two() && (bits == 1 || bits >= 8) => bits.to_string(),
            ..=32 => "under 32".into(),
            33..64 => "33 to 63".into(),
            _ => "over 64".into(),
        };
        let uniform = if self.is_uniform { "uniform " } else { "" };
        match self.ty {
            Type::Vector(..) => Some(format!("{uniform}vector of {size} bits")),
            _ => size.contains(' ').then(|| format!("{uniform}integer of {size} bits")),
        }
    }

    /// A function that takes such a value, and only takes it apart or extends it.
    pub fn plainest_use(&self, name: &str) -> Specimen {
        let (ty, attribute) = (self.ty, if self.is_uniform { " inreg" } else { "" });
        let (result, body) = match *ty {
            Type::Vector(count, element) => {
                let whole = Type::Vector(count, ScalarType::Int(element.bits()));
                let result = Type::Vector(count, ScalarType::Int((element.bits() + 1).next_power_of_two().max(32)));
                let body =
                    format!("%bits = bitcast {ty} %value to {whole}\n  %result = zext {whole} %bits to {result}");
                (result, body)
            }
            _ => {
                let result = Type::int(ty.element().map_or(0, ScalarType::bits).next_multiple_of(32));
                let body = format!("%result = sext {ty} %value to {result}");
                (result, body)
            }
        };
        let definition =
            format!("define {result} @{name}({ty}{attribute} %value) {{\n  {body}\n  ret {result} %result\n}}");
        Specimen { name: name.into(), definition, context: Vec::new() }
    }
}
