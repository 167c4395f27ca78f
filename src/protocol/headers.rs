//! What the page shows about a record's headers, its size and its key's partition.

use serde::{Deserialize, Serialize};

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

/// One exception of a stack trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thrown {
    /// Its class and message.
    pub headline: String,
    pub frames: Vec<String>,
}
