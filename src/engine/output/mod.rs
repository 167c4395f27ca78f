//! Decoded records as columns and files.

mod columns;
mod csv;
mod export;

pub use columns::Columns;
pub use export::{FileLayout, RecordFilter, WriteSummary};
