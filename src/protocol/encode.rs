//! From text to a record's bytes, and from a record to the text with which it is edited.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::inspect::RecordId;
use super::{SchemaKind, SchemaSummary, Side};

/// Lists the formats that can be written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListWritable;

/// One entry of the Encode dialog's menu of formats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WritableFormat {
    pub name: String,
    pub title: String,
    /// What one might type.
    pub example: String,
    /// The kind of schema that a registry keeps for it.
    pub schema_kind: Option<SchemaKind>,
    /// Whether it is text in a character set of the user's choice.
    pub has_charset: bool,
}

/// What goes before the body of a format that has schemas.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FramingChoice {
    #[default]
    None,
    /// Confluent's, with this number or GUID. If it is empty, with the schema's own id.
    Confluent(String),
    /// Whatever an edited record came with, such as Glue's prefix or a header.
    Original,
}

/// The text of a key or a value, and how to write it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartText {
    /// A format's name. `None` is null: no key, or a tombstone.
    pub format: Option<String>,
    pub text: String,
    /// A schema's label, id or subject. `None` is the only one of its kind.
    pub schema: Option<String>,
    /// The Protobuf message. `None` is the file's first.
    pub message: Option<String>,
    pub framing: FramingChoice,
    /// A WHATWG encoding label. `None` is UTF-8.
    pub charset: Option<String>,
    /// Whether it gets the compression and base64 that an edited record came in.
    pub is_wrapped: bool,
}

impl PartText {
    /// Plain text in UTF-8.
    pub fn string(text: impl Into<String>) -> Self {
        Self { format: Some("string".to_owned()), text: text.into(), ..Self::default() }
    }

    /// Bytes, to be edited as hex.
    pub fn hex(bytes: &[u8]) -> Self {
        let line = |line: &[u8]| line.iter().map(|&byte| hex::encode([byte])).collect::<Vec<_>>().join(" ");
        let text = bytes.chunks(16).map(line).collect::<Vec<_>>().join("\n");
        Self { format: Some("bytes".to_owned()), text, ..Self::default() }
    }

    /// Whether both have one format, schema and message.
    pub fn is_same_type(&self, other: &Self) -> bool {
        (&self.format, &self.schema, &self.message) == (&other.format, &other.schema, &other.message)
    }
}

/// A key or a value as it was when it was opened for editing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OriginalPart {
    pub input: PartText,
    pub bytes: ByteBuf,
    /// What the user should know before changing it; often nothing.
    pub note: String,
    /// The compression and base64 around it, outermost first.
    pub layers: Vec<String>,
    /// Whether it has a framing at all, in a prefix or in a header.
    pub is_framed: bool,
    pub is_confluent: bool,
    pub is_glue: bool,
    /// Where the value lies inside all layers. Its prefix comes before that.
    pub body: Range<usize>,
    /// Bytes after the value that the text does not show, and that an edit keeps.
    pub tail: ByteBuf,
    /// The schema that its file carries, and that schema's text.
    pub file_schema: Option<(SchemaSummary, String)>,
    /// The record's headers as text, if one of them names the schema.
    pub naming_headers: Option<String>,
}

/// A part that the input does not tell. Nothing is written until the user says what it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnknownPart {
    Absent,
    /// The tool prints null and this text alike.
    NullOr(String),
    /// The input holds only some of its bytes, or changed ones, as this sentence says.
    Damaged(String),
}

/// A key or a value being written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartDraft {
    pub input: PartText,
    pub original: Option<OriginalPart>,
    pub unknown: Option<UnknownPart>,
}

impl PartDraft {
    /// The original, for as long as the user has not changed it.
    pub fn untouched(&self) -> Option<&OriginalPart> {
        self.original.as_ref().filter(|original| original.input == self.input)
    }
}

impl From<PartText> for PartDraft {
    fn from(input: PartText) -> Self {
        Self { input, ..Self::default() }
    }
}

/// Where an edited record lay. It goes there again for as long as its topic and key stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OriginalPlace {
    pub topic: Option<String>,
    pub partition: i32,
    pub key: Option<ByteBuf>,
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
    /// As typed; empty leaves it to the key. `None` until the user types one.
    pub partition: Option<String>,
    pub place: Option<OriginalPlace>,
    /// What the input lacked of an edited record, as sentences.
    pub caveats: Vec<String>,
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
pub struct EncodedPart {
    pub bytes: ByteBuf,
    pub base64: String,
}

/// What a [`Draft`] encodes to. Each `Err` is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoded {
    /// `None` is null.
    pub key: Result<Option<EncodedPart>, String>,
    pub value: Result<Option<EncodedPart>, String>,
    /// How many there are.
    pub headers: Result<u32, String>,
    /// `None` leaves it to the key.
    pub partition: Result<Option<i32>, String>,
    /// `None` while one of the above is an error.
    pub command: Option<Result<String, String>>,
}

/// Asks for a record as a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit(pub RecordId);

/// Asks for JSON to start from, for the schema and message of a part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template(pub PartText);

/// Asks which schema and message suit the text of a part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuggestSchema {
    pub input: PartText,
    pub topic: String,
    pub side: Side,
}

/// A schema's label, and a message of it if it is Protobuf.
pub type SuggestedSchema = (String, Option<String>);
