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
//! The assembly of [`Build::STORED`] is checked in, and so is the MIR of the kernels in [`STORED_MIR`]. Every other
//! form needs LLVM 22. Without it that form is `None`, and the test reports the skip. What LLVM makes is kept in
//! `target/corpus`.

mod answers;
mod case;
mod compile;
mod data;
mod generated;
mod problem;
mod stored_mir;

pub use answers::cases;
pub use case::{Case, Producer};
pub use compile::Build;
pub use generated::generated;
pub use stored_mir::{STORED_MIR, stage};

/// The case of this name.
pub fn case(name: &str) -> Case {
    cases().into_iter().find(|case| case.name() == name).unwrap_or_else(|| panic!("the corpus has no {name}"))
}
