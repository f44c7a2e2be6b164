//! Reads an operand as it is written, before its type is known.

use super::constant::{literal_for_float, literal_for_integer};
use super::{Cursor, Expr, Scope};
use crate::error::{bail, ensure, invalid};
use crate::slot::{Kinds, Slot};
use crate::{Dword, File, Invalid, Operand, Part, Reg, Special};

/// Stands in for a literal that is not known until the labels are.
const PLACEHOLDER: u32 = 0xffff_ffff;

#[derive(Clone, Debug)]
pub(super) enum Value {
    /// A register, `off` or a special source.
    Named(Operand),
    /// Registers in brackets that are not consecutive.
    List(Vec<Reg>),
    Float(f64),
    Integer(Expr),
}

#[derive(Clone, Debug)]
pub(super) struct Written {
    pub value: Value,
    pub neg: bool,
    pub abs: bool,
    /// `lit(...)`: not to be inlined.
    pub literal: bool,
}

impl Written {
    pub fn plain(value: Value) -> Self {
        Written { value, neg: false, abs: false, literal: false }
    }

    pub fn parse(cursor: &mut Cursor, scope: &dyn Scope) -> Result<Written, Invalid> {
        let neg_call = cursor.eat_call("neg");
        // Before a number, a minus sign is part of the number.
        let minus = cursor.attempt(|ahead| (ahead.eat("-") && takes_minus(*ahead, scope)).then_some(())).is_some();
        let abs_call = cursor.eat_call("abs");
        let bars = cursor.eat("|");
        let literal = cursor.eat_call("lit");
        let value = value(cursor, scope, bars && !literal)?;
        for (opened, closer) in [(literal, ")"), (bars, "|"), (abs_call, ")"), (neg_call, ")")] {
            if opened {
                cursor.expect(closer)?;
            }
        }
        Ok(Written { value, neg: neg_call != minus, abs: abs_call || bars, literal })
    }

    /// The expression, if its value has to wait for later lines.
    pub fn pending(&self) -> Option<&Expr> {
        match &self.value {
            Value::Integer(expr) if !matches!(expr, Expr::Number(_)) => Some(expr),
            _ => None,
        }
    }

    /// Applies the signs to a float constant, for an encoding that has no room for them.
    pub fn with_signs_folded(&self) -> Option<Written> {
        let Value::Float(value) = self.value else { return None };
        let magnitude = if self.abs { value.abs() } else { value };
        Some(Written {
            literal: self.literal,
            ..Written::plain(Value::Float(if self.neg { -magnitude } else { magnitude }))
        })
    }

    pub fn to_operand(&self, slot: Slot) -> Result<Operand, Invalid> {
        let literal = self.literal || slot.kinds == Kinds::LITERAL;
        match self.value {
            Value::Named(Operand::Reg(reg))
                if reg.file == File::Vector && reg.part == Part::Whole && reg.dwords == 1 =>
            {
                Ok(Reg { part: slot.default_part(), ..reg }.into())
            }
            Value::Named(operand) => Ok(operand),
            Value::List(_) => bail!("the registers in a list must be consecutive"),
            Value::Float(value) if literal => literal_for_float(value, slot.ty).map(Dword).map(Operand::Literal),
            Value::Float(value) => Operand::from_float(value, slot.ty),
            Value::Integer(Expr::Number(value)) if literal => {
                literal_for_integer(value, slot.ty).map(Dword).map(Operand::Literal)
            }
            Value::Integer(Expr::Number(value)) => Operand::from_integer(value, slot.ty),
            Value::Integer(Expr::Symbol(ref name, _)) if !slot.kinds.contains(Kinds::LITERAL) => {
                bail!("expected {slot}, found `{name}`")
            }
            Value::Integer(_) => Ok(Operand::Literal(Dword(PLACEHOLDER))),
        }
    }
}

fn takes_minus(mut ahead: Cursor, scope: &dyn Scope) -> bool {
    ahead.at("|") || ahead.eat_call("abs") || !matches!(named(&mut ahead, scope), Ok(None))
}

fn value(cursor: &mut Cursor, scope: &dyn Scope, between_bars: bool) -> Result<Value, Invalid> {
    if cursor.eat("[") {
        return list(cursor, scope);
    }
    if let Some(operand) = named(cursor, scope)? {
        return Ok(Value::Named(operand));
    }
    if let Some(value) = cursor.attempt(|ahead| if ahead.eat("-") { ahead.float().map(|x| -x) } else { ahead.float() })
    {
        return Ok(Value::Float(value));
    }
    if between_bars { cursor.term(scope) } else { cursor.expression(scope) }.map(Value::Integer)
}

