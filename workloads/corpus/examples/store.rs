//! Writes the checked-in assembly of every kernel that clang compiles, and the checked-in MIR.

use wavesim_corpus::{Build, STORED_MIR, case, cases};

fn main() -> std::io::Result<()> {
    for case in cases() {
        if let Some(heading) = case.stored_heading() {
            let assembly = case.llc(Build::STORED, "-asm-verbose=0").expect("LLVM 22 is installed");
            std::fs::write(case.stored_path(), heading + &assembly)?;
        }
    }
    for (name, build) in STORED_MIR {
        let case = case(name);
        case.store_mir(&case.fresh_mir(build).expect("LLVM 22 is installed"))?;
    }
    Ok(())
}
