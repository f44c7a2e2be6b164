fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(wavesim::cli::main(std::env::args_os()))
}
