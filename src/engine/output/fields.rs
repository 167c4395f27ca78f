//! Takes the decoder's own JSON apart. That JSON is valid and compact, so nothing here checks it.

use std::borrow::Cow;
use std::io::Write;

use crate::decode::json_text::{self, string_length};
use crate::decoder::Written;

/// Below this many levels a value stays whole.
const MAX_LEVELS: usize = 12;

/// The length of the value at the start of `json`.
fn value_length(json: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = json.get(at) {
        match byte {
            b',' | b':' | b'}' | b']' if depth == 0 => break,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += if byte == b'"' { string_length(&json[at..]) } else { 1 };
    }
    at
}

/// The items of an array, or an object's keys and values in turn.
fn items(container: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = container.get(1..container.len().saturating_sub(1)).unwrap_or_default();
    std::iter::from_fn(move || {
        let item = rest.split_off(..value_length(rest)).filter(|item| !item.is_empty())?;
        rest = rest.get(1..).unwrap_or_default();
        Some(item)
    })
}

/// A string's own characters, or any other value's JSON.
pub fn text(json: &[u8]) -> Cow<'_, [u8]> {
    match json {
        [b'"', inside @ .., b'"'] if json_text::find_special(json, 1).0 > inside.len() => {
            Cow::Borrowed(inside)
        }
        [b'"', ..] => serde_json::from_slice::<String>(json)
            .map_or(Cow::Borrowed(json), |text| text.into_bytes().into()),
        _ => Cow::Borrowed(json),
    }
}

/// Like [`text`], and the strings inside a container lose their escapes too.
pub fn unescaped(json: &[u8]) -> Cow<'_, [u8]> {
    if json.starts_with(b"\"") || memchr::memchr(b'\\', json).is_none() {
        return text(json);
    }
    let (mut plain, mut rest) = (Vec::with_capacity(json.len()), json);
    while let Some(quote) = memchr::memchr(b'"', rest) {
        let end = quote + string_length(&rest[quote..]);
        plain.extend_from_slice(&rest[..=quote]);
        plain.extend_from_slice(&text(&rest[quote..end]));
        plain.push(b'"');
        rest = &rest[end..];
    }
    plain.extend_from_slice(rest);
    plain.into()
}

/// The JSON of each header's key and data, from a record's `headers` array.
pub fn headers(array: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    items(array).filter_map(|header| {
        let mut values = items(header).skip(1).step_by(2);
        values.next().zip(values.next())
    })
}

/// What becomes of arrays when a record is flattened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrays {
    /// One field each, so that their length does not decide the number of columns. A payload that is
    /// itself an array, as CSV is, is split all the same.
    Whole,
    Split,
}

/// Gets a field's path, such as `value.destination.city`, and its JSON.
pub type Each<'j, 'e> = dyn FnMut(&[u8], &'j [u8]) + 'e;

/// Gives `each` the fields of a record's key, value and headers. `written` says where they are in `line`.
pub fn flatten<'j>(
    line: &'j [u8],
    written: &Written,
    arrays: Arrays,
    path: &mut Vec<u8>,
    each: &mut Each<'j, '_>,
) {
    for (name, range) in [("key", &written.key), ("value", &written.value)] {
        let mut json = &line[range.clone()];
        if arrays == Arrays::Whole
            && (json.starts_with(b"[[") || json.starts_with(b"[{"))
            && items(json).nth(1).is_none()
        {
            // A CSV payload is mostly one row, whose cells are the columns.
            json = &json[1..json.len() - 1];
        }
        if !json.is_empty() {
            name.as_bytes().clone_into(path);
            Flattener { arrays, path, each }.value(json, 0, true);
        }
    }
    for (key, data) in headers(&line[written.headers.clone()]) {
        b"headers."[..].clone_into(path);
        json_text::append(path, &text(key));
        each(path, data);
    }
}

struct Flattener<'j, 'f, 'e> {
    arrays: Arrays,
    path: &'f mut Vec<u8>,
    each: &'f mut Each<'j, 'e>,
}

impl<'j> Flattener<'j, '_, '_> {
    /// Flattens the value at the start of `json`, and gives its length.
    fn value(&mut self, json: &'j [u8], level: usize, is_outside_objects: bool) -> usize {
        let is_object = match json {
            [b'{', b'"', ..] if level < MAX_LEVELS => true,
            [b'[', next, ..]
                if level < MAX_LEVELS
                    && *next != b']'
                    && (is_outside_objects || self.arrays == Arrays::Split) =>
            {
                false
            }
            _ => {
                let length = value_length(json);
                (self.each)(self.path, &json[..length]);
                return length;
            }
        };
        let (parent, mut at) = (self.path.len(), 0);
        for index in 0_usize.. {
            at += 1;
            if is_object {
                let key = &json[at..at + string_length(&json[at..])];
                self.path.push(b'.');
                json_text::append(self.path, &text(key));
                at += key.len() + 1;
            } else {
                _ = write!(self.path, "[{index}]");
            }
            at += self.value(&json[at..], level + 1, is_outside_objects && !is_object);
            self.path.truncate(parent);
            if json[at] != b',' {
                break;
            }
        }
        at + 1
    }
}
