//! Java's object serialization, read as data: no class is loaded and nothing runs.
//! <https://docs.oracle.com/en/java/javase/21/docs/specs/serialization/protocol.html>
//!
//! Back-references point anywhere earlier in the stream, so it is first read into a graph and then written.

mod classes;
mod graph;
mod known;
mod parser;
mod time;
mod writer;

use super::format::{Evidence, Fit, Format, Payload};
use crate::decode::{Result, Sink};

const MAGIC: [u8; 4] = [0xac, 0xed, 0x00, 0x05];

pub struct Java;

impl Format for Java {
    fn name(&self) -> &str {
        "java"
    }

    fn title(&self) -> &str {
        "Java serialization"
    }

    fn fit(&self, payload: &Payload) -> Fit {
        if payload.bytes.starts_with(&MAGIC) {
            Fit::new(Evidence::Certain, "starts with Java serialization's magic number")
        } else {
            Fit::refused("does not start with ac ed 00 05")
        }
    }

    fn decode(&self, payload: &Payload, sink: &mut Sink) -> Result<usize> {
        let (graph, outcome) = parser::parse(payload.bytes, sink.is_explaining());
        writer::write(&graph, sink)?;
        outcome
    }
}
