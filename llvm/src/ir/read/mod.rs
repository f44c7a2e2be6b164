//! Reads the text of a module.
//!
//! The tokens are first divided into top-level items, which needs no grammar. Each item is then parsed on its own, so
//! that an error stays within it. Types, attribute groups and metadata may be used before they are defined, and are
//! parsed where they are used.

mod attributes;
mod constants;
mod functions;
mod instructions;
mod lexer;
mod parser;
mod types;

use lexer::{Kind, Token};
use parser::{Definitions, Parser};

use super::Module;

/// Why a part of a module could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    /// Counted from 1.
    pub line: u32,
    pub message: String,
}

type Result<T> = std::result::Result<T, ReadError>;

pub(super) fn module(text: &str) -> Module {
    let tokens = lexer::tokens(text);
    let starts: Vec<usize> = (0..tokens.len()).filter(|&at| starts_item(&tokens[at..])).chain([tokens.len()]).collect();
    let items: Vec<&[Token]> = starts.windows(2).map(|bounds| &tokens[bounds[0]..bounds[1]]).collect();
    let definitions = Definitions::of(&items);
    let mut module = Module { scopes: scopes(&tokens), ..Module::default() };
    for item in items {
        if item[0].kind == Kind::Global {
            let name = item[0].text.to_owned();
            match Parser::new(item, &definitions).variable() {
                Ok(variable) => drop(module.variables.entry(name).or_insert(variable)),
                Err(error) => drop(module.unread.entry(name).or_insert(error)),
            }
        } else if let Some(outline) = functions::Outline::of(item) {
            let name = outline.name.to_owned();
            if outline.has_body() {
                module.definitions.entry(name.clone()).or_insert(outline.lines());
            }
            match outline.read(&definitions) {
                Ok(function) => drop(module.functions.entry(name).or_insert(function)),
                Err(error) => drop(module.unread.entry(name).or_insert(error)),
            }
        }
    }
    module
}

fn starts_item(tokens: &[Token]) -> bool {
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    match tokens[0].kind {
        Kind::Word => match tokens[0].text {
            "define" | "declare" | "attributes" | "source_filename" => true,
            "target" => is(2, "="),
            "module" => is(1, "asm"),
            comdat => comdat.starts_with('$') && is(1, "="),
        },
        Kind::Global | Kind::Metadata => is(1, "="),
        Kind::Local => is(1, "=") && is(2, "type"),
        _ => false,
    }
}

fn scopes(tokens: &[Token]) -> Vec<String> {
    let named = tokens.windows(3).filter(|three| three[0].is("syncscope")).map(|three| three[2].text);
    let distinct: indexmap::IndexSet<&str> = named.filter(|name| *name != "singlethread").collect();
    distinct.into_iter().map(str::to_owned).collect()
}
