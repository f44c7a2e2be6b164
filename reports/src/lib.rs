//! Results as text, JSON, plots and pages.

pub mod findings;
mod html;
pub mod json;
mod plot;
mod registers;
pub mod sweep;
pub mod text;
mod words;
