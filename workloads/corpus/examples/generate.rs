//! Runs generated kernels in every build and prints those that differ from the host.
//!
//! `generate FIRST_SEED LAST_SEED FOLDER` leaves the source and IR of each such kernel in the folder.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use wavesim_corpus::{Build, Case, generated};
use wavesim_isa::Program;
use wavesim_sim::exec::execute;

/// If one of these cures a mismatch, the fault is likely to be LLVM's.
const OTHER_FLAGS: [&str; 3] = ["-mattr=-real-true16", "-global-isel", "-opt-bisect-limit=0"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [first, last, folder] = &arguments[..] else {
        return Err("usage: generate FIRST_SEED LAST_SEED FOLDER".into());
    };
    std::fs::create_dir_all(folder)?;
    let (mut runs, mut wrong) = (0, 0);
    for seed in first.parse()?..=last.parse()? {
        for case in generated(seed).ok_or("LLVM 22 is missing")? {
            for build in case.builds() {
                runs += 1;
                let Err(mismatch) = check(&case, build, "") else { continue };
                wrong += 1;
                let cures: Vec<_> = OTHER_FLAGS.iter().filter(|flags| check(&case, build, flags).is_ok()).collect();
                println!("{mismatch} ({build}); right with {cures:?}");
                let stem = Path::new(folder).join(format!("{}{}", case.name(), build.to_string().replace(' ', "-")));
                for (extension, text) in [("hip", case.source()), ("ll", case.ir(build))] {
                    std::fs::write(stem.with_extension(extension), text.unwrap_or_default())?;
                }
            }
        }
    }
    println!("{wrong} of {runs} runs differ from the host");
    Ok(())
}

fn check(case: &Case, build: Build, flags: &str) -> Result<(), String> {
    // A crash of llc should not end a long run.
    let assembly = catch_unwind(AssertUnwindSafe(|| case.llc(build, flags))).ok().flatten();
    let assembly = assembly.ok_or_else(|| format!("{}: llc failed", case.name()))?;
    let program = Program::from_text(case.name(), &assembly).map_err(|error| error.to_string())?;
    case.verify(&execute(&program, &case.launch(), &Default::default(), None))
}
