//! The instructions whose results follow from their operands alone.

pub(crate) mod cast;
pub(crate) mod float;
pub(crate) mod integer;
mod liberties;
pub(crate) mod promises;

use smallvec::smallvec;
use wavesim_llvm::ir::{CastOp, Flags, Instruction, Opcode, ScalarType, Type};

pub use liberties::Liberties;
pub(crate) use liberties::{Accuracy, Rules};

use crate::invocation::ImplicitInputs;
use crate::outcome::{Result, Stop};
use crate::value::{Floats, Format, Scalar, Value, regroup, scalar_types, try_value_from_fn};

/// One element of an operand. A scalar stands for every element.
pub(crate) fn element(value: &Value, index: usize) -> &Scalar {
    &value[if value.len() == 1 { 0 } else { index }]
}

pub(crate) fn element_type(ty: &Type) -> Result<ScalarType> {
    ty.element().ok_or_else(|| Stop::unknown("an operand of this type"))
}

pub(crate) fn format(ty: &Type) -> Result<Format> {
    Format::of(element_type(ty)?).ok_or_else(|| Stop::unknown("a float operation on another type"))
}

/// Evaluates an instruction that neither touches memory nor decides where control goes.
pub(crate) fn evaluate(
    instruction: &Instruction,
    operands: &[&Value],
    rules: Rules,
    implicit: &ImplicitInputs,
) -> Result<Value> {
    let (ty, flags) = (&instruction.ty, instruction.flags);
    let source = instruction.operands.first().map_or(ty, |first| &first.ty);
    let each = |scalar: &dyn Fn(usize) -> Result<Scalar>| try_value_from_fn(ty.scalar_count() as usize, scalar);
    match (&instruction.opcode, operands) {
        (&Opcode::Binary(op), [a, b]) => each(&|at| integer::binary(op, flags, &a[at], &b[at])),
        (&Opcode::Float(op), [a, b]) => each(&|at| Ok(float::binary(op, rules, format(ty)?, [&a[at], &b[at]]))),
        (Opcode::FNeg, [a]) => each(&|at| Ok(float::negate(rules, format(ty)?, &a[at]))),
        (&Opcode::ICmp(predicate), [a, b]) => each(&|at| Ok(integer::compare(predicate, flags, &a[at], &b[at]))),
        (&Opcode::FCmp(predicate), [a, b]) => {
            each(&|at| Ok(float::compare(predicate, rules, format(source)?, [&a[at], &b[at]])))
        }
        (Opcode::Cast(CastOp::Bitcast), [a]) => Ok(regroup(a, element_type(source)?.bits(), element_type(ty)?.bits())),
        (&Opcode::Cast(op), [a]) => {
            let types = [element_type(source)?, element_type(ty)?];
            each(&|at| cast::cast(op, rules, types, &a[at], implicit))
        }
        (Opcode::Select, [condition, a, b]) => {
            let types = scalar_types(ty);
            // LLVM drops a select that puts a constant NaN in the place of another.
            let has_constant = instruction.operands[1..].iter().any(|arm| arm.local().is_none());
            each(&|at| {
                let chosen = select(element(condition, at), [&a[at], &b[at]], types[at]);
                let set = Format::of(types[at]).filter(|_| has_constant).map(|format| Floats::of(format, &chosen));
                Ok(pass_on(rules, types[at], set.filter(|set| set.bounds.is_none()).map_or(chosen, Scalar::from)))
            })
        }
        (Opcode::Freeze, [a]) => {
            let types = scalar_types(ty);
            each(&|at| Ok(if a[at] == Scalar::Poison { Scalar::any(types[at].bits()) } else { a[at].clone() }))
        }
        (Opcode::ExtractElement, [vector, index]) => {
            let ty = element_type(ty)?;
            let chosen = positions(&index[0], vector.len()).into_iter().flatten().map(|at| vector[at].clone());
            Ok(smallvec![chosen.reduce(|all, next| all.join(&next, ty)).unwrap_or(Scalar::Poison)])
        }
        (Opcode::InsertElement, [vector, new, index]) => {
            let (chosen, ty) = (positions(&index[0], vector.len()), element_type(ty)?);
            each(&|at| {
                Ok(match chosen.as_deref() {
                    None => Scalar::Poison,
                    Some(&[only]) if only == at => new[0].clone(),
                    Some(several) if several.contains(&at) => vector[at].join(&new[0], ty),
                    Some(_) => vector[at].clone(),
                })
            })
        }
        (Opcode::ShuffleVector, [a, b, order]) => each(&|at| {
            let index = order[at].to_u64().map_or(usize::MAX, |index| index as usize);
            Ok(a.get(index).or_else(|| b.get(index - a.len())).cloned().unwrap_or(Scalar::Poison))
        }),
        (Opcode::ExtractValue(path), [whole]) => {
            Ok(whole[first_scalar(source, path)..][..ty.scalar_count() as usize].into())
        }
        (Opcode::InsertValue(path), [whole, member]) => {
            let mut whole = (*whole).clone();
            whole[first_scalar(source, path)..][..member.len()].clone_from_slice(member);
            Ok(whole)
        }
        _ => Err(Stop::unknown("this instruction")),
    }
}

pub(crate) fn select(condition: &Scalar, [a, b]: [&Scalar; 2], ty: ScalarType) -> Scalar {
    match (condition, condition.to_u64()) {
        (Scalar::Poison, _) => Scalar::Poison,
        (_, Some(0)) => b.clone(),
        (_, Some(_)) => a.clone(),
        (_, None) => a.join(b, ty),
    }
}

/// A value that `select`, `phi` or a call hands on. Their fast-math flags apply to it.
pub(crate) fn pass_on(rules: Rules, ty: ScalarType, value: Scalar) -> Scalar {
    match Format::of(ty) {
        Some(format) if rules.flags.intersects(Flags::FAST) => rules.on_bits(format, value),
        _ => value,
    }
}

/// The positions that an index may have. Returns `None` if it may be poison or out of range.
fn positions(index: &Scalar, length: usize) -> Option<Vec<usize>> {
    let index = index.bits().filter(|index| index.greatest() < length.into())?;
    match index.exact() {
        Some(only) => Some(vec![only.try_into().ok()?]),
        None => Some((0..length).filter(|&at| index.allows(&at.into())).collect()),
    }
}

/// The number of scalars before a member of an aggregate.
fn first_scalar(mut ty: &Type, path: &[u64]) -> usize {
    let mut before = 0;
    for &index in path {
        before += match ty {
            Type::Array(_, element) => index * element.scalar_count(),
            _ => (0..index).filter_map(|at| ty.member(at)).map(Type::scalar_count).sum(),
        };
        ty = ty.member(index).expect("the reader has checked the path");
    }
    before as usize
}
