//! A cursor over the tokens of one top-level item.

use std::cell::RefCell;
use std::collections::HashMap;
use std::str::FromStr;

use indexmap::IndexMap;

use super::lexer::{Kind, Token};
use super::{ReadError, Result};
use crate::ir::Type;

/// The limit on the nesting of types and constants. It also stops a type or a group that refers to itself.
pub(super) const DEEPEST: u32 = 48;

/// The items that others refer to by name, each with the tokens after its `=`.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    pub types: HashMap<&'a str, &'a [Token<'a>]>,
    pub groups: HashMap<&'a str, &'a [Token<'a>]>,
    pub nodes: HashMap<&'a str, &'a [Token<'a>]>,
    pub known_types: RefCell<HashMap<&'a str, Result<Type>>>,
}

impl<'a> Definitions<'a> {
    pub fn of(items: &[&'a [Token<'a>]]) -> Self {
        let mut all = Self::default();
        for item in items {
            let (table, name, rest) = match item {
                [name, _, _, rest @ ..] if name.kind == Kind::Local => (&mut all.types, name, rest),
                [name, _, rest @ ..] if name.kind == Kind::Metadata => (&mut all.nodes, name, rest),
                [keyword, name, _, rest @ ..] if keyword.is("attributes") => (&mut all.groups, name, rest),
                _ => continue,
            };
            table.entry(name.text).or_insert(rest);
        }
        all
    }
}

/// The values or the blocks of a function. Each is numbered when it is first named, which may be before its definition.
#[derive(Default)]
pub(super) struct Names(pub IndexMap<String, Name>);

pub(super) struct Name {
    pub is_defined: bool,
    pub first_line: u32,
    /// The type with which a value was first named.
    pub ty: Type,
}

pub(super) struct Parser<'a, 'd> {
    tokens: &'a [Token<'a>],
    pub at: usize,
    pub definitions: &'d Definitions<'a>,
    pub depth: u32,
    pub values: Names,
    pub blocks: Names,
}

impl<'a, 'd> Parser<'a, 'd> {
    pub fn new(tokens: &'a [Token<'a>], definitions: &'d Definitions<'a>) -> Self {
        Parser { tokens, at: 0, definitions, depth: 0, values: Names::default(), blocks: Names::default() }
    }

    /// A parser for a definition that this one has come upon.
    pub fn enter(&self, tokens: &'a [Token<'a>]) -> Self {
        Parser { depth: self.depth, ..Parser::new(tokens, self.definitions) }
    }

    pub fn peek(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(self.at + ahead).copied()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.sees_at(0, text)
    }

    pub fn sees_at(&self, ahead: usize, text: &str) -> bool {
        self.peek(ahead).is_some_and(|token| token.is(text))
    }

    /// The text of the next token, if it is of this kind.
    pub fn upcoming(&self, kind: Kind) -> Option<&'a str> {
        self.peek(0).filter(|token| token.kind == kind).map(|token| token.text)
    }

    pub fn take(&mut self, kind: Kind) -> Option<&'a str> {
        self.upcoming(kind).inspect(|_| self.at += 1)
    }

    /// Takes the next word if `read` makes something of it.
    pub fn take_word<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.upcoming(Kind::Word).and_then(read).inspect(|_| self.at += 1)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        self.take_word(|word| word.parse().ok()).ok_or_else(|| self.expected("a number"))
    }

    pub fn line(&self) -> u32 {
        self.peek(0).or(self.tokens.last().copied()).map_or(0, |token| token.line)
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError { line: self.line(), message: message.into() }
    }

    pub fn expected(&self, what: &str) -> ReadError {
        let found = self.peek(0).map_or("the end".into(), |token| format!("`{:.40}`", token.spelling));
        self.error(format!("expected {what}, found {found}"))
    }

    /// Reads items with commas between them, up to and including the mark `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Passes over one token, or over a bracket and all up to its partner. Returns what it has passed.
    pub fn skip(&mut self) -> &'a [Token<'a>] {
        let start = self.at.min(self.tokens.len());
        self.at = start + balanced_length(&self.tokens[start..]).unwrap_or(self.tokens.len() - start);
        &self.tokens[start..self.at]
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEEPEST {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn too_deep(&self) -> ReadError {
        self.error(format!("a type or a constant is nested more than {DEEPEST} deep"))
    }
}

/// The number of tokens up to the partner of the first, which is 1 unless that opens a bracket.
pub(super) fn balanced_length(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += token.nesting();
        depth <= 0
    });
    last.map(|last| last + 1)
}

impl Names {
    /// The number of a name that is being used.
    pub fn refer(&mut self, name: &str, ty: &Type, line: u32) -> Result<usize> {
        let Some((index, _, known)) = self.0.get_full(name) else {
            return Ok(self.0.insert_full(name.into(), Name { is_defined: false, first_line: line, ty: ty.clone() }).0);
        };
        if known.ty != *ty {
            return Err(ReadError {
                line,
                message: format!("`%{name}` has another type on line {}", known.first_line),
            });
        }
        Ok(index)
    }

    /// The number of a name that is being defined.
    pub fn define(&mut self, name: &str, ty: &Type, line: u32) -> Result<usize> {
        let index = self.refer(name, ty, line)?;
        if std::mem::replace(&mut self.0[index].is_defined, true) {
            return Err(ReadError { line, message: format!("`%{name}` is defined twice") });
        }
        Ok(index)
    }

    /// The names in the order of their numbers, provided that each is defined.
    pub fn finish(self) -> Result<Vec<String>> {
        let defined = |(name, state): (String, Name)| match state.is_defined {
            true => Ok(name),
            false => Err(ReadError { line: state.first_line, message: format!("`%{name}` is not defined") }),
        };
        self.0.into_iter().map(defined).collect()
    }
}
