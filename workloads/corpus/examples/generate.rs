//! Runs generated kernels in every build and prints those that differ from the host.
//!
//! `generate FIRST_SEED LAST_SEED FOLDER` leaves the source and IR of each such kernel in the folder.

use std::error::Error;
use std::path::Path;

use wavesim_corpus::generated;
use wavesim_sim::exec::execute;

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
                // A crash of LLVM, or text that wavesim refuses, should not end a long run.
                let run = std::panic::AssertUnwindSafe(|| {
                    let program = case.program(build).ok_or("LLVM 22 is missing")?;
                    case.verify(&execute(&program, &case.launch(), &Default::default(), None))
                });
                runs += 1;
                let (mismatch, files) = match std::panic::catch_unwind(run) {
                    Ok(Ok(())) => continue,
                    Ok(Err(mismatch)) => (mismatch, vec![("ll", case.ir(build)), ("hip", case.source())]),
                    Err(_) => (format!("{}: no program", case.name()), vec![("hip", case.source())]),
                };
                wrong += 1;
                println!("{mismatch} ({build})");
                let stem = Path::new(folder).join(format!("{}{}", case.name(), build.to_string().replace(' ', "-")));
                for (extension, text) in files {
                    std::fs::write(stem.with_extension(extension), text.unwrap_or_default())?;
                }
            }
        }
    }
    println!("{wrong} of {runs} runs differ from the host");
    Ok(())
}
