//! The figures of `docs/sweeps.md`: how a sweep scales with threads and with its length. Needs a quiet machine.
//!
//! `cargo bench --bench sweep`

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const RUNS: usize = 3;

struct Cost {
    seconds: f64,
    mebibytes: u64,
    results: Vec<u8>,
}

/// Writes two folders of small fragments, all different, whose second versions overlap the loads.
fn write_pairs(folder: &Path, pairs: usize) -> std::io::Result<()> {
    for (side, between) in [("before", "s_waitcnt vmcnt(0)\n"), ("after", "")] {
        std::fs::create_dir_all(folder.join(side))?;
        for pair in 0..pairs {
            let loads = 1..=2 + pair % 7;
            let load = |reg| format!("global_load_b32 v{reg}, v0, s[0:1] offset:{}\n{between}", 128 * reg);
            let add = |reg| format!("v_add3_u32 v10, v10, v{reg}, {pair}\n");
            let (loads, sums): (String, String) = (loads.clone().map(load).collect(), loads.map(add).collect());
            let text = format!("{loads}s_waitcnt vmcnt(0)\n{sums}global_store_b32 v0, v10, s[2:3]\n");
            std::fs::write(folder.join(format!("{side}/{pair}.s")), text)?;
        }
    }
    Ok(())
}

/// The quickest of a few whole sweeps, each into a new folder and with its report.
fn sweep(folder: &Path, paths: &[&str], threads: usize) -> Cost {
    let once = |_| {
        let out = tempfile::tempdir().expect("a temporary folder");
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesim"));
        command.current_dir(folder).arg("sweep").args(paths).arg(format!("--threads={threads}"));
        command.arg("--out").arg(out.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        #[allow(clippy::zombie_processes, reason = "`wait4` waits")]
        let usage = command.spawn().and_then(|child| child.wait4()).expect("wavesim runs");
        let seconds = start.elapsed().as_secs_f64();
        assert!(usage.status.success(), "{command:?} failed");
        // A child's peak memory counts from this process's, so only the start of a long file is kept.
        let file = std::fs::File::open(out.path().join("results.json")).expect("the sweep leaves its results");
        let mut results = Vec::new();
        std::io::copy(&mut std::io::Read::take(file, 2 << 20), &mut results).expect("the results can be read");
        Cost { seconds, mebibytes: usage.rusage.maxrss >> 20, results }
    };
    (0..RUNS).map(once).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("at least one run")
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let built_in = sweep(folder, &[], 2);
    println!("built-in suite, 2 threads: {:.2} s, {} MiB\n", built_in.seconds, built_in.mebibytes);

    println!("| pairs | threads | seconds | ms a pair | peak MiB |\n|--:|--:|--:|--:|--:|");
    let measure = |pairs: usize, threads| {
        write_pairs(folder, pairs)?;
        let cost = sweep(folder, &["before", "after"], threads);
        let each = 1e3 * cost.seconds / pairs as f64;
        println!("| {pairs} | {threads} | {:.2} | {each:.2} | {} |", cost.seconds, cost.mebibytes);
        std::io::Result::Ok(cost)
    };
    let (one, two) = (measure(1000, 1)?, measure(1000, 2)?);
    assert!(one.results.ends_with(b"}\n") && one.results == two.results, "the results depend on the threads");
    measure(10_000, 2)?;
    println!("\ntwo threads are {:.2} times as fast as one, with identical results", one.seconds / two.seconds);
    Ok(())
}
