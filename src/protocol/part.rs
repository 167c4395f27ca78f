//! How a key or a value was read.

use serde::{Deserialize, Serialize};

use super::{Finding, SchemaSummary, Span};

/// A record's number in its session. It stays the same until the next input is opened.
pub type RecordId = u32;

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

/// How sure a reading is, least sure first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Basis {
    /// It parses, and so may others.
    #[default]
    Guessed,
    /// The bytes carry a signature, or the topic's other records agree and nothing else fits as well.
    Inferred,
    /// The user chose it. Or a header, the topic's name, the container, or the id of a schema that belongs there says so.
    Declared,
}

/// How a key or a value was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// What was unwrapped to reach the payload, outermost first.
    pub layers: Vec<String>,
    /// Whether a prefix or a header names a schema.
    pub is_framed: bool,
    pub format: String,
    /// The label of the schema that read it.
    pub schema: Option<String>,
    /// The Protobuf message's full name.
    pub message: Option<String>,
    pub basis: Basis,
}

/// A reading that travels with its record, away from the topic and the schemas that it was chosen among.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PinnedReading {
    pub reading: Reading,
    /// What was said of that key or value.
    pub findings: Vec<Finding>,
    /// The checksum of the schemas that it travels with. Among others, a schema may be chosen afresh.
    pub schemas: Option<u32>,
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
    /// The same, if it is a Protobuf message.
    pub message: Option<String>,
    pub basis: Basis,
    /// What was unwrapped to reach the payload, outermost first.
    pub layers: Vec<String>,
    pub size: u32,
    /// Where decoding stopped, if it did.
    pub failure: Option<Span>,
    /// Every format, best fit first; those that refused come last.
    pub candidates: Vec<Candidate>,
}

impl PartSummary {
    /// Whether it is shown as bytes for want of a format, and not by choice.
    pub fn is_unread(&self) -> bool {
        self.format == "bytes" && self.basis == Basis::Guessed && self.framing.is_none()
    }

    /// How it was read, as a value that reads it so again.
    pub fn reading(&self) -> Reading {
        Reading {
            layers: self.layers.clone(),
            is_framed: self.framing.is_some(),
            format: self.format.clone(),
            schema: self.schema.as_ref().map(|schema| schema.label.clone()),
            message: self.message.clone(),
            basis: self.basis,
        }
    }
}
