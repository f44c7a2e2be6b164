//! What the integer opcodes mean, written once for anything that behaves like a machine word.
//!
//! Execution instantiates the tables with numbers, and the prover with terms, so the two cannot drift apart. A table
//! does not call the function of an opcode. It hands it to a *unit*, which for execution wraps it in a loop over the
//! lanes, so the generality costs nothing at run time.
//!
//! An opcode that is in neither table has a meaning on numbers only, and is an unknown function to the prover.

pub(crate) mod bits;
mod operands;
mod scalar;
mod vector;
mod word;

pub use operands::{chain, dpp_source, fills_both_halves, moved_by_dpp, on_each_half, swizzle_source};
pub use scalar::{ExecChange, ScalarUnit, exec_change, is_wide, scalar, scalar_sources};
pub use vector::{VectorUnit, saturating, vector};
pub use word::{Dword, Word};
