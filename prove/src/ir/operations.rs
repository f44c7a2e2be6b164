//! The instructions that compute on values.

use wavesim_llvm::ir::{BinaryOp, CastOp, Flags, Instruction, IntPredicate, Opcode, Type};

use super::{Call, Scalar, Value, widths};
use crate::term::{Op, Term, mask};

/// A wider division by a constant is too hard for a solver, unless that is a power of two.
const WIDEST_DIVISION: u32 = 16;

/// The value extended to a machine word.
pub(super) fn in_word(value: Term, is_signed: bool) -> Term {
    extended(value, if value.width() <= 32 { 32 } else { 64 }, is_signed)
}

fn extended(value: Term, width: u32, is_signed: bool) -> Term {
    if is_signed { value.sign_extended(width) } else { value.extended(width) }
}

pub(super) fn shifted(value: Term, op: Op, count: Term) -> Term {
    in_word(value, op == Op::ShiftRightSigned).shift(op, count).extended(value.width())
}

pub(super) fn negated_if(condition: Term, value: Term) -> Term {
    condition.select(Term::constant(value.width(), 0) - value, value)
}

/// The low bits of a product. A solver cannot take a multiplier apart, so a wide one is made of the products of halves.
fn product(a: Term, b: Term) -> Term {
    let (width, [a, b]) = (a.width(), [a, b].map(|factor| in_word(factor, false)));
    let is_narrow = |is_signed| [a, b].iter().all(|&it| extended(it.slice(0, 32), 64, is_signed) == it);
    if width <= 32 || a.is_constant() || b.is_constant() || is_narrow(false) || is_narrow(true) {
        return (a * b).extended(width);
    }
    let ([a_low, a_high], [b_low, b_high]) = (a.halves(), b.halves());
    let [low, carried] = (a_low.extended(64) * b_low.extended(64)).halves();
    low.join(carried + a_low * b_high + a_high * b_low).extended(width)
}

/// The result of a sum, a difference or a product, and whether it differs from the exact one. The second is `None`
/// for a wide product.
pub(super) fn with_overflow(op: BinaryOp, is_signed: bool, a: Term, b: Term) -> (Term, Option<Term>) {
    match op {
        BinaryOp::Add if is_signed => (a + b, Some(!(a.sign() ^ b.sign()) & (a.sign() ^ (a + b).sign()))),
        BinaryOp::Sub if is_signed => (a - b, Some((a.sign() ^ b.sign()) & (a.sign() ^ (a - b).sign()))),
        BinaryOp::Add => (a + b, Some(a.carry(b))),
        BinaryOp::Sub => (a - b, Some(a.below(b))),
        _ => {
            let (result, wide) = (product(a, b), |value: Term| extended(value, 64, is_signed));
            (result, (a.width() <= 32).then(|| !(wide(a) * wide(b)).equals(wide(result))))
        }
    }
}

/// The quotient and the remainder of an unsigned division by a constant.
fn divided(dividend: Term, divisor: u64) -> Option<[Term; 2]> {
    let width = dividend.width();
    let quotient = match divisor {
        _ if divisor.is_power_of_two() => shifted(dividend, Op::ShiftRight, Term::constant(6, divisor.ilog2().into())),
        // Multiplying by the reciprocal is exact if that has twice the bits.
        1.. if width <= WIDEST_DIVISION => {
            (dividend.extended(64) * Term::constant(64, (1_u64 << 32).div_ceil(divisor))).slice(32, width)
        }
        _ => return None,
    };
    Some([quotient, dividend - quotient * Term::constant(width, divisor)])
}

