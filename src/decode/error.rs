//! Why decoding stopped, and at which bytes.

use std::{fmt, ops::Range};

/// The result of reading bytes.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure at a known place. It is one pointer wide, so that the path without failures stays cheap.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    cause: String,
    bytes: Range<usize>,
    buffer: Option<u32>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Malformed,
    Limit,
    UndefinedType,
}

impl Error {
    /// `cause` continues the sentence "Stopped at byte 13: ", so it has no capital and no full stop.
    #[cold]
    pub fn new(bytes: Range<usize>, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), bytes, buffer: None, kind: Kind::Malformed }))
    }

    /// A refusal of input that is past one of the `limits`. `cause` names the limit.
    #[cold]
    pub fn limit(bytes: Range<usize>, cause: impl Into<String>) -> Self {
        let mut error = Self::new(bytes, cause);
        error.0.kind = Kind::Limit;
        error
    }

    /// There are more than `limit` of something, and the next starts at `position`.
    #[cold]
    pub fn too_many(position: usize, limit: usize, what: &str) -> Self {
        Self::limit(position..position, format!("there are more than {limit} {what}, which is the limit"))
    }

    /// Text is not UTF-8 from the byte at `at` on.
    #[cold]
    pub fn not_utf8(at: usize) -> Self {
        Self::new(at..at + 1, "the text is not valid UTF-8")
    }

    /// Data has reached a type that no loaded schema defines.
    #[cold]
    pub fn undefined_type(bytes: Range<usize>, name: &str) -> Self {
        let mut error = Self::new(bytes, format!("the type `{name}` is not defined"));
        error.0.kind = Kind::UndefinedType;
        error
    }

    /// Gives a position to a limit of the sink, which knows none.
    pub fn or_at(mut self, position: usize) -> Self {
        if self.is_limit() && self.0.bytes == (0..0) {
            self.0.bytes = position..position;
        }
        self
    }

    /// Whether a missing schema, rather than the bytes, stopped decoding.
    pub fn is_undefined_type(&self) -> bool {
        self.0.kind == Kind::UndefinedType
    }

    /// What went wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The offending bytes.
    pub fn bytes(&self) -> Range<usize> {
        self.0.bytes.clone()
    }

    /// The unwrapped buffer that holds those bytes, if they are not in the one being read.
    pub fn buffer(&self) -> Option<u32> {
        self.0.buffer
    }

    /// Whether a limit, rather than the bytes, stopped decoding.
    pub fn is_limit(&self) -> bool {
        self.0.kind == Kind::Limit
    }

    /// The same error, for bytes that were read from a slice starting at `offset`.
    pub fn shifted(mut self, offset: usize) -> Self {
        if self.0.buffer.is_none() {
            self.0.bytes = self.0.bytes.start + offset..self.0.bytes.end + offset;
        }
        self
    }

    pub(super) fn in_buffer(mut self, buffer: u32) -> Self {
        self.0.buffer.get_or_insert(buffer);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at byte {}, {}", self.0.bytes.start, self.0.cause)
    }
}

impl std::error::Error for Error {}
