//! Reads attributes and metadata.

use super::Result;
use super::constants::is_constant;
use super::instructions::is_opcode;
use super::lexer::{Kind, unescape};
use super::parser::Parser;
use super::types::is_type;
use crate::ir::{Attachment, Attribute, Attributes, Operand, Type, Value};

impl Parser<'_, '_> {
    /// Reads attributes up to the next type, value or instruction. Those of a group take the place of its name.
    pub fn attributes(&mut self) -> Result<Attributes> {
        let mut all = Vec::new();
        let is_attribute = |word: &&str| !is_type(word) && !is_constant(word) && !is_opcode(word) && *word != "...";
        loop {
            if let Some(name) = self.take(Kind::String) {
                let value = if self.eat("=") { self.take(Kind::String) } else { None };
                all.push((name.to_owned(), Attribute::Text(value.unwrap_or_default().into())));
            } else if let Some(name) = self.upcoming(Kind::Word).filter(is_attribute) {
                self.at += 1;
                all.push((name.to_owned(), self.attribute_operand(name)?));
            } else if let Some(number) = self.upcoming(Kind::Hash).filter(|name| !name.starts_with("dbg")) {
                self.at += 1;
                if let Some([_, tokens @ ..]) = self.definitions.groups.get(number).filter(|_| self.depth == 0) {
                    all.extend(self.enter(tokens).nested(Self::attributes)?.0);
                }
            } else {
                return Ok(Attributes(all));
            }
        }
    }

    fn attribute_operand(&mut self, name: &str) -> Result<Attribute> {
        let operand = match name {
            "byval" | "byref" | "sret" if self.eat("(") => Attribute::Type(self.ty()?),
            "range" if self.eat("(") => {
                let start = self.operand()?;
                self.expect(",")?;
                let end = self.operand_of(start.ty.clone())?;
                Attribute::Range([start, end].into())
            }
            _ if self.sees("(") => {
                let words = self.skip().iter().filter(|token| token.kind != Kind::Mark).map(|token| token.text);
                return Ok(Attribute::Text(words.collect::<Vec<_>>().join(" ")));
            }
            _ => {
                let has_operand = self.eat("=") || matches!(name, "align" | "cc" | "section" | "partition" | "gc");
                let text = if has_operand { self.skip().first().map_or("", |token| token.text) } else { "" };
                return Ok(Attribute::Text(text.into()));
            }
        };
        self.expect(")")?;
        Ok(operand)
    }

    /// Reads `!kind !node`, if that comes next. A node that is not a plain list has no items.
    pub fn attachment(&mut self) -> Option<Attachment> {
        let kind = self.take(Kind::Metadata)?.to_owned();
        let start = self.at;
        let mut items = match self.upcoming(Kind::Metadata).and_then(|name| self.definitions.nodes.get(name)) {
            Some(tokens) => self.enter(tokens).node(),
            None => self.node(),
        };
        self.at = start;
        self.metadata().inspect_err(|_| items = None).ok();
        Some(Attachment { kind, items: items.unwrap_or_default().into() })
    }

    fn node(&mut self) -> Option<Vec<Operand>> {
        self.eat("distinct");
        let item = |parser: &mut Self| match parser.sees_metadata() {
            true => Ok(Operand { ty: Type::Opaque("metadata".into()), value: parser.metadata()? }),
            false => parser.operand(),
        };
        (self.eat("!") && self.eat("{")).then(|| self.list("}", item).ok())?
    }

    fn sees_metadata(&self) -> bool {
        self.sees("!") || self.sees("null") || self.upcoming(Kind::Metadata).is_some()
    }

    /// Reads an operand of the type `metadata`. A value that is wrapped in one is no use of that value.
    pub fn metadata(&mut self) -> Result<Value> {
        if self.eat("!") {
            if let Some(text) = self.take(Kind::String) {
                return Ok(Value::Metadata(String::from_utf8_lossy(&unescape(text)).into()));
            }
            self.skip();
        } else if self.take(Kind::Metadata).is_some() {
            if self.sees("(") {
                self.skip();
            }
        } else if !self.eat("null") {
            self.operand()?;
        }
        Ok(Value::Metadata(String::new()))
    }
}
