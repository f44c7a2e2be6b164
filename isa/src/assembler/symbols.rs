//! Labels and the symbols of `.set`.

use std::collections::HashMap;

use crate::error::{bail, ensure, excerpt, invalid};
use crate::spelling::suggestion;
use crate::syntax::{Expr, Scope, Specifier};
use crate::{Invalid, Reg};

/// A place in a section, before the sections have addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub section: usize,
    pub offset: u32,
}

enum Definition {
    Label(Location),
    Value(Expr),
}

const NEXT_FREE: [&str; 2] = [".amdgcn.next_free_sgpr", ".amdgcn.next_free_vgpr"];

pub struct Symbols {
    definitions: HashMap<String, Definition>,
    /// How often each numeric label has been defined.
    numeric: HashMap<String, u32>,
    /// The values of `NEXT_FREE`, which change with nearly every instruction.
    next_free: [i64; 2],
    /// The location of the statement being assembled, which is the value of the symbol `.`.
    pub here: Location,
}

impl Default for Symbols {
    fn default() -> Self {
        let version = [("number", 11), ("minor", 0), ("stepping", 0)];
        let predefined = version
            .map(|(name, value)| (format!(".amdgcn.gfx_generation_{name}"), Definition::Value(Expr::Number(value))));
        Self { definitions: predefined.into(), numeric: HashMap::new(), next_free: [0; 2], here: Location::default() }
    }
}

impl Symbols {
    /// The name of the label at a section's start. No user's symbol can have it.
    pub fn section_start(section: usize) -> String {
        format!("\"{section}")
    }

    pub fn define_label(&mut self, name: &str, location: Location) -> Result<(), Invalid> {
        let mut name = name.to_owned();
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            let count = *self.numeric.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            name = numeric_label(&name, count);
        }
        ensure!(!self.definitions.contains_key(&name), "`{}` is defined twice", excerpt(&name));
        self.definitions.insert(name, Definition::Label(location));
        Ok(())
    }

    pub fn assign(&mut self, name: &str, value: Expr) -> Result<(), Invalid> {
        ensure!(self.label(name).is_none() && name != ".", "`{}` is a label, and cannot be set", excerpt(name));
        match NEXT_FREE.iter().position(|&special| special == name) {
            Some(file) => self.next_free[file] = self.constant(&value)?,
            None => _ = self.definitions.insert(name.to_owned(), Definition::Value(value)),
        }
        Ok(())
    }

    /// Moves the labels that lie past `end` in its section to it.
    pub fn move_labels_back(&mut self, end: Location) {
        for definition in self.definitions.values_mut() {
            if let Definition::Label(location) = definition
                && location.section == end.section
            {
                location.offset = location.offset.min(end.offset);
            }
        }
    }

    pub fn count_register(&mut self, reg: Reg) {
        let is_vector = reg.file == crate::File::Vector;
        if is_vector || reg.first < Reg::SGPR_COUNT {
            let next = &mut self.next_free[usize::from(is_vector)];
            *next = (*next).max(reg.indices().end as i64);
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.definitions.contains_key(name) || NEXT_FREE.contains(&name)
    }

    pub fn label(&self, name: &str) -> Option<Location> {
        match self.definitions.get(name)? {
            Definition::Label(location) => Some(*location),
            Definition::Value(_) => None,
        }
    }

    /// The labels that an object file would keep, in no order.
    pub fn named_labels(&self) -> impl Iterator<Item = (&str, Location)> {
        let named = self.definitions.keys().filter(|name| !name.starts_with(".L") && !name.contains('"'));
        named.filter_map(|name| Some((name.as_str(), self.label(name)?)))
    }

    fn undefined(&self, name: &str) -> Invalid {
        if let Some((number, _)) = name.split_once('"') {
            return invalid!("there is no label `{number}:` in that direction");
        }
        let mut names: Vec<_> =
            self.definitions.keys().map(String::as_str).filter(|name| !name.contains('"')).collect();
        names.sort_unstable();
        invalid!("`{}` is not a register, and is not defined{}", excerpt(name), suggestion(name, names))
    }
}

fn numeric_label(number: &str, count: u32) -> String {
    format!("{number}\"{count}")
}

impl Scope for Symbols {
    fn meaning(&self, name: &str) -> Expr {
        let symbol = |name: String| Expr::Symbol(name, None);
        if name == "." {
            return Expr::Apply(
                "+",
                vec![symbol(Self::section_start(self.here.section)), Expr::Number(self.here.offset.into())],
            );
        }
        if let Some(number) = name.strip_suffix(['b', 'f']).filter(|number| number.parse::<u64>().is_ok()) {
            let count = self.numeric.get(number).copied().unwrap_or(0);
            return symbol(numeric_label(number, count + u32::from(name.ends_with('f'))));
        }
        match (self.definitions.get(name), NEXT_FREE.iter().position(|&special| special == name)) {
            (Some(Definition::Value(Expr::Number(value))), _) => Expr::Number(*value),
            (_, Some(file)) => Expr::Number(self.next_free[file]),
            _ => symbol(name.to_owned()),
        }
    }

    fn constant(&self, expr: &Expr) -> Result<i64, Invalid> {
        if let Expr::Number(value) = expr {
            return Ok(*value);
        }
        // The sections have no addresses yet. A value that is the same wherever they go is constant.
        let placed = |spacing: i64| Evaluator::new(self, &|section| (section as i64 + 1) * spacing).value(expr);
        let value = placed(1 << 40)?;
        ensure!(placed((1 << 41) + 0x100)? == value, "a constant is needed here, not an address");
        Ok(value)
    }
}

/// Evaluates expressions, given the address of each section.
pub struct Evaluator<'a> {
    symbols: &'a Symbols,
    section_address: &'a dyn Fn(usize) -> i64,
    /// Without this, symbols defined in terms of each other could take exponential time.
    values: HashMap<String, i64>,
}

impl<'a> Evaluator<'a> {
    pub fn new(symbols: &'a Symbols, section_address: &'a dyn Fn(usize) -> i64) -> Self {
        Self { symbols, section_address, values: HashMap::new() }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<i64, Invalid> {
        self.value_with(expr, None)
    }

    /// As `value`, with `specified` for a symbol that has a specifier.
    pub fn value_with(&mut self, expr: &Expr, specified: Option<i64>) -> Result<i64, Invalid> {
        expr.evaluate(0, &mut |name, specifier, depth| match specifier.and(specified) {
            Some(value) => Ok(value),
            None => self.symbol(name, specifier, depth),
        })
    }

    pub fn symbol(&mut self, name: &str, specifier: Option<Specifier>, depth: usize) -> Result<i64, Invalid> {
        ensure!(specifier.is_none(), "a relocation of `{}` cannot be used here", excerpt(name));
        match (self.symbols.definitions.get(name), self.values.get(name)) {
            (None, _) => bail!("{}", self.symbols.undefined(name)),
            (_, Some(&value)) => Ok(value),
            (Some(Definition::Label(location)), _) => {
                Ok((self.section_address)(location.section) + i64::from(location.offset))
            }
            (Some(Definition::Value(expr)), _) => {
                let value = expr.evaluate(depth, &mut |name, specifier, depth| self.symbol(name, specifier, depth))?;
                self.values.insert(name.to_owned(), value);
                Ok(value)
            }
        }
    }
}
