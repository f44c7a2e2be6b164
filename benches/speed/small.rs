//! Jobs so small that start-up counts. `WAVESIM_LIBRARIES` can name a folder of libraries to check.

use std::path::Path;

use wavesim_corpus::Build;

use crate::cost::{cost, wavesim};

pub fn measure(folder: &Path) {
    let length = |case: &wavesim_corpus::Case| case.program(Build::STORED).map_or(0, |program| program.code.len());
    let case =
        wavesim_corpus::cases().into_iter().min_by_key(|case| length(case).abs_diff(200)).expect("there are cases");
    let text = case.assembly(Build::STORED).expect("this build is stored");
    std::fs::write(folder.join("before.s"), &text).expect("the folder is writable");
    std::fs::write(folder.join("after.s"), text.replacen("\ts_waitcnt", "\ts_nop 0\n\ts_waitcnt", 1))
        .expect("as above");
    let compare = |flags: &[&str]| cost(wavesim(folder).args(["compare", "before.s", "after.s"]).args(flags), 10).wall;
    println!("\ncompare of {} ({} instructions): {:.1} ms", case.name(), length(&case), 1e3 * compare(&[]));
    let [one, two] = ["1", "2"].map(|threads| compare(&["--trials", "1000", "--threads", threads]));
    println!("with 1000 trials, the gain from two threads: {:.2}", one / two);

    let Some(libraries) = std::env::var_os("WAVESIM_LIBRARIES") else {
        return println!("check --static of libraries: not measured, since WAVESIM_LIBRARIES is not set");
    };
    for library in std::fs::read_dir(libraries).expect("WAVESIM_LIBRARIES names a folder") {
        let path = library.and_then(|library| library.path().canonicalize()).expect("the folder can be read");
        let spent = cost(wavesim(folder).args(["check", "--static"]).arg(&path), 3);
        println!("check --static: {:.2} s for {}", spent.wall, path.file_name().unwrap_or_default().display());
    }
}
