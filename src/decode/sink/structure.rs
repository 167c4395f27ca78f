//! The sink's objects, arrays and keys, and how they are closed after a failure.

use std::ops::Range;

use super::{Checkpoint, Sink};
use crate::decode::json_cursor::{last_item, unquoted};
use crate::decode::json_text::{self, Start};
use crate::decode::limits::{MAX_DEPTH, MAX_OUTPUT_BYTES};
use crate::decode::tree::{NodeKind, Text};
use crate::decode::{Error, Result, count_controls};
use crate::protocol::{Role, Span};

const KEY_BLOCK: usize = 32;
const NULL: &[u8] = b"null,";

/// A member name from a schema, quoted once so that writing it is one block copy.
#[derive(Clone, Debug)]
pub struct Key {
    /// The start of `"name":null,`
    block: [u8; KEY_BLOCK],
    /// `"name":`
    text: Box<[u8]>,
}

impl Key {
    /// Prepares `name`.
    pub fn new(name: &str) -> Self {
        let mut text = Vec::new();
        json_text::string(&mut text, name);
        text.push(b':');
        Self::from_json(text)
    }

    /// The opening of an object up to its second member: `{"name":"value",`.
    pub(crate) fn opening(name: &str, value: &str) -> Self {
        let mut text = [b"{", &*Self::new(name).text].concat();
        json_text::string(&mut text, value);
        text.push(b',');
        Self::from_json(text)
    }

    fn from_json(text: Vec<u8>) -> Self {
        let block = std::array::from_fn(|index| text.iter().chain(NULL).nth(index).copied().unwrap_or(0));
        Self { block, text: text.into() }
    }

    #[inline(always)]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self.text.len() {
            length @ ..=KEY_BLOCK => json_text::put(out, Start(&self.block, length)),
            _ => json_text::append(out, &self.text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Object,
    Array,
    Wrapper,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    shape: Shape,
    start: usize,
}

impl Sink {
    /// Begins an object. `Err` means that the value is nested or has grown past the limits.
    #[inline]
    pub fn begin_object(&mut self) -> Result<()> {
        self.begin(Shape::Object)
    }

    /// Begins an array.
    #[inline]
    pub fn begin_array(&mut self) -> Result<()> {
        self.begin(Shape::Array)
    }

    /// Begins `{"name":` around the next value. The tree and paths do not show it.
    #[inline]
    pub fn begin_wrapper(&mut self, name: &Key) -> Result<()> {
        self.begin(Shape::Wrapper)?;
        name.write(&mut self.json);
        Ok(())
    }