impl Call {
    pub(super) fn operation(&mut self, instruction: &Instruction, operands: &[Value]) -> Option<Value> {
        let (flags, widths) = (instruction.flags, widths(&instruction.ty)?);
        let poison = |width: u32| Scalar::new(Term::constant(width, 0), Term::TRUE);
        let is_at =
            |index: &Value, position: usize| index[0].bits.extended(64).equals(Term::constant(64, position as u64));
        let start_of = |indices: &[u64]| position(&instruction.operands[0].ty, indices);
        Some(match (&instruction.opcode, operands) {
            (&Opcode::Binary(op), [a, b]) => {
                a.iter().zip(b).map(|(&a, &b)| self.binary(op, flags, a, b)).collect::<Option<_>>()?
            }
            (&Opcode::ICmp(predicate), [a, b]) => {
                a.iter().zip(b).map(|(&a, &b)| compare(predicate, flags, a, b)).collect()
            }
            (Opcode::Cast(CastOp::Bitcast), [value]) => regrouped(value, &widths)?,
            (&Opcode::Cast(op), [value]) => {
                value.iter().map(|&scalar| cast(op, flags, scalar, widths[0])).collect::<Option<_>>()?
            }
            (Opcode::Select, [conditions, then, otherwise]) => {
                let each = conditions.iter().cycle().zip(then.iter().zip(otherwise));
                each.map(|(it, (&a, &b))| Scalar::chosen(it.bits, a, b).or_poison(it.is_poison)).collect()
            }
            (Opcode::Freeze, [value]) => value.iter().map(|scalar| scalar.bits.into()).collect(),
            (Opcode::ExtractElement, [vector, index]) => {
                let choose = |rest, (at, &element)| Scalar::chosen(is_at(index, at), element, rest);
                let is_beyond = !index[0].bits.extended(64).below(Term::constant(64, vector.len() as u64));
                vec![
                    vector.iter().enumerate().skip(1).fold(vector[0], choose).or_poison(is_beyond | index[0].is_poison),
                ]
            }
            (Opcode::InsertElement, [vector, element, index]) => {
                let is_beyond = !index[0].bits.extended(64).below(Term::constant(64, vector.len() as u64));
                let each =
                    vector.iter().enumerate().map(|(at, &old)| Scalar::chosen(is_at(index, at), element[0], old));
                each.map(|scalar| scalar.or_poison(is_beyond | index[0].is_poison)).collect()
            }
            (Opcode::ShuffleVector, [first, second, indices]) => {
                let pick = |index: &Scalar| match index.is_poison | index.is_undef {
                    Term::TRUE => Some(poison(widths[0])),
                    _ => first.iter().chain(second).nth(index.bits.value()? as usize).copied(),
                };
                indices.iter().map(pick).collect::<Option<_>>()?
            }
            (Opcode::ExtractValue(indices), [whole]) => whole.get(start_of(indices)?..)?.get(..widths.len())?.to_vec(),
            (Opcode::InsertValue(indices), [whole, member]) => {
                let (before, rest) = whole.split_at_checked(start_of(indices)?)?;
                [before, member, rest.get(member.len()..)?].concat()
            }
            _ => return None,
        })
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, first: Scalar, second: Scalar) -> Option<Scalar> {
        use BinaryOp::*;
        let (a, b, width) = (first.bits, second.bits, first.bits.width());
        let zero = Term::constant(width, 0);
        let if_flag =
            |flag: Flags, is_broken: &dyn Fn() -> Term| if flags.contains(flag) { is_broken() } else { Term::FALSE };
        let (result, is_poison) = match op {
            And => (a & b, Term::FALSE),
            Or => (a | b, if_flag(Flags::DISJOINT, &|| !(a & b).equals(zero))),
            Xor => (a ^ b, Term::FALSE),
            Add | Sub | Mul => {
                let wraps = |is_signed| with_overflow(op, is_signed, a, b).1.unwrap_or(Term::FALSE);
                let result = with_overflow(op, false, a, b).0;
                (result, if_flag(Flags::NUW, &|| wraps(false)) | if_flag(Flags::NSW, &|| wraps(true)))
            }
            Shl | LShr | AShr => {
                let result =
                    shifted(a, [Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightSigned][op as usize - Shl as usize], b);
                let loses_bits = |back: Op| !shifted(result, back, b).equals(a);
                let is_broken = if_flag(Flags::NUW, &|| loses_bits(Op::ShiftRight))
                    | if_flag(Flags::NSW, &|| loses_bits(Op::ShiftRightSigned))
                    | if_flag(Flags::EXACT, &|| loses_bits(Op::ShiftLeft));
                (result, is_broken | !b.extended(64).below(Term::constant(64, width.into())))
            }
            UDiv | URem | SDiv | SRem => {
                let [of_a, of_b] = [a, b].map(|operand| operand.sign() & Term::from(matches!(op, SDiv | SRem)));
                let [quotient, remainder] = divided(negated_if(of_a, a), negated_if(of_b, b).value()?)?;
                let is_least = a.equals(Term::constant(width, 1 << (width - 1)));
                self.undefined_if(second.is_poison | of_b & is_least & b.equals(Term::constant(width, mask(width))));
                let is_quotient = matches!(op, UDiv | SDiv);
                let result = if is_quotient { negated_if(of_a ^ of_b, quotient) } else { negated_if(of_a, remainder) };
                (result, if_flag(Flags::EXACT, &|| !remainder.equals(zero)))
            }
        };
        Some(Scalar::new(result, is_poison | first.is_poison | second.is_poison))
    }
}

