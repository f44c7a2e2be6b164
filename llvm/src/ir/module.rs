//! An index of the top-level definitions in a text of IR.

use std::collections::HashMap;
use std::ops::Range;

use super::Scope;

/// The top-level definitions of a text of IR, by name. Their text is kept as it is, and parsed on demand.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The text after `name = ` of each global, named type, attribute group and metadata node.
    definitions: HashMap<String, String>,
    functions: HashMap<String, Function>,
    /// The names of the synchronization scopes in the order of their first use, which is how LLVM numbers them.
    scopes: Vec<String>,
}

impl Module {
    /// Indexes the lines of a module. Lines that are not understood are ignored.
    pub fn read(lines: &[&str]) -> Module {
        let mut ir = Module::default();
        for (number, line) in lines.iter().map(|line| line.trim()).enumerate() {
            if let Some((name, function)) = function(lines, number) {
                ir.functions.entry(name).or_insert(function);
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

    pub(super) fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(name)
    }

    /// The name of each function that has a body, and its lines counted from 0, in the order of the text.
    pub fn defined_functions(&self) -> Vec<(&str, Range<usize>)> {
        let defined = self.functions.iter().filter(|(_, function)| !function.body.is_empty());
        let mut defined: Vec<_> = defined.map(|(name, function)| (name.as_str(), function.lines.clone())).collect();
        defined.sort_by_key(|(_, lines)| lines.start);
        defined
    }

    /// The scopes that an `ATOMIC_FENCE` refers to as 2, 3 and so on. LLVM reserves 0 and 1 for `singlethread` and the
    /// system scope.
    pub fn fence_scopes(&self) -> Vec<Scope> {
        self.scopes.iter().map(|name| Scope::from_name(name)).collect()
    }
}

/// The text of one `define` or `declare`.
#[derive(Clone, Debug)]
pub(super) struct Function {
    /// What stands between the keyword and the name: linkage, calling convention, and the result with its attributes.
    pub head: String,
    /// The parameter list and the attributes after it.
    pub rest: String,
    /// This is empty for a `declare`.
    pub body: String,
    pub lines: Range<usize>,
}

/// Reads the function that starts on line `first`, if one does, and returns it with its name.
fn function(lines: &[&str], first: usize) -> Option<(String, Function)> {
    let keyword = lines[first].split_whitespace().next().filter(|word| matches!(*word, "define" | "declare"))?;
    let mut text = String::new();
    let (mut depth, mut in_quotes) = (0_i32, false);
    let (mut parameters_end, mut body_start, mut has_name) = (None, None, false);
    for (number, line) in lines.iter().enumerate().skip(first) {
        if number > first && matches!(line.split_whitespace().next(), Some("define" | "declare")) {
            return None;
        }
        let mut is_complete = false;
        for c in line.chars() {
            match c {
                '"' => in_quotes = !in_quotes,
                _ if in_quotes => {}
                ';' => break,
                '@' => has_name = true,
                '{' if depth == 0 && parameters_end.is_some() => (body_start, depth) = (Some(text.len()), 1),
                '(' | '{' => depth += 1,
                ')' | '}' => {
                    depth -= 1;
                    parameters_end = parameters_end.or((depth == 0 && has_name).then_some(text.len()));
                    is_complete |= depth == 0 && (body_start.is_some() || keyword == "declare" && has_name);
                }
                _ => {}
            }
            text.push(if c == '\t' { ' ' } else { c });
        }
        text.push(if body_start.is_some() { '\n' } else { ' ' });
        if is_complete {
            let (header, body) = text.split_at(body_start.unwrap_or(text.len()));
            let (head, rest) = header.trim_start().strip_prefix(keyword)?.split_once('@')?;
            let (name, rest) = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"')?,
                None => rest.split_at(rest.find('(')?),
            };
            let (head, rest, body) = (head.to_owned(), rest.trim().to_owned(), body.to_owned());
            let function = Function { head, rest, body, lines: first..number + 1 };
            return function.rest.starts_with('(').then(|| (name.trim().to_owned(), function));
        }
    }
    None
}
