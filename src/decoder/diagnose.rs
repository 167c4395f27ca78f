//! Works out why a reading fell short, and what would do better.

use std::ops::Range;

use memchr::memmem;

use super::Preference;
use super::attempt::{Attempt, Job, Outcome, Read};
use super::contenders::MAX_GUESSES;
use super::framing::{Frame, Framing};
use super::message_prefix::{Prefix, Style};
use crate::decode::{Error, Sink, is_padding};
use crate::findings::{self, framing::Remedy};
use crate::formats::Evidence;
use crate::protocol::{Action, Code, Finding, Place, Role, SchemaKind, Severity, Side, Span};
use crate::schema::{Plan, Schema};

const REPLACEMENT_CHARACTER: &[u8] = "\u{fffd}".as_bytes();

impl<'a> Job<'a> {
    /// Reads a whole key or value, and adds what can only be said of the result.
    #[inline(always)]
    pub fn run(&self, bytes: &[u8], sink: &mut Sink) -> Read<'a> {
        sink.side = self.side;
        let usual = if sink.is_explaining() { None } else { self.by_routine(bytes, sink) };
        let read = usual.unwrap_or_else(|| self.search(bytes, sink));
        let mut candidates = memchr::memchr_iter(REPLACEMENT_CHARACTER[0], bytes);
        if let Some(first) = candidates.find(|&at| bytes[at..].starts_with(REPLACEMENT_CHARACTER)) {
            self.check_utf8_damage(&read, bytes, first, sink);
        }
        match read.frame {
            Some(_) if self.setup.library.has_conflicts() => self.check_conflict(bytes, sink),
            Some(_) => {}
            None if bytes.first() == Some(&0) && self.preference.format.is_some() => {
                self.check_ignored_frame(&read, bytes, sink)
            }
            None if bytes.is_empty()
                || self.preference.habit.as_ref().is_some_and(|habit| !habit.is_framed) => {}
            None => self.check_unframed(&read, bytes, sink),
        }
        read
    }

    #[cold]
    pub fn report_failure(
        &self,
        attempt: &Attempt<'a, '_>,
        body: &[u8],
        error: &Error,
        path: &str,
        sink: &mut Sink,
    ) {
        let span = sink.span_of(error);
        let schema_fault = attempt.schema.and_then(|schema| match (&schema.plan, schema.missing.first()) {
            (Plan::Broken, _) => findings::schema::broken(schema, Severity::Error),
            (_, Some(reference)) if error.is_undefined_type() => {
                let named = schema.missing.iter().find(|reference| error.cause().contains(&reference.name));
                Some(findings::schema::missing_reference(schema, named.unwrap_or(reference), Severity::Error))
            }
            _ => None,
        });
        let advice = match attempt.schema {
            _ if error.is_limit() => "What decoded before that is shown.".to_owned(),
            Some(_) if schema_fault.is_some() => String::new(),
            Some(schema) => {
                format!("The message is cut short, or it was not written with {}.", schema.summary.label)
            }
            None => format!(
                "The bytes are cut short or damaged, or their format is not {}.",
                self.title_of(attempt)
            ),
        };
        let finding = findings::payload::stopped(error, span, path, &advice);
        sink.report_at(
            if schema_fault.is_some() || error.is_limit() {
                finding
            } else {
                self.with_remedy(finding, attempt, body)
            },
            span,
        );
        sink.findings.extend(schema_fault);
    }

    #[cold]
    pub fn report_remainder(
        &self,
        attempt: &Attempt<'a, '_>,
        body: &[u8],
        used: usize,
        findings_before: usize,
        sink: &mut Sink,
    ) {
        let (rest, range) = (&body[used..], used..body.len());
        if is_padding(rest) {
            let is_newline = rest.ends_with(b"\n");
            sink.detail(if is_newline { "newline" } else { "padding" }, Role::Framing, range.clone(), || {
                "not part of the value".into()
            });
            sink.report(findings::payload::padding(rest.len(), is_newline), range);
        } else if !rest.is_empty() {
            let read_as = attempt.schema.map_or(self.title_of(attempt), |schema| &schema.summary.label);
            let finding = findings::payload::bytes_left(rest.len(), sink.span(range.clone()), read_as);
            sink.report(self.with_remedy(finding, attempt, body), range);
        }
        if let Some(first) =
            sink.findings[findings_before..].iter_mut().find(|finding| finding.code == Code::UnknownField)
        {
            *first = self.with_remedy(first.clone(), attempt, body);
        }
    }

    #[cold]
    pub fn report_prefix(&self, attempt: &Attempt, prefix: Prefix, sink: &mut Sink) {
        let file = attempt.schema.and_then(Schema::protobuf);
        if let Some(finding) = prefix.finding(attempt.frame.map(|frame| frame.framing), file) {
            sink.report(finding, 0..prefix.length);
        } else if let (Style::Absent, Some(file), Some(id)) = (prefix.style, file, prefix.message) {
            sink.beside_text("message", &file.pool.messages[id].name);
        }
    }

    #[cold]
    pub fn report_missing_schema(&self, frame: &Frame, body: &[u8], sink: &mut Sink) {
        let other_kind = self.setup.library.with_id(frame.id).next();
        let finding = findings::framing::schema_missing(frame, self.side, other_kind);
        let finding = self.offer_schema(finding, Some(frame), None, body);
        sink.report_at(finding, Span::new(sink.span(0..0).buffer, 0..frame.length));
    }

    fn title_of(&self, attempt: &Attempt) -> &'a str {
        self.setup.formats[attempt.format].format.title()
    }

    fn with_remedy(&self, finding: Finding, attempt: &Attempt<'a, '_>, body: &[u8]) -> Finding {
        let Some(schema) = attempt.schema else { return finding };
        let finding =
            self.offer_json(self.offer_schema(finding, attempt.frame, Some(schema), body), attempt, body);
        match attempt.frame.filter(|frame| self.setup.library.with_id(frame.id).len() == 0) {
            Some(frame) => Remedy::fetch(frame).add_to(finding),
            None => finding,
        }
    }

    /// An id of another registry may well name a JSON Schema there.
    fn offer_json(&self, mut finding: Finding, attempt: &Attempt, body: &[u8]) -> Finding {
        let as_json = Attempt::plain(self.setup.json, Outcome::Complete);
        let is_framed_object = attempt.frame.is_some() && body.starts_with(b"{");
        if is_framed_object && self.attempt(&as_json, body, &mut Sink::default()).is_ok() {
            finding.advice += " What follows the schema id is JSON.";
            finding.actions.push(Action::UseFormat { side: self.side, format: "json".to_owned() });
        }
        finding
    }

    /// Names a loaded schema that reads the whole body, if there is one.
    fn offer_schema(
        &self,
        mut finding: Finding,
        frame: Option<&Frame>,
        tried: Option<&Schema>,
        body: &[u8],
    ) -> Finding {
        let topics: Vec<_> = self.topics().collect();
        let untried = |schema: &&Schema| {
            schema.summary.kind != SchemaKind::Json && tried.is_none_or(|tried| !std::ptr::eq(tried, *schema))
        };
        let mut scratch = Sink::default();
        let mut offered = self.setup.library.offered(&topics, self.side).filter(untried).take(MAX_GUESSES);
        let reads = |schema: &&'a Schema| {
            !body.is_empty()
                && self.with_schema(frame, schema, Outcome::Complete, body, &mut scratch).is_some()
        };
        if let Some(Schema { summary, .. }) = offered.find(reads) {
            finding.advice = format!("{} It reads completely with {}.", finding.advice, summary.label);
            finding.actions.push(Action::UseSchema { side: self.side, label: summary.label.clone() });
        }
        finding
    }

    /// Decoding as UTF-8 replaces each invalid byte with U+FFFD, and leaves bytes that are all valid.
    #[cold]
    fn check_utf8_damage(&self, read: &Read, bytes: &[u8], first: usize, sink: &mut Sink) {
        let count = |bytes: &[u8]| memmem::find_iter(bytes, REPLACEMENT_CHARACTER).count();
        let is_binary = read.schema.is_some() || bytes.iter().any(|&byte| byte < b'\t');
        // Inside a string of a value that reads to its end, the character was really written.
        let is_explained = read.outcome == Outcome::Complete
            && read.evidence >= Evidence::Strong
            && count(&sink.json[read.data.clone()]) >= count(bytes);
        if is_binary && !is_explained && str::from_utf8(bytes).is_ok() {
            let finding = findings::payload::utf8_damage(count(bytes), first, self.record);
            self.report_cause(finding, first..first + REPLACEMENT_CHARACTER.len(), sink);
        }
    }

    #[inline(never)]
    fn check_conflict(&self, bytes: &[u8], sink: &mut Sink) {
        let Some(frame) = Frame::of(self.record, self.side, bytes) else { return };
        let mut named =
            self.setup.library.with_id(frame.id).filter(|_| frame.framing != Framing::AvroSingleObject);
        if let (Some(one), Some(other)) = (named.next(), named.next()) {
            sink.report(findings::schema::conflict(frame.id, one, other), 0..frame.length);
        }
    }

    #[inline(never)]
    fn check_ignored_frame(&self, read: &Read, bytes: &[u8], sink: &mut Sink) {
        if let Some(frame) = self.ignored_frame(read.format, bytes) {
            sink.report(findings::framing::read_as_text(&frame), 0..frame.length);
        }
    }

    /// The frame that a text format would show as characters.
    pub fn ignored_frame(&self, format: usize, bytes: &[u8]) -> Option<Frame<'a>> {
        let is_text =
            matches!(self.setup.formats[format].format.name(), "string" | "csv" | "csv-with-headers" | "xml");
        let is_real = |frame: &Frame| {
            frame.evidence >= Evidence::Likely || self.setup.library.with_id(frame.id).len() > 0
        };
        Frame::in_prefix(bytes)
            .filter(|frame| is_text && self.setup.charset.is_ascii_compatible() && is_real(frame))
    }

    /// Explains "Unknown magic byte!" where the user has reason to expect a frame.
    #[inline(never)]
    fn check_unframed(&self, read: &Read, bytes: &[u8], sink: &mut Sink) {
        let wants_schema = self
            .preference
            .format
            .is_some_and(|format| format == self.setup.avro || format == self.setup.protobuf);
        let is_alone =
            self.record.offset.is_none() && self.side == Side::Value && self.preference.format.is_none();
        let severity = match self.preference.habit {
            _ if bytes[0] == 0 => return,
            _ if wants_schema && read.outcome < Outcome::ZerosLeft => Severity::Warning,
            Some(_) => Severity::Warning,
            None if is_alone && self.setup.library.has_ids() => Severity::Info,
            None => return,
        };
        let detected = Job { preference: &Preference::default(), ..*self };
        let best =
            if wants_schema { detected.search(bytes, &mut Sink::default()).format } else { read.format };
        let format = &self.setup.formats[best].format;
        let known = (best != self.setup.bytes).then(|| format.title());
        let finding = findings::framing::unknown_magic_byte(bytes[0], known, severity);
        if wants_schema && known.is_some() && best != read.format {
            let action = Action::UseFormat { side: self.side, format: format.name().to_owned() };
            // The cause is known, so the failure's own guess at it would mislead.
            if let Some(failure) = sink.findings.last_mut().filter(|last| last.code == Code::DecodeFailed) {
                failure.advice.clear();
            }
            self.report_cause(Finding { severity: Severity::Error, ..finding.offering(action) }, 0..1, sink);
        } else {
            sink.report(finding, 0..1);
        }
    }

    /// Reports a finding ahead of the failures that follow from it.
    fn report_cause(&self, finding: Finding, bytes: Range<usize>, sink: &mut Sink) {
        sink.findings.insert(0, finding.at(Place::Part(self.side, sink.span(bytes))));
    }
}
