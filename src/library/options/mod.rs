//! What the caller says about a launch and its simulation.

mod setters;
mod settings;
mod values;

pub use setters::Options;
pub(crate) use settings::{Call, Settings};
pub use values::{Argument, Chip, Element, Register, RegisterValue};
