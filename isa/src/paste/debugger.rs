//! What gdb, rocgdb and lldb print for `disassemble` and `x/i`.
//!
//! Each instruction gets its address in a comment, as llvm-objdump gives it, for branches to follow.

use super::{Paste, is_statement, pattern};
use crate::Error;

/// The bytes of the longest instruction: an image instruction with scattered addresses, or VOP3 with a literal.
const LONGEST_INSTRUCTION: u64 = 12;

/// The address and the instruction of a line such as `=> 0x7f00160c <+12>: 07 fc 89 bf  s_waitcnt vmcnt(0)`.
fn split(line: &str) -> Option<(u64, &str)> {
    let line = line.trim_ascii_start();
    let line = line.strip_prefix("=>").or(line.strip_prefix("->")).unwrap_or(line).trim_ascii_start();
    let line = line.strip_prefix("0x")?;
    let found = pattern!(r"^([[:xdigit:]]+)\s*(?:<.*?>)?:\s*(?:(?:0x)?[[:xdigit:]]{2,16}\s+)*").captures(line)?;
    Some((u64::from_str_radix(&found[1], 16).ok()?, &line[found[0].len()..]))
}

pub(super) fn is_listing(paste: &Paste) -> bool {
    paste.lines.iter().any(|line| split(line).is_some_and(|(_, code)| is_statement(code)))
}

pub(super) fn read(paste: &mut Paste) -> Result<(), Error> {
    if !is_listing(paste) {
        return Ok(());
    }
    let listed: Vec<_> = paste.find(|line| split(line).is_some()).collect();
    let listed = listed[0]..=listed[listed.len() - 1];
    let (mut previous, mut is_interrupted) = (None, false);
    for at in paste.all() {
        let line = paste.lines[at].clone();
        let header = pattern!(r"^\s*(?:Dump of assembler code for function |\S+`)(.+):\s*$").captures(&line);
        if let Some((address, code)) = split(&line) {
            let follows = |previous: u64| (1..=LONGEST_INSTRUCTION).contains(&address.wrapping_sub(previous));
            if is_interrupted && !previous.is_none_or(follows) {
                let message = "the debugger's listing does not go on where it left off; \
                               paste the output of one `disassemble`, without /m";
                return Err(paste.refuse(at, message));
            }
            paste.set(at, format!("{} // {address:012X}:", with_relative_target(code, address)));
            (previous, is_interrupted) = (Some(address), false);
        } else if let Some(header) = header {
            paste.set(at, format!("<{}>:", &header[1]));
            previous = None;
        } else if is_debuggers_own(&line) || !listed.contains(&at) && !may_be_code(&line) {
            // Any other line among the instructions was added by hand, and is for the assembler to judge.
            is_interrupted |= !line.trim().is_empty();
            paste.blank([at]);
        }
    }
    Ok(())
}

/// Whether a line is a prompt, a message of the debugger, or a line of source or the name of its file.
fn is_debuggers_own(line: &str) -> bool {
    pattern!(r"^\s*(?:\(\w+\)|--Type <RET>|End of assembler|Address range|(?:\*\*|->)?\s*\d+(?:\s|$)|\S+\.\w+:\s*$)")
        .is_match(line)
}

/// This includes a first line whose address was cut off when it was copied.
fn may_be_code(line: &str) -> bool {
    let after_address = line.split_once(':').map_or("", |(_, rest)| rest);
    is_statement(line) || is_statement(after_address) || pattern!(r"^\s*\w+:\s*$").is_match(line)
}

/// The instruction without its comment. A branch that names an address gets the distance to it.
fn with_relative_target(code: &str, address: u64) -> String {
    let code = code.split(['#', ';']).next().unwrap_or(code).trim_end();
    let absolute =
        pattern!(r"^(s_c?branch\w*\s+|s_call_b64.*,\s*)0x([[:xdigit:]]{5,}|[[:xdigit:]]+\s*<)").captures(code);
    let relative = absolute.and_then(|found| {
        let target = u64::from_str_radix(found[2].trim_end_matches([' ', '\t', '<']), 16).ok()?;
        Some(format!("{}{}", &found[1], target.wrapping_sub(address).wrapping_sub(4) as i64 / 4))
    });
    relative.unwrap_or_else(|| pattern!(r"\s+<.*>$").replace(code, "").into_owned())
}
