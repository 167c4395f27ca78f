//! An XML document as a flat list of items with their places, so that repeated elements can be gathered.

use std::{borrow::Cow, ops::Range};

use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::decode::limits::MAX_DEPTH;
use crate::decode::{Error, Result, find_repeats};

/// Room that is made for resolved text at once, so that it seldom grows.
const USUAL_TEXT: usize = 128;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ItemKind {
    #[default]
    Element,
    Attribute,
    Text,
}

/// An element, an attribute or a run of text. Together the items' ranges cover the document once.
#[derive(Default)]
pub struct Item {
    pub kind: ItemKind,
    /// The markup since the item before: brackets, space, comments and declarations.
    pub opening: Range<usize>,
    pub name: Range<usize>,
    /// An element's end tag, or an attribute's equals sign.
    pub closing: Range<usize>,
    pub bytes: Range<usize>,
    /// The part of [`Document::meant`] that `bytes` stand for, if not for themselves.
    pub text: Option<Range<usize>>,
    /// The next member of its parent that has its name.
    pub next_alike: Option<usize>,
    /// Whether an earlier member of its parent has its name.
    pub is_repeat: bool,
    parent: usize,
    first_child: Option<usize>,
    last_child: Option<usize>,
    next: Option<usize>,
}

pub struct XmlDocument<'a> {
    pub source: &'a str,
    /// The texts that differ from how they are written, one after another.
    pub meant: String,
    /// The first stands for the document.
    pub items: Vec<Item>,
    /// The first reference to an entity that XML itself does not define.
    pub first_entity: Option<Range<usize>>,
    /// The innermost open element, and how many are open.
    open: usize,
    depth: usize,
    /// The bytes before this position belong to an item.
    claimed: usize,
    /// Text, references and CDATA sections since the last tag, and where in `meant` they start, if there.
    pending: Option<(Range<usize>, Option<usize>)>,
    /// Room for the names of one element's members.
    names: Vec<Range<usize>>,
}

impl<'a> XmlDocument<'a> {
    /// What could be read, and either the length of the document or why reading stopped.
    pub fn parse(bytes: &'a [u8]) -> (Self, Result<usize>) {
        let source = simdutf8::basic::from_utf8(bytes)
            .unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let (mut items, names) = (Vec::with_capacity(64), Vec::with_capacity(24));
        items.push(Item::default());
        let mut document = Self {
            source,
            meant: String::new(),
            items,
            first_entity: None,
            open: 0,
            depth: 0,
            claimed: 0,
            pending: None,
            names,
        };
        let outcome = document.read().map_err(|error| match source.len() {
            valid if valid < bytes.len() && !error.is_limit() => Error::not_utf8(valid),
            _ => error,
        });
        while document.depth > 0 {
            document.end(None);
        }
        (document, outcome)
    }

    /// The attributes, elements and texts of an element, in order.
    pub fn children(&self, parent: &Item) -> impl Iterator<Item = &Item> + use<'_, 'a> {
        std::iter::successors(parent.first_child, |&index| self.items[index].next)
            .map(|index| &self.items[index])
    }

    /// An item, and the later members of its parent that have its name.
    pub fn alike<'s>(&'s self, first: &'s Item) -> impl Iterator<Item = &'s Item> {
        std::iter::successors(Some(first), |item| Some(&self.items[item.next_alike?]))
    }

    fn read(&mut self) -> Result<usize> {
        let text = self.source.trim_start_matches('\u{feff}');
        let (mut reader, origin) = (quick_xml::Reader::from_str(text), self.source.len() - text.len());
        loop {
            let start = origin + reader.buffer_position() as usize;
            let event = reader.read_event();
            let bytes = start..(origin + reader.buffer_position() as usize).min(self.source.len());
            let has_root = self.depth == 0 && self.items.len() > 1;
            match event {
                Ok(Event::Comment(_) | Event::PI(_) | Event::Decl(_) | Event::DocType(_)) => {}
                Ok(Event::Text(text)) if self.depth == 0 && text.trim_ascii().is_empty() => {}
                _ if has_root => {
                    self.items[0].closing = self.claimed..start;
                    return Ok(start);
                }
                Ok(Event::Start(tag)) => self.start(&tag, bytes)?,
                Ok(Event::Empty(tag)) => {
                    self.start(&tag, bytes.clone()).map(|()| self.end(Some(bytes.end)))?
                }
                Ok(Event::End(_)) => self.end(Some(bytes.end)),
                Ok(_) if self.depth == 0 => return Err(Error::new(bytes, "an element should start here")),
                Ok(Event::Text(text)) if !text.bytes().any(|byte| byte == b'\r') => self.text(bytes, None),
                Ok(Event::Text(text)) => self.text(bytes, Some(&text.xml10_content())),
                Ok(Event::CData(text)) => self.text(bytes, Some(&text.xml10_content())),
                Ok(Event::GeneralRef(name)) if let Some(text) = resolve_predefined_entity(&name) => {
                    self.text(bytes, Some(text))
                }
                Ok(Event::GeneralRef(_)) => {
                    let text = self.unescape(bytes.clone());
                    self.text(bytes, text.as_deref());
                }
                Ok(Event::Eof) => {
                    let name = &self.source[self.items[self.open].name.clone()];
                    return Err(Error::new(bytes, format!("the element <{name}> is never closed")));
                }
                Err(error) => return Err(Error::new(bytes, error.to_string())),
            }
        }
    }

