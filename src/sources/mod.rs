//! The kinds of input.

pub mod text;
