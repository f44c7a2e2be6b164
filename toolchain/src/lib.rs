//! From an input of any kind to a program, and the tools that this takes.
//!
//! An [`Input`] is built with llc and the built-in passes, as a [`Build`] says. [`bisect`] finds the
//! pass of llc that changes a result, and [`reduce`] the smallest function that shows it.

mod bisect;
mod build;
mod cache;
mod entries;
mod error;
mod failures;
mod language;
mod llc;
mod locate;
mod process;
pub mod reduce;
mod resume;
mod review;
mod run_lines;
mod signatures;
mod solver;
mod source;
mod validate;

pub use bisect::{Bisection, Blame, Culprit, Pass, bisect};
pub use build::{Build, Builder, Input, assembly};
pub use entries::{EntryPair, drop_kernel_bodies, ir_entries, joined_assembly};
pub use error::LlcError;
pub use language::{Kind, kind};
pub use llc::{Compiled, Llc, split_flags};
pub use solver::InstalledSolver;
pub use source::{Language, full_name, plain_name};
pub use validate::validate;
