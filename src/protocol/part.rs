//! How a key or a value was read.

use serde::{Deserialize, Serialize};

use super::{SchemaSummary, Span};

/// The key or the value of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Side {
    Key,
    Value,
}

impl Side {
    /// `key` or `value`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// One format's verdict on some bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    /// The name to put in `Choice::format`.
    pub format: String,
    pub title: String,
    /// Whether it reads every byte.
    pub fits: bool,
    /// The evidence for it, or why it refused.
    pub reason: String,
    /// What goes wrong if it is chosen, such as a registry prefix being read as text.
    pub warning: Option<String>,
}

/// The facts about one decoded key or value, without its content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartSummary {
    pub format: String,
    pub title: String,
    /// The framing in words, such as `Confluent schema 7`.
    pub framing: Option<String>,
    pub schema: Option<SchemaSummary>,
    /// The record or message type that was read.
    pub type_name: Option<String>,
    /// What was unwrapped to reach the payload, outermost first.
    pub layers: Vec<String>,
    pub size: u32,
    /// Where decoding stopped, if it did.
    pub failure: Option<Span>,
    /// Every format, best fit first; those that refused come last.
    pub candidates: Vec<Candidate>,
}
