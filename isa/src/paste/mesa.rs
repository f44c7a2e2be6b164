//! The dumps of Mesa's ACO compiler, as `RADV_DEBUG=shaders` and its kin print them.
//!
//! The code is in LLVM's syntax, with its words in a comment. NIR and ACO's own IR may come before it,
//! and constants and statistics after it. The assembler expands `(then repeated N times)`.

use super::{Paste, is_comment, is_statement, pattern};
use crate::Error;

fn has_words(line: &str) -> bool {
    pattern!(r"^\S[^;]*;(?: [0-9a-f]{8})+$").is_match(line)
}

fn is_block_label(line: &str) -> bool {
    line.starts_with("BB") && pattern!(r"^BB\d+:$").is_match(line)
}

fn is_header(line: &str) -> bool {
    line == "disasm:" || line.starts_with("Shader ") && line.ends_with(" disassembly:")
}

pub(super) fn read(paste: &mut Paste) -> Result<(), Error> {
    let line = |at: usize| paste.lines.get(at).map_or("", |line| line.trim());
    let opens = |line: &str| is_header(line) || is_block_label(line);
    let Some(mut start) =
        paste.find(opens).find(|&at| has_words(line(at + 1)) || is_header(line(at)) && is_block_label(line(at + 1)))
    else {
        return Ok(());
    };
    if let Some(second) = paste.find(|line| is_header(line) || line == "BB0:").find(|&at| at > start + 1) {
        return Err(paste.refuse(second, "a second shader of this Mesa dump starts here; give each its own file"));
    }
    // An edit may have added lines without words at either end.
    let continues = |line: &str| {
        let is_label = line.ends_with(':') && !line.contains(' ');
        line.is_empty() || is_statement(line) || is_comment(line) || is_label || line.starts_with("(then repeated ")
    };
    let mut end = paste.find(has_words).next_back().unwrap_or(start) + 1;
    while end < paste.lines.len() && continues(line(end)) {
        end += 1;
    }
    if is_header(line(start)) {
        start += 1;
    } else {
        start = start.min(paste.find(has_words).next().unwrap_or(start));
        while start > 0 && continues(line(start - 1)) {
            start -= 1;
        }
    }
    // Code beyond a line that is not understood must not be dropped with the statistics.
    let end = paste.find(is_statement).next_back().map_or(end, |last| end.max(last + 1));
    paste.keep_only(start..end, "the disassembly in this Mesa dump");
    Ok(())
}
