//! Reads operands, and the variables that constants initialise.

use half::{bf16, f16};
use num_bigint::{BigInt, BigUint};

use super::Result;
use super::instructions::is_opcode;
use super::lexer::{Kind, unescape};
use super::parser::Parser;
use crate::ir::{LocalId, Operand, ScalarType, Type, Value, Variable};

/// Whether a word starts a constant other than an expression.
pub(super) fn is_constant(word: &str) -> bool {
    let keywords = ["true", "false", "null", "none", "zeroinitializer", "undef", "poison", "splat", "c", "asm"];
    keywords.contains(&word)
        || word.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first))
        || ["u0x", "s0x", "f0x"].iter().any(|prefix| word.starts_with(prefix))
}

impl Parser<'_, '_> {
    /// Reads a type and a value.
    pub fn operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.operand_of(ty)
    }

    /// Reads a value whose type is known.
    pub fn operand_of(&mut self, ty: Type) -> Result<Operand> {
        let value = self.nested(|parser| parser.value(&ty))?;
        let fits = match (&value, &ty) {
            (Value::Aggregate(members), &Type::Vector(count, element)) => {
                members.len() == count as usize && members.iter().all(|member| member.ty == Type::Scalar(element))
            }
            (Value::Aggregate(members), _) => {
                let has_type = |(at, member): (u64, &Operand)| ty.member(at) == Some(&member.ty);
                (0..).zip(members).all(has_type) && ty.member(members.len() as u64).is_none() && ty.element().is_none()
            }
            (Value::Bytes(bytes), _) => ty == Type::Array(bytes.len() as u64, Type::int(8).into()),
            (Value::Splat(member), _) => matches!(ty, Type::Vector(_, element) if member.ty == Type::Scalar(element)),
            (Value::Expression(expression), _) => expression.ty == ty,
            (Value::Global(_), _) => matches!(ty, Type::Scalar(ScalarType::Pointer(_))),
            _ => true,
        };
        if fits { Ok(Operand { ty, value }) } else { Err(self.error("a constant does not have the type before it")) }
    }

    fn value(&mut self, ty: &Type) -> Result<Value> {
        let line = self.line();
        if matches!(ty, Type::Opaque(name) if &**name == "metadata") {
            self.metadata()
        } else if let Some(name) = self.take(Kind::Local) {
            Ok(Value::Local(LocalId(self.values.refer(name, ty, line)?)))
        } else if let Some(name) = self.take(Kind::Global) {
            Ok(Value::Global(name.into()))
        } else if self.eat("{") {
            self.list("}", Self::operand).map(Value::Aggregate)
        } else if self.eat("[") {
            self.list("]", Self::operand).map(Value::Aggregate)
        } else if self.eat("<") {
            let is_struct = self.eat("{");
            let members = self.list(if is_struct { "}" } else { ">" }, Self::operand)?;
            if is_struct {
                self.expect(">")?;
            }
            Ok(Value::Aggregate(members))
        } else if self.eat("c") {
            Ok(Value::Bytes(unescape(self.string()?)))
        } else if self.eat("splat") {
            self.expect("(")?;
            let element = self.operand()?;
            self.expect(")")?;
            Ok(Value::Splat(element.into()))
        } else if self.eat("asm") {
            while self.take(Kind::Word).is_some() {}
            let text = String::from_utf8_lossy(&unescape(self.string()?)).into();
            self.expect(",")?;
            Ok(Value::InlineAsm { text, constraints: self.string()?.into() })
        } else if self.upcoming(Kind::Word).is_some_and(is_opcode) {
            Ok(Value::Expression(self.expression()?.into()))
        } else {
            self.take_word(|word| literal(word, ty)).ok_or_else(|| self.expected("a value"))
        }
    }

    fn string(&mut self) -> Result<&str> {
        self.take(Kind::String).ok_or_else(|| self.expected("a string"))
    }

    /// Reads `@name = ...`.
    pub fn variable(&mut self) -> Result<Variable> {
        let name = self.take(Kind::Global).unwrap_or_default().to_owned();
        self.expect("=")?;
        let prefix = self.attributes()?;
        let (ty, is_alias) = (self.ty()?, prefix.has("alias"));
        let initializer = if is_alias {
            self.expect(",")?;
            Some(self.operand()?)
        } else if prefix.has("external") || prefix.has("extern_weak") {
            None
        } else {
            Some(self.operand_of(ty.clone())?)
        };
        let mut align = None;
        while self.peek(0).is_some() {
            if self.eat("align") {
                align = Some(self.alignment()?);
            } else {
                self.skip();
            }
        }
        let address_space = prefix.text("addrspace").and_then(|space| space.parse().ok()).unwrap_or(0);
        let (is_constant, is_available_externally) = (prefix.has("constant"), prefix.has("available_externally"));
        Ok(Variable { name, ty, address_space, is_constant, is_alias, is_available_externally, initializer, align })
    }

    pub fn alignment(&mut self) -> Result<u64> {
        let power_of_two = |word: &str| word.parse().ok().filter(|bytes: &u64| bytes.is_power_of_two());
        self.take_word(power_of_two).ok_or_else(|| self.expected("a power of two"))
    }
}

