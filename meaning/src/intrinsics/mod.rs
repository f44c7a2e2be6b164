//! The intrinsics, by the names that they have without `llvm.` and without their types.

mod amdgcn;
pub(crate) mod buffers;
pub(crate) mod cross_lane;
mod floats;
mod integers;
pub(crate) mod launch;

use smallvec::{SmallVec, smallvec};
use wavesim_llvm::ir::{AtomicOp, BinaryOp, Flags, FloatOp, Instruction, ScalarType};

use crate::operations::{Rules, element, float, integer};
use crate::outcome::{Result, Stop};
use crate::value::{Format, Scalar, Value, mask, scalar_types};

/// A call of an intrinsic.
#[derive(Clone, Copy)]
pub(crate) struct Intrinsic<'a> {
    pub name: &'a str,
    pub instruction: &'a Instruction,
    pub rules: Rules,
}

/// Strips `llvm.` and the types from the name of an intrinsic. Returns `None` for any other function.
pub fn stem(callee: &str) -> Option<&str> {
    let is_type = |word: &str| {
        let numbered = ["v", "i", "f", "bf", "p", "a"].iter().filter_map(|letter| word.strip_prefix(letter));
        word.starts_with("sl_") || numbered.into_iter().any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
    };
    // In the names of these, the next word looks like a type and tells two intrinsics apart.
    let keeps_next = |name: &str| ["amdgcn.mul", "amdgcn.mulhi", "amdgcn.cvt.pk", "amdgcn.cvt.pknorm"].contains(&name);
    let mut name = callee.strip_prefix("llvm.")?;
    while let Some((rest, _)) = name.rsplit_once('.').filter(|&(rest, last)| is_type(last) && !keeps_next(rest)) {
        name = rest;
    }
    Some(name)
}

/// Whether an intrinsic changes no value, and returns nothing that is known.
pub(crate) fn has_no_effect(name: &str) -> bool {
    const NAMES: &str = "donothing sideeffect fake.use prefetch invariant.start invariant.end stacksave stackrestore \
        experimental.noalias.scope.decl experimental.convergence.entry experimental.convergence.anchor \
        experimental.convergence.loop readcyclecounter readsteadycounter amdgcn.s.barrier amdgcn.s.waitcnt \
        amdgcn.s.sleep amdgcn.s.nop amdgcn.s.setprio amdgcn.s.incperflevel amdgcn.s.decperflevel amdgcn.s.dcache.inv \
        amdgcn.sched.barrier amdgcn.sched.group.barrier amdgcn.iglp.opt amdgcn.s.getpc amdgcn.groupstaticsize \
        amdgcn.end.cf";
    name.starts_with("dbg.") || NAMES.split(' ').any(|known| known == name)
}

