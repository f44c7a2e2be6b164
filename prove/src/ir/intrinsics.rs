//! The generic intrinsics on integers, and those that read the ids.

use wavesim_llvm::ir::{BinaryOp, Instruction};
use wavesim_sim::meaning::Word;

use super::operations::{in_word, negated_if, shifted, with_overflow};
use super::{Call, Scalar, Value, widths};
use crate::term::{Bits, Op, Term, mask};

impl Call {
    pub(super) fn intrinsic(&mut self, instruction: &Instruction, operands: &[Value]) -> Option<Value> {
        let name = instruction.callee()?.strip_prefix("llvm.")?;
        if let Some(&(_, id)) = self.ids.iter().find(|(known, _)| known == name) {
            return Some(vec![id.into()]);
        }
        if name == "assume" {
            self.undefined_if(!operands.first()?[0].bits);
            return Some(Vec::new());
        }
        // What follows the name spells out the types, and has a digit in every part.
        let stem = Vec::from_iter(name.split('.').take_while(|part| !part.contains(|it: char| it.is_ascii_digit())));
        let (count, width) = (operands.first()?.len(), *widths(&instruction.ty)?.first()?);
        let of_element = |at: usize| {
            let scalars = Vec::from_iter(operands.iter().map(|operand| operand[at % operand.len()]));
            let (fields, is_poison) = evaluate(&stem, &Vec::from_iter(scalars.iter().map(|it| it.bits)), width)?;
            let is_poison = scalars.iter().fold(is_poison, |any, scalar| any | scalar.is_poison);
            Some(Vec::from_iter(fields.into_iter().map(|field| Scalar::new(field, is_poison))))
        };
        let elements: Vec<Value> = (0..count).map(of_element).collect::<Option<_>>()?;
        Some((0..elements.first()?.len()).flat_map(|field| elements.iter().map(move |it| it[field])).collect())
    }
}

/// The fields of the result for one element, and the condition on which they are poison.
fn evaluate(name: &[&str], operands: &[Term], result_width: u32) -> Option<(Vec<Term>, Term)> {
    let (a, width) = (*operands.first()?, operands[0].width());
    let constant = |value: u64| Term::constant(width, value);
    let (is_signed, least) = (name.first()?.starts_with('s'), constant(1 << (width - 1)));
    let less = |a: Term, b: Term| if is_signed { a.less(b) } else { a.below(b) };
    let arithmetic = |b: Term| {
        let op = BinaryOp::from_keyword(name[0].strip_prefix(['s', 'u'])?)?;
        let (result, overflows) =
            matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul).then(|| with_overflow(op, is_signed, a, b))?;
        Some((result, overflows?))
    };
    let leading_zeros = |value: Term| {
        let zeros = if width <= 32 { Bits::<32>(value).zeros_above().0 } else { Bits::<64>(value).zeros_above().0 };
        zeros.offset(u64::from(value.width() - width).wrapping_neg()).extended(width)
    };
    let result = match (name, &operands[1..]) {
        (["abs"], &[flag]) => return Some((vec![negated_if(a.sign(), a)], flag & a.equals(least))),
        (["ctlz"], &[flag]) => return Some((vec![leading_zeros(in_word(a, false))], flag & a.equals(constant(0)))),
        (["cttz"], &[flag]) => {
            let zeros = in_word(!a & a.offset(u64::MAX), false).count_ones().extended(width);
            return Some((vec![zeros], flag & a.equals(constant(0))));
        }
        ([_, "with", "overflow"], &[b]) => {
            return arithmetic(b).map(|fields| (<[Term; 2]>::from(fields).into(), Term::FALSE));
        }
        (["ctpop"], []) => in_word(a, false).count_ones().extended(width),
        (["bitreverse"], []) => Term::concat((0..width).rev().map(|bit| a.bit(bit))),
        (["bswap"], []) if width % 8 == 0 => Term::concat((0..width / 8).rev().map(|byte| a.slice(8 * byte, 8))),
        (["smin" | "umin"], &[b]) => less(a, b).select(a, b),
        (["smax" | "umax"], &[b]) => less(a, b).select(b, a),
        (["scmp" | "ucmp"], &[b]) => less(b, a).extended(result_width) - less(a, b).extended(result_width),
        (["sadd" | "ssub" | "uadd" | "usub", "sat"], &[b]) => {
            let limit = match name[0] {
                "uadd" => constant(mask(width)),
                "usub" => constant(0),
                _ => a.sign().select(least, !least),
            };
            arithmetic(b).map(|(result, overflows)| overflows.select(limit, result))?
        }
        (["fshl" | "fshr"], &[low, count]) => {
            let count = match count.value() {
                Some(count) => constant(count % u64::from(width)),
                None => width.is_power_of_two().then(|| count & constant(u64::from(width) - 1))?,
            };
            let rest = constant(width.into()) - count;
            let (left, right, unmoved) = if name[0] == "fshl" { (count, rest, a) } else { (rest, count, low) };
            let moved = shifted(a, Op::ShiftLeft, left) | shifted(low, Op::ShiftRight, right);
            count.equals(constant(0)).select(unmoved, moved)
        }
        _ => return None,
    };
    Some((vec![result], Term::FALSE))
}
