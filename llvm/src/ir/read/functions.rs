//! Reads `define` and `declare`.

use std::collections::HashSet;
use std::ops::Range;

use super::Result;
use super::lexer::{Kind, Token};
use super::parser::{Definitions, Parser, balanced_length};
use crate::ir::{Block, Body, Function, LocalId, Parameter, Type};

/// The parts of a function, as far as its brackets show them.
pub(super) struct Outline<'a> {
    pub name: &'a str,
    /// From the keyword to the closing brace, if there is one.
    tokens: &'a [Token<'a>],
    parameters_end: usize,
    /// The position of the opening brace.
    body_start: Option<usize>,
}

/// Gives numbers to the values and blocks that have no name.
#[derive(Default)]
struct Numbering(u64);

impl Numbering {
    fn name(&mut self, given: Option<&str>) -> String {
        let name = given.map_or_else(|| self.0.to_string(), str::to_owned);
        self.0 = name.parse().map_or(self.0, |number: u64| number.saturating_add(1));
        name
    }
}

impl<'a> Outline<'a> {
    /// Returns `None` if the item is not a function, or if its brackets do not close.
    pub fn of(item: &'a [Token<'a>]) -> Option<Self> {
        let is_definition = item[0].is("define");
        let name = item.iter().position(|token| token.kind == Kind::Global)?;
        if !is_definition && !item[0].is("declare") || !item.get(name + 1)?.is("(") {
            return None;
        }
        let parameters_end = name + 1 + balanced_length(&item[name + 1..])?;
        let mut outline = Outline { name: item[name].text, tokens: item, parameters_end, body_start: None };
        if is_definition {
            let start = (parameters_end..item.len()).find(|&at| item[at].is("{") && !item[at - 1].is("!"))?;
            outline.tokens = &item[..start + balanced_length(&item[start..])?];
            outline.body_start = Some(start);
        }
        Some(outline)
    }

    pub fn has_body(&self) -> bool {
        self.body_start.is_some()
    }

    pub fn lines(&self) -> Range<usize> {
        let end = if self.has_body() { self.tokens.len() } else { self.parameters_end };
        self.tokens[0].line as usize - 1..self.tokens[end - 1].line as usize
    }

    pub fn read(&self, definitions: &Definitions<'a>) -> Result<Function> {
        let mut parser = Parser::new(self.tokens, definitions);
        parser.at = 1;
        let mut metadata: Vec<_> = std::iter::from_fn(|| parser.attachment()).collect();
        let prefix = parser.attributes()?;
        let result = parser.ty()?;
        parser.take(Kind::Global).ok_or_else(|| parser.expected("the function's name"))?;
        parser.expect("(")?;

        let in_body = self.tokens[self.body_start.unwrap_or(self.tokens.len())..].iter();
        let mentioned: HashSet<&str> =
            in_body.filter(|token| token.kind == Kind::Local).map(|token| token.text).collect();
        let mut numbering = Numbering::default();
        let parameters = parser.list(")", |parser| {
            if parser.eat("...") {
                return Ok(None);
            }
            let (line, ty, attributes) = (parser.line(), parser.ty()?, parser.attributes()?);
            let name = numbering.name(parser.take(Kind::Local));
            parser.values.define(&name, &ty, line)?;
            Ok(Some(Parameter { is_used: mentioned.contains(&*name), name, ty, attributes }))
        })?;
        let attributes = parser.attributes()?;
        while self.body_start.is_some_and(|start| parser.at < start) {
            match parser.attachment() {
                Some(attachment) => metadata.push(attachment),
                None => drop(parser.skip()),
            }
        }
        Ok(Function {
            name: self.name.into(),
            result,
            prefix,
            parameters: parameters.into_iter().flatten().collect(),
            attributes,
            metadata,
            body: self.body_start.map(|_| body(parser, numbering)),
            lines: self.lines(),
            prototype: self.prototype(),
        })
    }

    /// The header without its linkage, which a declaration may not have.
    fn prototype(&self) -> String {
        let is_linkage = |token: &&Token| {
            let starts = ["internal", "private", "weak", "linkonce", "available_"];
            token.kind == Kind::Word && starts.iter().any(|start| token.text.starts_with(start))
        };
        let kept = self.tokens[1..self.parameters_end].iter().filter(|token| !is_linkage(token));
        kept.map(|token| token.spelling).collect::<Vec<_>>().join(" ")
    }
}

fn body(mut parser: Parser, mut numbering: Numbering) -> Result<Body> {
    parser.expect("{")?;
    let mut blocks = Vec::new();
    while blocks.is_empty() || !parser.sees("}") && !parser.sees("uselistorder") {
        let (line, name) = (parser.line(), numbering.name(parser.take(Kind::Label)));
        let id = parser.blocks.define(&name, &Type::Void, line)?;
        let mut block = Block { name, instructions: Vec::new() };
        while !block.instructions.last().is_some_and(|last| last.opcode.is_terminator()) {
            // A debug record is no instruction.
            if parser.take(Kind::Hash).is_some() {
                parser.skip();
                continue;
            }
            let given = parser.take(Kind::Local);
            if given.is_some() {
                parser.expect("=")?;
            }
            let mut instruction = parser.instruction()?;
            if instruction.ty != Type::Void {
                let id = parser.values.define(&numbering.name(given), &instruction.ty, instruction.line)?;
                instruction.result = Some(LocalId(id));
            }
            block.instructions.push(instruction);
        }
        blocks.push((id, block));
    }
    parser.blocks.finish()?;
    blocks.sort_by_key(|&(id, _)| id);
    Ok(Body { blocks: blocks.into_iter().map(|(_, block)| block).collect(), names: parser.values.finish()? })
}