impl Intrinsic<'_> {
    pub fn unknown(&self) -> Stop {
        Stop::unknown(format_args!("`llvm.{}`", self.name))
    }

    /// Whether it returns only channels of an image, which its first operand selects. With none selected, no image is read.
    fn reads_image(&self) -> bool {
        let kind = self.name.strip_prefix("amdgcn.image.").and_then(|name| name.split('.').next());
        matches!(kind, Some("load" | "sample" | "getlod" | "getresinfo")) && self.instruction.ty.element().is_some()
    }

    /// The type of an operand, or of its elements.
    fn operand_type(&self, at: usize) -> Option<ScalarType> {
        self.instruction.operands.get(at)?.ty.element()
    }

    /// Evaluates an intrinsic whose result follows from the operands of one lane.
    pub fn evaluate(&self, operands: &[&Value]) -> Result<Value> {
        let result = match (self.name, operands) {
            ("assume", [condition]) if condition[..] == [Scalar::bool(false)] || condition[..] == [Scalar::Poison] => {
                return Err(Stop::undefined("assumes what does not hold"));
            }
            ("assume", _) => Some(Value::new()),
            (_, [mask, ..]) if self.reads_image() && mask[..] == [Scalar::new(32, 0u8)] => {
                Some(smallvec![Scalar::Poison; self.instruction.ty.scalar_count() as usize])
            }
            ("expect" | "expect.with.probability" | "ssa.copy" | "arithmetic.fence", [value, ..])
            | ("launder.invariant.group" | "strip.invariant.group", [value]) => Some((*value).clone()),
            _ => {
                match self.name.strip_prefix("vector.reduce.").or(self.name.strip_prefix("experimental.vector.reduce."))
                {
                    Some(name) => Intrinsic { name, ..*self }.reduce(operands).map(|scalar| smallvec![scalar]),
                    None => amdgcn::on_vectors(self, operands).or_else(|| self.on_elements(operands)),
                }
            }
        };
        result.ok_or_else(|| self.unknown())
    }

    /// An intrinsic that returns a struct gives one scalar for each of its fields from each element.
    fn on_elements(&self, operands: &[&Value]) -> Option<Value> {
        let values: SmallVec<[&Value; 4]> = operands.iter().copied().filter(|value| !value.is_empty()).collect();
        let count = values.iter().map(|value| value.len()).max()?;
        // One that returns nothing is called for an effect, which is not known.
        let types = Some(scalar_types(&self.instruction.ty)).filter(|types| !types.is_empty())?;
        if values.iter().any(|value| ![1, count].contains(&value.len())) || !types.len().is_multiple_of(count) {
            return None;
        }
        let scalar = |(at, &ty): (usize, &ScalarType)| {
            let scalars: SmallVec<[&Scalar; 4]> = values.iter().map(|value| element(value, at % count)).collect();
            self.on_scalars(&scalars, ty, at / count)
        };
        if let [only] = &types[..] {
            return Some(Value::from_buf([scalar((0, only))?]));
        }
        types.iter().enumerate().map(scalar).collect()
    }

    /// Field `field` of the result, which has the type `ty`.
    fn on_scalars(&self, operands: &[&Scalar], ty: ScalarType, field: usize) -> Option<Scalar> {
        match (self.name.strip_prefix("amdgcn."), Format::of(self.operand_type(0)?)) {
            (Some(name), Some(format)) => amdgcn::on_floats(Intrinsic { name, ..*self }, format, operands, ty),
            (Some(name), None) => amdgcn::on_integers(name, operands, ty.bits()),
            (None, Some(format)) => floats::evaluate(self, format, operands, ty, field),
            (None, None) if self.name == "convert.from.fp16" => {
                floats::evaluate(self, Format::Half, operands, ty, field)
            }
            (None, None) => integers::evaluate(self.name, operands, ty.bits(), field),
        }
    }

    /// `vector.reduce`, whose name is that of the operation.
    fn reduce(&self, operands: &[&Value]) -> Option<Scalar> {
        let ty = self.instruction.ty.element()?;
        let name = match self.name {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "fminimum" => "minimum",
            "fmaximum" => "maximum",
            other => other,
        };
        let combine = |sum: Scalar, next: &Scalar| match (BinaryOp::from_keyword(name), FloatOp::from_keyword(name)) {
            (Some(op), _) => integer::binary(op, Flags::empty(), &sum, next).ok(),
            (_, Some(op)) => Some(float::binary(op, self.rules, Format::of(ty)?, [&sum, next])),
            _ => Intrinsic { name, ..*self }.on_scalars(&[&sum, next], ty, 0),
        };
        let mut scalars = operands.iter().flat_map(|value| value.iter());
        let first = scalars.next()?.clone();
        scalars.try_fold(first, combine)
    }
}

/// Whether several updates of this kind leave the same value in any order.
pub(crate) fn commutes(op: AtomicOp) -> bool {
    use AtomicOp::*;
    matches!(op, Add | Sub | And | Or | Xor | Max | Min | UMax | UMin)
}

/// The value that `atomicrmw` stores.
pub(crate) fn atomic(op: AtomicOp, rules: Rules, ty: ScalarType, old: &Scalar, operand: &Scalar) -> Result<Scalar> {
    use AtomicOp::*;
    let (operands, width) = ([old, operand], ty.bits());
    let binary = |op, a, b| integer::binary(op, Flags::empty(), a, b);
    let result = match (op, Format::of(ty), BinaryOp::from_keyword(op.keyword())) {
        (Xchg, ..) => Some(operand.clone()),
        (_, None, Some(op)) => Some(binary(op, old, operand)?),
        (Nand, None, _) => {
            Some(binary(BinaryOp::Xor, &binary(BinaryOp::And, old, operand)?, &Scalar::new(width, mask(width)))?)
        }
        (Max, None, _) => integers::evaluate("smax", &operands, width, 0),
        (Min, None, _) => integers::evaluate("smin", &operands, width, 0),
        (USubSat, None, _) => integers::evaluate("usub.sat", &operands, width, 0),
        (_, None, _) => integers::evaluate(op.keyword(), &operands, width, 0),
        (FAdd, Some(format), _) => Some(float::binary(FloatOp::Add, rules, format, operands)),
        (FSub, Some(format), _) => Some(float::binary(FloatOp::Sub, rules, format, operands)),
        (FMax, Some(format), _) => floats::extremum("maxnum", rules, format, operands),
        (FMin, Some(format), _) => floats::extremum("minnum", rules, format, operands),
        (_, Some(format), _) => floats::extremum(&op.keyword()[1..], rules, format, operands),
    };
    result.ok_or_else(|| Stop::unknown(format_args!("`atomicrmw {}` on {ty}", op.keyword())))
}
