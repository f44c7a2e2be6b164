//! The parts of a program whose code is not there: functions that are only declared, and inline assembly that is only
//! a comment. LLVM's tests use both to produce and consume values that the compiler cannot see through.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::operand::{File, Part, Reg};
use crate::program::Statement;
use crate::signature::Signature;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opaque {
    /// In the order of their lines.
    pub asm: Vec<AsmComment>,
    /// By the address that each was given.
    pub callees: BTreeMap<u64, Callee>,
}

/// A function that the IR declares and does not define.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callee {
    pub name: String,
    pub signature: Arc<Signature>,
    /// Whether it may write memory. If not, a compiler may merge, move or drop its calls.
    pub has_side_effects: bool,
}

/// A line such as `; use v0` or `; def s[4:5]`, between `;;#ASMSTART` and `;;#ASMEND`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AsmComment {
    /// Whether it gives its registers new values. If not, it reads them.
    pub defines: bool,
    /// The comment with `$` for each register, which is the same in every build.
    pub template: String,
    pub registers: Vec<Reg>,
    /// The statement after it.
    pub next: u32,
    /// The statements from which control passes over it on the way to `next`. `None` stands for the entry.
    pub from: Vec<Option<u32>>,
}

impl Opaque {
    /// One more than the highest VGPR that the comments name, or in which a callee takes or returns a value.
    pub fn vgprs(&self) -> u32 {
        let passed = self.callees.values().flat_map(|callee| {
            callee.signature.argument_registers().into_iter().chain(callee.signature.result_registers())
        });
        let registers = self.asm.iter().flat_map(|comment| comment.registers.iter().copied()).chain(passed);
        registers.filter(|reg| reg.file == File::Vector).map(|reg| reg.indices().end as u32).max().unwrap_or(0)
    }
}

/// Finds the comments that lie among `code`, which was assembled from `text` and is entered at statement `start`.
pub(crate) fn asm_comments(text: &str, code: &[Statement], start: usize) -> Vec<AsmComment> {
    if !text.contains("#ASMSTART") {
        return Vec::new();
    }
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let mut comments = Vec::new();
    for (next, statement) in code.iter().enumerate() {
        let previous =
            next.checked_sub(1).filter(|&at| code[at].address + u32::from(code[at].size) == statement.address);
        // The exit of a fragment has no line, and follows the instruction before it.
        let after_previous = previous.and_then(|at| code[at].line).map(|line| line as usize);
        let gap_from = |first: usize| first + lines[first..].iter().take_while(|line| !is_instruction(line)).count();
        let Some(end) = statement.line.map(|line| line as usize - 1).or_else(|| after_previous.map(gap_from)) else {
            continue;
        };
        let first = end - lines[..end].iter().rev().take_while(|line| !is_instruction(line)).count();
        for at in (first..end).filter(|&at| is_inline_asm(&lines[..at])) {
            let Some((defines, template, registers)) = parse(lines[at]) else { continue };
            let is_above = |label: &str| lines[first..at].iter().any(|line| line.split(':').next() == Some(label));
            let jumps_above = |branch: &Statement| {
                let line = branch.line.map_or("", |line| lines[line as usize - 1]);
                let label = line.split(';').next().and_then(|code| code.split_whitespace().last());
                !branch.instruction.opcode.is_relative_branch() || label.is_some_and(is_above)
            };
            let jumps = (0..code.len()).filter(|&at| code[at].target == Some(next as u32) && jumps_above(&code[at]));
            let falls = previous.filter(|&at| !code[at].instruction.opcode.never_continues());
            let from = jumps.chain(falls).map(|at| Some(at as u32)).chain((next == start).then_some(None)).collect();
            comments.push(AsmComment { defines, template, registers, next: next as u32, from });
        }
    }
    comments
}

fn is_instruction(line: &str) -> bool {
    let code = line.split(';').next().unwrap_or_default().trim_end();
    !code.is_empty() && !code.starts_with('.') && !code.ends_with(':')
}

/// Whether the line after these is inside a block of inline assembly.
fn is_inline_asm(above: &[&str]) -> bool {
    const LONGEST_BLOCK: usize = 64;
    above.iter().rev().take(LONGEST_BLOCK).find(|line| line.starts_with(";;#ASM")) == Some(&";;#ASMSTART")
}

/// Reads a comment that starts with `use` or `def`. Any other does not say which way its operands go.
fn parse(line: &str) -> Option<(bool, String, Vec<Reg>)> {
    let words: Vec<&str> = line.strip_prefix(';')?.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let verb = words.first()?.to_ascii_lowercase();
    let defines = verb.starts_with("def");
    let registers: Vec<Reg> = words.iter().filter_map(|word| register(word)).collect();
    let template: Vec<&str> = words.iter().map(|&word| if register(word).is_some() { "$" } else { word }).collect();
    ((defines || verb.starts_with("use")) && !registers.is_empty()).then(|| (defines, template.join(" "), registers))
}

fn register(word: &str) -> Option<Reg> {
    match word {
        "vcc" => return Some(Reg::scalar(Reg::VCC, 2)),
        "vcc_lo" => return Some(Reg::scalar(Reg::VCC, 1)),
        "vcc_hi" => return Some(Reg::scalar(Reg::VCC + 1, 1)),
        "m0" => return Some(Reg::scalar(Reg::M0, 1)),
        _ => {}
    }
    let (name, part) = match word.split_once('.') {
        None => (word, Part::Whole),
        Some((name, "l")) => (name, Part::Lo),
        Some((name, "h")) => (name, Part::Hi),
        Some(_) => return None,
    };
    let (file, count, numbers) = match name.split_at_checked(1)? {
        ("s", numbers) => (File::Scalar, u16::from(Reg::SGPR_COUNT), numbers),
        ("v", numbers) => (File::Vector, 256, numbers),
        _ => return None,
    };
    let range = numbers.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once(':'));
    let (first, last) = range.unwrap_or((numbers, numbers));
    let (first, last): (u8, u8) = (first.parse().ok()?, last.parse().ok()?);
    let dwords = last.checked_sub(first)?.checked_add(1).filter(|_| u16::from(last) < count)?;
    Some(Reg { file, first, dwords, part })
}
