//! What the page shows about a record's headers, its size and its key's partition.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Candidate;
use super::inspect::{RecordId, ValueKind, Window};

/// The default of the Java producer's `max.request.size`.
pub const JAVA_MAX_REQUEST_SIZE: u64 = 1_048_576;

/// The default of librdkafka's `message.max.bytes`.
pub const LIBRDKAFKA_MAX_MESSAGE_BYTES: u64 = 1_000_000;

/// The bytes that one header takes on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeaderCost {
    pub key_varint: u32,
    pub key: u32,
    pub value_varint: u32,
    pub value: u32,
}

impl HeaderCost {
    /// The header's `wireSize`.
    #[inline]
    pub fn total(self) -> u64 {
        u64::from(self.key_varint + self.value_varint) + u64::from(self.key) + u64::from(self.value)
    }
}

/// Where the bytes go in an uncompressed batch that holds only one record, and what each limit is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// The batch's header, and the record's attributes and deltas.
    pub overhead: u64,
    pub key: u64,
    pub value: u64,
    pub header_keys: u64,
    pub header_values: u64,
    /// Every length, and the count of headers.
    pub varints: u64,
    /// The record's `headersWireSize`, which is part of the above.
    pub headers: u64,
    /// What the Java producer compares with `max.request.size`.
    pub java: u64,
    /// What librdkafka compares with `message.max.bytes`.
    pub librdkafka: u64,
}

impl Cost {
    /// The size of the batch.
    #[inline]
    pub fn batch(&self) -> u64 {
        self.overhead + self.key + self.value + self.header_keys + self.header_values + self.varints
    }
}

/// Asks what a record costs, and to which of so many partitions its key goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weigh {
    pub record: RecordId,
    pub partitions: u32,
}

/// The answer to [`Weigh`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    pub cost: Cost,
    /// The size of the batch that the record was really stored in, and that batch in words.
    pub stored: Option<(u64, String)>,
    /// Empty without a key, or without partitions.
    pub placements: Vec<Placement>,
    /// The bytes that were hashed, as hex. Cut if they are many.
    pub hashed_hex: String,
    /// The same bytes as text, if they are printable.
    pub hashed_text: Option<String>,
}

/// Where one family of clients sends a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub clients: String,
    pub method: String,
    /// `None` if they pick one at random.
    pub partition: Option<u32>,
}

/// The order of the rows of the Headers tab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum HeaderOrder {
    #[default]
    AsSent,
    Key,
    /// Dearest first.
    Cost,
}

/// How the Headers tab lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub order: HeaderOrder,
    /// One row for each key, rather than for each header.
    pub by_key: bool,
}

/// Some rows of the Headers tab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeaderRows {
    pub record: RecordId,
    pub listing: Listing,
    pub rows: Range<u32>,
    /// The position of the header whose row is wanted too.
    pub selected: u32,
}

/// One header, or all those with one key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeaderRow {
    /// In the record; for a key, that of its first header.
    pub position: u32,
    /// Cut if it is long, as is the value.
    pub key: String,
    /// For a key, its last header's.
    pub value: String,
    pub kind: ValueKind,
    /// How many headers have this key.
    pub count: u32,
    pub is_invalid: bool,
    pub cost: HeaderCost,
}

/// The answer to [`HeaderRows`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeaderList {
    pub window: Window<HeaderRow>,
    pub selected_row: Option<u32>,
    /// How many different keys there are.
    pub keys: u32,
}

/// Asks for the position of the header that the user pointed at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FindHeader {
    InRow(RecordId, Listing, u32),
    AtByte(RecordId, u32),
}

/// Some of the bytes that the headers are on the wire, from their count on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeaderBytes {
    pub record: RecordId,
    pub bytes: Range<u32>,
}

/// Asks for all there is to say about one header, with its value read in `format` or in the one that suits it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DescribeHeader {
    pub record: RecordId,
    pub position: u32,
    pub format: Option<String>,
}

/// A named piece of text, with a remark that may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    pub name: String,
    pub value: String,
    pub note: String,
}

/// The answer to [`DescribeHeader`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeaderDescription {
    pub key: String,
    /// For a well-known header: who writes it, and what it means.
    pub known: Option<(String, String)>,
    /// Among the headers' bytes.
    pub bytes: Range<u32>,
    pub cost: HeaderCost,
    /// The parts of a well-known value, or other ways to read a binary one.
    pub parts: Vec<Detail>,
    /// Why the value is invalid, or does not read in the format.
    pub problems: Vec<String>,
    /// The value as its format reads it. Cut if it is very long.
    pub reading: String,
    /// The format of `reading`, among `formats`. There are none for a null value.
    pub format: usize,
    pub formats: Vec<Candidate>,
    /// If the key repeats: how often and how, and then what each client sees.
    pub repeats: Option<(String, Vec<Detail>)>,
}

/// Asks why a record was dead-lettered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplainFailure(pub RecordId);

/// The answer to [`ExplainFailure`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub publisher: String,
    /// The class and message of the innermost exception.
    pub root_cause: Option<String>,
    /// Where the record came from, and where it failed.
    pub facts: Vec<Detail>,
    /// Outermost first.
    pub trace: Vec<Thrown>,
}

/// One exception of a stack trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thrown {
    /// Its class and message.
    pub headline: String,
    pub frames: Vec<String>,
}
