//! Finds the reading of a key or a value: the usual ways first, then every way in order of its evidence.

use std::cmp::Reverse;

use super::attempt::{Attempt, Job, Outcome, Read};
use super::framing::{Frame, Framing};
use super::layer::Layer;
use super::message_prefix::{Prefix, Style};
use crate::decode::Sink;
use crate::formats::{Evidence, is_printable};
use crate::kafka::headers;
use crate::protocol::{SchemaKind, Side};
use crate::schema::{Plan, Schema};

/// How many schemas are tried on bytes that do not name theirs. A registry holds thousands, and some would fit by chance.
pub(super) const MAX_GUESSES: usize = 64;

/// With more schemas than this, one that has an id is guessed at only for its own topic.
const FEW_SCHEMAS: usize = 8;

/// One way to read the bytes.
#[derive(Clone, Copy)]
enum Way<'a> {
    Plain {
        format: usize,
        held_back: usize,
    },
    Schema(Option<Frame<'a>>, &'a Schema),
    /// A framed body in a format that needs no schema.
    Body(Frame<'a>, usize),
    /// A framed body whose schema is not loaded.
    Unread(Frame<'a>),
    Layer(Layer),
}

struct Contender<'a> {
    evidence: Evidence,
    way: Way<'a>,
    needs: Outcome,
}

#[derive(Default)]
struct Contenders<'a>(Vec<Contender<'a>>);

impl<'a> Contenders<'a> {
    /// Adds a way that counts only if it reads every byte.
    fn offer(&mut self, evidence: Evidence, way: Way<'a>) {
        self.0.push(Contender { evidence, way, needs: Outcome::Complete });
    }

    /// Adds a way that counts even if it fails, since its failure is the answer.
    fn insist(&mut self, evidence: Evidence, way: Way<'a>) {
        self.0.push(Contender { evidence, way, needs: Outcome::Failed });
    }
}

