//! LLVM's two languages as text, read without LLVM.
//!
//! [`mir`] reads and writes machine IR. [`ir`] reads the parts of LLVM IR that machine code depends on: the signatures
//! and attributes of functions, and the initial values of globals.

pub mod ir;
pub mod mir;
mod text;
