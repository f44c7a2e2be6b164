//! Findings and faults, with the instructions that they are about.

use std::fmt;

use wavesim_compare::inputs::Inputs;
use wavesim_isa::Program;
use wavesim_reports::findings as wording;
use wavesim_sim::check::{self, Rule, Severity};

use super::profile::SourceLine;
use crate::library::names::{Counter, FaultKind};

/// An instruction of a kernel, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// Its offset in bytes from the kernel's entry.
    pub pc: i64,
    /// Its line, if the kernel is text. For a compiled or transformed kernel, it is a line of the resulting assembly.
    pub line: Option<u32>,
    /// The instruction as assembly.
    pub text: String,
    /// The line that it was compiled from, if the code has debug information.
    pub source: Option<SourceLine>,
}

impl Instruction {
    /// `index` is an index into the program's code.
    pub(super) fn at(program: &Program, index: usize) -> Self {
        let statement = &program.code[index];
        let (text, source) = (statement.instruction.to_string(), SourceLine::at(program, index));
        Self { pc: program.pc(index), line: statement.line, text, source }
    }

    /// As [`at`](Self::at), but with the nearest line of source if the compiler gave the instruction none.
    pub(super) fn near_source(program: &Program, index: usize) -> Self {
        Self { source: wavesim_profile::line_of(program, index).map(SourceLine::of), ..Self::at(program, index) }
    }
}

/// A rule that an instruction breaks, or may break.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kernel's name.
    pub kernel: String,
    /// The rule. It displays as its name, and compares equal to that.
    pub rule: Rule,
    /// This is false for a warning, which depends on something that wavesim cannot know.
    pub is_error: bool,
    /// The offset of the instruction at fault from the kernel's entry.
    pub pc: i64,
    /// Its line, if the kernel is text.
    pub line: Option<u32>,
    /// That instruction as assembly.
    pub instruction: String,
    /// The line that it was compiled from, if the code has debug information.
    pub source: Option<SourceLine>,
    /// The buffer that a race or a stale read is about, such as `argument 1 (out)`.
    pub argument: Option<String>,
    /// The other instruction involved, such as the load that was not waited for.
    pub other: Option<Instruction>,
    /// The register that the two clash over, as assembly names it.
    pub register: Option<String>,
    /// The counter on which a wait is missing.
    pub counter: Option<Counter>,
    /// How often a wave broke the rule here. A static check counts 1.
    pub count: u64,
    /// What is wrong.
    pub message: String,
    /// What would put it right.
    pub cure: Option<String>,
    /// What a race or a stale read did to the outputs when it was made to happen.
    pub witness: Option<String>,
}

impl Finding {
    /// Converts the errors and warnings. Advice on speed is left out.
    pub(crate) fn list(program: &Program, findings: &[check::Finding], inputs: Option<&Inputs>) -> Vec<Self> {
        let convert = |finding: &check::Finding| {
            let Instruction { pc, line, text, source } = Instruction::at(program, finding.at);
            let argument = inputs.and_then(|inputs| wording::argument(finding, inputs));
            Self {
                kernel: program.name.clone(),
                rule: finding.rule,
                is_error: finding.is_error(),
                pc,
                line,
                instruction: text,
                source,
                argument: argument.map(|(label, _)| label.to_owned()),
                other: finding.other.map(|other| Instruction::at(program, other)),
                register: finding.breach.register().map(|register| register.to_string()),
                counter: finding.breach.counter().map(Into::into),
                count: finding.count,
                message: wording::message(finding),
                cure: wording::cure(finding),
                witness: wording::witness(finding),
            }
        };
        findings.iter().filter(|finding| finding.severity != Severity::Note).map(convert).collect()
    }
}

/// Why a kernel did not run to its end, and where it stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What kind of thing happened.
    pub kind: FaultKind,
    /// The kernel's file or label.
    pub file: String,
    /// The instruction at which it stopped.
    pub instruction: Option<Instruction>,
    /// What happened, in words.
    pub message: String,
}

impl Fault {
    pub(crate) fn new(program: &Program, fault: &wavesim_sim::Fault) -> Self {
        Self {
            kind: fault.kind.into(),
            file: program.source.name.clone(),
            instruction: (fault.at < program.code.len()).then(|| Instruction::near_source(program, fault.at)),
            message: fault.message.clone(),
        }
    }

    pub(crate) fn of_run(run: &wavesim_compare::Run) -> Option<Self> {
        run.fault().map(|fault| Self::new(&run.kernel.program, fault))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, message, .. } = self;
        match &self.instruction {
            Some(Instruction { source: Some(source), .. }) => write!(f, "{source}: {message}"),
            Some(Instruction { line: Some(line), .. }) => write!(f, "{file}:{line}: {message}"),
            Some(Instruction { pc, text, .. }) => write!(f, "{file}: pc {pc} (`{text}`): {message}"),
            None => write!(f, "{file}: {message}"),
        }
    }
}
