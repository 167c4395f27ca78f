//! JSON's strings and numbers.

use std::ops::Range;

use crate::decode::{Error, Result, json_text};

/// A string's place in the text, without its quotes.
pub(super) struct QuotedString {
    pub inside: Range<usize>,
    pub spelling: Spelling,
}

#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// It can be copied as it stands.
    Ascii,
    /// It has to be checked as UTF-8.
    Unicode,
    Escaped,
}

/// Finds the end of the string whose opening quote is at `start`.
#[inline(always)]
pub(super) fn string(bytes: &[u8], start: usize) -> Result<QuotedString> {
    let (at, is_ascii) = json_text::find_special(bytes, start + 1);
    if bytes.get(at) == Some(&b'"') {
        return Ok(QuotedString {
            inside: start + 1..at,
            spelling: if is_ascii { Spelling::Ascii } else { Spelling::Unicode },
        });
    }
    escaped_string(bytes, start, at)
        .map(|end| QuotedString { inside: start + 1..end, spelling: Spelling::Escaped })
}

fn escaped_string(bytes: &[u8], start: usize, mut at: usize) -> Result<usize> {
    loop {
        let escape = match bytes[at..] {
            [b'"', ..] => return Ok(at),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
            [] | [b'\\'] => return Err(Error::new(start..bytes.len(), "the string is never closed")),
            [b'\\', ..] => return Err(Error::new(at..at + 2, "this is not one of JSON's escapes")),
            _ => return Err(Error::new(at..at + 1, "a control character in a string must be escaped")),
        };
        at = json_text::find_special(bytes, at + escape).0;
    }
}

/// A string as our JSON: written with characters where it can be, so that searches find them.
pub(super) fn respell(bytes: &[u8], inside: Range<usize>) -> Result<Vec<u8>> {
    let quoted = &bytes[inside.start - 1..inside.end + 1];
    let text =
        str::from_utf8(quoted).map_err(|error| Error::not_utf8(inside.start - 1 + error.valid_up_to()))?;
    let mut json = Vec::with_capacity(quoted.len());
    match serde_json::from_str::<String>(text) {
        Ok(characters) => json_text::string(&mut json, &characters),
        // Half a surrogate pair is no character.
        Err(_) => json.extend_from_slice(quoted),
    }
    Ok(json)
}

/// Finds the end of the number that starts at `start`.
#[inline]
pub(super) fn number(bytes: &[u8], start: usize) -> Result<usize> {
    let digits = |from: usize| match bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
        0 => Err(unexpected(bytes, from, "a digit")),
        count => Ok(from + count),
    };
    let whole = start + usize::from(bytes[start] == b'-');
    let mut at = if bytes.get(whole) == Some(&b'0') { whole + 1 } else { digits(whole)? };
    if bytes.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

#[cold]
pub(super) fn unexpected(bytes: &[u8], at: usize, wanted: &str) -> Error {
    match bytes.get(at) {
        None => Error::new(at..at, format!("the JSON ends where {wanted} should follow")),
        Some(&byte) if byte.is_ascii_graphic() => {
            Error::new(at..at + 1, format!("expected {wanted}, and found `{}`", char::from(byte)))
        }
        Some(byte) => Error::new(at..at + 1, format!("expected {wanted}, and found the byte 0x{byte:02x}")),
    }
}
