//! Integer expressions, with the operators and the precedence of the GNU assembler.

use std::ops::RangeInclusive;

use super::Cursor;
use crate::error::{bail, ensure, excerpt, invalid};
use crate::{Invalid, limits};

/// What is known to be constant is folded while parsing, so a `Number` is the usual case.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(i64),
    Symbol(String, Option<Specifier>),
    /// A binary operator or a function.
    Apply(&'static str, Vec<Expr>),
}

/// What follows a symbol's `@`: which address is meant, and which half of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Specifier {
    /// The address of a slot that holds the symbol's address.
    pub got: bool,
    /// Less the address of the place that receives the value.
    pub relative: bool,
    pub high: bool,
}

/// The symbols that are defined so far.
pub(crate) trait Scope {
    /// What a name means at this point: a number, or a symbol to look up later.
    fn meaning(&self, name: &str) -> Expr;

    /// The value of an expression that cannot wait for later lines.
    fn constant(&self, expr: &Expr) -> Result<i64, Invalid>;
}

pub(crate) struct NoSymbols;

impl Scope for NoSymbols {
    fn meaning(&self, name: &str) -> Expr {
        Expr::Symbol(name.to_owned(), None)
    }

    fn constant(&self, expr: &Expr) -> Result<i64, Invalid> {
        expr.evaluate(0, &mut |name, _, _| bail!("`{name}` is not a register or a number"))
    }
}

/// With their precedence. Each comes before any operator that it starts with.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 19] = [
    ("||", 1), ("&&", 2), ("<<", 6), (">>", 6), ("==", 3), ("!=", 3), ("<>", 3), ("<=", 3), (">=", 3), ("<", 3), (">", 3),
    ("+", 4), ("-", 4), ("|", 5), ("^", 5), ("&", 5), ("*", 6), ("/", 6), ("%", 6),
];

/// The functions that llc uses in the expressions for a kernel's register counts and stack size.
const FUNCTIONS: [&str; 8] =
    ["max", "min", "or", "alignto", "totalnumvgprs", "extrasgprs", "occupancy", "instprefsize"];

/// The names in the operand of `s_version`, without their `UC_VERSION_`.
const VERSIONS: [(&str, i64); 7] = [
    ("GFX7", 0),
    ("GFX10", 4),
    ("GFX11", 6),
    ("GFX12", 9),
    ("W64_BIT", 0x2000),
    ("W32_BIT", 0x4000),
    ("MDP_BIT", 0x8000),
];

/// Gives a symbol's value. It is passed the depth reached, for its own evaluations.
type Lookup<'a> = dyn FnMut(&str, Option<Specifier>, usize) -> Result<i64, Invalid> + 'a;

impl Expr {
    pub fn evaluate(&self, depth: usize, lookup: &mut Lookup) -> Result<i64, Invalid> {
        ensure!(depth <= limits::EXPRESSION_TERMS, "a symbol is defined in terms of itself, or too deeply");
        match self {
            Expr::Number(value) => Ok(*value),
            Expr::Symbol(name, specifier) => lookup(name, *specifier, depth + 1),
            Expr::Apply(operation, operands) => {
                let mut values = Vec::with_capacity(operands.len());
                for operand in operands {
                    values.push(operand.evaluate(depth + 1, lookup)?);
                }
                apply(operation, &values)
            }
        }
    }

    /// The first symbol that has a relocation specifier, such as `@rel32@lo`.
    pub fn specified(&self) -> Option<(&str, Specifier)> {
        match self {
            Expr::Number(_) => None,
            Expr::Symbol(name, specifier) => Some((name, (*specifier)?)),
            Expr::Apply(_, operands) => operands.iter().find_map(Expr::specified),
        }
    }

    fn binary(operator: &'static str, left: Expr, right: Expr) -> Result<Expr, Invalid> {
        match (&left, &right) {
            (&Expr::Number(left), &Expr::Number(right)) => apply(operator, &[left, right]).map(Expr::Number),
            _ => Ok(Expr::Apply(operator, vec![left, right])),
        }
    }
}

fn apply(operation: &str, values: &[i64]) -> Result<i64, Invalid> {
    let truth = |holds: bool| -i64::from(holds);
    Ok(match (operation, values) {
        ("/" | "%" | "alignto", [_, 0]) => bail!("the expression divides by zero"),
        ("+", &[a, b]) => a.wrapping_add(b),
        ("-", &[a, b]) => a.wrapping_sub(b),
        ("*", &[a, b]) => a.wrapping_mul(b),
        ("/", &[a, b]) => a.wrapping_div(b),
        ("%", &[a, b]) => a.wrapping_rem(b),
        ("<<", &[a, b]) => a.wrapping_shl(b as u32),
        (">>", &[a, b]) => (a as u64).wrapping_shr(b as u32) as i64,
        ("&", &[a, b]) => a & b,
        ("^", &[a, b]) => a ^ b,
        ("|" | "or", _) => values.iter().fold(0, |all, value| all | value),
        ("&&", &[a, b]) => (a != 0 && b != 0).into(),
        ("||", &[a, b]) => (a != 0 || b != 0).into(),
        ("==", &[a, b]) => truth(a == b),
        ("!=" | "<>", &[a, b]) => truth(a != b),
        ("<", &[a, b]) => truth(a < b),
        ("<=", &[a, b]) => truth(a <= b),
        (">", &[a, b]) => truth(a > b),
        (">=", &[a, b]) => truth(a >= b),
        ("max" | "totalnumvgprs", _) => values.iter().copied().fold(i64::MIN, i64::max),
        ("min", _) => values.iter().copied().fold(i64::MAX, i64::min),
        ("alignto", &[value, unit]) => (value as u64).div_ceil(unit as u64).wrapping_mul(unit as u64) as i64,
        ("extrasgprs", &[vcc, _, _]) => 2 * i64::from(vcc != 0),
        ("instprefsize", &[bytes]) => (bytes as u64).div_ceil(128).min(63) as i64,
        _ => bail!("`{operation}` of {} values cannot be evaluated", values.len()),
    })
}

