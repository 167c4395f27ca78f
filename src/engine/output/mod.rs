//! Decoded records as columns and files.

mod columns;
mod csv;
mod export;
mod reorder;

pub use columns::Columns;
pub use export::{FileLayout, RecordFilter, WriteSummary};
pub use reorder::{MAX_WAITING, Reorder, WrittenLines};
