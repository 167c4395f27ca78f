//! An XML document as a flat list of items with their places, so that repeated elements can be gathered.

use std::{borrow::Cow, ops::Range};

use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::item::{Item, ItemKind, Link};
use crate::decode::limits::{MAX_DEPTH, MAX_HELD_ITEMS};
use crate::decode::{Error, Result, find_repeats};

/// Room that is made for resolved text at once, so that it seldom grows.
const USUAL_TEXT: usize = 128;
const USUAL_MEMBERS: usize = 64;

pub struct XmlDocument<'a> {
    pub source: &'a str,
    /// The texts that differ from how they are written, one after another.
    pub meant: String,
    /// The first stands for the document.
    pub items: Vec<Item>,
    /// The first reference to an entity that XML itself does not define.
    pub first_entity: Option<Range<usize>>,
    /// The innermost open element, and those around it. Each comes with its last member so far, or else with itself.
    open: (usize, usize),
    outer: Vec<(usize, usize)>,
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
        let (mut items, names) = (Vec::with_capacity(64), Vec::with_capacity(USUAL_MEMBERS));
        items.push(Item::default());
        let mut document = Self {
            source,
            meant: String::new(),
            items,
            first_entity: None,
            open: (0, 0),
            outer: Vec::with_capacity(8),
            claimed: 0,
            pending: None,
            names,
        };
        let outcome = document.read().map_err(|error| match source.len() {
            valid if valid < bytes.len() && !error.is_limit() => Error::not_utf8(valid),
            _ => error,
        });
        while !document.outer.is_empty() {
            document.end(None);
        }
        (document, outcome)
    }

    /// The positions of an element's attributes, elements and texts, in order.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let first = self.items[parent].has_children.then_some(parent + 1);
        std::iter::successors(first, |&index| Some(self.items[index].next?.get() as usize))
    }

    /// The positions of an item, and of the later members of its parent that have its name.
    pub fn alike(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&index| Some(self.items[index].next_alike?.get() as usize))
    }

    fn read(&mut self) -> Result<usize> {
        let text = self.source.trim_start_matches('\u{feff}');
        let (mut reader, origin) = (quick_xml::Reader::from_str(text), self.source.len() - text.len());
        loop {
            let start = origin + reader.buffer_position() as usize;
            let event = reader.read_event();
            let bytes = start..(origin + reader.buffer_position() as usize).min(self.source.len());
            let has_root = self.outer.is_empty() && self.items.len() > 1;
            match event {
                Ok(Event::Comment(_) | Event::PI(_) | Event::Decl(_) | Event::DocType(_)) => {}
                Ok(Event::Text(text)) if self.outer.is_empty() && text.trim_ascii().is_empty() => {}
                _ if has_root => {
                    self.items[0].rest = (self.claimed..start).into();
                    return Ok(start);
                }
                Ok(Event::Start(tag)) => self.start(&tag, bytes)?,
                Ok(Event::Empty(tag)) => {
                    self.start(&tag, bytes.clone()).map(|()| self.end(Some(bytes.end)))?
                }
                Ok(Event::End(_)) => self.end(Some(bytes.end)),
                Ok(_) if self.outer.is_empty() => {
                    return Err(Error::new(bytes, "an element should start here"));
                }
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
                    let name = &self.source[self.items[self.open.0].name.get()];
                    return Err(Error::new(bytes, format!("the element <{name}> is never closed")));
                }
                Err(error) => return Err(Error::new(bytes, error.to_string())),
            }
        }
    }

    #[inline(never)]
    fn start(&mut self, tag: &BytesStart, bytes: Range<usize>) -> Result<()> {
        if self.outer.len() >= MAX_DEPTH {
            let cause = format!("elements are nested more than {MAX_DEPTH} deep, which is the limit");
            return Err(Error::limit(bytes, cause));
        }
        self.flush_text(false);
        let name = self.place_of(tag.name().0);
        self.check_count(bytes.start)?;
        self.add(ItemKind::Element, name.clone(), name.end..name.end, None);
        let index = self.items.len() - 1;
        self.outer.push(std::mem::replace(&mut self.open, (index, index)));
        if tag.name().0.len() == tag.len() {
            return Ok(());
        }
        for attribute in tag.attributes().with_checks(false) {
            let attribute =
                attribute.map_err(|_| Error::new(bytes.clone(), "an attribute should be name=\"value\""))?;
            let (name, bytes) = (self.place_of(attribute.key.0), self.place_of(&attribute.value));
            self.check_count(name.start)?;
            let start = self.meant.len();
            let text = self.unescape(bytes.clone()).map(|text| {
                self.meant += &text;
                start..self.meant.len()
            });
            self.add(ItemKind::Attribute, name, bytes, text);
        }
        Ok(())
    }

    /// Ends the open element, whose end tag ends at `position` unless reading stopped before it.
    #[inline(never)]
    fn end(&mut self, position: Option<usize>) {
        let element = self.open.0;
        self.flush_text(!self.items[element].has_children);
        if self.open.1 > element + 1 {
            self.link_repeats();
        }
        let position = position.unwrap_or(self.claimed);
        self.items[element].rest = (self.claimed..position).into();
        (self.claimed, self.open) = (position, self.outer.pop().unwrap_or_default());
    }

    /// Links the members of the open element that share a name.
    fn link_repeats(&mut self) {
        let mut names = std::mem::take(&mut self.names);
        // An element's name is taken with its bracket, so that it differs from an attribute's.
        let key = |item: &Item| {
            item.name.get().start - usize::from(item.kind == ItemKind::Element)..item.name.get().end
        };
        names.extend(self.children(self.open.0).map(|index| key(&self.items[index])));
        let repeats = find_repeats(self.source.as_bytes(), &names);
        // A large element's names are not worth keeping the room for.
        names.clear();
        names.shrink_to(USUAL_MEMBERS);
        self.names = names;
        if repeats.is_empty() {
            return;
        }
        let members: Vec<u32> = self.children(self.open.0).map(|index| index as u32).collect();
        for (earlier, later) in repeats {
            self.items[members[earlier] as usize].next_alike = link(members[later] as usize);
            self.items[members[later] as usize].is_repeat = true;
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
            self.add(ItemKind::Text, bytes.start..bytes.start, bytes, text);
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

    fn check_count(&self, position: usize) -> Result<()> {
        match self.items.len() {
            ..=MAX_HELD_ITEMS => Ok(()),
            _ => Err(Error::too_many(position, MAX_HELD_ITEMS, "elements, attributes and texts")),
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: ItemKind, name: Range<usize>, bytes: Range<usize>, text: Option<Range<usize>>) {
        let (index, start) = (self.items.len(), std::mem::replace(&mut self.claimed, bytes.end) as u32);
        let (name, rest, is_resolved) = (name.into(), bytes.into(), text.is_some());
        self.items.push(Item {
            kind,
            start,
            name,
            rest,
            text: text.unwrap_or_default().into(),
            is_resolved,
            ..Item::default()
        });
        match std::mem::replace(&mut self.open.1, index) {
            parent if parent == self.open.0 => self.items[parent].has_children = true,
            previous => self.items[previous].next = link(index),
        }
    }
}

fn link(index: usize) -> Link {
    (index as u32).try_into().ok()
}
