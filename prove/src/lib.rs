//! Proves that two programs compute the same, or finds inputs on which they may not.
//!
//! **One wave stands for all.** Both programs are executed symbolically ([`machine`]) for one wave whose ids are
//! unknown, into normalised [`term`]s. If for every such wave they make the same stores, and the same barriers and
//! atomics with the same operands, then no other wave can tell which of the two ran. On an input without races the
//! whole dispatches therefore agree, whatever the order of their waves.
//!
//! **Forms first, then the solver.** A change of schedule, registers or waits leaves the terms as they were, and needs
//! nothing more. Terms that differ go to the [`solver`].
//!
//! **Loops** that run in step are proved by induction. Others are unrolled, which gives a bound and not a proof.
//!
//! **A function of LLVM IR** can take the place of the first program, if it is one that [`ir`] can follow.
//!
//! Every doubt counts against the proof: what the prover cannot follow is an [`Obstacle`], and never skipped. In return
//! its counterexamples are only suggestions, which the caller must run. It takes each instruction to see the results of
//! all before it, so the caller must also check the waits and hazards.

mod equivalence;
pub mod ir;
pub mod machine;
mod problem;
pub mod solver;
pub mod term;

pub use equivalence::{Counterexample, Specification, prove, prove_refinement};
pub use problem::{Argument, Construct, Holds, Obstacle, Outcome, Output, OutputLanes, OutputPlace, Problem, Proof};
pub use solver::ExternalSolver;
