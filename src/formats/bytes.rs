//! The bytes themselves, in hex or in base64.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Evidence, Fit, Format, Payload};
use crate::decode::{Result, Sink, plural};
use crate::protocol::Role;

pub struct Bytes;

impl Format for Bytes {
    fn name(&self) -> &str {
        "bytes"
    }

    fn title(&self) -> &str {
        "Bytes as hex"
    }

    fn fit(&self, _: &Payload) -> Fit {
        Fit::new(Evidence::Fallback, "any bytes can be shown as hex")
    }

    fn decode(&self, &Payload { bytes, .. }: &Payload, sink: &mut Sink) -> Result<usize> {
        sink.hex(bytes, 0..bytes.len());
        sink.describe("bytes", || plural(bytes.len(), "byte"));
        Ok(bytes.len())
    }
}

pub struct Base64;

impl Format for Base64 {
    fn name(&self) -> &str {
        "base64"
    }

    fn title(&self) -> &str {
        "Bytes as base64"
    }

    fn fit(&self, _: &Payload) -> Fit {
        Fit::new(Evidence::Possible, "any bytes can be shown as base64")
    }

    fn decode(&self, &Payload { bytes, .. }: &Payload, sink: &mut Sink) -> Result<usize> {
        sink.scalar(Role::Value, 0..bytes.len(), |out| write_base64(out, bytes));
        sink.describe("bytes", || plural(bytes.len(), "byte"));
        Ok(bytes.len())
    }
}

/// Appends bytes as a JSON string of standard base64.
pub fn write_base64(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len() + 1;
    out.resize(start + bytes.len().div_ceil(3) * 4 + 1, b'"');
    BASE64_STANDARD
        .encode_slice(bytes, &mut out[start..])
        .expect("four digits were reserved for three bytes");
}
