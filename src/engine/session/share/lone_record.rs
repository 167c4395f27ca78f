//! One record out of many, as text that reads back to the same bytes.

use super::document::too_large;
use crate::decode::limits::MAX_SHARED_BYTES;
use crate::kafka::record::{Header, Part, Record};
use crate::kafka::size;
use crate::protocol::session::Input;

/// An input that holds this record alone. What the record does not tell is left out.
pub(super) fn input(record: &Record) -> Result<Input, String> {
    if size::record(record).batch() > MAX_SHARED_BYTES as u64 {
        return Err(too_large());
    }
    let part = |part: &Part| part.is_known().then(|| bytes(part.bytes()));
    let headers = record.headers.as_ref().map(|headers| headers.iter().map(header).collect());
    let headers: Option<Vec<_>> = Option::<Result<_, String>>::transpose(headers)?;
    let members = [
        ("topic", record.topic.as_deref().map(string)),
        ("partition", record.partition.map(|partition| partition.to_string())),
        ("offset", record.offset.map(|offset| offset.to_string())),
        ("timestamp", record.timestamp.map(|millis| millis.to_string())),
        ("key", part(&record.key)),
        ("value", part(&record.value)),
        ("headers", headers.map(|headers| format!("[{}]", headers.join(",")))),
    ];
    let member = |(name, json): (&str, Option<String>)| Some(format!("\"{name}\":{}", json?));
    let members: Vec<_> = members.into_iter().filter_map(member).collect();
    let text = format!("{{{}}}", members.join(","));
    Ok(Input { text, form: Some("json-records".into()), ..Input::default() })
}

fn header(Header { key, value }: &Header) -> Result<String, String> {
    let refusal = "A header's key is not UTF-8, so this record can only be shared with its whole input.";
    let key = str::from_utf8(key).map_err(|_| refusal)?;
    Ok(format!(r#"{{"key":{},"value":{}}}"#, string(key), bytes(value.as_deref())))
}

/// Text where the bytes are UTF-8, and otherwise as Node writes a `Buffer`.
fn bytes(bytes: Option<&[u8]>) -> String {
    let Some(bytes) = bytes else { return "null".into() };
    str::from_utf8(bytes).map_or_else(|_| format!(r#"{{"type":"Buffer","data":{bytes:?}}}"#), string)
}

fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
