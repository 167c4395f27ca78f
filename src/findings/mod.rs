//! The rules, each with its explanation beside it.

pub mod commands;
pub mod payload;
pub mod record;
