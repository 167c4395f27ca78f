//! Walks JSON text without building values, so that numbers and repeated keys stay as they were written.
//!
//! It checks nothing. On text that is cut short or wrong it still moves on, and ends.

use std::borrow::Cow;

use super::json_text::find_special;

/// A place in JSON text. As an iterator it gives the tokens: strings with their quotes, other scalars, and marks.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'j> {
    json: &'j [u8],
    at: usize,
}

impl<'j> Cursor<'j> {
    /// A cursor before the first token.
    pub fn new(json: &'j [u8]) -> Self {
        Self { json, at: 0 }
    }

    /// How many bytes lie behind it.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Moves up to the next token, and gives its first byte.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        while self.json.get(self.at)?.is_ascii_whitespace() {
            self.at += 1;
        }
        Some(self.json[self.at])
    }

    /// Moves past one whole value, and gives its text.
    #[inline]
    pub fn value(&mut self) -> &'j [u8] {
        self.peek();
        let (start, mut depth) = (self.at, 0);
        for token in self.by_ref() {
            depth += i32::from(is_opening(token[0])) - i32::from(is_closing(token[0]));
            if depth <= 0 {
                break;
            }
        }
        &self.json[start..self.at]
    }

    /// Moves past a container's opening bracket, or the comma after an item, and says whether an item follows.
    /// If none does, it moves past the closing bracket.
    #[inline]
    pub fn next_item(&mut self) -> bool {
        let is_open = self.next().is_some_and(|token| is_opening(token[0]) || token == b",");
        let has_item = is_open && self.peek().is_some_and(|byte| !is_closing(byte));
        if is_open && !has_item {
            self.next();
        }
        has_item
    }

    /// Moves past a member's key and its colon, and gives the key with its quotes.
    #[inline]
    pub fn key(&mut self) -> &'j [u8] {
        let key = self.next().unwrap_or_default();
        self.next();
        key
    }
}

impl<'j> Iterator for Cursor<'j> {
    type Item = &'j [u8];

    #[inline]
    fn next(&mut self) -> Option<&'j [u8]> {
        let (first, rest) = (self.peek()?, &self.json[self.at..]);
        let length = match first {
            b'"' => string_length(rest),
            _ if ends_scalar(first) => 1,
            _ => rest.iter().position(|&byte| ends_scalar(byte)).unwrap_or(rest.len()),
        };
        self.at += length;
        Some(&rest[..length])
    }
}

/// Whether a token that starts with this byte opens an object or an array.
pub fn is_opening(byte: u8) -> bool {
    matches!(byte, b'{' | b'[')
}

/// Whether it closes one.
pub fn is_closing(byte: u8) -> bool {
    matches!(byte, b'}' | b']')
}

#[inline]
fn ends_scalar(byte: u8) -> bool {
    matches!(byte, b',' | b':' | b'"' | b'{' | b'}' | b'[' | b']') || byte.is_ascii_whitespace()
}

/// The length of the string that `json` starts with, quotes included. One that is never closed runs to the end.
#[inline]
fn string_length(json: &[u8]) -> usize {
    let mut at = 1;
    while at < json.len() {
        at = find_special(json, at).0;
        match json.get(at) {
            Some(b'"') => return at + 1,
            Some(b'\\') => at += 2,
            _ => at += 1,
        }
    }
    json.len()
}

/// The items of an array. Any other value has none.
pub fn items(json: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut cursor = Cursor::new(json);
    let is_array = cursor.peek() == Some(b'[');
    std::iter::from_fn(move || (is_array && cursor.next_item()).then(|| cursor.value()))
}

/// The keys, with their quotes, and the values of an object. Any other value has none.
pub fn members(json: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut cursor = Cursor::new(json);
    let is_object = cursor.peek() == Some(b'{');
    std::iter::from_fn(move || (is_object && cursor.next_item()).then(|| (cursor.key(), cursor.value())))
}

/// The value of an object's first member of this name.
pub fn member<'j>(json: &'j [u8], name: &str) -> Option<&'j [u8]> {
    members(json).find(|(key, _)| *text(key) == *name.as_bytes()).map(|(_, value)| value)
}

/// A string's own characters, or any other value's JSON.
#[inline]
pub fn text(json: &[u8]) -> Cow<'_, [u8]> {
    match json {
        [b'"', inside @ .., b'"'] if find_special(json, 1).0 > inside.len() => Cow::Borrowed(inside),
        [b'"', ..] => serde_json::from_slice::<String>(json)
            .map_or(Cow::Borrowed(json), |text| text.into_bytes().into()),
        _ => Cow::Borrowed(json),
    }
}

/// [`text`], for JSON that is known to be UTF-8.
pub fn unquoted(json: &str) -> Cow<'_, str> {
    match text(json.as_bytes()) {
        Cow::Borrowed(text) => String::from_utf8_lossy(text),
        Cow::Owned(text) => String::from_utf8_lossy(&text).into_owned().into(),
    }
}

/// Where the last member or item of a container starts, and how many precede it. The container may be unfinished.
pub fn last_item(json: &[u8]) -> (usize, usize) {
    let (mut cursor, mut start, mut index) = (Cursor::new(json), 1, 0);
    cursor.next();
    while cursor.peek().is_some() {
        if cursor.value() == b"," {
            (start, index) = (cursor.position(), index + 1);
        }
    }
    (start, index)
}

#[cfg(test)]
mod tests {
    use super::*;

    const JSON: &[u8] = br#" { "a" : [1, [], {}, {"b":"x,\"]:{\\"}], "\u00e9": -1.5e3, "a":null } "#;

    #[test]
    fn members_and_items_are_those_that_serde_json_finds() {
        let parsed = |json| serde_json::from_slice::<serde_json::Value>(json).unwrap();
        let keys: Vec<_> = members(JSON).map(|(key, _)| text(key)).collect();
        assert_eq!(keys, ["a", "é", "a"].map(str::as_bytes));
        assert_eq!(member(JSON, "é"), Some(&b"-1.5e3"[..]));
        let array = member(JSON, "a").unwrap();
        assert_eq!(items(array).map(parsed).collect::<Vec<_>>(), *parsed(array).as_array().unwrap());
    }

    #[test]
    fn a_walk_of_any_piece_ends() {
        for (start, end) in (0..JSON.len()).flat_map(|end| (0..=end).map(move |start| (start, end))) {
            let piece = &JSON[start..end];
            assert!(items(piece).count() + members(piece).count() <= Cursor::new(piece).count());
        }
    }
}
