//! A function that can be edited an instruction at a time.
//!
//! Each instruction keeps its text, so whatever the reader passes over survives. An edit need not give valid IR, because
//! llc is the judge of that.

use std::collections::HashSet;
use std::fmt::Write;

use wavesim_llvm::ir::{Flags, Function, Instruction, Module, Opcode, Type};

use super::specimen::Specimen;
use super::tokens::{around_name, list, names, renamed, replace_names};

#[derive(Clone, Debug)]
pub struct Draft<'a> {
    original: &'a Specimen,
    /// What stands before the name, and after the parameters.
    pub(super) head: String,
    pub(super) tail: String,
    pub parameters: Vec<Parameter>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// Without the `%`.
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub local: Local,
    /// Its type and its attributes.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub result: Option<Local>,
    /// What follows the `=`.
    pub text: String,
    /// Whether it matters even if nothing uses its result.
    pub has_effect: bool,
}

impl Statement {
    pub fn keyword(&self) -> &str {
        self.text.split(' ').find(|word| !word.ends_with("tail")).unwrap_or_default()
    }

    /// The values and blocks that it names.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        names(&self.text, '%')
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        self.text = renamed(&self.text, '%', old, new);
    }
}

/// A name that needs no quotes, and that does not depend on how many values precede it.
fn plain(name: &str) -> String {
    let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c), "_");
    if safe.starts_with(|first: char| first.is_ascii_digit()) { format!("n{safe}") } else { safe }
}

fn has_effect(instruction: &Instruction) -> bool {
    match &instruction.opcode {
        Opcode::Call(_) if instruction.ty != Type::Void => {
            instruction.callee().is_none_or(|name| !name.starts_with("llvm.") || name.contains("atomic"))
        }
        Opcode::AtomicRmw(..) | Opcode::CmpXchg(_) => true,
        _ => instruction.ty == Type::Void || instruction.flags.contains(Flags::VOLATILE),
    }
}

