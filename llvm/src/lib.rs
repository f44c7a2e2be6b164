//! LLVM's two languages as text, read without LLVM.
//!
//! [`mir`] reads and writes machine IR. [`ir`] reads LLVM IR into a typed syntax tree.

pub mod ir;
pub mod mir;
mod text;
