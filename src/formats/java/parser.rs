//! Reads the stream's grammar into a graph. Whatever was read before a failure stays in it.

use std::{borrow::Cow, ops::Range};

use super::MAGIC;
use super::graph::{ClassId, FieldValue, Graph, NodeId, Object, StreamNode, Value, primitive};
use crate::decode::limits::{MAX_DEPTH, MAX_JAVA_VALUES, MAX_SUPERCLASSES};
use crate::decode::{Error, Reader, Result, plural};
use crate::protocol::Role;

pub const NULL: u8 = 0x70;
pub const REFERENCE: u8 = 0x71;
pub const CLASS_DESCRIPTION: u8 = 0x72;
const OBJECT: u8 = 0x73;
const STRING: u8 = 0x74;
const ARRAY: u8 = 0x75;
const CLASS: u8 = 0x76;
const BLOCK: u8 = 0x77;
const END_OF_BLOCKS: u8 = 0x78;
const RESET: u8 = 0x79;
const LONG_BLOCK: u8 = 0x7a;
const WRITE_ABORTED: u8 = 0x7b;
const LONG_STRING: u8 = 0x7c;
pub const PROXY_DESCRIPTION: u8 = 0x7d;
const ENUM: u8 = 0x7e;

const FIRST_HANDLE: u64 = 0x7e_0000;
const HAS_WRITE_METHOD: u8 = 0x01;
const EXTERNALIZABLE: u8 = 0x04;
const WRITES_BLOCKS: u8 = 0x08;

pub struct Parser<'a> {
    pub reader: Reader<'a>,
    pub graph: Graph<'a>,
    /// The node that each handle stands for.
    pub handles: Vec<NodeId>,
    is_explaining: bool,
    depth: usize,
    /// The classes whose fields may or may not be in the stream, latest last.
    doubtful: Vec<ClassId>,
    /// The classes that an earlier pass guessed wrongly.
    corrected: Vec<Cow<'a, str>>,
}

/// How often a stream is read again with another guess about a class's fields.
const MOST_RETRIES: usize = 12;

/// What could be read, and either the length of the stream or why reading stopped.
///
/// A class's `writeObject` may leave its fields out, and the stream does not say so. If the first guess does not
/// read to the end, the other one is tried for the classes in doubt.
pub fn parse(bytes: &[u8], is_explaining: bool) -> (Graph<'_>, Result<usize>) {
    let is_complete =
        |outcome: &Result<usize>| outcome.as_ref().is_ok_and(|&end| bytes[end..].trim_ascii().is_empty());
    let (first, outcome) = Parser::pass(bytes, is_explaining, Vec::new());
    if is_complete(&outcome) || first.graph.nodes.len() > MAX_JAVA_VALUES {
        return (first.graph, outcome);
    }
    let (mut untried, mut furthest) = (first.other_guesses(), first.reader.position());
    for _ in 0..MOST_RETRIES {
        let Some(corrected) = untried.pop() else { break };
        let (retry, outcome) = Parser::pass(bytes, is_explaining, corrected);
        if is_complete(&outcome) {
            return (retry.graph, outcome);
        }
        if retry.reader.position() > furthest {
            furthest = retry.reader.position();
            untried.extend(retry.other_guesses());
        }
    }
    (first.graph, outcome)
}

impl<'a> Parser<'a> {
    fn pass(bytes: &'a [u8], is_explaining: bool, corrected: Vec<Cow<'a, str>>) -> (Self, Result<usize>) {
        // Enough for most messages, so that the lists seldom grow.
        let (nodes, classes, handles) =
            (Vec::with_capacity(64), Vec::with_capacity(8), Vec::with_capacity(32));
        let (reader, graph) = (Reader::new(bytes), Graph { bytes, nodes, classes, ..Graph::default() });
        let mut parser =
            Self { reader, graph, handles, is_explaining, depth: 0, doubtful: Vec::new(), corrected };
        let outcome = parser.stream();
        (parser, outcome)
    }