    #[inline(never)]
    fn start(&mut self, tag: &BytesStart, bytes: Range<usize>) -> Result<()> {
        if self.depth >= MAX_DEPTH {
            let cause = format!("elements are nested more than {MAX_DEPTH} deep, which is the limit");
            return Err(Error::limit(bytes, cause));
        }
        self.flush_text(false);
        let name = self.place_of(tag.name().0);
        self.add(Item { bytes: name.end..name.end, name, ..Item::default() });
        (self.open, self.depth) = (self.items.len() - 1, self.depth + 1);
        if tag.name().0.len() == tag.len() {
            return Ok(());
        }
        for attribute in tag.attributes().with_checks(false) {
            let attribute =
                attribute.map_err(|_| Error::new(bytes.clone(), "an attribute should be name=\"value\""))?;
            let (name, bytes) = (self.place_of(attribute.key.0), self.place_of(&attribute.value));
            let (closing, start) = (name.end..bytes.start, self.meant.len());
            let text = self.unescape(bytes.clone()).map(|text| {
                self.meant += &text;
                start..self.meant.len()
            });
            self.add(Item { kind: ItemKind::Attribute, closing, name, bytes, text, ..Item::default() });
        }
        Ok(())
    }

    /// Ends the open element, whose end tag ends at `position` unless reading stopped before it.
    #[inline(never)]
    fn end(&mut self, position: Option<usize>) {
        let last = self.items[self.open].last_child;
        self.flush_text(last.is_none());
        if self.items[self.open].first_child != self.items[self.open].last_child {
            self.link_repeats();
        }
        let position = position.unwrap_or(self.claimed);
        self.items[self.open].closing = self.claimed..position;
        (self.claimed, self.open, self.depth) = (position, self.items[self.open].parent, self.depth - 1);
    }

    /// Links the members of the open element that share a name.
    fn link_repeats(&mut self) {
        let mut names = std::mem::take(&mut self.names);
        names.clear();
        // An element's name is taken with its bracket, so that it differs from an attribute's.
        let key = |item: &Item| item.name.start - usize::from(item.kind == ItemKind::Element)..item.name.end;
        names.extend(self.children(&self.items[self.open]).map(key));
        let repeats = find_repeats(self.source.as_bytes(), &names);
        self.names = names;
        if repeats.is_empty() {
            return;
        }
        let members: Vec<usize> =
            std::iter::successors(self.items[self.open].first_child, |&index| self.items[index].next)
                .collect();
        for (earlier, later) in repeats {
            self.items[members[earlier]].next_alike = Some(members[later]);
            self.items[members[later]].is_repeat = true;
        }
    }

    /// Adds to the text since the last tag. `meant` is what `bytes` stand for, if not for themselves.
    fn text(&mut self, bytes: Range<usize>, meant: Option<&str>) {
        let is_first = self.pending.is_none();
        let (earlier, start) = self.pending.get_or_insert((bytes.start..bytes.start, None));
        if !is_first || meant.is_some() {
            if start.is_none() {
                *start = Some(self.meant.len());
                self.meant.reserve(USUAL_TEXT);
                self.meant += &self.source[earlier.clone()];
            }
            self.meant += meant.unwrap_or(&self.source[bytes.clone()]);
        }
        earlier.end = bytes.end;
    }

    /// Space between elements is layout, but in an element of its own it is the value.
    #[inline(always)]
    fn flush_text(&mut self, keep_space: bool) {
        let Some((bytes, start)) = self.pending.take() else { return };
        let text = start.map(|start| start..self.meant.len());
        let meant =
            start.map_or(&self.source.as_bytes()[bytes.clone()], |start| &self.meant.as_bytes()[start..]);
        if keep_space || !meant.trim_ascii_start().is_empty() {
            self.add(Item {
                kind: ItemKind::Text,
                name: bytes.start..bytes.start,
                bytes,
                text,
                ..Item::default()
            });
        }
    }

    /// Resolves character references, if there are any. Text with any other entity stays as it is written.
    #[inline(never)]
    fn unescape(&mut self, bytes: Range<usize>) -> Option<Cow<'a, str>> {
        let text = self.source.get(bytes.clone()).filter(|text| text.bytes().any(|byte| byte == b'&'))?;
        let resolved = unescape(text).ok();
        if resolved.is_none() {
            self.first_entity.get_or_insert(bytes);
        }
        resolved
    }

    /// Where a slice that the reader borrowed from the source lies.
    fn place_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr()).min(self.source.len());
        start..(start + part.len()).min(self.source.len())
    }

    #[inline(always)]
    fn add(&mut self, item: Item) {
        let (index, parent) = (self.items.len(), self.open);
        let opening = self.claimed..item.name.start;
        self.claimed = item.bytes.end;
        self.items.push(Item { opening, parent, ..item });
        match self.items[parent].last_child.replace(index) {
            Some(previous) => self.items[previous].next = Some(index),
            None => self.items[parent].first_child = Some(index),
        }
    }
}