impl Cursor<'_> {
    pub fn expression(&mut self, scope: &dyn Scope) -> Result<Expr, Invalid> {
        Parser { cursor: self, scope, terms: 0 }.binary(0, 0)
    }

    /// An expression without a binary operator outside brackets, as between the bars of `|x|`.
    pub fn term(&mut self, scope: &dyn Scope) -> Result<Expr, Invalid> {
        Parser { cursor: self, scope, terms: 0 }.term(0)
    }

    pub fn constant(&mut self, scope: &dyn Scope) -> Result<i64, Invalid> {
        scope.constant(&self.expression(scope)?)
    }

    pub fn constant_in(&mut self, scope: &dyn Scope, what: &str, range: RangeInclusive<i64>) -> Result<i64, Invalid> {
        let value = self.constant(scope)?;
        ensure!(range.contains(&value), "{what} must be from {} to {}, not {value}", range.start(), range.end());
        Ok(value)
    }
}

struct Parser<'p, 'a> {
    cursor: &'p mut Cursor<'a>,
    scope: &'p dyn Scope,
    terms: usize,
}

impl Parser<'_, '_> {
    /// Takes operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8, depth: usize) -> Result<Expr, Invalid> {
        let mut left = self.term(depth)?;
        while let Some(&(operator, precedence)) = OPERATORS.iter().find(|(operator, _)| self.cursor.at(operator))
            && precedence > floor
        {
            self.cursor.eat(operator);
            left = Expr::binary(operator, left, self.binary(precedence, depth)?)?;
        }
        Ok(left)
    }

    fn term(&mut self, depth: usize) -> Result<Expr, Invalid> {
        self.terms += 1;
        ensure!(depth <= limits::NESTING, "the expression is nested more than {} deep", limits::NESTING);
        ensure!(self.terms <= limits::EXPRESSION_TERMS, "the expression has over {} terms", limits::EXPRESSION_TERMS);
        if self.cursor.eat("(") {
            let inner = self.binary(0, depth + 1)?;
            self.cursor.expect(")").map(|()| inner)
        } else if self.cursor.eat("-") {
            Expr::binary("-", Expr::Number(0), self.term(depth + 1)?)
        } else if self.cursor.eat("~") {
            Expr::binary("^", Expr::Number(-1), self.term(depth + 1)?)
        } else if self.cursor.eat("!") {
            Expr::binary("&", Expr::Number(1), Expr::binary("==", Expr::Number(0), self.term(depth + 1)?)?)
        } else if self.cursor.eat("+") {
            self.term(depth + 1)
        } else if self.cursor.at_digit() {
            self.number()
        } else if let [b'\'', character @ ..0x80, b'\'', ..] = *self.cursor.rest().as_bytes() {
            self.cursor.take(3);
            Ok(Expr::Number(character.into()))
        } else {
            self.named(depth)
        }
    }

    fn number(&mut self) -> Result<Expr, Invalid> {
        let word = self.cursor.word();
        let (digits, radix) = match word.as_bytes() {
            // `1b` and `1f` are the nearest label `1:` backwards and forwards.
            [digits @ .., b'b' | b'f'] if digits.iter().all(u8::is_ascii_digit) && !word.starts_with("0b0") => {
                return Ok(self.scope.meaning(word));
            }
            [b'0', b'x' | b'X', ..] => (&word[2..], 16),

            [b'0', b'b' | b'B', ..] => (&word[2..], 2),
            [b'0', ..] => (word, 8),
            _ => (word, 10),
        };
        let value = u64::from_str_radix(digits, radix);
        value
            .map(|value| Expr::Number(value as i64))
            .map_err(|_| invalid!("`{}` is not a 64-bit integer", excerpt(word)))
    }

    fn named(&mut self, depth: usize) -> Result<Expr, Invalid> {
        let start = *self.cursor;
        let name = self.cursor.name().map_err(|_| start.unexpected("a register, a number or a symbol"))?;
        if self.cursor.eat("(") {
            let known = FUNCTIONS.iter().find(|function| function.eq_ignore_ascii_case(name));
            let function = known.ok_or_else(|| invalid!("unknown function `{}`", excerpt(name)))?;
            let mut operands = vec![self.binary(0, depth + 1)?];
            while self.cursor.eat(",") {
                operands.push(self.binary(0, depth + 1)?);
            }
            return self.cursor.expect(")").map(|()| Expr::Apply(function, operands));
        }
        if !self.cursor.eat("@") {
            let version = VERSIONS.iter().find(|version| name.strip_prefix("UC_VERSION_") == Some(version.0));
            return Ok(version.map_or_else(|| self.scope.meaning(name), |version| Expr::Number(version.1)));
        }
        let kind = self.cursor.word().to_ascii_lowercase();
        let half = if self.cursor.eat("@") { self.cursor.word().to_ascii_lowercase() } else { String::new() };
        let (got, relative) = match (kind.as_str(), half.as_str()) {
            ("abs32", "lo" | "hi") | ("abs64", "") => (false, false),
            ("rel32", "lo" | "hi") | ("rel64", "") => (false, true),
            ("gotpcrel32", "lo" | "hi") | ("gotpcrel", "") => (true, true),
            _ => bail!("`{}` has an unknown relocation after its `@`", excerpt(name)),
        };
        Ok(Expr::Symbol(name.to_owned(), Some(Specifier { got, relative, high: half == "hi" })))
    }
}
