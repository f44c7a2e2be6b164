/// mimalloc asks the system for huge pages. Without them, a timed run spends a quarter of its time on TLB misses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wavesim_files::allow_mapping();
    std::process::ExitCode::from(wavesim::cli::main(std::env::args_os()))
}