impl<'a> Draft<'a> {
    /// Returns `None` if the function cannot be read, or has several instructions on one line.
    pub fn of(specimen: &'a Specimen) -> Option<Self> {
        let text = specimen.text();
        let (module, lines): (_, Vec<&str>) = (Module::parse(&text), text.lines().collect());
        let function = module.function(&specimen.name)?;
        let body = function.body.as_ref()?.as_ref().ok()?;
        let own: HashSet<&str> =
            body.names.iter().chain(body.blocks.iter().map(|block| &block.name)).map(|it| &**it).collect();
        let normal =
            |text: &str| replace_names(text, '%', |name| own.contains(name).then(|| format!("%{}", plain(name))));

        let starts = function.instructions().map(|instruction| instruction.line as usize - 1);
        let starts: Vec<usize> = starts.chain([function.lines.end - 1]).collect();
        if starts[0] == function.lines.start || !starts.is_sorted_by(|a, b| a < b) {
            return None;
        }
        let mut texts = starts.windows(2).map(|bounds| {
            let own = lines[bounds[0]..bounds[1]].iter().map(|line| line.trim());
            normal(&own.filter(|line| !line.ends_with(':') && !line.starts_with("#dbg")).collect::<Vec<_>>().join(" "))
        });
        let mut statement = |instruction: &Instruction| {
            let text = texts.next().unwrap_or_default();
            let named = text.split_once('=').filter(|_| text.starts_with('%')).zip(instruction.result);
            let result = named.map(|(_, id)| Local { name: plain(&body.names[id.0]), ty: instruction.ty.clone() });
            let text = named.map_or(&*text, |((_, rest), _)| rest.trim_start()).to_owned();
            Statement { result, text, has_effect: has_effect(instruction) }
        };
        let blocks = body.blocks.iter().map(|block| Block {
            name: plain(&block.name),
            statements: block.instructions.iter().map(&mut statement).collect(),
        });
        let blocks = blocks.collect();
        let (head, parameters, tail) = prototype(function, &lines[function.lines.start..starts[0]].join(" "))?;
        Some(Draft { original: specimen, head, tail, parameters, blocks })
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    pub fn statements_mut(&mut self) -> impl Iterator<Item = &mut Statement> {
        self.blocks.iter_mut().flat_map(|block| &mut block.statements)
    }

    pub fn locals(&self) -> impl Iterator<Item = &Local> {
        let results = self.statements().filter_map(|statement| statement.result.as_ref());
        self.parameters.iter().map(|parameter| &parameter.local).chain(results)
    }

    /// The values that are sure to have been computed before a statement: those of its block and of the entry.
    pub fn available(&self, block: usize, position: usize) -> impl Iterator<Item = &Local> {
        let entry = if block > 0 { &self.blocks[0].statements[..] } else { &[] };
        let earlier = entry.iter().chain(&self.blocks[block].statements[..position]);
        self.parameters.iter().map(|parameter| &parameter.local).chain(earlier.filter_map(|it| it.result.as_ref()))
    }

    /// Whether it is called as a function, so that it may take and return any type.
    pub fn is_function(&self) -> bool {
        !self.head.contains("amdgpu_") || self.head.contains("amdgpu_gfx")
    }

    pub fn is_kernel(&self) -> bool {
        self.head.contains("_kernel")
    }

    /// Drops the instructions and the parameters that no effect depends on.
    pub fn drop_unused(&mut self) {
        let mut live: HashSet<String> = HashSet::new();
        let is_live = |statement: &Statement, live: &HashSet<String>| {
            statement.has_effect || statement.result.as_ref().is_some_and(|result| live.contains(&result.name))
        };
        loop {
            let known = live.len();
            for statement in self.blocks.iter().rev().flat_map(|block| block.statements.iter().rev()) {
                if is_live(statement, &live) {
                    live.extend(statement.uses().map(str::to_owned));
                }
            }
            if live.len() == known {
                break;
            }
        }
        self.blocks.iter_mut().for_each(|block| block.statements.retain(|statement| is_live(statement, &live)));
        self.parameters.retain(|parameter| live.contains(&parameter.local.name));
    }

    pub fn finish(&self) -> Specimen {
        let parameters: Vec<String> =
            self.parameters.iter().map(|it| format!("{} %{}", it.text, it.local.name)).collect();
        let name = &self.original.name;
        let spelt = if plain(name) == *name { name.clone() } else { format!("\"{name}\"") };
        let mut text = format!("{}@{spelt}({}){}{{\n", self.head, parameters.join(", "), self.tail);
        for block in &self.blocks {
            if self.blocks.len() > 1 {
                _ = writeln!(text, "{}:", block.name);
            }
            for Statement { result, text: rest, .. } in &block.statements {
                let result = result.as_ref().map(|result| format!("%{} = ", result.name));
                _ = writeln!(text, "  {}{rest}", result.unwrap_or_default());
            }
        }
        Specimen { definition: text + "}", ..self.original.clone() }
    }
}

/// Takes apart the text from `define` to the first instruction.
fn prototype(function: &Function, text: &str) -> Option<(String, Vec<Parameter>, String)> {
    let (head, rest) = around_name(text, '@')?;
    let (listed, tail) = list(rest.trim_start().strip_prefix('(')?);
    let parameter = |(text, parameter): (&&str, &wavesim_llvm::ir::Parameter)| Parameter {
        text: renamed(text, '%', &parameter.name, "").trim_end().to_owned(),
        local: Local { name: plain(&parameter.name), ty: parameter.ty.clone() },
    };
    let parameters = listed.iter().zip(&function.parameters).map(parameter).collect();
    let tail = &tail[..tail.rfind('{')?];
    (listed.len() == function.parameters.len()).then(|| (head.to_owned(), parameters, tail.to_owned()))
}
