//! Results as text, JSON, plots and pages.

pub mod sweep;
mod html;
mod plot;
