//! Findings, faults and input errors, shown on the lines that they concern.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use wavesim_compare::Run;
use wavesim_compare::inputs::Inputs;
use wavesim_isa::{Error, Program};
use wavesim_profile::line_of;
use wavesim_sim::check::{Breach, Finding, Severity};
use wavesim_sim::{Fault, FaultKind};

use super::page::{Format, Page};
use crate::findings;
use crate::words::{number, printable};

const FINDINGS_SHOWN: usize = 5;

/// A message about some statements of a program. The first is the one at fault.
struct Diagnostic<'a> {
    level: Level<'static>,
    id: Option<&'static str>,
    message: String,
    statements: Vec<(usize, Option<&'a str>)>,
    footers: Vec<(Level<'static>, String)>,
}

/// Shows an error in an input, with the line that it is about.
pub fn input_error(error: &Error, format: Format) -> String {
    let (Some(line), Some(text)) = (error.place.line, &error.place.text) else {
        return message(&error.to_string(), format);
    };
    let snippet = Snippet::source(text).path(printable(&error.place.file)).line_start(line as usize);
    let snippet = snippet.annotation(AnnotationKind::Primary.span(code_of(text, 0)));
    render(Level::ERROR.primary_title(&error.message).element(snippet), format)
}

/// Shows an error that is not about any line.
pub fn message(text: &str, format: Format) -> String {
    render(Group::with_title(Level::ERROR.primary_title(text)), format)
}

pub fn fault(program: &Program, fault: &Fault, format: Format) -> String {
    let help = match fault.kind {
        FaultKind::Budget => Some("if the kernel really runs this long, raise --budget"),
        _ => None,
    };
    let footers = help.filter(|_| !fault.message.contains("--budget")).map(|help| (Level::HELP, help.to_owned()));
    let statements = (fault.at < program.code.len()).then_some((fault.at, None)).into_iter().collect();
    let diagnostic = Diagnostic {
        level: Level::ERROR,
        id: None,
        message: fault.message.clone(),
        statements,
        footers: footers.into_iter().collect(),
    };
    diagnostic.render(program, format)
}

impl Page {
    pub fn findings_of(&mut self, run: &Run) {
        self.findings(&run.kernel.program, &run.outcome.findings, Some(&run.inputs));
    }

    /// Adds the errors and warnings. Notes are added only if details were asked for.
    pub fn findings(&mut self, program: &Program, findings: &[Finding], inputs: Option<&Inputs>) {
        let details = self.format.details;
        let shown: Vec<_> = findings.iter().filter(|finding| details || finding.severity != Severity::Note).collect();
        for finding in shown.iter().take(self.limit(FINDINGS_SHOWN)) {
            self.gap();
            self.text += &Diagnostic::of(finding, inputs).render(program, self.format);
        }
        self.more(shown.len(), FINDINGS_SHOWN);
    }
}

impl<'a> Diagnostic<'a> {
    fn of(finding: &'a Finding, inputs: Option<&Inputs>) -> Self {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let other = finding.other.map(|other| (other, Some(findings::role_of_other(finding))));
        let cost = match finding.breach {
            Breach::StrongWait { stall_cycles, .. } => stall_cycles.filter(|&cycles| cycles > 0),
            _ => None,
        };
        let argument = inputs.and_then(|inputs| findings::argument(finding, inputs));
        let footers = [
            argument.map(|(label, offset)| (Level::NOTE, format!("the address is at offset {offset} in {label}"))),
            findings::witness(finding).map(|witness| (Level::NOTE, witness)),
            findings::cure(finding).map(|cure| (Level::HELP, cure)),
            cost.map(|cycles| (Level::NOTE, format!("it costs at most {} wave-cycles", number(cycles)))),
            (finding.count > 1 && finding.severity != Severity::Note)
                .then(|| (Level::NOTE, format!("seen {} times", number(finding.count)))),
        ];
        Self {
            level,
            id: Some(finding.rule.name()),
            message: findings::message(finding),
            statements: [(finding.at, None)].into_iter().chain(other).collect(),
            footers: footers.into_iter().flatten().collect(),
        }
    }

    fn render(&self, program: &Program, format: Format) -> String {
        let title = self.level.clone().primary_title(&self.message);
        let mut group = Group::with_title(if let Some(id) = self.id { title.id(id) } else { title });
        let sources = self.source_snippets(program);
        let has_source = !sources.is_empty();
        group = group.elements(sources);
        group = match self.snippet(program) {
            Some(snippet) => group.element(snippet),
            None => group.elements(self.statements.iter().map(|&(at, label)| {
                let label = label.map_or(String::new(), |label| format!("  <- {label}"));
                let line =
                    format!("{}, {}: {}{label}", program.source.name, place(program, at), program.code[at].instruction);
                Level::NOTE.no_name().message(printable(&line))
            })),
        };
        let origin = self.statements.first().and_then(|&(at, _)| line_of(program, at)).filter(|_| !has_source);
        let origin = origin.map(|origin| (Level::NOTE, format!("compiled from {}:{}", origin.file.name, origin.line)));
        let footers = self.footers.iter().cloned().chain(origin);
        render(group.elements(footers.map(|(level, text)| level.message(printable(&text)))), format)
    }

    /// The lines of the author's source, if the file with the first of them was found.
    fn source_snippets<'p>(&self, program: &'p Program) -> Vec<Snippet<'p, annotate_snippets::Annotation<'p>>>
    where
        'a: 'p,
    {
        let snippet = |&(at, label): &(usize, Option<&'a str>)| {
            let (origin, kind) =
                (line_of(program, at)?, label.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context));
            let text = origin.file.text.as_deref()?.lines().nth(origin.line as usize - 1)?.trim_end();
            let mark = kind.span(text.len() - text.trim_start().len()..text.len()).label(label);
            Some(
                Snippet::source(text)
                    .path(printable(&origin.file.name))
                    .line_start(origin.line as usize)
                    .annotation(mark),
            )
        };
        self.statements.iter().map_while(snippet).collect()
    }

    /// The assembly from the first statement to the last, if there is any. The renderer folds the lines between them.
    fn snippet<'p>(&self, program: &'p Program) -> Option<Snippet<'p, annotate_snippets::Annotation<'p>>>
    where
        'a: 'p,
    {
        let text = program.source.text.as_deref()?;
        let numbers: Vec<usize> =
            self.statements.iter().map(|&(at, _)| Some(program.code[at].line? as usize)).collect::<Option<_>>()?;
        let (first, last) = (*numbers.iter().min()?, *numbers.iter().max()?);
        let starts =
            text.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
        let lines: Vec<(usize, &str)> = starts.take(last).skip(first - 1).collect();
        let (start, (last_start, last_line)) = (lines.first()?.0, *lines.get(last - first)?);
        let marks = numbers.iter().zip(&self.statements).enumerate().map(|(position, (number, &(_, label)))| {
            let (offset, line) = lines[number - first];
            let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(code_of(line, offset - start)).label(label)
        });
        let source = &text[start..last_start + last_line.trim_end().len()];
        Some(Snippet::source(source).path(printable(&program.source.name)).line_start(first).annotations(marks))
    }
}

