//! The engine's tests, in one binary because linking is slow.

mod internal;
pub mod support;
