//! The results of a sweep as a table, with a row for each pair of kernels.

mod records;
mod summary;

pub(crate) use records::write_csv;
pub use records::write_json;
pub use summary::text;
pub(crate) use summary::{Column, columns, headline, markdown, remarks, rows_by_interest, verdict};
