//! Kernels with answers computed on the host, for wavesim's own tests.
//!
//! ```no_run
//! for case in wavesim_corpus::cases() {
//!     for build in case.builds() {
//!         let Some(program) = case.program(build) else { continue };
//!         let execution = wavesim_sim::exec::execute(&program, &case.launch(), &Default::default(), None);
//!         case.verify(&execution).unwrap();
//!     }
//! }
//! ```
//!
//! The assembly of [`Build::STORED`] is checked in. Every other form needs LLVM 22, and is `None`
//! without it, after the test has been reported as skipped. What LLVM makes is kept in `target/corpus`.

mod answers;
mod case;
mod compile;
mod data;
mod generated;
mod problem;

pub use answers::cases;
pub use case::{Case, Producer};
pub use compile::Build;
pub use generated::generated;

/// The case of this name.
pub fn case(name: &str) -> Case {
    cases().into_iter().find(|case| case.name() == name).unwrap_or_else(|| panic!("the corpus has no {name}"))
}
