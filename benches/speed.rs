//! The figures of `docs/speed.md`. Needs LLVM 22.
//!
//! `cargo bench --bench speed -- [kernels] [corpus] [small]` picks among the parts.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;
use wavesim_corpus::Build;
use wavesim_sim::exec;

struct Kernel {
    name: &'static str,
    groups: &'static str,
    arguments: &'static [&'static str],
    instructions: f64,
}

const KERNELS: [Kernel; 3] = [
    Kernel { name: "alu", groups: "96", arguments: &["0=f32[24576]:zero", "1=u32:5000"], instructions: 96_017_664.0 },
    Kernel {
        name: "sgemm",
        groups: "16,16",
        arguments: &["0=f32[1048576]:zero", "1=@x.bin", "2=@y.bin", "3=u32:1024"],
        instructions: 47_026_176.0,
    },
    Kernel {
        name: "stream",
        groups: "65536",
        arguments: &["0=f32[16777216]:zero", "1=@x.bin", "2=@y.bin"],
        instructions: 11_534_336.0,
    },
];

const MODES: [(&str, &[&str]); 3] = [("functional", &["--functional"]), ("timed", &["--no-check"]), ("checked", &[])];
const TARGET: &str = "-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1100 -mcumode -nogpulib -O3 -w -S";

#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
    mebibytes: u64,
}

/// The quickest of a few runs.
fn cost(command: &mut Command, runs: usize) -> Cost {
    let once = |_| {
        let start = Instant::now();
        #[allow(clippy::zombie_processes, reason = "`wait4` waits")]
        let usage = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().and_then(|child| child.wait4());
        let usage = usage.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        assert!(usage.status.success(), "{command:?} failed");
        let cpu = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Cost { wall: start.elapsed().as_secs_f64(), cpu, mebibytes: usage.rusage.maxrss >> 20 }
    };
    (0..runs).map(once).min_by(|a, b| a.wall.total_cmp(&b.wall)).expect("at least one run")
}

fn command(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder);
    command
}

fn wavesim(folder: &Path) -> Command {
    command(env!("CARGO_BIN_EXE_wavesim"), folder)
}

fn source(file: &str) -> PathBuf {
    wavesim_testkit::root().join("benches/kernels").join(file)
}

fn kernels(folder: &Path) {
    let native_flags = ["-O3", "-march=native", "-ffp-contract=off", "-lm", "-o", "native"];
    cost(command("clang-22", folder).arg(source("native.c")).args(native_flags), 1);
    println!("kernel  mode        M instructions/s  times native  peak MiB  gain from two threads");
    for Kernel { name, groups, arguments, instructions } in KERNELS {
        cost(
            command("clang-22", folder).args(TARGET.split(' ')).arg(source(&format!("{name}.cl"))).args(["-o", "k.s"]),
            1,
        );
        let printed = wavesim_testkit::pipe(command(folder.join("native"), folder).args([name, "."]), b"");
        let native: f64 = String::from_utf8_lossy(&printed).trim().parse().expect("native prints its seconds");
        println!("{name:7} {:11} {:16.1}", "native", instructions / native / 1e6);
        for (mode, flags) in MODES {
            let run = |threads: &str| {
                let mut run = wavesim(folder);
                run.args([
                    "run",
                    "k.s",
                    "--block",
                    "256",
                    "--groups",
                    groups,
                    "--dump",
                    "0=out.bin",
                    "--threads",
                    threads,
                ]);
                let spent = cost(run.args(flags).args(arguments.iter().flat_map(|argument| ["--arg", argument])), 5);
                let read = |file: &str| std::fs::read(folder.join(file)).expect("the file was written");
                assert!(read("out.bin") == read("expected.bin"), "{name} gives a wrong result");
                spent
            };
            let one = run("1");
            let gain = if mode == "functional" { format!("{:.2}", one.wall / run("2").wall) } else { String::new() };
            let (rate, ratio) = (instructions / one.cpu / 1e6, one.cpu / native);
            println!("{name:7} {mode:11} {rate:16.1} {ratio:13.0} {:9} {gain:>22}", one.mebibytes);
        }
        println!("{name:7} {:11} {:16.2}", "llvm-mca", llvm_mca_rate(folder) / 1e6);
    }
}

/// Instructions a second, on the kernel's text repeated: llvm-mca follows no branch.
fn llvm_mca_rate(folder: &Path) -> f64 {
    let mut mca = command("llvm-mca-22", folder);
    mca.args(["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-iterations=500", "k.s", "-o", "mca.txt"]);
    let spent = cost(&mut mca, 1);
    let report = std::fs::read_to_string(folder.join("mca.txt")).expect("llvm-mca wrote its report");
    let count = report.lines().find_map(|line| line.strip_prefix("Instructions:")?.trim().parse::<f64>().ok());
    count.expect("the report counts instructions") / spent.cpu
}

/// Each grid is repeated along z, which the kernels ignore, until start-up no longer shows.
fn corpus() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let mut rows = Vec::new();
    for case in wavesim_corpus::cases() {
        for build in case.builds().into_iter().filter(|build| build.level == Build::STORED.level) {
            let Some(program) = case.program(build) else { continue };
            let mut launch = case.launch();
            let once = exec::execute(&program, &launch, &exec::Options::default(), None).instructions;
            launch.groups[2] *= (2_000_000 / once).max(1) as u32;
            let start = Instant::now();
            let instructions =
                one_thread.install(|| exec::execute(&program, &launch, &exec::Options::default(), None).instructions);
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

fn small(folder: &Path) {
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
}

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|word| word == part);
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    if wanted("kernels") {
        kernels(folder.path());
    }
    if wanted("corpus") {
        corpus();
    }
    if wanted("small") {
        small(folder.path());
    }
}
