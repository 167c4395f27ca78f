//! The engine's tests, in one binary because linking is slow.

pub mod support;
