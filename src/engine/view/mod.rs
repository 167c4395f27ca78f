//! Which records are rows, and in what order.

mod bound;
mod criteria;
mod matcher;
pub mod notes;
mod order;
mod pattern;
mod rows;
mod scan;

pub use criteria::Criteria;
pub use matcher::Matcher;
pub use order::select;
pub use rows::View;
pub use scan::{Scanned, scan};
