//! An index of the top-level definitions in a text of IR.

use std::collections::HashMap;

use super::Scope;

/// The top level of the embedded IR, by name.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// What follows `name = `.
    definitions: HashMap<String, String>,
    /// Each `define`, cut where its parameters start.
    functions: HashMap<String, (String, String)>,
    /// LLVM numbers the scopes in the order in which it first meets their names.
    scopes: Vec<String>,
}

impl Module {
    pub fn read(lines: &[&str]) -> Module {
        let mut ir = Module::default();
        for line in lines.iter().map(|line| line.trim()) {
            if let Some((name, head, rest)) = function(line) {
                ir.functions.entry(name.to_owned()).or_insert_with(|| (head.to_owned(), rest.to_owned()));
            } else if let Some((name, value)) = line.split_once(" = ")
                && (!name.starts_with('%') || value.starts_with("type "))
            {
                ir.definitions.entry(name.to_owned()).or_insert_with(|| value.to_owned());
            }
            let scope = line.split_once("syncscope(\"").and_then(|(_, rest)| rest.split('"').next());
            let is_new = |name: &&str| *name != "singlethread" && !ir.scopes.iter().any(|known| known == name);
            ir.scopes.extend(scope.filter(is_new).map(str::to_owned));
        }
        ir
    }

    pub(super) fn definition(&self, name: &str) -> Option<&str> {
        self.definitions.get(name).map(String::as_str)
    }

    pub(super) fn function(&self, name: &str) -> Option<&(String, String)> {
        self.functions.get(name)
    }

    pub fn fence_scopes(&self) -> Vec<Scope> {
        self.scopes.iter().map(|name| Scope::from_name(name)).collect()
    }
}

/// The name in a `define`, what comes before it, and what follows from its `(`.
fn function(line: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = line.strip_prefix("define ")?.split_once('@')?;
    let (name, rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.split_at(rest.find('(')?),
    };
    rest.starts_with('(').then_some((name, head, rest))
}
