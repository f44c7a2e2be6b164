//! Reads types.

use super::Result;
use super::lexer::Kind;
use super::parser::{DEEPEST, Parser};
use crate::ir::{ScalarType, Type};

/// LLVM's limit on the width of an integer.
const WIDEST_INTEGER: u32 = 1 << 23;

/// The type that one word names.
fn named_by(word: &str) -> Option<Type> {
    Some(Type::Scalar(match word {
        "void" => return Some(Type::Void),
        "metadata" | "token" | "label" | "opaque" | "target" | "fp128" | "x86_fp80" | "ppc_fp128" => {
            return Some(Type::Opaque(word.into()));
        }
        "half" => ScalarType::Half,
        "bfloat" => ScalarType::Bfloat,
        "float" => ScalarType::Float,
        "double" => ScalarType::Double,
        "ptr" => ScalarType::Pointer(0),
        _ => ScalarType::Int(word.strip_prefix('i')?.parse().ok().filter(|bits| (1..=WIDEST_INTEGER).contains(bits))?),
    }))
}

pub(super) fn is_type(word: &str) -> bool {
    named_by(word).is_some()
}

impl<'a> Parser<'a, '_> {
    /// Reads a type. That of a function, which only a call spells out, is read as the type of its result.
    pub fn ty(&mut self) -> Result<Type> {
        let mut ty = self.nested(Self::base_type)?;
        if ty.depth() > DEEPEST {
            return Err(self.too_deep());
        }
        loop {
            if self.sees("(") {
                self.skip();
            } else if self.sees("*") || self.sees("addrspace") && self.sees_at(4, "*") {
                ty = Type::Scalar(ScalarType::Pointer(self.address_space()?.unwrap_or(0)));
                self.expect("*")?;
            } else {
                return Ok(ty);
            }
        }
    }

    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat("addrspace") {
            return Ok(None);
        }
        self.expect("(")?;
        // These letters stand for the spaces of allocas, globals and code in the data layout.
        let space = match self.take(Kind::String) {
            Some("A") => 5,
            Some("G") => 1,
            Some(_) => 0,
            None => self.number()?,
        };
        self.expect(")")?;
        Ok(Some(space))
    }

    fn base_type(&mut self) -> Result<Type> {
        if self.eat("ptr") {
            Ok(Type::Scalar(ScalarType::Pointer(self.address_space()?.unwrap_or(0))))
        } else if let Some(ty) = self.take_word(named_by) {
            Ok(ty)
        } else if let Some(name) = self.take(Kind::Local) {
            // A struct may point to itself, so what a pointer leads to is left unread.
            if self.sees("*") || self.sees("addrspace") { Ok(Type::Opaque(name.into())) } else { self.named_type(name) }
        } else if self.eat("{") {
            Ok(Type::structure(self.list("}", Self::ty)?, false))
        } else if self.eat("[") {
            let (count, element) = self.repetition("]")?;
            Ok(Type::Array(count, element.into()))
        } else if !self.eat("<") {
            Err(self.expected("a type"))
        } else if self.eat("{") {
            let fields = self.list("}", Self::ty)?;
            self.expect(">")?;
            Ok(Type::structure(fields, true))
        } else {
            Ok(match self.repetition(">")? {
                (count @ 1..=0xffff_ffff, Type::Scalar(element)) => Type::Vector(count as u32, element),
                _ => Type::Opaque("this vector".into()),
            })
        }
    }

    /// The length and the element of an array or a vector.
    fn repetition(&mut self, close: &str) -> Result<(u64, Type)> {
        let count = self.number()?;
        self.expect("x")?;
        let element = self.ty()?;
        self.expect(close)?;
        Ok((count, element))
    }

    fn named_type(&self, name: &'a str) -> Result<Type> {
        let known = self.definitions.known_types.borrow().get(name).cloned();
        known.unwrap_or_else(|| {
            let Some(tokens) = self.definitions.types.get(name) else {
                return Ok(Type::Opaque(format!("%{name}").into()));
            };
            let ty = self.enter(tokens).ty();
            self.definitions.known_types.borrow_mut().insert(name, ty.clone());
            ty
        })
    }
}
