//! What the Java client's records print. A key or a value is whatever its deserialized object prints.

use crate::kafka::record::{Header, Part, Record};
use crate::protocol::Severity;
use crate::sources::text::dumps::{DumpOutput, millis_of, partition_of, topic_of};
use crate::sources::text::notation::list::java_array;
use crate::sources::text::notes;
use crate::sources::text::scan::{self, leading_integer, rsplit_once, split_once};
use crate::sources::text::unescape::kafka_bytes;

/// A record that has been read up to its key.
#[derive(Default)]
struct RecordStart<'a> {
    record: Record<'a>,
    key_size: Option<i64>,
    value_size: Option<i64>,
}

/// Reads a record from its first field on.
pub fn record<'a>(text: &'a [u8], out: &mut DumpOutput) -> Option<Record<'a>> {
    let is_consumer = text.starts_with(b"topic = ");
    let (RecordStart { mut record, key_size, value_size }, rest) = fields(text)?;
    let (rest, label): (_, &[u8]) =
        if is_consumer { (rest.strip_prefix(b" ")?, b", value = ") } else { (rest, b", value=") };
    let key_end = end_of(rest, key_size, label).or_else(|| scan::find(rest, label))?;
    let (key, rest) = (&rest[..key_end], &rest[key_end + label.len()..]);
    let value = if is_consumer {
        end_of(rest, value_size, b")").or_else(|| closing_parenthesis(rest)).map(|end| &rest[..end])
    } else {
        let (value, timestamp) = rsplit_once(rest, b", timestamp=")?;
        record.timestamp = leading_integer(timestamp).map(|(millis, _)| millis);
        Some(value)
    };
    if value.is_none() {
        record.findings.push(notes::cut("the record's closing parenthesis is missing"));
    }
    record.key = part(key, key_size, out);
    record.value = part(value.unwrap_or(scan::without_line_ending(rest)), value_size, out);
    if record.key == Part::Absent || record.value == Part::Absent {
        let problem = "The log does not hold this record's bytes: Java printed an array's address, or null, in their place.";
        record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
    }
    Some(record)
}

/// The fields before the key, which differ between versions, and the text after the key's equals sign.
fn fields(mut rest: &[u8]) -> Option<(RecordStart<'_>, &[u8])> {
    let mut fields = RecordStart::default();
    loop {
        let (name, mut after) = split_once(rest, b"=")?;
        match name.trim_ascii() {
            b"key" => return Some((fields, after)),
            b"headers" => {
                let list;
                (list, after) =
                    headers(after.trim_ascii_start().strip_prefix(b"RecordHeaders(headers = [")?)?;
                fields.record.headers = Some(list);
            }
            _ => {}
        }
        let value;
        (value, rest) = split_once(after, b",")?;
        let number = || scan::integer(value.trim_ascii());
        match name.trim_ascii() {
            b"topic" => fields.record.topic = Some(topic_of(value.trim_ascii().into())),
            b"partition" => fields.record.partition = partition_of(number()),
            b"offset" => fields.record.offset = number(),
            b"CreateTime" | b"LogAppendTime" => fields.record.timestamp = millis_of(number()),
            b"serialized key size" => fields.key_size = number(),
            b"serialized value size" => fields.value_size = number(),
            _ => {}
        }
    }
}

/// `size`, if `next` comes right after that many bytes.
fn end_of(text: &[u8], size: Option<i64>, next: &[u8]) -> Option<usize> {
    let size = usize::try_from(size?).ok()?;
    text.get(size..)?.starts_with(next).then_some(size)
}

/// The first `)` that closes more than the value opened or, in text such as `:)`, the line's last.
fn closing_parenthesis(text: &[u8]) -> Option<usize> {
    let mut depth = 0usize;
    let unmatched = memchr::memchr2_iter(b'(', b')', text).find(|&at| {
        let closes = text[at] == b')' && depth == 0;
        depth = if text[at] == b'(' { depth + 1 } else { depth.saturating_sub(1) };
        closes
    });
    let line = scan::split_line(&text[unmatched.unwrap_or(0)..]).0.trim_ascii_end();
    if line.ends_with(b")") { Some(unmatched.unwrap_or(0) + line.len() - 1) } else { unmatched }
}

fn part<'a>(text: &'a [u8], size: Option<i64>, out: &mut DumpOutput) -> Part<'a> {
    let has_size = |bytes: &[u8]| size.is_none_or(|size| size == bytes.len() as i64);
    let as_array = || java_array(text).filter(|bytes| size.is_some() && has_size(bytes)).map(Into::into);
    if text == b"null" && size != Some(4) {
        // A deserializer that failed leaves null where there were bytes.
        return match size {
            None => Part::NullOr("null"),
            Some(0..) => Part::Absent,
            Some(_) => Part::Null,
        };
    }
    if text.starts_with(b"[B@") || text.starts_with(b"java.nio.HeapByteBuffer[") {
        return Part::Absent;
    }
    if let Some(bytes) = kafka_bytes(text).filter(|bytes| has_size(bytes)).or_else(as_array) {
        return Part::Bytes(bytes);
    }
    if !has_size(text) {
        let problem = "A key or value differs in size from its serialized form, so it is what the deserialized object printed.";
        out.guess(problem, "It was read as text. kcat -J gives the record's real bytes.");
    }
    Part::Bytes(text.into())
}

/// Reads `RecordHeader(key = a, value = [49]), …`, and gives the text after them.
pub fn headers(mut rest: &[u8]) -> Option<(Vec<Header<'_>>, &[u8])> {
    let mut headers = Vec::new();
    while let Some(header) = rest.trim_ascii_start().strip_prefix(b"RecordHeader(key = ") {
        let (key, after) = split_once(header, b", value = ")?;
        let (value, after) = split_once(after, b")")?;
        let value = if value == b"null" { None } else { Some(java_array(value)?.into()) };
        headers.push(Header { key: key.into(), value });
        rest = after.strip_prefix(b",").unwrap_or(after);
    }
    Some((headers, rest))
}
