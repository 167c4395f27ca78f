//! The bytes themselves, in hex or in base64.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::encoding::{EncodeResult, JsonValue, scalars};
use super::format::{Encode, Evidence, Fit, Format, Payload};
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

    fn encoder(&self) -> Option<&dyn Encode> {
        Some(self)
    }
}

impl Encode for Bytes {
    fn example(&self) -> &str {
        "00 ff 10"
    }

    fn encode(&self, text: &str, _: &Payload) -> EncodeResult<Vec<u8>> {
        let group = |group: &str| {
            let digits = ["0x", "0X"].iter().find_map(|prefix| group.strip_prefix(prefix)).unwrap_or(group);
            hex::decode(digits).map_err(|_| JsonValue::String(group.to_owned()).is_not("pairs of hex digits"))
        };
        let groups = text.split(|letter: char| letter.is_whitespace() || "\",:-".contains(letter));
        Ok(groups.map(group).collect::<EncodeResult<Vec<_>>>()?.concat())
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

    fn encoder(&self) -> Option<&dyn Encode> {
        Some(self)
    }
}

impl Encode for Base64 {
    fn example(&self) -> &str {
        "AP8Q"
    }

    fn encode(&self, text: &str, _: &Payload) -> EncodeResult<Vec<u8>> {
        scalars::base64_bytes(&JsonValue::String(text.trim().trim_matches('"').to_owned()))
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
