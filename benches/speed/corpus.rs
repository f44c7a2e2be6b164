//! The time for an instruction in each kernel of the corpus.

use std::time::Instant;

use wavesim_corpus::Build;
use wavesim_sim::exec;

/// Each grid is repeated along z, which the kernels ignore, until start-up no longer shows.
pub fn measure() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let mut rows = Vec::new();
    for case in wavesim_corpus::cases() {
        for build in case.builds().into_iter().filter(|build| build.level == Build::STORED.level) {
            let Some(program) = case.program(build) else { continue };
            let mut launch = case.launch();
            let once = exec::execute(&program, &launch, &exec::ExecOptions::default(), None).instructions;
            launch.groups[2] *= (2_000_000 / once).max(1) as u32;
            let start = Instant::now();
            let instructions = one_thread
                .install(|| exec::execute(&program, &launch, &exec::ExecOptions::default(), None).instructions);
            rows.push((
                start.elapsed().as_secs_f64() * 1e9 / instructions as f64,
                case.name().to_owned(),
                build.wave.lanes(),
            ));
        }
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("\ncorpus, functional: ns for each instruction (median {:.1})", rows[rows.len() / 2].0);
    for (nanoseconds, name, lanes) in rows {
        println!("{nanoseconds:7.1}  {name}, wave{lanes}");
    }
}