fn compare(predicate: IntPredicate, flags: Flags, first: Scalar, second: Scalar) -> Scalar {
    use IntPredicate::*;
    let (a, b) = (first.bits, second.bits);
    let less = |a: Term, b: Term| if matches!(predicate, Sgt | Sge | Slt | Sle) { a.less(b) } else { a.below(b) };
    let holds = match predicate {
        Eq => a.equals(b),
        Ne => !a.equals(b),
        Ult | Slt => less(a, b),
        Ule | Sle => !less(b, a),
        Ugt | Sgt => less(b, a),
        Uge | Sge => !less(a, b),
    };
    let signs_differ = if flags.contains(Flags::SAMESIGN) { a.sign() ^ b.sign() } else { Term::FALSE };
    Scalar::new(holds, first.is_poison | second.is_poison | signs_differ)
}

fn cast(op: CastOp, flags: Flags, Scalar { bits, is_poison, .. }: Scalar, width: u32) -> Option<Scalar> {
    use CastOp::*;
    let result = matches!(op, Trunc | ZExt | SExt | PtrToInt | IntToPtr).then(|| extended(bits, width, op == SExt))?;
    let promises = [(Flags::NUW, false), (Flags::NSW, true)].into_iter().filter(|(flag, _)| flags.contains(*flag));
    let loses_bits = promises.map(|(_, is_signed)| !extended(result, bits.width(), is_signed).equals(bits));
    let is_negative = flags.contains(Flags::NNEG).then(|| bits.sign());
    Some(loses_bits.chain(is_negative).fold(Scalar::new(result, is_poison), Scalar::or_poison))
}

/// The same bits, cut into scalars of other widths.
pub(super) fn regrouped(value: &[Scalar], widths: &[u32]) -> Option<Value> {
    let (mut scalars, mut taken) = (value.iter().peekable(), 0);
    let mut take = |width: u32| {
        let (mut parts, mut is_poison, mut is_undef, mut needed) = (Vec::new(), Term::FALSE, Term::TRUE, width);
        while needed > 0 {
            let scalar = **scalars.peek()?;
            let count = needed.min(scalar.bits.width() - taken);
            parts.push(scalar.bits.slice(taken, count));
            (is_poison, is_undef) = (is_poison | scalar.is_poison, is_undef & scalar.is_undef);
            (needed, taken) = (needed - count, (taken + count) % scalar.bits.width());
            scalars.next_if(|_| taken == 0);
        }
        Some(Scalar { bits: Term::concat(parts), is_poison, is_undef })
    };
    widths.iter().map(|&width| take(width)).collect()
}

/// How many scalars of an aggregate come before a member.
fn position(ty: &Type, indices: &[u64]) -> Option<usize> {
    let Some((&index, deeper)) = indices.split_first() else { return Some(0) };
    let member = ty.member(index)?;
    let before = match ty {
        Type::Array(..) => index * member.scalar_count(),
        _ => (0..index).filter_map(|earlier| ty.member(earlier)).map(Type::scalar_count).sum(),
    };
    Some(before as usize + position(member, deeper)?)
}