impl<'a> Job<'a> {
    /// Writes the best reading of `bytes`. There always is one.
    #[inline]
    pub fn search(&self, bytes: &[u8], sink: &mut Sink) -> Read<'a> {
        let frame = Frame::in_headers(self.record, self.side).or_else(|| Frame::in_prefix(bytes));
        self.usual_way(frame, bytes, sink).unwrap_or_else(|| self.best_way(frame, bytes, sink))
    }

    /// What nearly every record takes. It allocates nothing.
    #[inline]
    fn usual_way(&self, frame: Option<Frame<'a>>, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        if let Some(format) = self.preference.format.filter(|&format| !self.setup.takes_framing(format)) {
            return self.attempt(Attempt::plain(format, Outcome::Complete), bytes, sink).ok();
        }
        if self.preference.schema.is_some() {
            return None;
        }
        if let Some(schema) = self.embedded_schema() {
            return self.with_schema(None, schema, Outcome::Failed, bytes, sink);
        }
        if frame.is_none_or(|frame| frame.evidence < Evidence::Certain)
            && let Some(read) = self.by_habit(bytes, sink)
        {
            return Some(read);
        }
        let Some(frame) = frame else {
            let format = self
                .preference
                .format
                .filter(|&format| format == self.setup.json || format == self.setup.protobuf_raw)?;
            return self.attempt(Attempt::plain(format, Outcome::Complete), bytes, sink).ok();
        };
        if self.setup.has_own_formats {
            return None;
        }
        let mut named = self.setup.library.with_id(frame.id);
        let schemas: &mut dyn Iterator<Item = &Schema> = match named.len() {
            0 if frame.evidence < Evidence::Strong => return None,
            0 if opens_as_json(&bytes[frame.length..]) => {
                return self
                    .wants(self.setup.json)
                    .then(|| self.go(Way::Body(frame, self.setup.json), Outcome::Complete, bytes, sink))?;
            }
            0 => &mut self.setup.library.without_id().take(1),
            _ => &mut named,
        };
        let mut wanted =
            schemas.filter(|schema| self.wants_schema(schema) && self.may_have_id(schema, &frame));
        wanted.find_map(|schema| self.go(Way::Schema(Some(frame), schema), Outcome::Complete, bytes, sink))
    }

    #[inline]
    fn embedded_schema(&self) -> Option<&'a Schema> {
        self.record
            .value_schema
            .as_deref()
            .filter(|schema| self.side == Side::Value && self.wants_schema(schema))
    }

    #[inline]
    fn by_habit(&self, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let habit = self.preference.habit.filter(|habit| !habit.is_framed)?;
        let mut attempt = Attempt::plain(habit.format, Outcome::Complete);
        match habit.schema {
            Some(schema) => {
                attempt.schema = Some(&self.setup.library.schemas()[schema]);
                attempt.prefix =
                    habit.message.map(|id| Prefix { style: Style::Absent, length: 0, message: Some(id) });
            }
            None if self.setup.formats[habit.format].format.fit(&self.payload(bytes)).evidence
                < habit.evidence =>
            {
                return None;
            }
            None => {}
        }
        self.attempt(attempt, bytes, sink).ok()
    }

    #[inline]
    fn wants(&self, format: usize) -> bool {
        self.preference.format.is_none_or(|wanted| wanted == format)
    }

    #[inline]
    fn wants_schema(&self, schema: &Schema) -> bool {
        self.wants(self.setup.format_for(schema.summary.kind))
    }

    /// A schema without an id may have any, but a fingerprint is either its own or not.
    #[inline]
    fn may_have_id(&self, schema: &Schema, frame: &Frame) -> bool {
        frame.framing != Framing::AvroSingleObject
            || self.setup.library.with_id(frame.id).any(|named| std::ptr::eq(named, schema))
    }

    #[inline(never)]
    fn best_way(&self, frame: Option<Frame<'a>>, bytes: &[u8], sink: &mut Sink) -> Read<'a> {
        let mut contenders = Contenders::default();
        match self
            .preference
            .schema
            .map(|schema| &self.setup.library.schemas()[schema])
            .filter(|schema| self.wants_schema(schema))
        {
            Some(schema) => self.add_chosen_schema(&mut contenders, frame, schema, bytes),
            None => {
                self.add_formats(&mut contenders, bytes);
                self.add_unframed_schemas(&mut contenders, bytes);
                frame.into_iter().for_each(|frame| self.add_framed(&mut contenders, frame, bytes));
            }
        }
        let last_resort = self.preference.format.unwrap_or(self.setup.bytes);
        contenders.insist(Evidence::Fallback, Way::Plain { format: last_resort, held_back: 0 });
        contenders.0.sort_by_key(|contender| Reverse(contender.evidence));
        let read = contenders.0.into_iter().find_map(|Contender { evidence, way, needs }| {
            self.go(way, needs, bytes, sink)
                .map(|read| Read { evidence: evidence.min(read.evidence), ..read })
        });
        read.expect("the last resort accepts any outcome")
    }

    fn add_chosen_schema(
        &self,
        contenders: &mut Contenders<'a>,
        frame: Option<Frame<'a>>,
        schema: &'a Schema,
        bytes: &[u8],
    ) {
        self.add_layer(contenders, bytes);
        for frame in frame.map(Some).into_iter().chain([None]) {
            contenders.offer(Evidence::Strong, Way::Schema(frame, schema));
        }
        contenders.insist(
            Evidence::Strong,
            Way::Schema(frame.filter(|frame| frame.evidence > Evidence::Plausible), schema),
        );
    }

    fn add_layer(&self, contenders: &mut Contenders<'a>, bytes: &[u8]) {
        match Layer::around(bytes).filter(|&(layer, _)| self.layers.and(layer).is_some()) {
            Some((layer, Evidence::Certain)) => contenders.insist(Evidence::Certain, Way::Layer(layer)),
            Some((layer, evidence)) => contenders.offer(evidence, Way::Layer(layer)),
            None => {}
        }
    }

    fn add_formats(&self, contenders: &mut Contenders<'a>, bytes: &[u8]) {
        let newline = usize::from(bytes.len() > 1 && bytes.ends_with(b"\n") && !is_printable(bytes));
        if let Some(format) = self.preference.format {
            // A schema format needs none if the bytes are an Avro container.
            (0..=newline).for_each(|held_back| {
                contenders.offer(Evidence::Plausible, Way::Plain { format, held_back })
            });
            return self.add_layer(contenders, bytes);
        }
        let announced = headers::announced_format(self.record).filter(|_| self.side == Side::Value);
        for held_back in 0..=newline {
            let payload = self.payload(&bytes[..bytes.len() - held_back]);
            for (format, listed) in self.setup.formats.iter().enumerate() {
                let is_habit =
                    self.preference.habit.is_some_and(|habit| habit.format == format && !habit.is_framed);
                let way = Way::Plain { format, held_back };
                match listed.format.fit(&payload).evidence {
                    Evidence::Refused => {}
                    Evidence::Certain if held_back == 0 => contenders.insist(Evidence::Certain, way),
                    _ if announced == Some(listed.format.name()) => contenders.offer(Evidence::Certain, way),
                    evidence if held_back > 0 && evidence < Evidence::Plausible => {}
                    evidence if is_habit && held_back == 0 => {
                        contenders.offer(evidence.max(Evidence::Plausible), way)
                    }
                    Evidence::Possible | Evidence::Fallback => {}
                    evidence => contenders.offer(evidence, way),
                }
            }
        }
        self.add_layer(contenders, bytes);
    }

    /// The schemas that unframed bytes may have been written with, likeliest first.
    fn guesses(&self) -> impl Iterator<Item = &'a Schema> {
        let library = &*self.setup.library;
        let may_be_any = self.preference.format.is_some()
            || self.preference.message.is_some()
            || library.schemas().len() <= FEW_SCHEMAS;
        let own = self.topics().flat_map(|topic| library.of_topic(topic, self.side));
        let others = library
            .schemas()
            .iter()
            .filter(|schema| schema.summary.id.is_some())
            .take(if may_be_any { usize::MAX } else { 0 });
        let has_message = |schema: &&Schema| match (&self.preference.message, &schema.plan) {
            (Some(name), Plan::Protobuf(file)) => file.message_named(name).is_some(),
            _ => schema.summary.kind != SchemaKind::Json,
        };
        own.chain(library.without_id())
            .chain(others)
            .filter(move |schema| self.wants_schema(schema) && has_message(schema))
            .take(MAX_GUESSES)
    }

    /// A dead letter's original topic, and then its own.
    pub fn topics(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        headers::original_topic(self.record).into_iter().chain(self.record.topic.as_deref())
    }

    fn add_unframed_schemas(&self, contenders: &mut Contenders<'a>, bytes: &[u8]) {
        let is_asked_for = self.preference.format.is_some() || self.preference.message.is_some();
        // Short bytes fit many schemas by chance.
        let is_short_text = bytes.len() < 12 && is_printable(bytes);
        for (position, schema) in self.guesses().enumerate() {
            let is_meant = self.side == Side::Value && schema.summary.id.is_none();
            let evidence = match bytes.len() {
                _ if is_asked_for => Evidence::Strong,
                0 => continue,
                _ if is_short_text => Evidence::Weak,
                _ if is_meant => Evidence::Strong,
                1..=8 => Evidence::Weak,
                _ => Evidence::Strong,
            };
            contenders.offer(evidence, Way::Schema(None, schema));
            if position == 0 && is_asked_for {
                contenders.insist(Evidence::Plausible, Way::Schema(None, schema));
            } else if position == 0 && is_meant {
                contenders.insist(Evidence::Fallback, Way::Schema(None, schema));
            }
        }
    }

    fn add_framed(&self, contenders: &mut Contenders<'a>, frame: Frame<'a>, bytes: &[u8]) {
        let (setup, library) = (self.setup, &*self.setup.library);
        let is_json = !frame.is_compressed && opens_as_json(&bytes[frame.length..]);
        let named: Vec<_> = library.with_id(frame.id).filter(|schema| self.wants_schema(schema)).collect();
        if let Some(&first) = named.first() {
            named
                .iter()
                .for_each(|schema| contenders.offer(Evidence::Certain, Way::Schema(Some(frame), schema)));
            // Apicurio can write Avro in its JSON encoding.
            if is_json && frame.framing == Framing::Apicurio && self.wants(setup.json) {
                contenders.offer(Evidence::Certain, Way::Body(frame, setup.json));
            }
            return contenders.insist(Evidence::Certain, Way::Schema(Some(frame), first));
        }
        let is_expected =
            self.preference.habit.is_some_and(|habit| habit.is_framed) || self.preference.format.is_some();
        let evidence = if is_expected && frame.evidence > Evidence::Possible {
            frame.evidence.max(Evidence::Strong)
        } else {
            frame.evidence
        };
        let if_it_reads =
            if evidence > Evidence::Possible { evidence.max(Evidence::Strong) } else { Evidence::Weak };
        if self.wants(setup.json) && (is_json || frame.is_compressed || self.preference.format.is_some()) {
            contenders.offer(if_it_reads, Way::Body(frame, setup.json));
        }
        if let Some(format) =
            self.preference.format.filter(|&format| format == setup.json || format == setup.protobuf_raw)
        {
            return contenders.insist(evidence, Way::Body(frame, format));
        }
        if self.preference.format.is_some_and(|format| !setup.takes_framing(format)) {
            return;
        }
        let unnumbered = library
            .without_id()
            .filter(|schema| self.wants_schema(schema) && self.may_have_id(schema, &frame));
        let unnumbered: Vec<_> = unnumbered.take(MAX_GUESSES).collect();
        unnumbered.iter().for_each(|schema| contenders.offer(if_it_reads, Way::Schema(Some(frame), schema)));
        if is_json && bytes[frame.length..].starts_with(b"{\"") {
            contenders.insist(evidence, Way::Body(frame, setup.json));
        }
        match unnumbered[..] {
            [only] if self.side == Side::Value => contenders.insist(evidence, Way::Schema(Some(frame), only)),
            _ => contenders.insist(evidence, Way::Unread(frame)),
        }
    }

    #[inline]
    fn go(&self, way: Way<'a>, needs: Outcome, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        match way {
            Way::Schema(frame, schema) => self.inside(frame.as_ref(), bytes, sink, |body, sink| {
                self.with_schema(frame, schema, needs, body, sink)
            }),
            Way::Plain { format, held_back } => {
                self.attempt(Attempt { held_back, ..Attempt::plain(format, needs) }, bytes, sink).ok()
            }
            Way::Body(frame, format) => self.inside(Some(&frame), bytes, sink, |body, sink| {
                self.without_schema(frame, format, needs, body, sink)
            }),
            Way::Unread(frame) => {
                self.inside(Some(&frame), bytes, sink, |body, sink| self.unread(frame, body, sink))
            }
            Way::Layer(layer) => self.through(layer, needs == Outcome::Failed, bytes, sink),
        }
    }

    fn without_schema(
        &self,
        frame: Frame<'a>,
        format: usize,
        needs: Outcome,
        body: &[u8],
        sink: &mut Sink,
    ) -> Option<Read<'a>> {
        let prefix = (format == self.setup.protobuf_raw && frame.header_rest.is_none())
            .then(|| unresolved_prefix(&frame, body))
            .flatten();
        self.attempt(Attempt { frame: Some(frame), prefix, ..Attempt::plain(format, needs) }, body, sink).ok()
    }

    /// Protobuf still shows its field numbers; anything else is left as bytes.
    #[cold]
    fn unread(&self, frame: Frame<'a>, body: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let raw = self.setup.protobuf_raw;
        let prefix = if frame.header_rest.is_some_and(|rest| !rest.is_empty()) {
            Some(0)
        } else {
            unresolved_prefix(&frame, body).map(|prefix| prefix.length)
        };
        let fit =
            prefix.map(|length| self.setup.formats[raw].format.fit(&self.payload(&body[length..])).evidence);
        let as_protobuf = (fit >= Some(Evidence::Weak))
            .then(|| self.without_schema(frame, raw, Outcome::Complete, body, sink))
            .flatten();
        let read = as_protobuf
            .or_else(|| self.without_schema(frame, self.setup.bytes, Outcome::Failed, body, sink))?;
        self.report_missing_schema(&frame, body, sink);
        Some(Read { outcome: Outcome::Failed, ..read })
    }

    #[cold]
    fn through(&self, layer: Layer, insist: bool, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let inner = Job { layers: self.layers.and(layer)?, ..*self };
        // Much text is base64 by chance, so only what is inside can show that this is.
        let needed = if self.preference.format.is_some() { Evidence::Plausible } else { Evidence::Strong };
        let is_convincing = |read: &Read| {
            let is_framed = read.attempt.frame.is_some_and(|frame| frame.evidence >= Evidence::Strong);
            let is_compressed = read.layers != inner.layers;
            is_framed || read.outcome == Outcome::Complete && (is_compressed || read.evidence >= needed)
        };
        self.unwrap(layer, insist, bytes, sink, |content, sink| {
            Some(inner.search(content, sink)).filter(|read| layer != Layer::Base64 || is_convincing(read))
        })
    }
}

#[inline]
fn opens_as_json(body: &[u8]) -> bool {
    matches!(body.trim_ascii_start(), [b'{' | b'[', ..] | [b'"', .., b'"'])
}

fn unresolved_prefix(frame: &Frame, body: &[u8]) -> Option<Prefix> {
    Style::of(Some(frame))
        .iter()
        .filter(|&&style| style != Style::Absent)
        .find_map(|style| style.read(body, None))
}
