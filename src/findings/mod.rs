//! The rules, each with its explanation beside it.

pub mod payload;
pub mod schema;
