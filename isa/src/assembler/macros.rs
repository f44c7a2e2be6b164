//! Conditions, repeats and macros: decides which lines are assembled, and how often.

use std::rc::Rc;

use super::lines::Line;
use super::{Assembler, AtLine, Fault};
use crate::error::{bail, ensure, excerpt, invalid};
use crate::syntax::Cursor;
use crate::{Invalid, limits};

pub struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<Line<'static>>,
}

struct Parameter {
    name: String,
    default: String,
    required: bool,
    /// Takes all the remaining arguments.
    variadic: bool,
}

/// How much macros and repeats have expanded to so far. It is limited, so that a runaway macro ends in an error.
#[derive(Default)]
pub struct Expansion {
    lines: usize,
    bytes: usize,
    /// How many macros have been invoked, which is the value of `\@`.
    invocations: usize,
}

/// An `.if` whose `.endif` has not been reached.
struct Condition {
    line: u32,
    active: bool,
    /// Set once no later branch can be taken, because one already was or the whole `.if` is being skipped.
    settled: bool,
    has_else: bool,
}

/// Whether a run of lines reached its end, or a directive cut it short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    ExitMacro,
    End,
}

impl Assembler {
    pub(super) fn run(&mut self, lines: &[Line], depth: usize) -> Result<Flow, Fault> {
        let mut conditions: Vec<Condition> = Vec::new();
        let mut rest = lines;
        while let Some((line, after)) = rest.split_first() {
            rest = after;
            self.line = line.number;
            let mut cursor = Cursor::new(&line.text);
            if self.conditional(cursor, &mut conditions).at_line(line.number)?
                || conditions.last().is_some_and(|last| !last.active)
            {
                continue;
            }
            self.labels(&mut cursor).at_line(line.number)?;
            let flow = self.expand_or_assemble(line, cursor, &mut rest, depth)?;
            if flow != Flow::Continue {
                return Ok(flow);
            }
        }
        conditions
            .last()
            .map_or(Ok(Flow::Continue), |open| Err(invalid!("this `.if` has no `.endif`")).at_line(open.line))
    }

