//! Just enough JSON for record dumps. It works on bytes, because kcat writes strings that are not UTF-8.

use std::borrow::Cow;

use super::scan::{self, byte_of};
use super::unescape::unescape;
use crate::decode::json_text::find_special;

/// The text of one value, whose brackets and quotes are known to close.
#[derive(Clone, Copy, Debug)]
pub(super) struct RawJson<'a>(pub &'a [u8]);

/// Whether the text opens as a JSON object or array does, and not as a log line's `[main]` or `[2026-`.
pub(super) fn starts_document(text: &[u8]) -> bool {
    let Some((b'{' | b'[', rest)) = text.trim_ascii_start().split_first() else { return false };
    matches!(rest.trim_ascii_start(), [b'"' | b'{' | b'[' | b'}' | b']', ..])
        || RawJson::whole(text).is_some()
}

impl<'a> RawJson<'a> {
    /// The value that `text` starts with, and what follows it.
    pub fn split(text: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let text = text.trim_ascii_start();
        let length = match text.first()? {
            b'"' => string_end(text, 1)?,
            b'{' | b'[' => container_end(text)?,
            b'-' | b'0'..=b'9' | b't' | b'f' | b'n' => text
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'))
                .count(),
            _ => return None,
        };
        Some((Self(&text[..length]), &text[length..]))
    }

    /// The value, if `text` holds nothing else.
    pub fn whole(text: &'a [u8]) -> Option<Self> {
        Self::split(text).filter(|(_, rest)| rest.trim_ascii_start().is_empty()).map(|(json, _)| json)
    }

    pub fn is_null(self) -> bool {
        self.0 == b"null"
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with(b"{")
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with(b"[")
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with(b"\"")
    }

    /// The inside of a string, with its escapes as they are.
    pub fn inside_quotes(self) -> Option<&'a [u8]> {
        self.0.strip_prefix(b"\"")?.strip_suffix(b"\"")
    }

    /// The bytes of a string.
    pub fn string(self) -> Option<Cow<'a, [u8]>> {
        self.inside_quotes().map(unescape)
    }

    /// The bytes of a string, or the text of any other value.
    pub fn text(self) -> Cow<'a, [u8]> {
        self.string().unwrap_or(Cow::Borrowed(self.0))
    }

    /// An integer, which JavaScript clients put in quotes.
    pub fn integer(self) -> Option<i64> {
        scan::integer(self.inside_quotes().unwrap_or(self.0))
    }

    /// An array's items; none for any other value.
    pub fn items(self) -> impl Iterator<Item = RawJson<'a>> + Clone {
        let mut rest = self.0.strip_prefix(b"[").unwrap_or_default();
        std::iter::from_fn(move || {
            let item;
            (item, rest) = Self::split(after_comma(rest))?;
            Some(item)
        })
    }

    /// An object's names and values; none for any other value.
    pub fn members(self) -> impl Iterator<Item = (RawJson<'a>, RawJson<'a>)> + Clone {
        let mut rest = self.0.strip_prefix(b"{").unwrap_or_default();
        std::iter::from_fn(move || {
            let (name, after) = split_name(rest)?;
            let value;
            (value, rest) = Self::split(after)?;
            Some((name, value))
        })
    }

    /// The value of the member with this name.
    pub fn get(self, name: &str) -> Option<Self> {
        self.members()
            .find(|(other, _)| other.inside_quotes() == Some(name.as_bytes()))
            .map(|(_, value)| value)
    }

    /// The bytes of `[0,-12]`, or of what Node makes of a `Buffer` or a `Uint8Array`.
    pub fn byte_array(self) -> Option<Vec<u8>> {
        let byte = |item: RawJson| byte_of(item.integer().filter(|_| !item.is_string())?);
        if self.is_array() {
            return self.items().map(byte).collect();
        }
        let (first_name, _) = self.members().next()?;
        if first_name.0 == b"\"0\"" && self.members().nth(1).is_some() {
            let at_index = |(index, (name, value)): (usize, (RawJson, RawJson))| {
                byte(value).filter(|_| name.integer() == Some(index as i64))
            };
            return self.members().enumerate().map(at_index).collect();
        }
        let is_buffer = self.get("type")?.0 == b"\"Buffer\"" && self.members().count() == 2;
        is_buffer.then(|| self.get("data").filter(|data| data.is_array())?.byte_array())?
    }
}

#[inline(always)]
fn after_comma(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii_start();
    text.strip_prefix(b",").unwrap_or(text)
}

/// The name of the next member, and the text after its colon.
pub(super) fn split_name(text: &[u8]) -> Option<(RawJson<'_>, &[u8])> {
    let text = Some(after_comma(text).trim_ascii_start()).filter(|text| text.starts_with(b"\""))?;
    let (name, rest) = text.split_at(string_end(text, 1)?);
    Some((RawJson(name), rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start()))
}

/// The position after the quote that closes a string.
#[inline(always)]
fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = find_special(text, at).0;
        at += match text[at..] {
            [b'"', ..] => return Some(at + 1),
            [] | [b'\n', ..] | [b'\\'] => return None,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
}

fn container_end(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0usize, 0);
    loop {
        at += 1;
        match text.get(at - 1)? {
            b'"' => at = string_end(text, at)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(at),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
}