    #[inline(always)]
    fn begin(&mut self, shape: Shape) -> Result<()> {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.check_size()?;
        let start = self.json.len();
        self.open.push(Open { shape, start });
        self.json.push(if shape == Shape::Array { b'[' } else { b'{' });
        if self.is_explaining() && shape != Shape::Wrapper {
            self.add_container_row(
                if shape == Shape::Array { NodeKind::Array } else { NodeKind::Object },
                start,
            );
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn add_container_row(&mut self, kind: NodeKind, start: usize) {
        if let Some(tree) = &mut self.tree {
            tree.add(kind, None, Text::Json(start..start), Span::new(self.buffer, self.base..self.base));
        }
    }

    /// Fails once the JSON is past its limit. Containers check this; so must loops that repeat long values.
    #[inline]
    pub fn check_size(&self) -> Result<()> {
        if self.json.len() - self.origin > MAX_OUTPUT_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// Fails if `text` would take the JSON past its limit, once its control characters are escaped.
    #[cold]
    pub(super) fn check_room_for(&self, text: &[u8]) -> Result<()> {
        let escaped = text.len() + r"\u0000".len() * count_controls(text);
        if self.json.len() - self.origin + escaped > MAX_OUTPUT_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// Ends the innermost object, array or wrapper.
    #[inline]
    pub fn end(&mut self) {
        let Some(Open { shape, .. }) = self.open.pop() else { return };
        self.json.pop_if(|last| *last == b',');
        json_text::put(&mut self.json, if shape == Shape::Array { b"]," } else { b"}," });
        if let Some(tree) = &mut self.tree
            && shape != Shape::Wrapper
        {
            tree.close(self.json.len() - 1);
        }
    }

    /// Names the next value of an object.
    #[inline]
    pub fn key(&mut self, name: &str) {
        self.key_with(|out| json_text::string(out, name));
    }

    /// Names the next value with `write`, which must append a JSON string.
    #[inline(always)]
    pub fn key_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.json.len();
        write(&mut self.json);
        self.json.push(b':');
        self.named_from(start);
    }

    /// Names the next value with `source[json]`, which is already a JSON string.
    #[inline(always)]
    pub(crate) fn verbatim_key(&mut self, source: &[u8], json: Range<usize>) {
        let start = self.json.len();
        json_text::append_from(&mut self.json, source, json, b':');
        self.named_from(start);
    }

    /// Names the next value with a prepared key.
    #[inline(always)]
    pub fn field(&mut self, name: &Key) {
        let start = self.json.len();
        name.write(&mut self.json);
        self.named_from(start);
    }

    /// Writes a member whose value is null, in one copy.
    #[inline(always)]
    pub fn null_field(&mut self, name: &Key, bytes: Range<usize>) {
        if self.is_explaining() || name.text.len() + NULL.len() > KEY_BLOCK {
            self.field(name);
            return self.null(bytes);
        }
        json_text::put(&mut self.json, Start(&name.block, name.text.len() + NULL.len()));
    }

    /// Names the next value with `source[bytes]`, which must be UTF-8, and marks those bytes.
    #[inline]
    pub fn utf8_key(&mut self, source: &[u8], bytes: Range<usize>) -> Result<()> {
        let start = self.json.len();
        json_text::utf8(&mut self.json, source, bytes.clone()).map_err(Error::not_utf8)?;
        self.json.push(b':');
        self.named_from(start);
        self.mark(Role::Name, bytes, || "key".into());
        Ok(())
    }

    #[inline(always)]
    fn named_from(&mut self, start: usize) {
        if let Some(tree) = &mut self.tree {
            tree.name_next(start..self.json.len() - 1);
        }
    }

    /// Keeps what decoded since `checkpoint`, closes it, and gives the path of the failure, such as `lines[1].sku`.
    pub fn recover(&mut self, checkpoint: &Checkpoint, error: &Error) -> String {
        let (mut steps, mut end) = (Vec::new(), self.json.len());
        let mut cut = None;
        for (depth, open) in self.open.iter().enumerate().skip(checkpoint.open).rev() {
            // The path is read out of the JSON, so that decoding keeps none of its own.
            let (start, index) = last_item(&self.json[open.start..end]);
            let key = String::from_utf8_lossy(&self.json[open.start + start..end]);
            match (open.shape, key.strip_suffix(':')) {
                (Shape::Array, _) => steps.push(format!("[{index}]")),
                (Shape::Object, Some(key)) => steps.push(format!(".{}", unquoted(key))),
                _ => {}
            }
            // A key or a wrapper without its value would not be JSON.
            if open.shape != Shape::Wrapper {
                cut.get_or_insert((depth + 1, open.start + start));
            }
            end = open.start;
        }
        let (depth, length) = cut.unwrap_or((checkpoint.open, end));
        self.open.truncate(depth);
        self.json.truncate(length);

        let span = self.span_of(error);
        if let Some(tree) = &mut self.tree {
            let name = steps.first().map_or("", |step| step.strip_prefix('.').unwrap_or(step));
            let name = if name.is_empty() { "stopped" } else { name };
            tree.add(NodeKind::Failure, Some(name), Text::Own(error.cause().into()), span);
        }
        while self.open.len() > checkpoint.open {
            self.end();
        }
        let path: String = steps.into_iter().rev().collect();
        path.strip_prefix('.').unwrap_or(&path).to_owned()
    }
}

#[cold]
fn too_deep() -> Error {
    Error::limit(0..0, format!("values are nested more than {MAX_DEPTH} deep, which is the limit"))
}

#[cold]
fn too_large() -> Error {
    Error::limit(
        0..0,
        format!("the decoded value is larger than the limit of {} MiB", MAX_OUTPUT_BYTES >> 20),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_keeps_what_decoded_and_names_its_path() -> Result<()> {
        let mut sink = Sink::explaining("value", &[0; 4]);
        let start = sink.checkpoint();
        sink.begin_object()?;
        sink.key("lines");
        sink.begin_array()?;
        sink.string("a,\"]", 0..1);
        sink.begin_wrapper(&Key::new("Line"))?;
        sink.begin_object()?;
        sink.key("n");
        sink.int(1, 1..2);
        sink.key("sku");
        sink.begin_wrapper(&Key::new("string"))?;
        assert_eq!(sink.recover(&start, &Error::new(2..4, "cut")), "lines[1].sku");
        let tree = sink.into_tree();
        assert_eq!(tree.json, r#"{"lines":["a,\"]",{"Line":{"n":1}}]}"#);
        assert_eq!(tree.nodes[0].span, Span::new(0, 0..4));
        assert_eq!(tree.unclaimed(0), std::slice::from_ref(&(2..4)));
        Ok(())
    }
}
