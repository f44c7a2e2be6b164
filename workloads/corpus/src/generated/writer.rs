//! Writes one random kernel in the terms of `kernels/generated.h`.
//!
//! Every assignment is also recorded in a row of the output, so that a wrong element names its statement.
//! Half of the variables start uniform and are given only uniform expressions, which keeps the scalar unit busy.

use std::fmt::Write;

use super::types::{TYPES, Type, U32};
use crate::data::Random;

/// The number of rows in the output, each of which records one assignment.
pub(super) const RECORDS: usize = 48;

struct Variable {
    name: String,
    of: Type,
    uniform: bool,
}

/// What an expression must be like.
#[derive(Clone, Copy)]
struct Want {
    of: Type,
    depth: u32,
    uniform: bool,
}

pub(super) struct Writer<'a> {
    random: &'a mut Random,
    text: String,
    /// The types of this kernel's variables. They are few, so that values of one type often meet.
    types: Vec<Type>,
    variables: Vec<Variable>,
    /// The type and length of the private array.
    array: (Type, usize),
    phase: usize,
    records: usize,
}

impl Writer<'_> {
    pub fn kernel(name: &str, random: &mut Random) -> String {
        let mut types = vec![U32];
        types.extend((0..3).map(|_| random.pick(&TYPES)));
        let array = (random.pick(&types), random.pick(&[4, 7, 16, 40]));
        let mut writer =
            Writer { random, text: String::new(), types, variables: Vec::new(), array, phase: 0, records: 0 };

        writer.line(0, &format!("struct {name}_program : Thread {{"));
        writer.declare();
        for phase in 0..3 {
            writer.phase = phase;
            writer.line(1, &format!("FN void phase{phase}() {{"));
            writer.write_phase();
            writer.line(1, "}");
        }
        writer.line(0, &format!("}};\nKERNEL({name}, {name}_program)"));
        writer.text
    }

    fn line(&mut self, indent: usize, line: &str) {
        writeln!(self.text, "{:1$}{line}", "", 2 * indent).expect("a string grows");
    }

    fn declare(&mut self) {
        for index in 0..4 * self.types.len() {
            let (of, uniform) = (self.types[index / 4], index % 2 == 0);
            let name = format!("{}{index}", if uniform { 's' } else { 'v' });
            self.line(1, &format!("{} {name};", of.name));
            self.variables.push(Variable { name, of, uniform });
        }
        self.line(1, &format!("{} array[{}];", self.array.0.name, self.array.1));
    }

    fn write_phase(&mut self) {
        if self.phase == 0 {
            for index in 0..self.variables.len() {
                let Variable { name, of, uniform } = &self.variables[index];
                let at = if *uniform { "" } else { "id + " };
                self.line(2, &format!("{name} = {};", load(*of, &format!("{at}{}", 5 * index))));
            }
            let (of, length) = self.array;
            self.line(2, &format!("for (u32 i = 0; i < {length}; i++) array[i] = {};", load(of, "id + i")));
            self.line(2, "share(0, u64(id) * 0x9e3779b97f4a7c15), share(1, load<u64>(7, id));");
            self.line(2, "if (id < 8) *counter(0, id) = 0, *counter(1, id) = id << 28;");
        }
        self.block(2, None, 3);
    }

    /// `looping` is the counter of the innermost loop.
    fn block(&mut self, indent: usize, looping: Option<&str>, statements: u32) {
        for _ in 0..statements {
            let uniform = self.random.within(0..3) == 0;
            let want = Want { of: self.random.pick(&self.types), depth: 2, uniform };
            match self.random.within(0..16) {
                0..3 if indent < 4 => self.branch(indent, looping, want),
                3..5 if indent < 4 => self.repeat(indent, want),
                5 if indent < 4 => self.switch(indent, looping, want),
                0..6 if looping.is_some() => {
                    let form = self.random.pick(&["if ({if}) break;", "if ({if}) continue;"]);
                    self.statement(indent, form, want);
                }
                6 | 7 => {
                    let form = format!("array[{{index}} % {}] = {{x}};", self.array.1);
                    self.statement(indent, &form, Want { of: self.array.0, ..want });
                }
                8..11 if self.phase == 1 => self.write_lds(indent, want),
                _ => self.assign(indent, looping, want),
            }
        }
    }

    fn statement(&mut self, indent: usize, form: &str, want: Want) {
        let line = self.fill(form, want);
        self.line(indent, &line);
    }

    fn assign(&mut self, indent: usize, looping: Option<&str>, want: Want) {
        let name = self.variable(want, |variable| variable.uniform == want.uniform).expect("each type has both kinds");
        let step = looping.filter(|_| !want.of.is_pair()).map_or(String::new(), |i| format!(" + {{type}}({i})"));
        let mut form = format!("{name} = {{x}}{step};");
        if self.records < RECORDS {
            form += &format!(" record({}, {name});", self.records);
            self.records += 1;
        }
        self.statement(indent, &form, Want { depth: 3, ..want });
    }

    fn branch(&mut self, indent: usize, looping: Option<&str>, want: Want) {
        self.statement(indent, "if ({if}) {", want);
        self.block(indent + 1, looping, 2);
        if self.random.within(0..2) == 0 {
            self.line(indent, "} else {");
            self.block(indent + 1, looping, 1);
        }
        self.line(indent, "}");
    }

    fn repeat(&mut self, indent: usize, want: Want) {
        let i = format!("i{indent}");
        self.line(0, "#pragma nounroll");
        self.statement(indent, &format!("for (u32 {i} = {{index}} % 5; {i} < 6; {i}++) {{"), want);
        self.block(indent + 1, Some(&i), 3);
        self.line(indent, "}");
    }

    fn switch(&mut self, indent: usize, looping: Option<&str>, want: Want) {
        self.statement(indent, "switch ({index} % 5) {", want);
        for label in ["case 0:", "case 3:", "default:"] {
            self.line(indent, label);
            self.block(indent + 1, looping, 1);
            if self.random.within(0..3) != 0 {
                self.line(indent + 1, "break;");
            }
        }
        self.line(indent, "}");
    }

    /// Writes to LDS without a race. LDS has two sides, and phase 1 writes side 1 while it reads side 0. Each
    /// counter is updated by only one kind of atomic, so the order of the updates does not matter.
    fn write_lds(&mut self, indent: usize, want: Want) {
        if self.random.within(0..2) == 0 {
            return self.statement(indent, "share(1, {x});", want);
        }
        let kind = self.random.within(0..4);
        let operation = ["add", "xor", "max", "or"][kind];
        let form = format!("__atomic_fetch_{operation}(counter(1, {{index}} * 4 + {kind}), {{x}}, __ATOMIC_RELAXED);");
        self.statement(indent, &form, Want { of: U32, ..want });
    }

    /// Fills the holes of a form. `{x}` is an expression of the wanted type; `{if}` a condition; `{index}` a u32;
    /// `{scalar}`, `{pair}`, `{element}` and `{same size}` are expressions of other types; `{bit}` is a shift count.
    fn fill(&mut self, form: &str, want: Want) -> String {
        let mut pieces = form.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}') {
                Some((hole, rest)) => text += &(self.hole(hole, want) + rest),
                None => text += &format!("{{{piece}"),
            }
        }
        text
    }

    fn hole(&mut self, hole: &str, want: Want) -> String {
        let mut any =
            |fits: &dyn Fn(&Type) -> bool| self.random.pick(&TYPES.into_iter().filter(fits).collect::<Vec<_>>());
        let of = match hole {
            "x" => want.of,
            "index" => U32,
            "element" => want.of.element(),
            "scalar" => any(&|of| !of.is_pair()),
            "pair" => any(&|of| of.is_pair()),
            "same size" => any(&|of| of.bytes == want.of.bytes),
            "type" => return want.of.name.to_owned(),
            "literal" => return self.literal(want.of),
            "bit" => return self.random.within(0..8 * want.of.bytes).to_string(),
            "if" => return self.condition(want),
            _ => unreachable!("no form has the hole {hole}"),
        };
        self.expression(Want { of, depth: want.depth.saturating_sub(1), ..want })
    }

    fn expression(&mut self, want: Want) -> String {
        if want.depth == 0 {
            return self.leaf(want);
        }
        let form = want.of.form(self.random);
        let depth = want.depth - self.random.within(0..2);
        format!("{}({})", want.of.name, self.fill(form, Want { depth, ..want }))
    }

    fn condition(&mut self, want: Want) -> String {
        let of = self.random.pick(&self.types).element();
        let forms = [
            "{x} < {x}",
            "{x} >= {x}",
            "!({x} > {x})",
            "{x} != {x}",
            "{x} <= {x} || {x} == {x}",
            "{x} > {x} && {index} % 4",
            "({x} < {x}) != ({index} & 1)",
        ];
        let form = self.random.pick(&forms);
        self.fill(form, Want { of, ..want })
    }

    fn leaf(&mut self, want: Want) -> String {
        let index = self.variable(Want { of: U32, ..want }, |variable| variable.uniform == want.uniform);
        let index = index.expect("u32 has both kinds of variable");
        let side = self.phase.saturating_sub(1);
        match self.random.within(0..12) {
            0 | 1 => self.literal(want.of),
            2 | 3 if self.phase > 0 && want.of == U32 => format!("u32(*counter({side}, {index}))"),
            2 | 3 if self.phase > 0 => format!("peek<{}>({side}, {index})", want.of.name),
            4 | 5 if !want.uniform && want.of == self.array.0 => format!("array[{index} % {}]", self.array.1),
            6 => load(want.of, &index),
            _ => {
                let variable = self.variable(want, |variable| variable.uniform || !want.uniform);
                variable.unwrap_or_else(|| load(want.of, &index))
            }
        }
    }

    fn variable(&mut self, want: Want, fits: impl Fn(&Variable) -> bool) -> Option<String> {
        let fitting: Vec<_> =
            self.variables.iter().filter(|variable| variable.of == want.of && fits(variable)).collect();
        (!fitting.is_empty()).then(|| self.random.pick(&fitting).name.clone())
    }

    fn literal(&mut self, of: Type) -> String {
        format!("same_bits<{}>(u{}({:#x}))", of.name, 8 * of.bytes, of.sample(self.random))
    }
}

fn load(of: Type, index: &str) -> String {
    let table = TYPES.iter().position(|other| *other == of).expect("every type is listed");
    format!("load<{}>({table}, {index})", of.name)
}
