//! Kafka bytes, explained.
//!
//! Data flows one way: `sources` yield records, `decoder` finds each key's and value's framing,
//! schema and format, and the format tells a `decode::Sink` what it meets. `engine` serves the results to the
//! page, the command line and the JavaScript API.

pub mod protocol;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "small-engine")]
pub mod decode;
#[cfg(feature = "small-engine")]
pub mod decoder;
#[cfg(feature = "small-engine")]
pub mod engine;
#[cfg(feature = "small-engine")]
pub mod formats;
#[cfg(feature = "small-engine")]
pub mod kafka;
#[cfg(feature = "small-engine")]
pub mod schema;
#[cfg(feature = "small-engine")]
pub mod sources;

#[cfg(feature = "ui")]
pub mod ui;
#[cfg(feature = "wasm")]
pub mod wasm;

/// Runs the Rust examples of the manual.
#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/api.md")]
struct Manual;
