//! The parts of LLVM IR that machine code depends on.
//!
//! A [`Module`] indexes the top level of a text. From it come a function's [`Signature`] and the value of a [`Global`].
//! The bodies of functions are kept only as text.

mod atomic;
mod declaration;
mod global;
mod module;
mod signature;
mod types;

pub use atomic::{Ordering, Scope};
pub use global::Global;
pub use module::Module;
pub use signature::Signature;
