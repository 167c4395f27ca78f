//! Which records are rows, and in what order.

mod criteria;
mod matcher;
mod order;
mod rows;
mod scan;

pub use criteria::Criteria;
pub use matcher::Matcher;
pub use order::select;
pub use rows::View;
pub use scan::{Scanned, scan};
