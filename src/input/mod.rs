//! The forms that people paste, and tools' record dumps.

use crate::kafka::record::Record;
use crate::protocol::Finding;

/// What an input holds.
#[derive(Debug)]
pub enum Content {
    /// Lone bytes: a value, or perhaps a batch.
    Bytes(Vec<u8>),
    Records(Vec<Record<'static>>),
}

/// One way to read an input.
#[derive(Debug)]
pub struct Reading {
    /// The name of the form it was read as.
    pub form: &'static str,
    pub content: Content,
    /// About the input as a whole.
    pub findings: Vec<Finding>,
    /// The other forms that also read it.
    pub alternatives: Vec<&'static str>,
}

/// Reads pasted text or a file's bytes as `form`, or as the form that fits best.
pub fn read(bytes: &[u8], _form: Option<&str>) -> Reading {
    Reading {
        form: "raw",
        content: Content::Bytes(bytes.to_vec()),
        findings: Vec::new(),
        alternatives: Vec::new(),
    }
}
