//! The rules, each with its explanation beside it.

pub mod commands;
pub mod internal;
pub mod payload;
pub mod record;
pub mod schema;
