//! A reading with everything looked up, for the records of a topic that open alike.

use crate::formats::Evidence;
use crate::protocol::{Basis, Finding};
use crate::schema::protobuf::MessageId;

/// The evidence for a frame is the same in all payloads of this size or more.
pub(super) const SETTLED_SIZE: usize = 10;

/// One reading, with everything looked up.
#[derive(Clone, Debug)]
pub(super) struct CachedPlan {
    /// `None` if it is for the unframed payloads that open as the topic's profile knows.
    pub opening: Option<Opening>,
    pub format: usize,
    /// A position in the library.
    pub schema: Option<usize>,
    pub message: Option<MessageId>,
    pub is_confluent: bool,
    pub evidence: Evidence,
    pub basis: Basis,
    /// What is said of the schema, and so of every record that it reads.
    pub notes: Vec<Finding>,
    /// The part's JSON up to its size.
    pub head: Vec<u8>,
}

/// All that the ranking looks at to choose the reading of framed bytes.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    /// The frame, and any prefix that names a Protobuf message.
    pub bytes: Vec<u8>,
    pub frame_length: usize,
    /// No more than [`SETTLED_SIZE`].
    pub size: usize,
    pub is_json: bool,
}

impl Opening {
    #[inline(always)]
    pub fn starts(&self, bytes: &[u8]) -> bool {
        bytes.len().min(SETTLED_SIZE) == self.size
            && bytes.len() >= self.bytes.len()
            && self.bytes.iter().zip(bytes).all(|(expected, found)| expected == found)
            && opens_as_json(&bytes[self.frame_length..]) == self.is_json
    }
}

#[inline]
pub(super) fn opens_as_json(body: &[u8]) -> bool {
    matches!(body.trim_ascii_start(), [b'{' | b'[', ..] | [b'"', .., b'"'])
}
