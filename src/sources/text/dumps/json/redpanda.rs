//! Redpanda Console's payload objects, which hold what it decoded, its size, and on request the bytes.

use std::borrow::Cow;

use crate::kafka::record::Part;
use crate::protocol::Severity;
use crate::sources::text::dumps::DumpOutput;
use crate::sources::text::json::RawJson;
use crate::sources::text::notation::base64;

/// Whether an object is one of these.
pub fn is_payload(json: RawJson) -> bool {
    ["payload", "isPayloadNull", "rawPayload"].iter().any(|name| json.get(name).is_some())
}

/// A key or a value. `None` if its raw bytes are not base64.
pub fn part<'a>(json: RawJson<'a>, out: &mut DumpOutput) -> Option<Part<'a>> {
    let part = read(json)?;
    if part.bytes().zip(size(json)).is_some_and(|(bytes, size)| bytes.len() != size) {
        let problem =
            "Some keys or values differ in size from their records: they are what the console decoded.";
        out.printed_alike(
            Severity::Info,
            problem,
            "Tick the raw data box when saving, to get the real bytes.",
        );
    }
    Some(part)
}

/// The same, with nothing reported.
pub fn read(json: RawJson<'_>) -> Option<Part<'_>> {
    let member = |name| json.get(name).filter(|json| !json.is_null());
    if member("isPayloadNull").is_some_and(|flag| flag.0 == b"true") {
        return Some(Part::Null);
    }
    if let Some(raw) = member("rawPayload").filter(|raw| raw.0 != b"\"\"") {
        return Some(Part::Bytes(raw.byte_array().or_else(|| base64::decode(&raw.text()))?.into()));
    }
    Some(match (member("payload").map(RawJson::text), size(json)) {
        (None, _) => Part::Absent,
        // Of a large payload it keeps only the size.
        (Some(text), Some(1..)) if text.is_empty() => Part::Absent,
        (Some(text), Some(size)) if text.len() != size => {
            Part::Bytes(undone(&text, size).map_or(text, Cow::Owned))
        }
        (Some(text), _) => Part::Bytes(text),
    })
}

fn size(json: RawJson) -> Option<usize> {
    json.get("size")?.integer()?.try_into().ok()
}

/// The `size` bytes behind the quotes that it puts around a header, and behind the base64 of binary data.
fn undone(text: &[u8], size: usize) -> Option<Vec<u8>> {
    let unquoted = RawJson::whole(text).and_then(RawJson::string).unwrap_or(text.into());
    if unquoted.len() == size {
        return Some(unquoted.into_owned());
    }
    // Quotes are dropped even where a byte was lost to U+FFFD.
    let decoded = base64::decode(&unquoted).filter(|bytes| bytes.len() == size);
    decoded.or_else(|| str::from_utf8(&unquoted).ok()?.contains('\u{fffd}').then(|| unquoted.to_vec()))
}
