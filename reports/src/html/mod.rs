//! The report as one HTML page that needs no network.

mod case;
mod listing;
mod markup;
mod page;

pub use page::{page_of_one, write_sweep};
