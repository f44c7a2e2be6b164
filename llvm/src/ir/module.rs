//! An index of the top-level definitions in a text of IR.

use std::collections::HashMap;

use super::Scope;

/// The top-level definitions of a text of IR, by name. Their text is kept as it is, and parsed on demand.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The text after `name = ` of each global, named type, attribute group and metadata node.
    definitions: HashMap<String, String>,
    /// The `define` line of each function, split into the text before its name and the text from its parameter list on.
    functions: HashMap<String, (String, String)>,
    /// The names of the synchronization scopes in the order of their first use, which is how LLVM numbers them.
    scopes: Vec<String>,
}

impl Module {
    /// Indexes the lines of a module. Lines that are not understood are ignored.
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

    /// The scopes that an `ATOMIC_FENCE` refers to as 2, 3 and so on. LLVM reserves 0 and 1 for `singlethread` and the
    /// system scope.
    pub fn fence_scopes(&self) -> Vec<Scope> {
        self.scopes.iter().map(|name| Scope::from_name(name)).collect()
    }
}

/// Splits a `define` line into the function's name, the text before the name, and the text from the `(` on.
fn function(line: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = line.strip_prefix("define ")?.split_once('@')?;
    let (name, rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.split_at(rest.find('(')?),
    };
    rest.starts_with('(').then_some((name, head, rest))
}
