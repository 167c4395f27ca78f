//! One element, attribute or run of text. A document may have millions, so it is kept small.

use std::num::NonZeroU32;
use std::ops::Range;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ItemKind {
    #[default]
    Element,
    Attribute,
    Text,
}

/// A range of a text, which is never as long as 4 GiB.
#[derive(Clone, Copy, Default)]
pub struct ShortRange(u32, u32);

impl From<Range<usize>> for ShortRange {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }
}

impl ShortRange {
    #[inline]
    pub fn get(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// A position among a document's items. The first stands for the document, so none leads to it.
pub type Link = Option<NonZeroU32>;

/// Together the items' ranges cover the document once.
#[derive(Default)]
pub struct Item {
    pub kind: ItemKind,
    /// Where the markup since the item before starts.
    pub start: u32,
    pub name: ShortRange,
    /// The characters of an attribute or a text, or an element's end tag.
    pub rest: ShortRange,
    /// The part of the document's resolved text that the characters stand for, if `is_resolved`.
    pub text: ShortRange,
    pub is_resolved: bool,
    /// The first of them is the next item.
    pub has_children: bool,
    /// Whether an earlier member of its parent has its name.
    pub is_repeat: bool,
    /// The next member of its parent, and the next that has its name.
    pub next: Link,
    pub next_alike: Link,
}

impl Item {
    /// The markup before its name: brackets, space, comments and declarations.
    pub fn opening(&self) -> Range<usize> {
        self.start as usize..self.name.get().start
    }

    /// An element's end tag, or an attribute's equals sign.
    pub fn closing(&self) -> Range<usize> {
        match self.kind {
            ItemKind::Element => self.rest.get(),
            _ => self.name.get().end..self.rest.get().start,
        }
    }

    /// Its characters. An element has none of its own.
    #[inline]
    pub fn bytes(&self) -> Range<usize> {
        match self.kind {
            ItemKind::Element => self.name.get().end..self.name.get().end,
            _ => self.rest.get(),
        }
    }
}
