//! Dumps too large to hold: recognised from their head, then read in pieces in any order.

use super::dumps::{self, DumpLayout, DumpOutput};
use super::form_match::{Confidence, FormContent};
use super::forms::{FORMS, Form, FormReader, Holds};
use super::input_text::InputText;
use super::json::RawJson;
use super::notation::identifier::is_clearly_something;
use super::notation::{Grammar, Literal};
use super::refusal::Refusal;
use super::{detect, notes, plain, scan};
use crate::kafka::record::Record;
use crate::protocol::Finding;

/// How the records of one file are written.
pub struct Dump {
    form: &'static str,
    layout: Box<dyn DumpLayout>,
    start: usize,
    /// What to say if the form is a guess.
    guess: Option<Finding>,
}

impl Dump {
    /// Recognises a file from its first bytes. `None` means that it can only be read whole.
    pub fn sniff(head: &[u8], form: Option<&str>) -> Option<Self> {
        let head = &head[..=memchr::memrchr(b'\n', head)?];
        let dump = Self::sniff_whole_lines(head, form)?;
        // The last record may have more lines, and would look as if it lacked its last columns.
        let cut = dump.last_boundary(head, dump.start);
        cut.and_then(|last| Self::sniff_whole_lines(&head[..last], form)).or(Some(dump))
    }

    fn sniff_whole_lines(head: &[u8], form: Option<&str>) -> Option<Self> {
        let name = form.filter(|&name| name != "auto");
        let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
        let input = InputText::new(head, text, text, name.is_some());
        let sniff_dump = |form: &'static Form| {
            let FormReader::Dump(sniff) = form.reader else { return None };
            let sniffed =
                sniff(&input).filter(|sniffed| input.chosen || sniffed.confidence >= Confidence::Guess)?;
            let start = scan::offset_in(head, input.body);
            Some(Self { form: form.name, layout: sniffed.layout, start, guess: None })
        };
        let mut forms = FORMS.iter().filter(|form| name.is_none_or(|name| name == form.name));
        let dump = forms.find_map(sniff_dump).or_else(|| Self::sniff_lines(&input, name));
        dump.filter(|dump| scan::lines(input.body).any(|line| dump.layout.starts_record(line)))
    }

    /// Recognises lines of which only one has arrived, if that is JSON or if their form is named.
    pub fn sniff_first_line(head: &[u8], form: Option<&str>) -> Option<Self> {
        let (line, rest) = head.split_at(memchr::memchr(b'\n', head)? + 1);
        let is_telling = form.is_some() || line.starts_with(b"{") && RawJson::whole(line).is_some();
        Self::sniff(&line.repeat(2), form).filter(|_| is_telling && !rest.contains(&b'\n'))
    }

    fn sniff_lines(input: &InputText, name: Option<&str>) -> Option<Self> {
        let reading = match name {
            Some(name) => detect::read_as(input, name),
            None => detect::detect(input, |form| form.holds == Holds::Bytes, false),
        };
        let form = Form::named(reading.form)?;
        let (grammar, text) = match form.reader {
            FormReader::Notation(_, grammar) => (Some(grammar), input.body),
            FormReader::TextLines => (None, plain::text_of_lines(input)),
            _ => return None,
        };
        let has_lines = matches!(reading.content, FormContent::Records(records) if !records.is_empty());
        let start = scan::offset_in(input.file, text);
        let first = scan::split_line(text).0.trim_ascii();
        let could_be_text = |literal: Literal| {
            first.iter().all(u8::is_ascii_alphanumeric) && !is_clearly_something(first, &literal.bytes)
        };
        let is_guess = name.is_none()
            && grammar
                .and_then(|grammar| grammar(str::from_utf8(first).ok()?).ok())
                .is_some_and(could_be_text);
        let guess =
            is_guess.then(|| detect::form_guessed(input.origin, form, Form::named("lines").as_slice()));
        has_lines.then(|| Self { form: form.name, layout: Box::new(MessageLines(grammar)), start, guess })
    }

    /// The name of its form.
    pub fn form(&self) -> &'static str {
        self.form
    }

    /// Where its first piece starts: after a byte-order mark and prompts.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The first position from `from` on that follows a newline and starts a record.
    pub fn boundary(&self, bytes: &[u8], from: usize) -> Option<usize> {
        dumps::next_line(bytes, from.saturating_sub(1), |line| self.layout.starts_piece(line))
    }

    /// The last such position whose newline is at `from` or later.
    pub fn last_boundary(&self, bytes: &[u8], from: usize) -> Option<usize> {
        let mut starts = memchr::memrchr_iter(b'\n', &bytes[from..]).map(|newline| from + newline + 1);
        starts.find(|&start| start < bytes.len() && self.layout.starts_piece(&bytes[start..]))
    }

    /// Where the last line of a piece starts that tells of the records below it, in later pieces too.
    pub fn last_heading(&self, piece: &[u8]) -> Option<usize> {
        self.layout.last_heading(piece)
    }

    /// Reads the records between two boundaries, or between one and an end of the file.
    /// `heading` starts with the last heading of the pieces before, or is empty.
    pub fn read<'a>(&self, heading: &'a [u8], piece: &'a [u8]) -> (Vec<Record<'a>>, Vec<Finding>) {
        let (records, mut findings) = dumps::read(&*self.layout, scan::split_line(heading).0, piece);
        findings.extend(self.guess.clone());
        (records, findings)
    }
}

/// One message on each line: in a notation, or as it stands.
struct MessageLines(Option<Grammar>);

impl DumpLayout for MessageLines {
    fn starts_record(&self, _: &[u8]) -> bool {
        true
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        let line = scan::without_line_ending(text);
        if line.trim_ascii_start().is_empty() {
            return;
        }
        let Some(grammar) = self.0 else { return out.records.push(Record::from_value(line)) };
        let text = simdutf8::basic::from_utf8(line).map_err(|_| Refusal::new(line, "text in UTF-8"));
        match text.and_then(grammar) {
            Ok(literal) => {
                let findings = literal.cut.iter().map(|how| notes::cut(how)).collect();
                out.records.push(Record { findings, ..Record::from_value(literal.bytes) });
            }
            Err(refusal) => out.skip(refusal),
        }
    }
}