    /// A directive that opens a block takes it from `rest`.
    fn expand_or_assemble(
        &mut self,
        line: &Line,
        start: Cursor,
        rest: &mut &[Line],
        depth: usize,
    ) -> Result<Flow, Fault> {
        let mut cursor = start;
        let word = cursor.word();
        let directive = if word.starts_with('.') { word.to_ascii_lowercase() } else { String::new() };
        match directive.as_str() {
            ".end" => return Ok(Flow::End),
            ".exitm" if depth > 0 => return Ok(Flow::ExitMacro),
            ".macro" => {
                take_block(rest, &[".macro"], &[".endm", ".endmacro"]).and_then(|body| self.define_macro(cursor, body))
            }
            ".purgem" => self.macros.remove(cursor.word()).map(drop).ok_or_else(|| invalid!("there is no such macro")),
            ".rept" | ".rep" | ".irp" | ".irpc" => {
                let body = take_block(rest, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"]).at_line(line.number)?;
                return self.repeat(&directive, cursor, body, depth);
            }
            _ => match self.macros.get(word).filter(|_| !cursor.at("=")).cloned() {
                Some(definition) => return self.invoke(&definition, cursor.rest(), depth),
                None => self.statement(start, line.listed_at),
            },
        }
        .at_line(line.number)?;
        Ok(Flow::Continue)
    }

    /// Handles `.if` and its kin, and says whether the line was one of them.
    fn conditional(&self, mut cursor: Cursor, conditions: &mut Vec<Condition>) -> Result<bool, Invalid> {
        if !cursor.at(".") {
            return Ok(false);
        }
        let word = cursor.word().to_ascii_lowercase();
        if let Some(kind) = word.strip_prefix(".if").filter(|_| !cursor.at(":")) {
            let reached = conditions.last().is_none_or(|outer| outer.active);
            let active = reached && self.holds(kind, cursor)?;
            conditions.push(Condition { line: self.line, active, settled: active || !reached, has_else: false });
        } else if word == ".endif" {
            ensure!(conditions.pop().is_some(), "this `.endif` has no `.if`");
        } else if word == ".else" || word == ".elseif" {
            let Some(open) = conditions.last_mut().filter(|open| !open.has_else) else {
                bail!("this `{word}` has no `.if`")
            };
            open.has_else = word == ".else";
            open.active = !open.settled && (open.has_else || self.holds("", cursor)?);
            open.settled |= open.active;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn holds(&self, kind: &str, mut cursor: Cursor) -> Result<bool, Invalid> {
        match kind {
            "def" | "ndef" | "notdef" => return Ok(self.symbols.is_defined(cursor.name()?) == (kind == "def")),
            "b" | "nb" => return Ok(cursor.is_empty() == (kind == "b")),
            "c" | "nc" | "eqs" | "nes" => {
                let (a, b) =
                    cursor.rest().split_once(',').ok_or_else(|| invalid!("`.if{kind}` compares two strings"))?;
                return Ok((a.trim() == b.trim()) != kind.starts_with('n'));
            }
            _ => {}
        }
        let value = cursor.constant(&self.symbols)?;
        cursor.expect_end()?;
        Ok(match kind {
            "" | "ne" => value != 0,
            "eq" => value == 0,
            "gt" => value > 0,
            "ge" => value >= 0,
            "lt" => value < 0,
            "le" => value <= 0,
            _ => bail!("unknown directive `.if{}`", excerpt(kind)),
        })
    }

    fn define_macro(&mut self, mut cursor: Cursor, body: &[Line]) -> Result<(), Invalid> {
        let name = cursor.name()?;
        cursor.eat(",");
        let parameters = split_arguments(cursor.rest()).into_iter().map(|text| {
            let (text, default) = text.split_once('=').unwrap_or((text, ""));
            let (name, qualifier) =
                text.split_once(':').map_or((text.trim(), ""), |(name, rest)| (name.trim(), rest.trim()));
            ensure!(
                matches!(qualifier, "" | "req" | "vararg"),
                "`:{}` is neither `:req` nor `:vararg`",
                excerpt(qualifier)
            );
            let (required, variadic) = (qualifier == "req", qualifier == "vararg");
            Ok(Parameter { name: name.to_owned(), default: unquoted(default).to_owned(), required, variadic })
        });
        let body = body.iter().map(|line| Line { text: line.text.to_string().into(), ..*line }).collect();
        let definition = Macro { parameters: parameters.collect::<Result<_, _>>()?, body };
        ensure!(
            self.macros.insert(name.to_owned(), Rc::new(definition)).is_none(),
            "the macro `{}` is defined twice",
            excerpt(name)
        );
        Ok(())
    }

    fn invoke(&mut self, definition: &Macro, arguments: &str, depth: usize) -> Result<Flow, Fault> {
        let mut values = bind(&definition.parameters, arguments).at_line(self.line)?;
        values.push(("@", self.expansion.invocations.to_string()));
        self.expansion.invocations += 1;
        let flow = self.expand(&definition.body, &values, depth)?;
        Ok(if flow == Flow::End { flow } else { Flow::Continue })
    }

    fn repeat(&mut self, directive: &str, mut cursor: Cursor, body: &[Line], depth: usize) -> Result<Flow, Fault> {
        let line = self.line;
        let (name, items): (_, Box<dyn Iterator<Item = String>>) = if directive.starts_with(".rep") {
            let most = limits::EXPANDED_LINES / (body.len() + 1);
            let count = cursor
                .constant_in(&self.symbols, "the count of a `.rept` of this length", 0..=most as i64)
                .at_line(line)?;
            ("+", Box::new((0..count).map(|index| index.to_string())))
        } else {
            let name = cursor.name().at_line(line)?;
            cursor.eat(",");
            match directive {
                ".irpc" => (name, Box::new(unquoted(cursor.rest()).chars().map(String::from))),
                _ => (name, Box::new(split_arguments(cursor.rest()).into_iter().map(|item| unquoted(item).to_owned()))),
            }
        };
        for item in items {
            self.line = line;
            let flow = self.expand(body, &[(name, item)], depth)?;
            if flow != Flow::Continue {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    fn expand(&mut self, body: &[Line], values: &[(&str, String)], depth: usize) -> Result<Flow, Fault> {
        self.expansion.lines += body.len() + 1;
        let lines = self.substituted(body, values, depth).at_line(self.line)?;
        self.run(&lines, depth + 1)
    }

    fn substituted(
        &mut self,
        body: &[Line],
        values: &[(&str, String)],
        depth: usize,
    ) -> Result<Vec<Line<'static>>, Invalid> {
        ensure!(depth < limits::NESTING, "macros and repeats are nested more than {} deep", limits::NESTING);
        ensure!(
            self.expansion.lines <= limits::EXPANDED_LINES,
            "macros and repeats expand to over {} lines",
            limits::EXPANDED_LINES
        );
        let lines = body.iter().map(|line| {
            let mut text = String::new();
            for piece in pieces(&line.text, values) {
                self.expansion.bytes += piece.len();
                ensure!(
                    self.expansion.bytes <= limits::EXPANDED_BYTES,
                    "macros and repeats expand to over {} MiB",
                    limits::EXPANDED_BYTES >> 20
                );
                text += piece;
            }
            Ok(Line { text: text.into(), number: line.number, listed_at: None })
        });
        lines.collect()
    }
}

/// The lines up to the directive that closes a block just opened.
fn take_block<'l, 'a>(
    rest: &mut &'l [Line<'a>],
    openers: &[&str],
    closers: &[&str],
) -> Result<&'l [Line<'a>], Invalid> {
    let mut open = 1;
    for (at, line) in rest.iter().enumerate() {
        let word = Cursor::new(&line.text).word();
        let is_any = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        open += i32::from(is_any(openers)) - i32::from(is_any(closers));
        if open == 0 {
            let body = &rest[..at];
            *rest = &rest[at + 1..];
            return Ok(body);
        }
    }
    bail!("this block has no `{}`", closers[0])
}

/// The parts of `text` once each `\name` is replaced with its value.
fn pieces<'a>(text: &'a str, values: &'a [(&str, String)]) -> impl Iterator<Item = &'a str> {
    let mut parts = text.split('\\');
    let first = parts.next();
    let replaced = parts.flat_map(move |part| {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
        let length = if part.starts_with(['@', '+']) { 1 } else { part.find(|c| !is_name(c)).unwrap_or(part.len()) };
        match (values.iter().find(|(name, _)| *name == &part[..length]), part.strip_prefix("()")) {
            (Some((_, value)), _) => [value, &part[length..]],
            (_, Some(after)) => ["", after],
            _ => ["\\", part],
        }
    });
    first.into_iter().chain(replaced)
}

/// Matches arguments, by position or as `name=value`, with parameters.
fn bind<'p>(parameters: &'p [Parameter], text: &str) -> Result<Vec<(&'p str, String)>, Invalid> {
    let mut values = vec![String::new(); parameters.len()];
    let arguments = split_arguments(text);
    for (position, argument) in arguments.iter().enumerate() {
        let named = argument.split_once('=').and_then(|(name, value)| {
            Some((parameters.iter().position(|parameter| parameter.name == name.trim())?, value))
        });
        let (at, value) = named.unwrap_or((position, argument));
        ensure!(at < parameters.len(), "the macro takes {} arguments, not {}", parameters.len(), arguments.len());
        if parameters[at].variadic {
            values[at] = text[value.as_ptr().addr() - text.as_ptr().addr()..].to_owned();
            break;
        }
        values[at] = unquoted(value).to_owned();
    }
    let bound = parameters.iter().zip(values).map(|(parameter, value)| {
        ensure!(!value.is_empty() || !parameter.required, "the macro needs a value for `{}`", parameter.name);
        Ok((parameter.name.as_str(), if value.is_empty() { parameter.default.clone() } else { value }))
    });
    bound.collect()
}

/// Splits at commas, and at spaces that are not beside an operator, outside brackets and quotes.
fn split_arguments(text: &str) -> Vec<&str> {
    let is_operator = |c: char| "+-*/%&|^<>=,".contains(c);
    let (mut arguments, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0, false);
    let mut previous = ',';
    let mut spaced = false;
    for (at, c) in text.char_indices() {
        if c.is_whitespace() {
            spaced = true;
            continue;
        }
        if depth == 0 && !quoted && (c == ',' || spaced && !is_operator(previous) && !is_operator(c)) {
            arguments.push(text[start..at].trim());
            start = at + usize::from(c == ',');
        }
        match c {
            '"' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ')' | ']' if !quoted => depth -= 1,
            _ => {}
        }
        (previous, spaced) = (c, false);
    }
    arguments.extend(Some(text[start..].trim()).filter(|last| !last.is_empty()));
    arguments
}

fn unquoted(text: &str) -> &str {
    text.trim().strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(text.trim())
}
