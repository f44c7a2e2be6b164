//! What attributes and metadata promise of a value. One that breaks a promise is poison.

use wavesim_llvm::ir::{Attributes, Instruction, Operand, Type, Value as Constant};

use super::float::is_in_class;
use crate::outcome::{Result, Stop};
use crate::value::{Bits, Format, Scalar, Value, scalar_types};

/// The words of `nofpclass`, each with its classes of `llvm.is.fpclass`.
const CLASSES: [(&str, u64); 16] = [
    ("all", 0x3ff),
    ("nan", 3),
    ("snan", 1),
    ("qnan", 2),
    ("inf", 0x204),
    ("ninf", 4),
    ("pinf", 0x200),
    ("norm", 0x108),
    ("nnorm", 8),
    ("pnorm", 0x100),
    ("sub", 0x90),
    ("nsub", 0x10),
    ("psub", 0x80),
    ("zero", 0x60),
    ("nzero", 0x20),
    ("pzero", 0x40),
];

#[derive(Default)]
pub(crate) struct Promises<'a> {
    /// Pairs of a first value and the one after the last.
    ranges: &'a [Operand],
    excluded_classes: u64,
    align: u64,
    is_nonnull: bool,
    is_defined: bool,
}

impl<'a> Promises<'a> {
    /// Those of a parameter, an argument or a result.
    pub fn of(attributes: &'a Attributes) -> Self {
        let class = |word: &str| CLASSES.iter().find(|(name, _)| *name == word).map(|&(_, classes)| classes);
        let words = attributes.text("nofpclass").unwrap_or_default().split(' ');
        Promises {
            ranges: attributes.range().map_or(&[], |bounds| bounds),
            excluded_classes: words.filter_map(|word| class(word).or(word.parse().ok())).fold(0, |all, one| all | one),
            align: attributes.number("align").unwrap_or(0),
            is_nonnull: attributes.has("nonnull"),
            is_defined: attributes.has("noundef"),
        }
    }

    /// Those of the metadata on a load or a call.
    pub fn attached_to(instruction: &'a Instruction) -> Self {
        let number = |kind| instruction.attached(kind).and_then(|items| items.first()?.bits()).unwrap_or(0);
        Promises {
            ranges: instruction.attached("range").unwrap_or_default(),
            excluded_classes: number("nofpclass"),
            align: number("align"),
            is_nonnull: instruction.attached("nonnull").is_some(),
            is_defined: instruction.attached("noundef").is_some(),
        }
    }

    pub fn hold(&self, ty: &Type, mut value: Value) -> Result<Value> {
        if !self.ranges.is_empty() || self.excluded_classes != 0 || self.align > 1 || self.is_nonnull {
            for (scalar, ty) in value.iter_mut().zip(scalar_types(ty)) {
                if self.is_broken_by(scalar, Format::of(ty)) {
                    *scalar = Scalar::Poison;
                }
            }
        }
        if self.is_defined && value.contains(&Scalar::Poison) {
            return Err(Stop::undefined("has poison for a value that is `noundef`"));
        }
        Ok(value)
    }

    /// Of a value that is left open, the promise is taken on trust.
    fn is_broken_by(&self, scalar: &Scalar, format: Option<Format>) -> bool {
        if let Some(format) = format {
            return is_in_class(format, scalar, self.excluded_classes).to_u64() != Some(0);
        }
        let Some(value) = scalar.bits().as_ref().and_then(Bits::exact).cloned() else { return false };
        let is_within = |bounds: &[Operand; 2]| match bounds.each_ref().map(|bound| &bound.value) {
            [Constant::Bits(start), Constant::Bits(end)] if start <= end => (start..end).contains(&&value),
            [Constant::Bits(start), Constant::Bits(end)] => !(end..start).contains(&&value),
            _ => true,
        };
        match value.trailing_zeros() {
            _ if !self.ranges.is_empty() => !self.ranges.as_chunks().0.iter().any(is_within),
            None => self.is_nonnull,
            Some(zeros) => self.align > 1 && zeros < self.align.ilog2().into(),
        }
    }
}
