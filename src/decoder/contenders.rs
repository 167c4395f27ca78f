//! Every way to read some bytes, ranked by the evidence for it.

use super::attempt::{Job, Outcome};
use super::framing::{Frame, Framing};
use super::layer::Layer;
use super::search::{Way, opens_as_json};
use crate::decode::sort_by_rank;
use crate::formats::{Evidence, is_printable};
use crate::kafka::headers;
use crate::protocol::{SchemaKind, Side};
use crate::schema::{Plan, Schema};

/// How many schemas are tried on bytes that do not name theirs. A registry holds thousands, and some would fit by chance.
pub(super) const MAX_GUESSES: usize = 64;

/// With more schemas than this, one that has an id is guessed at only for its own topic.
const FEW_SCHEMAS: usize = 8;

pub(super) struct Contender<'a, 'f> {
    pub evidence: Evidence,
    pub way: Way<'a, 'f>,
    pub needs: Outcome,
}

#[derive(Default)]
struct Contenders<'a, 'f>(Vec<Contender<'a, 'f>>);

impl<'a, 'f> Contenders<'a, 'f> {
    /// Adds a way that counts only if it reads every byte.
    fn offer(&mut self, evidence: Evidence, way: Way<'a, 'f>) {
        self.0.push(Contender { evidence, way, needs: Outcome::Complete });
    }

    /// Adds a way that counts even if it fails, since its failure is the answer.
    fn insist(&mut self, evidence: Evidence, way: Way<'a, 'f>) {
        self.0.push(Contender { evidence, way, needs: Outcome::Failed });
    }
}

impl<'a> Job<'a> {
    /// Best first, and among equals in the order they are added. One of them never refuses.
    pub fn contenders<'f>(&self, frame: Option<&'f Frame<'f>>, bytes: &[u8]) -> Vec<Contender<'a, 'f>> {
        let mut contenders = Contenders::default();
        let chosen = self.preference.schema.map(|schema| &self.setup.library.schemas()[schema]);
        match chosen.filter(|schema| self.wants_schema(schema)) {
            Some(schema) => self.add_chosen_schema(&mut contenders, frame, schema, bytes),
            None => {
                self.add_unframed_schemas(&mut contenders, bytes);
                self.add_formats(&mut contenders, bytes);
                frame.into_iter().for_each(|frame| self.add_framed(&mut contenders, frame, bytes));
            }
        }
        let last_resort = self.preference.format.unwrap_or(self.setup.bytes);
        contenders.insist(Evidence::Fallback, Way::Plain { format: last_resort, held_back: 0 });
        sort_by_rank(&mut contenders.0, |contender| -(contender.evidence as i64));
        contenders.0
    }

    fn add_chosen_schema<'f>(
        &self,
        contenders: &mut Contenders<'a, 'f>,
        frame: Option<&'f Frame<'f>>,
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

    fn add_layer(&self, contenders: &mut Contenders<'a, '_>, bytes: &[u8]) {
        match Layer::around(bytes) {
            Some((layer, Evidence::Certain)) => contenders.insist(Evidence::Certain, Way::Layer(layer)),
            Some((layer, evidence)) => contenders.offer(evidence, Way::Layer(layer)),
            None => {}
        }
    }

    fn add_formats(&self, contenders: &mut Contenders<'a, '_>, bytes: &[u8]) {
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
                let is_habit = self
                    .preference
                    .habit
                    .as_ref()
                    .is_some_and(|habit| habit.format == format && !habit.is_framed);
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

    fn add_unframed_schemas(&self, contenders: &mut Contenders<'a, '_>, bytes: &[u8]) {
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

    fn add_framed<'f>(&self, contenders: &mut Contenders<'a, 'f>, frame: &'f Frame<'f>, bytes: &[u8]) {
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
        let is_expected = self.preference.habit.as_ref().is_some_and(|habit| habit.is_framed)
            || self.preference.format.is_some();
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
            .filter(|schema| self.wants_schema(schema) && self.may_have_id(schema, frame));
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

    /// A schema without an id may have any, but a fingerprint is either its own or not.
    fn may_have_id(&self, schema: &Schema, frame: &Frame) -> bool {
        frame.framing != Framing::AvroSingleObject
            || self.setup.library.with_id(frame.id).any(|named| std::ptr::eq(named, schema))
    }
}
