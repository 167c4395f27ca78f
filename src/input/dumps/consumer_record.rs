//! `ConsumerRecord(…)` and `ProducerRecord(…)`, as the Java client and kafka-python print them.

use std::borrow::Cow;

use super::{Layout, Output, Sniffed, first_lines, topic_of};
use crate::input::attempt::Confidence;
use crate::input::notation::{escapes, list};
use crate::input::source::{self, Source, contains, leading_integer, split_once};
use crate::input::{headers, json, notes};
use crate::kafka::record::{Header, Part, Record};
use crate::protocol::Severity;

/// The end of both class names, and the first field of both.
const OPENING: &[u8] = b"erRecord(topic";

struct Printed;

/// Recognises a printed record, also in the middle of a log line.
pub fn sniff(source: &Source) -> Option<Sniffed> {
    first_lines(source).find(|line| contains(line, OPENING))?;
    let is_list =
        source.body.trim_ascii_start().get(1..).is_some_and(|rest| rest.starts_with(b"ConsumerRecord("));
    let is_quoted = (json::starts_document(source.body) && !is_list) || headers::count_lines(source.body) > 1;
    let starts_lines =
        || first_lines(source).take(2).all(|line| contains(line, OPENING)) && !source.body.starts_with(b"{");
    Sniffed::new(Printed, if is_quoted && !starts_lines() { Confidence::Possible } else { Confidence::Sure })
}

impl Layout for Printed {
    fn starts_record(&self, text: &[u8]) -> bool {
        contains(source::split_line(text).0, OPENING)
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut Output<'a>) {
        let mut starts = memchr::memmem::find_iter(text, OPENING).peekable();
        while let Some(start) = starts.next() {
            let printed = &text[start..starts.peek().copied().unwrap_or(text.len())];
            let fields = &printed[OPENING.len() - b"topic".len()..];
            let is_python = fields.starts_with(b"topic='") || fields.starts_with(b"topic=\"");
            match if is_python { python(fields) } else { java(fields, out) } {
                Some(record) => out.records.push(record),
                None => out.cut(fields),
            }
        }
    }
}

/// Headers printed without their record, in Java's or Python's way.
pub fn headers_alone(text: &[u8]) -> Option<Vec<Header<'_>>> {
    if text.starts_with(b"[('") {
        return python_headers(str::from_utf8(text).ok()?);
    }
    let list = text.strip_prefix(b"RecordHeaders(headers = ").unwrap_or(text);
    let list = list.strip_prefix(b"[").unwrap_or(list);
    list.starts_with(b"RecordHeader(").then(|| Some(java_headers(list)?.0))?
}

fn java<'a>(text: &'a [u8], out: &mut Output) -> Option<Record<'a>> {
    let is_consumer = text.starts_with(b"topic = ");
    let label = |name: &str| format!(", {name}{}", if is_consumer { " = " } else { "=" }).into_bytes();
    // Clients before 0.11 have no headers.
    let facts_end = [label("headers"), label("key")]
        .iter()
        .filter_map(|label| memchr::memmem::find(text, label))
        .min()?;
    let (facts, mut rest) = text.split_at(facts_end);
    let number = |name: &str| Some(leading_integer(split_once(facts, &label(name))?.1)?.0);
    let mut record = Record {
        topic: Some(topic_of(split_once(split_once(facts, b"=")?.1, b",")?.0.trim_ascii().into())),
        partition: number("partition").and_then(|number| number.try_into().ok()),
        offset: number("offset"),
        timestamp: number("CreateTime").or_else(|| number("LogAppendTime")).filter(|&millis| millis != -1),
        ..Record::default()
    };
    if let Some(list) = rest.strip_prefix(&label("headers")[..]) {
        let headers;
        (headers, rest) = java_headers(list.strip_prefix(b"RecordHeaders(headers = [")?)?;
        record.headers = Some(headers);
    }
    let (key_size, value_size) = (number("serialized key size"), number("serialized value size"));
    let rest = split_once(rest, &label("key"))?.1;
    let key_end =
        end_of(rest, key_size, &label("value")).or_else(|| memchr::memmem::find(rest, &label("value")))?;
    let (key, rest) = (&rest[..key_end], &rest[key_end + label("value").len()..]);
    let value_end = if is_consumer {
        end_of(rest, value_size, b")").or_else(|| closing_parenthesis(rest))
    } else {
        let end = memchr::memmem::rfind(rest, &label("timestamp"))?;
        record.timestamp = leading_integer(&rest[end + label("timestamp").len()..]).map(|(millis, _)| millis);
        Some(end)
    };
    let value = value_end.map_or(source::without_line_ending(rest), |end| &rest[..end]);
    if value_end.is_none() {
        record.findings.push(notes::cut("the record's closing parenthesis is missing"));
    }
    record.key = java_part(key, key_size, out);
    record.value = java_part(value, value_size, out);
    if record.key == Part::Absent || record.value == Part::Absent {
        let problem = "The log does not hold this record's bytes: Java printed an array's address, or null, in their place.".to_owned();
        record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
    }
    Some(record)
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
    let line = source::split_line(&text[unmatched.unwrap_or(0)..]).0.trim_ascii_end();
    if line.ends_with(b")") { Some(unmatched.unwrap_or(0) + line.len() - 1) } else { unmatched }
}

