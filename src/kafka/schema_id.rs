//! The ways that bytes name their schema.

use std::fmt;

use uuid::Uuid;

/// A schema's id in a registry, or its Avro fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SchemaId {
    Number(i64),
    Guid(Uuid),
    /// CRC-64-AVRO of the schema's canonical form.
    Fingerprint(u64),
}

impl SchemaId {
    /// Reads a number, or a GUID with or without hyphens.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        Uuid::try_parse(text).map(Self::Guid).ok().or_else(|| text.parse().ok().map(Self::Number))
    }
}

impl fmt::Display for SchemaId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Guid(guid) => guid.fmt(formatter),
            Self::Fingerprint(fingerprint) => write!(formatter, "{fingerprint:016x}"),
        }
    }
}