fn list(cursor: &mut Cursor, scope: &dyn Scope) -> Result<Value, Invalid> {
    let mut regs = Vec::new();
    while regs.is_empty() || cursor.eat(",") {
        regs.push(named(cursor, scope)?.and_then(Operand::reg).ok_or_else(|| cursor.unexpected("a register"))?);
        ensure!(regs.len() <= 16, "a list has at most 16 registers");
    }
    cursor.expect("]").map(|()| Value::List(regs))
}

impl Value {
    /// A list of consecutive registers as the one operand that it is.
    pub fn joined(self) -> Value {
        let Value::List(regs) = &self else { return self };
        let follows = |pair: &[Reg]| pair[0].file == pair[1].file && pair[0].indices().end == pair[1].indices().start;
        let dwords = u8::try_from(regs.iter().map(|reg| usize::from(reg.dwords)).sum::<usize>());
        match dwords {
            Ok(dwords) if regs.windows(2).all(follows) => Value::Named(Reg { dwords, ..regs[0] }.into()),
            _ => self,
        }
    }
}

/// A register, `off` or a special source, if one comes next.
fn named(cursor: &mut Cursor, scope: &dyn Scope) -> Result<Option<Operand>, Invalid> {
    let mut ahead = *cursor;
    let word = ahead.word();
    let found = match numbered(word, &mut ahead, scope)? {
        Some(reg) => Some(reg.into()),
        None => by_name(word),
    };
    if found.is_some() {
        *cursor = ahead;
    }
    Ok(found)
}

fn by_name(word: &str) -> Option<Operand> {
    const REGISTERS: [(&str, u8, u8); 8] = [
        ("vcc_lo", Reg::VCC, 1),
        ("exec_lo", Reg::EXEC, 1),
        ("null", Reg::NULL, 1),
        ("vcc", Reg::VCC, 2),
        ("exec", Reg::EXEC, 2),
        ("m0", Reg::M0, 1),
        ("vcc_hi", Reg::VCC + 1, 1),
        ("exec_hi", Reg::EXEC + 1, 1),
    ];
    if let Some(&(_, first, dwords)) = REGISTERS.iter().find(|entry| entry.0.eq_ignore_ascii_case(word)) {
        return Some(Reg::scalar(first, dwords).into());
    }
    let bare = strip_prefix(word, "src_").unwrap_or(word);
    let special = Special::ALL.into_iter().find(|special| special.name().eq_ignore_ascii_case(bare));
    special.map(Operand::Special).or_else(|| word.eq_ignore_ascii_case("off").then_some(Operand::None))
}

/// `v3`, `v3.h`, `s[4:7]`, `ttmp[n + 1]`.
fn numbered(word: &str, cursor: &mut Cursor, scope: &dyn Scope) -> Result<Option<Reg>, Invalid> {
    const FILES: [(&str, File, u8, i64); 3] = [
        ("v", File::Vector, 0, 256),
        ("s", File::Scalar, 0, Reg::SGPR_COUNT as i64),
        ("ttmp", File::Scalar, Reg::TTMP, 16),
    ];
    let found = FILES.iter().find_map(|entry| Some((entry, strip_prefix(word, entry.0)?)));
    let Some((&(prefix, file, start, count), rest)) = found else { return Ok(None) };
    let (digits, mut suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let (first, last) = if rest.is_empty() && cursor.eat("[") {
        let first = cursor.constant(scope)?;
        let last = if cursor.eat(":") { cursor.constant(scope)? } else { first };
        cursor.expect("]")?;
        suffix = if cursor.at(".") { cursor.word() } else { "" };
        (first, last)
    } else if digits.is_empty() || !matches!(suffix, "" | ".l" | ".h" | ".L" | ".H") {
        return Ok(None);
    } else {
        let number = digits.parse().unwrap_or(i64::MAX);
        (number, number)
    };
    let part = match suffix {
        "" => Part::Whole,
        ".l" | ".L" if first == last => Part::Lo,
        ".h" | ".H" if first == last => Part::Hi,
        _ => bail!("`{suffix}` is not a half of one register"),
    };
    let outside = [first, last].into_iter().find(|number| !(0..count).contains(number));
    outside
        .map_or(Ok(()), |number| Err(invalid!("there is no {prefix}{number}: the last is {prefix}{}", count - 1)))?;
    ensure!((0..32).contains(&(last - first)), "{prefix}[{first}:{last}] is not a range of 1 to 32 registers");
    Ok(Some(Reg { file, first: start + first as u8, dwords: (last - first + 1) as u8, part }))
}

/// `strip_prefix`, in upper or lower case.
pub(super) fn strip_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = word.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
