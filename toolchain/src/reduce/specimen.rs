//! One function of IR, with all that it needs to be compiled.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;
use wavesim_llvm::ir::Module;

use super::tokens::{names, renamed, without_comment};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specimen {
    pub name: String,
    /// From `define` to the closing brace.
    pub definition: String,
    /// The rest of its module: declarations, variables, callees, attributes and metadata.
    pub context: Vec<Arc<str>>,
}

impl Specimen {
    /// Every function that a text defines, without comments.
    pub fn all_in(text: &str) -> Vec<Specimen> {
        Specimen::chosen(text, |names| (0..names.len()).collect())
    }

    pub fn named(text: &str, name: &str) -> Option<Specimen> {
        Specimen::chosen(text, |names| names.iter().position(|own| *own == name).into_iter().collect()).pop()
    }

    /// One function of a text. `choose` is told how many there are.
    pub fn one_of(text: &str, choose: impl FnOnce(usize) -> usize) -> Option<Specimen> {
        Specimen::chosen(text, |names| (!names.is_empty()).then(|| choose(names.len())).into_iter().collect()).pop()
    }

    fn chosen(text: &str, choose: impl FnOnce(&[&str]) -> Vec<usize>) -> Vec<Specimen> {
        let lines: Vec<&str> = text.lines().map(without_comment).collect();
        let module = Module::read(&lines);
        let defined = module.defined_functions();
        let joined =
            |lines: &[&str]| lines.iter().filter(|line| !line.is_empty()).copied().collect::<Vec<_>>().join("\n");
        let (mut items, mut next) = (Vec::<Arc<str>>::new(), 0);
        let mut positions = Vec::new();
        for extent in defined.iter().map(|(_, extent)| extent.clone()).chain(std::iter::once(lines.len()..lines.len()))
        {
            let between = lines.get(next..extent.start).unwrap_or_default();
            items.extend(between.iter().filter(|line| !line.is_empty()).map(|&line| line.into()));
            positions.push(items.len());
            items.extend((!extent.is_empty()).then(|| joined(&lines[extent.clone()]).into()));
            next = extent.end;
        }
        let names: Vec<&str> = defined.iter().map(|&(name, _)| name).collect();
        let specimen = |number: usize| {
            let at = positions[number];
            let context = [&items[..at], &items[at + 1..]].concat();
            Specimen { name: names[number].into(), definition: items[at].to_string(), context }
        };
        choose(&names).into_iter().map(specimen).collect()
    }

    /// The same without the functions and variables that it does not use.
    pub fn pruned(mut self) -> Specimen {
        let own_name = |item: &str| -> Option<String> {
            let is_symbol = ["@", "define", "declare"].iter().any(|start| item.trim_start().starts_with(start));
            names(item, '@').next().filter(|_| is_symbol).map(str::to_owned)
        };
        let symbols: Vec<Option<String>> = self.context.iter().map(|item| own_name(item)).collect();
        let others = self.context.iter().zip(&symbols).filter(|(_, symbol)| symbol.is_none()).map(|(item, _)| &**item);
        let mut used: IndexSet<&str> = others.chain([&*self.definition]).flat_map(|item| names(item, '@')).collect();
        let mut next = 0;
        while let Some(&name) = used.get_index(next) {
            let items = self.context.iter().zip(&symbols).filter(|(_, symbol)| symbol.as_deref() == Some(name));
            used.extend(items.flat_map(|(item, _)| names(item, '@')));
            next += 1;
        }
        let kept: Vec<bool> =
            symbols.iter().map(|symbol| symbol.as_deref().is_none_or(|name| used.contains(name))).collect();
        let mut kept = kept.into_iter();
        self.context.retain(|_| kept.next() == Some(true));
        self
    }

    pub fn text(&self) -> String {
        Specimen::joined(&[self]).0
    }

    /// One module with all of them, and the name that each has in it. They must not define one symbol in different ways.
    pub(super) fn joined(specimens: &[&Specimen]) -> (String, Vec<String>) {
        let context: IndexSet<&str> = specimens.iter().flat_map(|it| &it.context).map(|item| &**item).collect();
        let is_trailing = |item: &&str| ["declare", "attributes", "!"].iter().any(|start| item.starts_with(start));
        let (trailing, leading): (Vec<&str>, Vec<&str>) = context.into_iter().partition(is_trailing);
        let (mut parts, mut taken, mut given) = (vec![leading.join("\n")], HashSet::new(), Vec::new());
        for (position, Specimen { name, definition, .. }) in specimens.iter().enumerate() {
            let own = if taken.insert(name) { name.clone() } else { format!("copy.{position}") };
            parts.push(if own == *name {
                definition.clone()
            } else {
                renamed(definition, '@', name, &format!("@{own}"))
            });
            given.push(own);
        }
        parts.push(trailing.join("\n"));
        parts.retain(|part| !part.is_empty());
        (parts.join("\n\n") + "\n", given)
    }
}