/// The byte range of a line's code, without its indentation and comment. The line starts at `offset`.
fn code_of(line: &str, offset: usize) -> std::ops::Range<usize> {
    let end = [line.find(';'), line.find("//")].into_iter().flatten().min().unwrap_or(line.len());
    let code = line[..end].trim_end();
    offset + code.len() - code.trim_start().len()..offset + code.len()
}

fn render(group: Group<'_>, format: Format) -> String {
    let renderer = if format.color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n"
}

/// Says where a statement is: "line 12" in text, or "pc 0x40" in a code object.
pub(crate) fn place(program: &Program, at: usize) -> String {
    match (program.code[at].line, program.pc(at)) {
        _ if program.exit() == Some(at) => "the end".into(),
        (Some(line), _) => format!("line {line}"),
        (None, pc @ 0..) => format!("pc {pc:#x}"),
        (None, pc) => format!("pc -{:#x}", -pc),
    }
}

/// Shortens an instruction to fit a table, and adds the source line that it was compiled from.
pub(crate) fn instruction(program: &Program, at: usize) -> String {
    const LONGEST: usize = 64;
    let statement = &program.code[at];
    let mut text = statement.instruction.to_string();
    if program.exit() == Some(at) {
        text = "(pending accesses complete)".into();
    } else if text.len() > LONGEST {
        text = format!("{text:.0$}...", LONGEST - 3);
    }
    match &statement.origin {
        Some(origin) => format!("{text}  ; {origin}"),
        None => text,
    }
}