    /// Each way to correct one more class, likeliest last.
    fn other_guesses(&self) -> Vec<Vec<Cow<'a, str>>> {
        let names = self.doubtful.iter().map(|&class| &self.graph.classes[class].name);
        let names = names.filter(|name| !self.corrected.contains(name));
        names.map(|name| self.corrected.iter().chain([name]).cloned().collect()).collect()
    }

    fn stream(&mut self) -> Result<usize> {
        if self.reader.array()? != MAGIC {
            return Err(Error::new(0..MAGIC.len(), "Java serialization starts with ac ed 00 05"));
        }
        self.mark(Role::Framing, 0, || "Java serialization, version 5".into());
        while self.graph.roots.is_empty() || matches!(self.peek(), Some(NULL..=ENUM)) {
            if self.peek() == Some(RESET) {
                self.tag("reset: earlier objects are forgotten")?;
                self.handles.clear();
            } else {
                self.graph.roots.push(self.graph.nodes.len());
                self.content()?;
            }
        }
        Ok(self.reader.position())
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.reader.rest().first().copied()
    }

    /// Explains the bytes from `start` to the present position.
    #[inline(always)]
    pub fn mark(&mut self, role: Role, start: usize, note: impl Fn() -> String) {
        if self.is_explaining {
            self.add_mark(role, start, &note);
        }
    }

    #[cold]
    fn add_mark(&mut self, role: Role, start: usize, note: &dyn Fn() -> String) {
        self.graph.marks.push((role, self.reader.since(start), note()));
    }

    pub fn tag(&mut self, note: &str) -> Result<u8> {
        let tag = self.reader.u8()?;
        self.mark(Role::Tag, self.reader.position() - 1, || note.into());
        Ok(tag)
    }

    #[inline(always)]
    pub fn count(&mut self, width: usize, unit: &str) -> Result<u64> {
        let count = self.reader.unsigned(width)?;
        self.mark(Role::Length, self.reader.position() - width, || plural(count, unit));
        Ok(count)
    }

    #[inline(always)]
    pub fn take(&mut self, length: u64, role: Role, note: &str) -> Result<&'a [u8]> {
        let (start, bytes) = (self.reader.position(), self.reader.take(length)?);
        self.mark(role, start, || note.into());
        Ok(bytes)
    }

    /// A string after a length of `width` bytes.
    pub fn text(&mut self, width: usize, role: Role, note: &str) -> Result<Cow<'a, str>> {
        let length = self.count(width, "byte")?;
        Ok(modified_utf8(self.take(length, role, note)?))
    }

    /// Adds a node, which is there even if `read` fails, so that its parent can name it beforehand.
    fn node(&mut self, read: impl FnOnce(&mut Self, NodeId) -> Result<()>) -> Result<NodeId> {
        let (id, first_mark) = (self.graph.nodes.len(), self.graph.marks.len());
        self.graph.nodes.push(StreamNode { value: Value::Unread, marks: 0..0, end: 0 });
        let outcome = match id {
            ..MAX_JAVA_VALUES => read(self, id),
            _ => Err(Error::too_many(self.reader.position(), MAX_JAVA_VALUES, "objects and values")),
        };
        let node = &mut self.graph.nodes[id];
        (node.marks, node.end) = (first_mark..self.graph.marks.len(), self.reader.position());
        outcome.map(|()| id)
    }

    #[inline(always)]
    pub fn set(&mut self, id: NodeId, value: Value<'a>) {
        // A node is set once, so what it held needs no dropping, which would be a call for every node.
        std::mem::forget(std::mem::replace(&mut self.graph.nodes[id].value, value));
    }

    /// Reads one object, string, array, class, block or reference.
    pub fn content(&mut self) -> Result<NodeId> {
        self.node(|parser, id| {
            if parser.depth >= MAX_DEPTH {
                return Err(too_deep(parser.reader.since(parser.reader.position())));
            }
            parser.depth += 1;
            let outcome = parser.tagged(id);
            parser.depth -= 1;
            outcome
        })
    }

    fn tagged(&mut self, id: NodeId) -> Result<()> {
        let start = self.reader.position();
        let tag = self.reader.u8()?;
        self.mark(Role::Tag, start, || tag_name(tag).into());
        let value = match tag {
            OBJECT => return self.object(id),
            ARRAY => return self.array(id),
            CLASS_DESCRIPTION | PROXY_DESCRIPTION => return self.describe_class(id, tag),
            NULL => Value::Null,
            REFERENCE => Value::Reference(self.reference()?),
            STRING | LONG_STRING => {
                self.handles.push(id);
                Value::String(self.text(if tag == STRING { 2 } else { 8 }, Role::Text, "")?)
            }
            BLOCK | LONG_BLOCK => {
                let length = self.count(if tag == BLOCK { 1 } else { 4 }, "byte")?;
                Value::Block(self.take(length, Role::Value, "written by the class's own code")?)
            }
            CLASS => Value::Class(self.class_of(id)?),
            ENUM => Value::Enum(self.class_of(id)?, self.content()?),
            WRITE_ABORTED => {
                return Err(Error::new(self.reader.since(start), "the writer failed here and gave up"));
            }
            _ => {
                return Err(Error::new(
                    self.reader.since(start),
                    format!("no serialized value starts with {tag:02x}"),
                ));
            }
        };
        self.set(id, value);
        Ok(())
    }

    fn reference(&mut self) -> Result<NodeId> {
        let start = self.reader.position();
        let handle = self.reader.unsigned(4)?;
        let index = handle.wrapping_sub(FIRST_HANDLE);
        self.mark(Role::Value, start, || format!("the stream's object number {}", index.wrapping_add(1)));
        let target = usize::try_from(index).ok().and_then(|index| self.handles.get(index));
        target
            .copied()
            .ok_or_else(|| Error::new(self.reader.since(start), "a back-reference names no earlier object"))
    }

    /// Reads the class of a new object, which then gets its handle.
    fn class_of(&mut self, id: NodeId) -> Result<ClassId> {
        let start = self.reader.position();
        let class =
            self.class()?.ok_or_else(|| Error::new(self.reader.since(start), "an object has no class"))?;
        self.handles.push(id);
        Ok(class)
    }

    fn array(&mut self, id: NodeId) -> Result<()> {
        let class = self.class_of(id)?;
        let count = self.count(4, "item")?;
        let code = self.graph.classes[class].name.as_bytes().get(1).copied().unwrap_or_default();
        if let Some((_, width)) = primitive(code) {
            let items = self.take(count * width as u64, Role::Value, "")?;
            self.set(id, Value::Primitives(code, items));
            return Ok(());
        }
        self.set(id, Value::Array(class, Vec::new()));
        for _ in 0..count {
            let item = self.graph.nodes.len();
            if let Value::Array(_, items) = &mut self.graph.nodes[id].value {
                items.push(item);
            }
            self.content()?;
        }
        Ok(())
    }

    fn object(&mut self, id: NodeId) -> Result<()> {
        let class = self.class_of(id)?;
        self.set(id, Value::Object(Object { class, ..Object::default() }));
        let flags = self.graph.classes[class].flags;
        if flags & EXTERNALIZABLE != 0 {
            if flags & WRITES_BLOCKS == 0 {
                let here = self.reader.since(self.reader.position());
                return Err(Error::new(
                    here,
                    "only its own class can read an Externalizable of the old protocol",
                ));
            }
            return self.extras(Some(id));
        }
        let mut lineage = [0; 1 + MAX_SUPERCLASSES];
        let depth =
            lineage.iter_mut().zip(self.graph.lineage(class)).map(|(slot, class)| *slot = class).count();
        lineage[..depth].iter().rev().try_for_each(|&class| self.class_data(id, class))
    }

    fn class_data(&mut self, id: NodeId, class: ClassId) -> Result<()> {
        let has_write_method = self.graph.classes[class].flags & HAS_WRITE_METHOD != 0;
        let skips_fields = has_write_method && self.skips_fields(class);
        for field in 0..if skips_fields { 0 } else { self.graph.classes[class].fields.len() } {
            let (code, value) = (self.graph.classes[class].fields[field].0, self.graph.nodes.len());
            if let Value::Object(object) = &mut self.graph.nodes[id].value {
                object.fields.push(FieldValue { class, field, value });
            }
            match primitive(code) {
                Some((_, width)) => self.node(|parser, id| {
                    let bytes = parser.take(width as u64, Role::Value, "")?;
                    parser.set(id, Value::Primitive(code, bytes));
                    Ok(())
                }),
                None => self.content(),
            }?;
        }
        if has_write_method { self.extras(Some(id)) } else { Ok(()) }
    }

    /// Whether a `writeObject` left the fields out, by never calling `defaultWriteObject`.
    fn skips_fields(&mut self, class: ClassId) -> bool {
        let description = &self.graph.classes[class];
        let (Some(&(code, _)), Some(tag @ NULL..=ENUM)) = (description.fields.first(), self.peek()) else {
            return false;
        };
        let starts_extras = matches!(tag, BLOCK | LONG_BLOCK | END_OF_BLOCKS);
        if code == b'Z' || starts_extras && primitive(code).is_none() {
            return true;
        }
        // A number may start with the same byte as a tag, and an object may be a field or an extra.
        let is_corrected = self.corrected.contains(&description.name);
        self.doubtful.retain(|&other| other != class);
        if self.doubtful.len() == MOST_RETRIES {
            self.doubtful.remove(0);
        }
        self.doubtful.push(class);
        starts_extras != is_corrected
    }

    /// Reads up to the end-of-blocks tag, into `owner` if that is an object.
    pub fn extras(&mut self, owner: Option<NodeId>) -> Result<()> {
        while self.peek() != Some(END_OF_BLOCKS) {
            let extra = self.graph.nodes.len();
            if let Some(Value::Object(object)) = owner.map(|id| &mut self.graph.nodes[id].value) {
                object.extras.push(extra);
            }
            self.content()?;
        }
        self.tag("end of what the class added").map(drop)
    }
}

