//! A schema file's text as people save it: with comments, byte order marks and the spaces of a wiki.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use super::{line_at, problem};
use crate::decode::json_cursor::{Cursor, is_closing, is_opening};
use crate::decode::{charset, json_cause, limits::MAX_DEPTH};
use crate::protocol::SchemaError;

/// Wikis and chats indent with it, so a schema copied from one is full of them.
pub(super) const NO_BREAK_SPACE: char = '\u{a0}';

pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, rest) = charset::announced(bytes, encoding_rs::UTF_8);
    charset::decode_lossily(encoding, rest)
}

pub(super) fn parse_json_with_comments(text: &str) -> Result<Value, SchemaError> {
    parse_json(&without_comments(text))
}

/// serde_json's own limit would refuse records inside records from 32 levels on.
pub(super) fn parse_json(json: &str) -> Result<Value, SchemaError> {
    if let Some(at) = too_deep_at(json) {
        let cause = format!("its JSON is nested more than {MAX_DEPTH} deep, which is the limit");
        return Err(problem(cause, Some(line_at(json, at))));
    }
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.disable_recursion_limit();
    Value::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value)).map_err(|error| {
        problem(format!("its JSON does not read: {}", json_cause(&error)), Some(error.line() as u32))
    })
}

fn too_deep_at(json: &str) -> Option<usize> {
    let (mut cursor, mut depth) = (Cursor::new(json.as_bytes()), 0_usize);
    while depth <= MAX_DEPTH {
        let byte = cursor.next()?[0];
        depth = (depth + usize::from(is_opening(byte))).saturating_sub(is_closing(byte).into());
    }
    Some(cursor.position())
}

/// Java's Avro parser allows comments, so many `.avsc` files open with one. Line numbers are kept.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let (mut rest, mut in_string) = (text, false);
    while let Some(at) = rest.find(['"', '\\', '/']) {
        kept.push_str(&if in_string {
            rest[..at].to_owned()
        } else {
            rest[..at].replace(NO_BREAK_SPACE, " ")
        });
        rest = &rest[at..];
        let comment = match rest.as_bytes() {
            [b'/', b'/', ..] if !in_string => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] if !in_string => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => 0,
        };
        let token = if rest.starts_with("\\\"") || rest.starts_with("\\\\") { 2 } else { 1 };
        if comment > 0 {
            kept.extend(rest[..comment].matches('\n'));
        } else {
            kept.push_str(&rest[..token]);
            in_string ^= rest.starts_with('"');
        }
        rest = &rest[comment.max(token)..];
    }
    kept + &rest.replace(NO_BREAK_SPACE, " ")
}

/// What stands between Markdown's code fences, if the text has them, on the lines where it stood.
pub(super) fn without_fence(text: &str) -> Cow<'_, str> {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let is_schema = |line: &str| line.trim_start().starts_with(['{', '[', '/']) || line.contains(';');
    match text.lines().take_while(|line| !is_schema(line)).position(|line| is_fence(&line)) {
        Some(opening) => {
            let inside: Vec<_> = text.lines().skip(opening + 1).take_while(|line| !is_fence(line)).collect();
            ("\n".repeat(opening + 1) + &inside.join("\n")).into()
        }
        None => text.into(),
    }
}
