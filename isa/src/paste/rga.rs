//! The listings of AMD's own shader compiler, as the Radeon GPU Analyzer (RGA) and the drivers print them.
//!
//! The code stands between `shader main` and `end`, after a header of lines such as `wave_size(64)`.
//! A few operands are spelt in another way than LLVM's.

use super::{Paste, is_comment, is_statement, pattern};
use crate::{Error, WaveSize};

pub(super) fn read(paste: &mut Paste) -> Result<(), Error> {
    let opens = |line: &str| line.starts_with("shader ") && pattern!(r"^shader \w+$").is_match(line);
    let shaders: Vec<_> = paste.find(opens).take(2).collect();
    match shaders[..] {
        [] => {
            // An excerpt may start within the header, or after it.
            let start = paste.find(|line| line.starts_with("asic(")).next();
            start.map_or(Ok(()), |start| read_frame(paste, start))?;
            let follows_listed_line = |&at: &usize| at > 0 && paste.lines[at - 1].contains("// 0");
            let end = paste.find(|line| line == "end").find(follows_listed_line);
            paste.blank(end);
        }
        [start] => read_frame(paste, start)?,
        [.., second] => {
            return Err(paste.refuse(second, "a second shader of this RGA listing starts here; give each its own file"));
        }
    }
    // An excerpt has no header, but its own spellings are not valid in any other text.
    for at in paste.all() {
        if let Some(line) = in_llvm_spelling(&paste.lines[at]) {
            paste.set(at, line);
        }
    }
    Ok(())
}

/// Reads the header, and drops it and all that is outside the shader.
fn read_frame(paste: &mut Paste, start: usize) -> Result<(), Error> {
    let end = paste.find(|line| line == "end").find(|&at| at > start);
    paste.keep_only(start..end.map_or(paste.lines.len(), |end| end + 1), "the shader in this RGA listing");
    paste.blank(end.into_iter().chain(Some(start).filter(|&at| !paste.lines[at].contains('('))));
    let code = paste.find(is_statement).next().unwrap_or(paste.lines.len());
    for at in start..code {
        let line = paste.lines[at].clone();
        let fields = pattern!(r"(\w+)\((\w*)\)").captures_iter(&line).filter(|_| !is_comment(&line));
        for field in fields {
            match (&field[1], &field[2]) {
                ("asic", chip) if !chip.to_ascii_uppercase().starts_with("GFX11") => {
                    return Err(paste.refuse(at, format!("this RGA listing is for {chip}; make it with `-c gfx1100`")));
                }
                ("wave_size", "32") => paste.wave_size = Some(WaveSize::Wave32),
                ("wave_size", "64") => paste.wave_size = Some(WaveSize::Wave64),
                _ => {}
            }
            paste.blank([at]);
        }
    }
    Ok(())
}

fn in_llvm_spelling(line: &str) -> Option<String> {
    let line = line.trim_ascii_start();
    let joined = |found: regex_lite::Captures| format!("{} {}", &found[1], &found[2]);
    if line.starts_with("v_cmpx") {
        // The destination is always EXEC, and LLVM leaves it out.
        pattern!(r"^(\w+)\s+exec(?:_lo)?,([^,/;]+,.*)").captures(line).map(joined)
    } else if line.starts_with("exp ") {
        pattern!(r"^(exp\s+\w+),(.*)").captures(line).map(joined)
    } else if line.starts_with("v_wmma") || line.starts_with("v_dot") {
        with_listed_signs(line)
    } else {
        None
    }
}

/// A signed integer source is `neg_lo(v1)` here, and an entry of `neg_lo:[1,0,0]` for LLVM.
fn with_listed_signs(line: &str) -> Option<String> {
    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
    code.contains("neg_lo(").then_some(())?;
    let sources = code.split(',').skip(1).take(3);
    let signs: Vec<_> = sources.map(|source| if source.contains("neg_lo(") { "1" } else { "0" }).collect();
    let plain = pattern!(r"neg_lo\(([^()]*)\)").replace_all(code, "$1");
    Some(format!("{plain} neg_lo:[{}] {comment}", signs.join(",")))
}
