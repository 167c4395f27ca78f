//! Where the console consumer's headers and key end, when their bytes may hold the separators.

use std::borrow::Cow;

use crate::kafka::headers::known::{self, ValueLayout};
use crate::kafka::record::Header;
use crate::sources::text::header_lines::{is_name, is_trace_line, names_trace};
use crate::sources::text::scan::{contains, find, has_controls, split_line};
use crate::sources::text::unescape::kafka_bytes;

const NO_HEADERS: &[u8] = b"NO_HEADERS";

/// The headers column, and the text after it.
pub struct Headers<'a> {
    pub headers: Vec<Header<'a>>,
    pub rest: &'a [u8],
    pub is_guessed: bool,
}

/// Reads `a:1,b:null` or `NO_HEADERS`, up to the separator that ends the column.
pub fn headers<'a>(text: &'a [u8], separator: &[u8]) -> Option<Headers<'a>> {
    let mut split = Headers { headers: Vec::new(), rest: text, is_guessed: false };
    if let Some(rest) = text.strip_prefix(NO_HEADERS) {
        return Some(Headers { rest: after_separator(rest, separator)?, ..split });
    }
    loop {
        let (key, after) = split_key(split.rest)?;
        let binary = binary_length(key, after, separator);
        let (value, after) = after.split_at(binary.or_else(|| text_length(key, after, separator))?);
        split.is_guessed |= binary.is_none() && value.iter().any(|byte| matches!(byte, b',' | b'\t' | b'\n'));
        split.headers.push(Header { key: key.into(), value: (value != b"null").then(|| bytes(value)) });
        if let Some(rest) = after_separator(after, separator).filter(|_| separator != b",") {
            return Some(Headers { rest, ..split });
        }
        split.rest = after.strip_prefix(b",")?;
    }
}

/// The bytes that a printed key or value stands for.
pub fn bytes(text: &[u8]) -> Cow<'_, [u8]> {
    kafka_bytes(text).unwrap_or(text.into())
}

/// The text after the separator that it starts with. A run of spaces is one.
pub fn after_separator<'a>(text: &'a [u8], separator: &[u8]) -> Option<&'a [u8]> {
    match (separator, text) {
        (b" ", [b' ', ..]) => Some(&text[text.iter().take_while(|&&byte| byte == b' ').count()..]),
        ([only], [first, rest @ ..]) => (only == first).then_some(rest),
        _ => text.strip_prefix(separator),
    }
}

/// The header key that `text` starts with, and what follows its colon.
fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = text.iter().take(256).position(|&byte| byte == b':')?;
    let (key, after) = (&text[..colon], &text[colon + 1..]);
    (is_name(key) && !after.starts_with(b"//")).then_some((key, after))
}

/// The length of a well-known binary value, any of whose bytes may be a comma or a tab.
fn binary_length(key: &[u8], text: &[u8], separator: &[u8]) -> Option<usize> {
    let length = match known::lookup(key)?.1.layout {
        ValueLayout::Int32 | ValueLayout::Attempts => 4,
        ValueLayout::Int64 | ValueLayout::Millis => 8,
        ValueLayout::ShortestMillis => 6,
        _ => return None,
    };
    let (value, after) = text.split_at_checked(length)?;
    (has_controls(&value[..1]) && (after.starts_with(b",") || after.starts_with(separator))).then_some(length)
}

fn text_length(key: &[u8], text: &[u8], separator: &[u8]) -> Option<usize> {
    let mut in_trace = names_trace(key);
    // Whether the present line is followed by more of a stack trace; worked out once a line.
    let mut trace_goes_on = None;
    for at in memchr::memchr3_iter(b',', b'\n', separator[0], text) {
        let (before, rest) = text.split_at(at);
        if rest[0] == b'\n' {
            (in_trace, trace_goes_on) = (in_trace || is_trace_line(&rest[1..]), None);
            continue;
        }
        let at_line_start = before.ends_with(b"\n");
        let mut inside_trace =
            || in_trace && *trace_goes_on.get_or_insert_with(|| is_frame(split_line(rest).1));
        if rest[0] == b',' {
            if split_key(&rest[1..]).is_some() && (at_line_start || !inside_trace()) {
                return Some(at);
            }
        } else if rest.starts_with(separator)
            && !is_indentation(before, rest)
            && (at_line_start || !inside_trace())
        {
            // Spaces stand for a tab only in a run, once a value has spaces of its own.
            if separator != b" "
                || rest.starts_with(b"  ")
                || !contains(split_line(&rest[..rest.len().min(256)]).0, b"  ")
            {
                return Some(at);
            }
        }
    }
    None
}

fn is_frame(line: &[u8]) -> bool {
    is_trace_line(&line[..line.len().min(64)])
}

/// Whether the tab that `rest` starts with indents a line of a stack trace.
fn is_indentation(before: &[u8], rest: &[u8]) -> bool {
    let depth = before.iter().rev().take(32).take_while(|byte| matches!(byte, b'\t' | b' ')).count();
    before[..before.len() - depth].ends_with(b"\n") && is_frame(rest)
}

/// The key, and the text after it. A tab that starts a line is a value's indentation, and not a separator.
pub fn key<'a>(text: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = find(text, separator)?;
    let (key, rest) = (&text[..at], after_separator(&text[at..], separator)?);
    let is_indentation = key.ends_with(b"\n") && !has_controls(key);
    let is_inside_document = separator == b" " && key.starts_with(b"{") && !key.ends_with(b"}");
    (!is_indentation && !is_inside_document).then_some((key, rest))
}
