//! Names the kind of paste that a line comes from, once the assembler has failed on it.

use super::{is_statement, pattern};
use crate::{Instruction, WaveSize};

/// What a line that is no statement may look like, and what to do about it.
const KINDS: &[(&str, &str)] = &[
    (r"^\d+(,\d+)?[acd]\d+(,\d+)?$|^\*\*\* .*\d|^< ", "this is a diff, but not a unified one; make it with `diff -u`"),
    (r"^>", "this is a quote with other lines among or around its code; keep only the code that is to run"),
    (r"\[-.*-\]|\{\+.*\+\}", "this is a diff of words; make it without --word-diff"),
    (
        r"^[+-]",
        "this looks like a line of a diff or a list; give a whole diff to `wavesim compare`, or remove the mark",
    ),
    (
        r"^(\d+B\s|\*\*\* IR Dump|Function Live Ins|SU\(\d+\)|t\d+: )",
        "this is llc's debug output; write MIR with -stop-after",
    ),
    (
        r"^(ACO shader stage|After [\w ]+:|BB\d+$|[sv]\d+b?: +%|p_\w+)",
        "this is ACO's IR; paste what follows `disasm:` in the dump",
    ),
    (
        r"^(shader: MESA_|decl_var |impl \w+ \{|(con|div) +\d+)",
        "this is Mesa's NIR; paste what follows `disasm:` in the dump",
    ),
    (r"^(Op[A-Z]\w+|%\w+ = Op[A-Z])", "this is SPIR-V; compile it for gfx1100 first"),
    (r"^%[\w.]+ = |^ret ", "this is a piece of LLVM IR; give the whole function, from `define` to `}`"),
    (r"^</?[a-zA-Z!][^>]*>", "this is HTML; copy the text that the page shows, or download the raw file"),
    (r"^\|.*\|$", "this is a row of a table; keep only the column with the code"),
    (r#"^[{\["].*(\\n|")"#, "this is JSON or a string literal; paste the text that it holds"),
    (r"^Address,|^0x[[:xdigit:]]+,\s*[sv]_", "this is RGA's CSV; give the text that --isa writes"),
    (r"^[[:xdigit:]]{7,8}:?( [[:xdigit:]]{2,4}){4}", "this is a hex dump; give the file that it was made from"),
    (
        r"^(\[?(0x)?[[:xdigit:]]{2,8}\]?([, ]+|$))+$",
        "this is machine code in hexadecimal; `wavesim disasm` makes assembly of it",
    ),
    (
        r"^(\(\w*(gdb|lldb)\)|Dump of assembler|0x[[:xdigit:]]+.*:)",
        "this is a debugger's output, with no GPU code in it",
    ),
    (
        r"^(__global__|__kernel|kernel void|template ?<|extern .C.|import |def |@triton)",
        "this is source code; compile it for gfx1100 first",
    ),
    (r"^\S+:\d+(:\d+)?: (error|warning|note)|^(error|warning):", "this is a compiler's message; keep only the code"),
    (r"^(\S+:)?\d+[\s:|]", "this line has a number before it, unlike most others; number all lines or none"),
    (r"^\w[\w']*[,:]?( [\w'`]+[,.:?!]?){3,}$", "this reads like prose; remove it, or put the code in a ``` fence"),
];

/// A better message than the assembler's `cause` for this line, if the line shows where it was copied from.
pub(crate) fn hint(line: &str, cause: &str) -> Option<String> {
    let line = line.trim();
    if is_statement(line) {
        if pattern!(r"\s{2}[|<>]\s|\t[|<>]\t|\S\s{3,}(?:[sv]|ds|global)_[a-z]\w+ ")
            .is_match(line.split([';', '/']).next()?)
        {
            return Some(format!("{cause}; if this is two listings side by side, give each its own file"));
        }
        return listed_instruction(line).map(|listed| format!("{cause}; the words listed beside it are `{listed}`"));
    }
    cause.starts_with("unknown instruction").then_some(()).or(cause.starts_with("expected").then_some(()))?;
    let matches = |source: &str| regex_lite::Regex::new(source).expect("the pattern is valid").is_match(line);
    KINDS.iter().find(|(source, _)| matches(source)).map(|(_, message)| (*message).to_owned())
}

/// The instruction that a dump gives in hexadecimal. It is only offered, since an edit of the text leaves it stale.
fn listed_instruction(line: &str) -> Option<Instruction> {
    let found = pattern!(r"(?:;|// [[:xdigit:]]+:)((?: [[:xdigit:]]{8})+)$").captures(line)?;
    let bytes = crate::text::hexadecimal(&found[1])?;
    let wave = if line.contains("vcc_lo") || line.contains("exec_lo") { WaveSize::Wave32 } else { WaveSize::Wave64 };
    Some(Instruction::decode(&bytes, wave).ok()?.0)
}
