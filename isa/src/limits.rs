//! The most that the readers accept. Each is far above real use, and input past it is refused.

use crate::Invalid;
use crate::error::ensure;

/// Bytes of code and data in one code object or one text.
const IMAGE_BYTES: usize = 256 << 20;
/// Instructions in one program. The passes need the most memory, up to 3.3 KB for each of a run of branches.
pub const PROGRAM_INSTRUCTIONS: usize = 500_000;
/// Bytes of code that are printed at once. Printing takes about 350 bytes for each instruction.
const LISTED_BYTES: usize = 16 << 20;
/// Lines of one text.
const TEXT_LINES: usize = 8_000_000;
/// Bytes that one compressed bundle or section may expand to.
pub const UNPACKED_BYTES: usize = 2 << 30;
/// Lines that macros and repeats may add to one text.
pub const EXPANDED_LINES: usize = 2_000_000;
/// Bytes that macros and repeats may add to one text.
pub const EXPANDED_BYTES: usize = 128 << 20;
/// Depth of macros and repeats within each other, and of brackets in an expression.
pub const NESTING: usize = 64;
/// Operators and operands in one expression, and the depth of one with its symbols written out.
pub const EXPRESSION_TERMS: usize = 1000;

pub fn check_image_size(bytes: u64) -> Result<(), Invalid> {
    ensure!(bytes <= IMAGE_BYTES as u64, "the code and data take over {} MiB", IMAGE_BYTES >> 20);
    Ok(())
}

pub fn check_program_size(instructions: usize) -> Result<(), Invalid> {
    ensure!(
        instructions <= PROGRAM_INSTRUCTIONS,
        "the program has over {PROGRAM_INSTRUCTIONS} instructions, which is the limit for a kernel and its callees"
    );
    Ok(())
}

pub fn check_listed_size(bytes: usize) -> Result<(), Invalid> {
    ensure!(
        bytes <= LISTED_BYTES,
        "the code takes over {} MiB, which is the limit for a whole listing; `disasm --kernel` prints one kernel",
        LISTED_BYTES >> 20
    );
    Ok(())
}

pub fn check_text_lines(text: &str) -> Result<(), Invalid> {
    ensure!(
        text.len() <= TEXT_LINES || text.lines().nth(TEXT_LINES).is_none(),
        "the text has over {TEXT_LINES} lines, which is the limit"
    );
    Ok(())
}
