//! What LLVM IR means, after the Language Reference: the results that a function allows on given inputs.
//!
//! IR seldom has one result. It leaves open the bits of a NaN and of `undef`, whether a multiplication is fused, and
//! much else. So a [`Scalar`] stands for a *set* of values, and [`run`] computes, for each output, a set that holds every
//! value that the IR allows there. Code that gives a value outside that set is wrong. The sets may be too large and are
//! never meant to be too small, so imprecision can hide a fault but does not invent one.
//!
//! A run ends early with a [`Stop`] if the IR has undefined behaviour or a race on these inputs, if its path depends on
//! a value that is left open, or if it uses something that this crate does not know.
//!
//! The crate knows nothing of machine instructions, so that it can judge them.

mod interpreter;
mod intrinsics;
mod invocation;
mod memory;
mod operations;
mod outcome;
mod value;

pub use interpreter::run;
pub use intrinsics::stem as intrinsic_name;
pub use invocation::{Environment, ImplicitInputs, Invocation, Place, RacingStores, WorkItem};
pub use operations::Liberties;
pub use outcome::{ExternalCall, Outcome, Stop, StopKind, Store, Stored, Target};
pub use value::{Address, Bits, Floats, Format, Scalar, Value, scalar_types};
