//! Record headers: their JSON, and what they say about the rest of the record.

use super::record::{Header, Record};
use crate::decode::json_text;

/// Appends the `headers` array of a record's JSON, and gives the headers' size on the wire.
pub fn write_json(headers: &[Header], out: &mut Vec<u8>) -> u64 {
    out.push(b'[');
    for header in headers {
        out.extend_from_slice(b"{\"key\":");
        json_text::string(out, &String::from_utf8_lossy(&header.key));
        out.extend_from_slice(b"},");
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
    0
}

/// The name of the format that the headers announce for the value.
pub fn announced_format(record: &Record) -> Option<&'static str> {
    record.last_header("content-type").filter(|value| *value == b"application/json").map(|_| "json")
}

/// The topic that a dead letter was first written to.
pub fn original_topic<'a>(record: &'a Record) -> Option<&'a str> {
    str::from_utf8(record.last_header("__connect.errors.topic")?).ok()
}
