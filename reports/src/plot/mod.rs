//! Plots, as SVG and PNG.
//!
//! `case` and `overview` turn results into [`Plot`]s, which are only data, and `draw` renders those.

mod axis;
mod case;
mod chart;
mod draw;
mod overview;

pub use case::of_case;
pub use chart::Plot;
pub use overview::of_sweep;
