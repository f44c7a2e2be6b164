//! The report as one HTML page that needs no network.

mod case;
mod changes;
mod listing;
mod markup;
mod overview;
mod page;
mod source;
mod timeline;

pub use page::{page_of_one, write_sweep};
