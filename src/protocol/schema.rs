//! Schemas as the user gives them, and as the library lists them.

use serde::{Deserialize, Serialize};

/// One pasted or dropped file. It may hold many schemas, as a registry's listing does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SchemaSource {
    /// A number or a GUID.
    pub id: Option<String>,
    /// The file's path, by which Protobuf imports find it. The content alone decides what kind it is.
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// A schema language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SchemaKind {
    Avro,
    Protobuf,
    Json,
}

impl SchemaKind {
    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Avro => "Avro",
            Self::Protobuf => "Protobuf",
            Self::Json => "JSON Schema",
        }
    }
}

/// Why a schema cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchemaError {
    pub message: String,
    /// Counted from 1, in the schema's text.
    pub line: Option<u32>,
}

/// One schema of the library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchemaSummary {
    /// Unique in its library: `schema 7`, or a file name where there is no id.
    pub label: String,
    pub kind: SchemaKind,
    pub id: Option<String>,
    pub subject: Option<String>,
    pub version: Option<i32>,
    /// The position of its `SchemaSource`.
    pub source: u32,
    pub source_name: String,
    /// Its top-level Avro type, or all its Protobuf messages.
    pub types: Vec<String>,
    pub error: Option<SchemaError>,
}