fn literal(word: &str, ty: &Type) -> Option<Value> {
    Some(match (word, ty) {
        ("zeroinitializer" | "null" | "none", _) => Value::Zero,
        ("undef", _) => Value::Undef,
        ("poison", _) => Value::Poison,
        (_, &Type::Scalar(ScalarType::Int(width))) => Value::Bits(integer(word, width)?),
        (_, &Type::Scalar(ty)) => Value::Bits(float(word, ty)?.into()),
        _ => return None,
    })
}

fn integer(word: &str, width: u32) -> Option<BigUint> {
    let value = match (word, word.split_at_checked(3)) {
        ("true", _) => BigInt::from(1),
        ("false", _) => BigInt::ZERO,
        (_, Some(("u0x", digits))) => BigInt::parse_bytes(digits.as_bytes(), 16)?,
        // The highest bit that is set counts as the sign.
        (_, Some(("s0x", digits))) => {
            let bits = BigInt::parse_bytes(digits.as_bytes(), 16)?;
            if bits.bits() == 0 { bits } else { &bits - (BigInt::from(1) << bits.bits()) }
        }
        _ => word.parse().ok()?,
    };
    (value & ((BigInt::from(1) << width) - 1_u32)).to_biguint()
}

/// The bits of a float. Unless a letter says otherwise, it is written as the `double` of the same value.
fn float(word: &str, ty: ScalarType) -> Option<u64> {
    let hex = |prefix| u64::from_str_radix(word.strip_prefix(prefix)?, 16).ok();
    if let Some(bits) = hex("0xH").or_else(|| hex("0xR")).or_else(|| hex("f0x")) {
        return (bits.checked_shr(ty.bits()).unwrap_or(0) == 0).then_some(bits);
    }
    let value = hex("0x").map(f64::from_bits).or_else(|| word.parse().ok())?;
    let (bits, fraction_bits) = match ty {
        ScalarType::Half => (f16::from_f64(value).to_bits().into(), 10),
        ScalarType::Bfloat => (bf16::from_f64(value).to_bits().into(), 7),
        ScalarType::Float => ((value as f32).to_bits().into(), 23),
        ScalarType::Double => return Some(value.to_bits()),
        _ => return None,
    };
    if !value.is_nan() {
        return Some(bits);
    }
    // A conversion would quiet a signalling NaN.
    let (fraction, sign) = ((1 << fraction_bits) - 1, 1 << (ty.bits() - 1));
    let payload = value.to_bits() >> (52 - fraction_bits) & fraction;
    Some(if value.is_sign_negative() { sign } else { 0 } | (sign - 1) & !fraction | payload)
}
