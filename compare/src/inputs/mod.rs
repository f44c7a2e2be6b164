//! The inputs of a launch: those that were given, and those chosen to suit the code.
//!
//! `usage` finds what each input is for. A `Plan` fixes what all trials share, and turns each
//! `TrialParams` into [`Inputs`].

mod arguments;
mod build;
mod data;
mod params;
mod plan;
mod regions;
mod registers;
mod shape;
mod trial;
mod types;
mod usage;
mod values;

pub(crate) use params::TrialParams;
pub(crate) use plan::{LDS_BYTES, Plan};
pub(crate) use registers::for_wave;
pub use shape::check_grid;
pub use values::{Buffer, Inputs, Value};
