//! XML as JSON: attributes are `@name`, text beside them is `#text`, and repeated elements are an array.

mod document;

use document::{Document, Item, Kind};
use encoding_rs::{Encoding, UTF_8};

use super::text::in_utf8;
use super::{Evidence, Fit, Format, Payload};
use crate::decode::{Result, Sink};
use crate::protocol::{Code, Finding, Role, Severity};

pub struct Xml;

impl Format for Xml {
    fn name(&self) -> &str {
        "xml"
    }

    fn title(&self) -> &str {
        "XML"
    }

    fn fit(&self, &Payload { bytes, .. }: &Payload) -> Fit {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        match text {
            [b'<', b'?', b'x', b'm', b'l', ..] => {
                Fit::new(Evidence::Certain, "starts with an XML declaration")
            }
            [b'<', next, ..]
                if (next.is_ascii_alphabetic() || b"!_".contains(next) || !next.is_ascii())
                    && text.contains(&b'>') =>
            {
                Fit::new(Evidence::Strong, "starts with an element")
            }
            [0xff, 0xfe, b'<', 0, ..] | [0xfe, 0xff, 0, b'<', ..] => {
                Fit::new(Evidence::Strong, "starts with < in UTF-16")
            }
            _ => Fit::refused("does not start with an element"),
        }
    }

    fn decode(&self, payload: &Payload, sink: &mut Sink) -> Result<usize> {
        in_utf8(payload, encoding(payload), sink, &write_document)
    }
}

/// The character set that was chosen, or else the one that the bytes show or declare.
fn encoding(&Payload { bytes, charset, .. }: &Payload) -> &'static Encoding {
    if charset != UTF_8 || simdutf8::basic::from_utf8(bytes).is_ok() {
        return charset;
    }
    let declared = || {
        let start = memchr::memmem::find(&bytes[..bytes.len().min(100)], b"encoding=")? + b"encoding=".len();
        Encoding::for_label_no_replacement(bytes[start..].split(|byte| b"\"'".contains(byte)).nth(1)?)
    };
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(declared).unwrap_or(UTF_8)
}

fn write_document(bytes: &[u8], sink: &mut Sink) -> Result<usize> {
    let (document, outcome) = Document::parse(bytes);
    if let Some(entity) = document.first_entity.clone() {
        let problem = "The XML uses an entity of its own, and those are never expanded.";
        sink.report(
            Finding::new(Code::LimitExceeded, Severity::Warning, problem, "It is shown by its name."),
            entity,
        );
    }
    sink.begin_object()?;
    sink.describe("document", String::new);
    Writer { document: &document, order: Vec::new(), sink }.members(&document.items[0])?;
    let length = outcome?;
    sink.mark(Role::Tag, document.items[0].closing.clone(), || "markup".into());
    sink.end();
    Ok(length)
}

struct Writer<'a> {
    document: &'a Document<'a>,
    /// For the members of every open element: the first member with that name, and the member itself.
    order: Vec<(usize, usize)>,
    sink: &'a mut Sink,
}

impl Writer<'_> {
    /// Writes members in the order in which their names first occur.
    fn members(&mut self, parent: &Item) -> Result<()> {
        let (document, first) = (self.document, self.order.len());
        self.order.extend(document.children(parent).map(|index| (index, index)));
        let name = |&(_, index): &(usize, usize)| {
            (document.items[index].kind, document.name(&document.items[index]))
        };
        self.order[first..].sort_unstable_by(|a, b| (name(a), a).cmp(&(name(b), b)));
        for group in self.order[first..].chunk_by_mut(|a, b| name(a) == name(b)) {
            let earliest = group[0].1;
            group.iter_mut().for_each(|member| member.0 = earliest);
        }
        self.order[first..].sort_unstable();

        let mut at = first;
        while let Some(&(earliest, _)) = self.order.get(at) {
            let count = self.order[at..].iter().take_while(|member| member.0 == earliest).count();
            self.key(&document.items[earliest]);
            if count > 1 {
                self.sink.begin_array()?;
                self.sink.describe("repeated", String::new);
            }
            (at..at + count).try_for_each(|at| self.value(&document.items[self.order[at].1]))?;
            if count > 1 {
                self.sink.end();
            }
            at += count;
        }
        self.order.truncate(first);
        Ok(())
    }

    fn key(&mut self, item: &Item) {
        match item.kind {
            Kind::Attribute => self.sink.key(&["@", self.document.name(item)].concat()),
            Kind::Element => self.sink.key(self.document.name(item)),
            Kind::Text => self.sink.key("#text"),
        }
    }

    fn value(&mut self, item: &Item) -> Result<()> {
        self.sink.mark(Role::Tag, item.opening.clone(), || "markup".into());
        self.sink.mark(Role::Name, item.name.clone(), || "name".into());
        self.sink.mark(Role::Tag, item.closing.clone(), || "markup".into());
        let mut children = self.document.children(item).map(|index| &self.document.items[index]);
        match (item.kind, children.next(), children.next()) {
            (Kind::Element, Some(only), None) if only.kind == Kind::Text => self.value(only)?,
            (Kind::Element, Some(_), _) => {
                self.sink.begin_object()?;
                self.sink.describe("element", String::new);
                self.members(item)?;
                self.sink.end();
            }
            (kind, ..) => {
                self.sink.string(&item.text, item.bytes.clone());
                self.sink.describe(if kind == Kind::Attribute { "attribute" } else { "text" }, String::new);
            }
        }
        Ok(())
    }
}
