//! The functions and variables of a text of IR.

use std::ops::Range;

use indexmap::IndexMap;

use super::{Function, ReadError, Scope, Variable};

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub(super) functions: IndexMap<String, Function>,
    pub(super) variables: IndexMap<String, Variable>,
    /// The functions and variables of which only the name could be read.
    pub(super) unread: IndexMap<String, ReadError>,
    /// The name and the lines of every `define`, whether or not it could be read.
    pub(super) definitions: IndexMap<String, Range<usize>>,
    /// The names of the synchronization scopes in the order of their first use, which is how LLVM numbers them.
    pub(super) scopes: Vec<String>,
}

impl Module {
    /// Reads the lines of a module. See [`parse`](Self::parse).
    pub fn read(lines: &[&str]) -> Module {
        Module::parse(&lines.join("\n"))
    }

    /// Reads a module. An error costs only the function or the variable that it is in, and is kept with that.
    pub fn parse(text: &str) -> Module {
        super::read::module(text)
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(name)
    }

    /// In the order of the text.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values()
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name)
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.variables.values()
    }

    /// Why there is no function or variable of this name, although the text has one.
    pub fn error_in(&self, name: &str) -> Option<&ReadError> {
        self.unread.get(name)
    }

    /// The name of each function that has a body, and its lines counted from 0, in the order of the text.
    pub fn defined_functions(&self) -> Vec<(&str, Range<usize>)> {
        self.definitions.iter().map(|(name, lines)| (name.as_str(), lines.clone())).collect()
    }

    /// The scopes that an `ATOMIC_FENCE` refers to as 2, 3 and so on. LLVM reserves 0 and 1 for `singlethread` and the
    /// system scope.
    pub fn fence_scopes(&self) -> Vec<Scope> {
        self.scopes.iter().map(|name| Scope::from_name(name)).collect()
    }
}
