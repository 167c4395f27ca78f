//! XML as JSON: attributes are `@name`, text beside them is `#text`, and repeated elements are an array.

mod document;
mod encode;
mod item;

use document::XmlDocument;
use encoding_rs::{Encoding, UTF_8};
use item::{Item, ItemKind};

use super::format::{Encode, Evidence, Fit, Format, Payload};
use super::text::in_utf8;
use crate::decode::{Result, Sink, json_text};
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

    fn encoder(&self) -> Option<&dyn Encode> {
        Some(self)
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
    let (document, outcome) = XmlDocument::parse(bytes);
    if let Some(entity) = document.first_entity.clone() {
        let problem = "The XML uses an entity of its own, and those are never expanded.";
        sink.report(
            Finding::new(Code::LimitExceeded, Severity::Warning, problem, "It is shown by its name."),
            entity,
        );
    }
    sink.begin_object()?;
    sink.describe("document", String::new);
    XmlToJson { document: &document, sink }.members(0)?;
    let length = outcome?;
    sink.mark(Role::Tag, document.items[0].closing(), || "markup".into());
    sink.end();
    Ok(length)
}

struct XmlToJson<'a> {
    document: &'a XmlDocument<'a>,
    sink: &'a mut Sink,
}

impl XmlToJson<'_> {
    /// Writes members in the order in which their names first occur.
    fn members(&mut self, parent: usize) -> Result<()> {
        let document = self.document;
        for first in document.children(parent).filter(|&index| !document.items[index].is_repeat) {
            self.key(&document.items[first]);
            if document.items[first].next_alike.is_none() {
                self.value(first)?;
                continue;
            }
            self.sink.begin_array()?;
            self.sink.describe("repeated", String::new);
            document.alike(first).try_for_each(|item| self.value(item))?;
            self.sink.end();
        }
        Ok(())
    }

    fn key(&mut self, item: &Item) {
        if item.kind == ItemKind::Text {
            return self.sink.key("#text");
        }
        self.sink.key_with(|out| {
            let start = out.len();
            // It is text, so this cannot fail.
            _ = json_text::utf8(out, self.document.source.as_bytes(), item.name.get());
            if item.kind == ItemKind::Attribute {
                out.insert(start + 1, b'@');
            }
        });
    }

    fn value(&mut self, index: usize) -> Result<()> {
        let items = &self.document.items;
        let item = &items[index];
        self.sink.mark(Role::Tag, item.opening(), || "markup".into());
        self.sink.mark(Role::Name, item.name.get(), || "name".into());
        self.sink.mark(Role::Tag, item.closing(), || "markup".into());
        let is_only_text = |first: &Item| first.kind == ItemKind::Text && first.next.is_none();
        match item.kind {
            _ if item.has_children && is_only_text(&items[index + 1]) => self.value(index + 1)?,
            _ if item.has_children => {
                self.sink.begin_object()?;
                self.sink.describe("element", String::new);
                self.members(index)?;
                self.sink.end();
            }
            kind => {
                match item.is_resolved {
                    true => self.sink.string(&self.document.meant[item.text.get()], item.bytes()),
                    false => self.sink.utf8(self.document.source.as_bytes(), item.bytes())?,
                }
                self.sink
                    .describe(if kind == ItemKind::Attribute { "attribute" } else { "text" }, String::new);
            }
        }
        Ok(())
    }
}
