//! Plots, as SVG and PNG.
//!
//! `case` and `overview` turn results into [`Plot`]s, which are only data, and `draw` renders those.

mod axis;
mod case;
mod chart;
mod draw;
mod overview;

pub use case::{further, of_case, roofline};
pub use chart::{Plot, stall_colour};
pub use overview::of_sweep;