/// The refusal of nesting past the limit.
#[cold]
pub fn too_deep(place: Range<usize>) -> Error {
    Error::limit(place, format!("objects are nested more than {MAX_DEPTH} deep, which is the limit"))
}

fn tag_name(tag: u8) -> &'static str {
    match tag {
        NULL => "null",
        REFERENCE => "back-reference",
        CLASS_DESCRIPTION => "class description",
        PROXY_DESCRIPTION => "proxy class description",
        OBJECT => "object",
        STRING | LONG_STRING => "string",
        ARRAY => "array",
        CLASS => "class",
        BLOCK | LONG_BLOCK => "block of data",
        ENUM => "enum constant",
        _ => "unknown tag",
    }
}

/// Java writes each UTF-16 unit on its own, and zero as two bytes.
pub fn modified_utf8(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| from_units(bytes).into(), Cow::Borrowed)
}

#[cold]
fn from_units(bytes: &[u8]) -> String {
    let bits = |byte: u8| u16::from(byte & 0x3f);
    let (mut units, mut rest) = (Vec::new(), bytes);
    loop {
        let (unit, length) = match *rest {
            [] => return String::from_utf16_lossy(&units),
            [first @ ..0x80, ..] => (first.into(), 1),
            [first @ 0xc0..0xe0, second, ..] => ((bits(first) & 0x1f) << 6 | bits(second), 2),
            [first @ 0xe0..0xf0, second, third, ..] => {
                (bits(first) << 12 | bits(second) << 6 | bits(third), 3)
            }
            _ => (0xfffd, 1),
        };
        units.push(unit);
        rest = &rest[length..];
    }
}
