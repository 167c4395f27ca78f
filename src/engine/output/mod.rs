//! Decoded records as fields, columns and files.

mod columns;
mod csv;
mod export;
pub mod fields;

pub use columns::Columns;
pub use export::{Layout, Outcome, Reading, Sieve, next_window};
