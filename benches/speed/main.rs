//! The figures of `docs/speed.md`. Needs LLVM 22.
//!
//! `cargo bench --bench speed -- [kernels] [small] [scaling] [corpus]` picks among the parts.

mod corpus;
mod cost;
mod kernels;
mod scaling;
mod small;

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|word| word == part);
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    if wanted("kernels") {
        kernels::measure(folder.path());
    }
    if wanted("small") {
        small::measure(folder.path());
    }
    if wanted("scaling") {
        scaling::measure(folder.path());
    }
    // Last, since it runs in this process, whose memory would count in the peaks of the others.
    if wanted("corpus") {
        corpus::measure();
    }
}