fn java_part<'a>(text: &'a [u8], size: Option<i64>, out: &mut Output) -> Part<'a> {
    let has_size = |bytes: &[u8]| size.is_none_or(|size| size == bytes.len() as i64);
    let as_array = || java_array(text).filter(|bytes| size.is_some() && has_size(bytes));
    if text == b"null" && size != Some(4) {
        // A deserializer that failed leaves null where there were bytes.
        return if size > Some(0) { Part::Absent } else { Part::Null };
    }
    if text.starts_with(b"[B@") || text.starts_with(b"java.nio.HeapByteBuffer[") {
        return Part::Absent;
    }
    if let Some(bytes) = escapes::kafka_bytes(text).filter(|bytes| has_size(bytes)).or_else(as_array) {
        return Part::Bytes(bytes.into());
    }
    if !has_size(text) {
        let problem = "A key or value differs in size from its serialized form, so it is what the deserialized object printed.";
        out.guess(problem, "It was read as text. kcat -J gives the record's real bytes.");
    }
    Part::Bytes(text.into())
}

fn java_array(text: &[u8]) -> Option<Vec<u8>> {
    let array = str::from_utf8(text).ok().filter(|text| text.starts_with('['))?;
    if array == "[]" { Some(Vec::new()) } else { Some(list::decimal(array).ok()?.bytes) }
}

/// Reads `RecordHeader(key = a, value = [49]), …`, and gives the text after them.
fn java_headers(mut rest: &[u8]) -> Option<(Vec<Header<'_>>, &[u8])> {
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

fn python(text: &[u8]) -> Option<Record<'_>> {
    let mut record = Record::default();
    let mut rest = text.utf8_chunks().next()?.valid();
    while !rest.starts_with(')') {
        let (name, after) = rest.split_once('=')?;
        let (literal, after) = split_python(after)?;
        let number = literal.parse::<i64>().ok();
        match name.trim_start_matches(',').trim() {
            "topic" => record.topic = python_value(literal).map(topic_of),
            "partition" => record.partition = number.and_then(|number| number.try_into().ok()),
            "offset" => record.offset = number,
            "timestamp" => record.timestamp = number.filter(|&millis| millis != -1),
            "key" => record.key = python_value(literal).into(),
            "value" => record.value = python_value(literal).into(),
            "headers" => record.headers = python_headers(literal),
            _ => {}
        }
        rest = after;
    }
    Some(record)
}

/// One Python expression, and the text from the comma or bracket that ends it.
fn split_python(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut rest) = (0usize, text);
    loop {
        rest = &rest[rest.find(['\'', '"', '(', '[', '{', ')', ']', '}', ','])?..];
        match rest.as_bytes()[0] {
            b'\'' | b'"' => {
                rest = escapes::split_quoted(rest)?.1?;
                continue;
            }
            b'(' | b'[' | b'{' => depth += 1,
            _ if depth == 0 => return Some((text[..text.len() - rest.len()].trim(), rest)),
            b',' => {}
            _ => depth -= 1,
        }
        rest = &rest[1..];
    }
}

/// The bytes of a `bytes` or a `str`, and the text of what a deserializer made. `None` is null.
fn python_value(literal: &str) -> Option<Cow<'_, [u8]>> {
    let unwrapped = literal.strip_prefix("bytearray(").unwrap_or(literal);
    let quoted = escapes::split_quoted(unwrapped.strip_prefix('b').unwrap_or(unwrapped));
    let bytes = quoted.and_then(|(inside, _)| escapes::unescape(inside));
    (literal != "None").then(|| bytes.map_or(literal.as_bytes().into(), Cow::Owned))
}

/// Reads `[('a', b'1'), …]`.
fn python_headers(text: &str) -> Option<Vec<Header<'_>>> {
    let mut headers = Vec::new();
    let mut rest = text.strip_prefix('[')?;
    while let Some(pair) = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace()).strip_prefix('(')
    {
        let (key, after) = split_python(pair)?;
        let (value, after) = split_python(after.strip_prefix(',')?)?;
        headers.push(Header { key: python_value(key)?, value: python_value(value) });
        rest = after.strip_prefix(')')?;
    }
    rest.trim_start().starts_with(']').then_some(headers)
}
