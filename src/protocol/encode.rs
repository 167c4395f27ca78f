//! From text to a record's bytes, and from a record to the text with which it is edited.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::inspect::RecordId;
use super::{SchemaKind, Side};

/// A format that can be written. Its name is that of the format which reads it back.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Writable {
    /// No bytes at all: a missing key, or a tombstone.
    #[default]
    Null,
    String,
    Json,
    Avro,
    Protobuf,
    Bytes,
    Base64,
    Boolean,
    Int16,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Float,
    Double,
    Uuid,
    Csv,
    CsvWithHeaders,
    Xml,
}

impl Writable {
    /// Its name in options.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The format with this name.
    pub fn named(name: &str) -> Option<Self> {
        <Self as strum::VariantArray>::VARIANTS.iter().copied().find(|format| format.name() == name)
    }

    /// The kind of schema that a registry keeps for it. JSON needs one only for its id.
    pub fn schema_kind(self) -> Option<SchemaKind> {
        match self {
            Self::Avro => Some(SchemaKind::Avro),
            Self::Protobuf => Some(SchemaKind::Protobuf),
            Self::Json => Some(SchemaKind::Json),
            _ => None,
        }
    }

    /// Whether it is text in a character set of the user's choice.
    pub fn has_charset(self) -> bool {
        matches!(self, Self::String | Self::Csv | Self::CsvWithHeaders | Self::Xml)
    }
}

/// Lists the formats that can be written, in the order of [`Writable`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListWritable;

/// One entry of the Encode dialog's menu of formats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WritableSummary {
    /// That of the format which reads it back.
    pub title: String,
    /// What one might type.
    pub example: String,
}

/// What goes before an Avro, Protobuf or JSON body.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framing {
    #[default]
    None,
    /// Confluent's, with this number or GUID. If it is empty, with the schema's own id.
    Confluent(String),
    /// The prefix that an edited record came with, such as Glue's.
    Original(ByteBuf),
}

/// The text of a key or a value, and how to write it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub format: Writable,
    pub text: String,
    /// A schema's label, id or subject. `None` is the only one of its kind.
    pub schema: Option<String>,
    /// The Protobuf message. `None` is the file's first.
    pub message: Option<String>,
    pub framing: Framing,
    /// A WHATWG encoding label. `None` is UTF-8.
    pub charset: Option<String>,
}

/// A key or a value as it was when it was opened for editing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Original {
    pub source: Source,
    pub bytes: ByteBuf,
    /// What the user should know before changing it; often nothing.
    pub note: String,
}

/// A key or a value being written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartDraft {
    pub source: Source,
    pub original: Option<Original>,
}

impl PartDraft {
    /// The original, for as long as the user has not changed it.
    pub fn untouched(&self) -> Option<&Original> {
        self.original.as_ref().filter(|original| original.source == self.source)
    }
}

/// A record being written. As a query, it asks for its bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub key: PartDraft,
    pub value: PartDraft,
    /// Lines or JSON, as the paste box reads them.
    pub headers: String,
    /// For the kcat command; may be empty.
    pub topic: String,
    pub partition: Option<i32>,
}

impl Draft {
    /// The key or the value.
    pub fn part(&self, side: Side) -> &PartDraft {
        if side == Side::Key { &self.key } else { &self.value }
    }

    /// The key or the value, to change it.
    pub fn part_mut(&mut self, side: Side) -> &mut PartDraft {
        if side == Side::Key { &mut self.key } else { &mut self.value }
    }
}

/// A key's or a value's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    pub bytes: ByteBuf,
    pub base64: String,
}

/// What a [`Draft`] encodes to. Each `Err` is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoded {
    /// `None` is null.
    pub key: Result<Option<Written>, String>,
    pub value: Result<Option<Written>, String>,
    /// How many there are.
    pub headers: Result<u32, String>,
    /// `None` while one of the above is an error.
    pub command: Option<Result<String, String>>,
}

/// Asks for a record as a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit(pub RecordId);

/// Asks for JSON to start from, for the schema and message of a source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template(pub Source);
