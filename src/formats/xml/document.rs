//! An XML document as a flat list of items with their places, so that repeated elements can be gathered.

use std::{borrow::Cow, ops::Range};

use quick_xml::events::{BytesStart, Event};

use crate::decode::limits::MAX_DEPTH;
use crate::decode::{Error, Result};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Element,
    Attribute,
    Text,
}

/// An element, an attribute or a run of text. Together the items' ranges cover the document once.
#[derive(Default)]
pub struct Item<'a> {
    pub kind: Kind,
    /// The markup since the item before: brackets, space, comments and declarations.
    pub opening: Range<usize>,
    pub name: Range<usize>,
    /// An element's end tag, or an attribute's equals sign.
    pub closing: Range<usize>,
    pub bytes: Range<usize>,
    pub text: Cow<'a, str>,
    first_child: Option<usize>,
    last_child: Option<usize>,
    next: Option<usize>,
}

pub struct Document<'a> {
    source: &'a str,
    /// The first stands for the document.
    pub items: Vec<Item<'a>>,
    /// The first reference to an entity that XML itself does not define.
    pub first_entity: Option<Range<usize>>,
    open: Vec<usize>,
    /// The bytes before this position belong to an item.
    claimed: usize,
    /// Text, references and CDATA sections since the last tag.
    pending: Option<(Range<usize>, Cow<'a, str>)>,
}

impl<'a> Document<'a> {
    /// What could be read, and either the length of the document or why reading stopped.
    pub fn parse(bytes: &'a [u8]) -> (Self, Result<usize>) {
        let source = simdutf8::basic::from_utf8(bytes)
            .unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let mut items = Vec::with_capacity(32);
        items.push(Item::default());
        let mut document =
            Self { source, items, first_entity: None, open: vec![0], claimed: 0, pending: None };
        let outcome = document.read().map_err(|error| match source.len() {
            valid if valid < bytes.len() && !error.is_limit() => {
                Error::new(valid..valid + 1, "the text is not valid UTF-8")
            }
            _ => error,
        });
        (document, outcome)
    }

    pub fn name(&self, item: &Item) -> &'a str {
        &self.source[item.name.clone()]
    }

    pub fn children(&self, parent: &Item) -> impl Iterator<Item = usize> + use<'_, 'a> {
        std::iter::successors(parent.first_child, |&index| self.items[index].next)
    }

    fn read(&mut self) -> Result<usize> {
        let text = self.source.trim_start_matches('\u{feff}');
        let (mut reader, origin) = (quick_xml::Reader::from_str(text), self.source.len() - text.len());
        loop {
            let start = origin + reader.buffer_position() as usize;
            let event = reader.read_event();
            let bytes = start..(origin + reader.buffer_position() as usize).min(self.source.len());
            let has_root = self.open.len() == 1 && self.items.len() > 1;
            match event.map_err(|error| Error::new(bytes.clone(), error.to_string())) {
                Ok(Event::Comment(_) | Event::PI(_) | Event::Decl(_) | Event::DocType(_)) => {}
                Ok(Event::Text(text)) if self.open.len() == 1 && text.trim_ascii().is_empty() => {}
                _ if has_root => {
                    self.items[0].closing = self.claimed..start;
                    return Ok(start);
                }
                Ok(Event::Start(tag)) => self.start(&tag, bytes)?,
                Ok(Event::Empty(tag)) => self.start(&tag, bytes.clone()).map(|()| self.end(bytes.end))?,
                Ok(Event::End(_)) => self.end(bytes.end),
                Ok(_) if self.open.len() == 1 => {
                    return Err(Error::new(bytes, "an element should start here"));
                }
                Ok(Event::Text(text)) => self.text(bytes, text.xml10_content()),
                Ok(Event::CData(text)) => self.text(bytes, text.xml10_content()),
                Ok(Event::GeneralRef(_)) => {
                    let text = self.unescape(bytes.clone());
                    self.text(bytes, text);
                }
                Ok(Event::Eof) => {
                    let name = self.open.last().map_or("", |&index| self.name(&self.items[index]));
                    return Err(Error::new(bytes, format!("the element <{name}> is never closed")));
                }
                Err(error) => return Err(error),
            }
        }
    }

    fn start(&mut self, tag: &BytesStart, bytes: Range<usize>) -> Result<()> {
        if self.open.len() > MAX_DEPTH {
            return Err(Error::limit(
                bytes,
                format!("elements are nested more than {MAX_DEPTH} deep, which is the limit"),
            ));
        }
        self.flush_text(false);
        let name = self.place_of(tag.name().0);
        self.add(Item { bytes: name.end..name.end, name, ..Item::default() });
        self.open.push(self.items.len() - 1);
        for attribute in tag.attributes().with_checks(false) {
            let attribute =
                attribute.map_err(|_| Error::new(bytes.clone(), "an attribute should be name=\"value\""))?;
            let (name, bytes) = (self.place_of(attribute.key.0), self.place_of(&attribute.value));
            let text = self.unescape(bytes.clone());
            self.add(Item {
                kind: Kind::Attribute,
                closing: name.end..bytes.start,
                name,
                bytes,
                text,
                ..Item::default()
            });
        }
        Ok(())
    }

    fn end(&mut self, position: usize) {
        let is_leaf = self.open.last().is_some_and(|&index| self.items[index].first_child.is_none());
        self.flush_text(is_leaf);
        if let Some(index) = self.open.pop() {
            self.items[index].closing = self.claimed..position;
            self.claimed = position;
        }
    }

    fn text(&mut self, bytes: Range<usize>, text: Cow<'a, str>) {
        match &mut self.pending {
            Some((earlier, joined)) => {
                earlier.end = bytes.end;
                joined.to_mut().push_str(&text);
            }
            None => self.pending = Some((bytes, text)),
        }
    }

    /// Space between elements is layout, but in an element of its own it is the value.
    fn flush_text(&mut self, keep_space: bool) {
        if let Some((bytes, text)) =
            self.pending.take().filter(|(_, text)| keep_space || !text.trim_ascii().is_empty())
        {
            self.add(Item {
                kind: Kind::Text,
                name: bytes.start..bytes.start,
                bytes,
                text,
                ..Item::default()
            });
        }
    }

    /// Resolves character references. Text with any other entity stays as it is written.
    fn unescape(&mut self, bytes: Range<usize>) -> Cow<'a, str> {
        let text = self.source.get(bytes.clone()).unwrap_or_default();
        quick_xml::escape::unescape(text).unwrap_or_else(|_| {
            self.first_entity.get_or_insert(bytes);
            text.into()
        })
    }

    /// Where a slice that the reader borrowed from the source lies.
    fn place_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr()).min(self.source.len());
        start..(start + part.len()).min(self.source.len())
    }

    fn add(&mut self, item: Item<'a>) {
        let (index, parent) = (self.items.len(), self.open.last().copied().unwrap_or(0));
        let opening = self.claimed..item.name.start;
        self.claimed = item.bytes.end;
        self.items.push(Item { opening, ..item });
        match self.items[parent].last_child.replace(index) {
            Some(previous) => self.items[previous].next = Some(index),
            None => self.items[parent].first_child = Some(index),
        }
    }
}
