//! Dumps too large to hold: recognised from their head, then read in pieces in any order.

use super::attempt::{Confidence, Refusal};
use super::dumps::{self, Layout, Output};
use super::forms::Reader;
use super::notation::Grammar;
use super::source::{self, Source};
use super::{Content, FORMS, Form, notes};
use crate::kafka::record::Record;
use crate::protocol::Finding;

/// How the records of one file are written.
pub struct Dump {
    form: &'static str,
    layout: Box<dyn Layout>,
}

impl Dump {
    /// Recognises a file from its first bytes. `None` means that it can only be read whole.
    pub fn sniff(head: &[u8], form: Option<&str>) -> Option<Self> {
        let name = form.filter(|&name| name != "auto");
        let head = &head[..=memchr::memrchr(b'\n', head)?];
        let source = Source::new(head, without_utf8_bom(head), without_utf8_bom(head), name.is_some());
        let sniff_dump = |form: &'static Form| {
            let Reader::Dump(sniff) = form.reader else { return None };
            let sniffed =
                sniff(&source).filter(|sniffed| source.chosen || sniffed.confidence >= Confidence::Guess)?;
            Some(Self { form: form.name, layout: sniffed.layout })
        };
        let mut forms = FORMS.iter().filter(|form| name.is_none_or(|name| name == form.name));
        let dump = forms.find_map(sniff_dump).or_else(|| Self::sniff_lines(&source, name));
        dump.filter(|dump| source::lines(source.body).any(|line| dump.layout.starts_record(line)))
    }

    fn sniff_lines(source: &Source, name: Option<&str>) -> Option<Self> {
        let reading = super::read(source.text.and(Some(source.file))?, name);
        match (&Form::named(reading.form)?.reader, reading.content) {
            (&Reader::Notation(_, grammar), Content::Records(records)) if !records.is_empty() => {
                Some(Self { form: reading.form, layout: Box::new(Lines(grammar)) })
            }
            _ => None,
        }
    }

    /// The name of its form.
    pub fn form(&self) -> &'static str {
        self.form
    }

    /// Whether a record's topic stands on a line far above it, which a piece read on its own may lack.
    pub fn has_headings(&self) -> bool {
        self.form == "dump-log"
    }

    /// The first position from `from` on that follows a newline and starts a record.
    pub fn boundary(&self, bytes: &[u8], from: usize) -> Option<usize> {
        dumps::next_start(&*self.layout, bytes, from.saturating_sub(1))
    }

    /// Reads the records between two boundaries, or between one and an end of the file.
    pub fn read<'a>(&self, chunk: &'a [u8]) -> (Vec<Record<'a>>, Vec<Finding>) {
        let chunk = without_utf8_bom(chunk);
        dumps::read(&*self.layout, source::without_opening_prompts(chunk))
    }
}

fn without_utf8_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// One message on each line, in a notation.
struct Lines(Grammar);

impl Layout for Lines {
    fn starts_record(&self, _: &[u8]) -> bool {
        true
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut Output<'a>) {
        let line = source::without_line_ending(text);
        if line.trim_ascii().is_empty() {
            return;
        }
        match simdutf8::basic::from_utf8(line)
            .map_err(|_| Refusal::new(line, "text in UTF-8"))
            .and_then(self.0)
        {
            Ok(literal) => {
                let findings = literal.cut.iter().map(|how| notes::cut(how)).collect();
                out.records.push(Record { findings, ..Record::from_value(literal.bytes) });
            }
            Err(refusal) => out.skip(refusal),
        }
    }
}
