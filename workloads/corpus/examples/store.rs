//! Writes the checked-in assembly of every kernel that clang compiles.

use wavesim_corpus::{Build, cases};

fn main() -> std::io::Result<()> {
    for case in cases() {
        if let Some(heading) = case.stored_heading() {
            let assembly = case.llc(Build::STORED, "-asm-verbose=0").expect("LLVM 22 is installed");
            std::fs::write(case.stored_path(), heading + &assembly)?;
        }
    }
    Ok(())
}
