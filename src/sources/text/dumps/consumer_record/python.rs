//! What the records of kafka-python and aiokafka print.

use std::borrow::Cow;

use crate::kafka::record::{Header, Part, Record};
use crate::protocol::Severity;
use crate::sources::text::dumps::{millis_of, partition_of, topic_of};
use crate::sources::text::notes;
use crate::sources::text::scan::{self, after_space, split_once};
use crate::sources::text::unescape::{closing_quote, unescape, unescape_characters};

/// Reads a record from its first field on.
pub fn record(mut rest: &[u8]) -> Option<Record<'_>> {
    let mut record = Record::default();
    let mut has_bytes = [false; 2];
    while !rest.starts_with(b")") {
        let (name, after) = split_once(rest, b"=")?;
        let literal;
        (literal, rest) = split_expression(after)?;
        match after_comma(name) {
            b"topic" => record.topic = value(literal).map(topic_of),
            b"partition" => record.partition = partition_of(scan::integer(literal)),
            b"offset" => record.offset = scan::integer(literal),
            b"timestamp" => record.timestamp = millis_of(scan::integer(literal)),
            b"key" => record.key = value(literal).into(),
            b"value" => record.value = value(literal).into(),
            b"serialized_key_size" => has_bytes[0] = scan::integer(literal) >= Some(0),
            b"serialized_value_size" => has_bytes[1] = scan::integer(literal) >= Some(0),
            b"headers" => record.headers = headers(literal),
            _ => {}
        }
    }
    // A deserializer that failed leaves None where there were bytes.
    for (part, has_bytes) in [&mut record.key, &mut record.value].into_iter().zip(has_bytes) {
        if has_bytes && *part == Part::Null {
            *part = Part::Absent;
        }
    }
    if has_bytes[0] && record.key == Part::Absent || has_bytes[1] && record.value == Part::Absent {
        let problem = "The log does not hold this record's bytes: a deserializer gave None in their place.";
        record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
    }
    Some(record)
}

/// Reads `[('a', b'1'), …]`, or the same as a tuple.
pub fn headers(text: &[u8]) -> Option<Vec<Header<'_>>> {
    let mut headers = Vec::new();
    let (b'[' | b'(', mut rest) = text.split_first()? else { return None };
    while let Some(pair) = after_comma(rest).strip_prefix(b"(") {
        let (key, after) = split_expression(pair)?;
        let (literal, after) = split_expression(after.strip_prefix(b",")?)?;
        headers.push(Header { key: value(key)?, value: value(literal) });
        rest = after.strip_prefix(b")")?;
    }
    matches!(after_comma(rest), [b']' | b')', ..]).then_some(headers)
}

fn after_comma(text: &[u8]) -> &[u8] {
    after_space(text.strip_prefix(b",").unwrap_or(text))
}

/// One expression, and the text from the comma or bracket that ends it.
fn split_expression(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (mut depth, mut at) = (0usize, 0);
    loop {
        match text.get(at)? {
            b'\'' | b'"' => at += closing_quote(&text[at..])?,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' | b',' if depth == 0 => {
                return Some((after_space(&text[..at]).trim_ascii_end(), &text[at..]));
            }
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// The bytes of a `bytes` or a `str`, and the text of what a deserializer made. `None` is null.
fn value(literal: &[u8]) -> Option<Cow<'_, [u8]>> {
    let unwrapped = literal.strip_prefix(b"bytearray(").and_then(|rest| rest.strip_suffix(b")"));
    Some(match unwrapped.unwrap_or(literal) {
        b"None" => return None,
        [b'b', b'\'' | b'"', inside @ .., b'\'' | b'"'] => unescape(inside),
        [b'\'' | b'"', inside @ .., b'\'' | b'"'] => unescape_characters(inside),
        _ => literal.into(),
    })
}
