//! Finds the reading of a key or a value: the usual ways first, then every way in order of its evidence.

use super::attempt::{Attempt, Job, Outcome, Read};
use super::contenders::Contender;
use super::framing::{Frame, Framing};
use super::layer::Layer;
use super::message_prefix::{Prefix, Style};
use crate::decode::Sink;
use crate::formats::Evidence;
use crate::kafka::compression::Codec;
use crate::protocol::Side;
use crate::schema::Schema;

/// One way to read the bytes.
#[derive(Clone, Copy)]
pub(super) enum Way<'a, 'f> {
    /// A format that needs no schema.
    Plain {
        format: usize,
        held_back: usize,
    },
    /// A schema, on the body of a frame or else on all the bytes.
    Schema(Option<&'f Frame<'f>>, &'a Schema),
    /// A framed body in a format that needs no schema.
    Body(&'f Frame<'f>, usize),
    /// A framed body whose schema is not loaded.
    Unread(&'f Frame<'f>),
    Layer(Layer),
}

impl<'a> Job<'a> {
    /// Writes the best reading of `bytes`. There always is one.
    #[inline(never)]
    pub fn search(&self, bytes: &[u8], sink: &mut Sink) -> Read<'a> {
        let frame = Frame::of(self.record, self.side, bytes);
        self.usual_way(frame.as_ref(), bytes, sink)
            .unwrap_or_else(|| self.best_way(frame.as_ref(), bytes, sink))
    }

    /// What nearly every record takes. It allocates nothing. A `Routine` stands for its first attempt.
    #[inline]
    fn usual_way(&self, frame: Option<&Frame>, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        if let Some(format) = self.preference.format.filter(|&format| !self.setup.takes_framing(format)) {
            return self.attempt(&Attempt::plain(format, Outcome::Complete), bytes, sink).ok();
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
            return self.attempt(&Attempt::plain(format, Outcome::Complete), bytes, sink).ok();
        };
        self.go(self.usual_framed_way(frame, bytes)?, Outcome::Complete, bytes, sink)
    }

    /// The schema that the frame names, or else JSON, or else a schema that has no id.
    #[inline]
    pub fn usual_framed_way<'f>(&self, frame: &'f Frame<'f>, bytes: &[u8]) -> Option<Way<'a, 'f>> {
        let (library, json) = (&self.setup.library, self.setup.json);
        let schema = match library.with_id(frame.id).next() {
            _ if self.setup.has_own_formats || library.has_conflicts() => return None,
            Some(schema) => schema,
            None if frame.evidence < Evidence::Strong || frame.framing == Framing::AvroSingleObject => {
                return None;
            }
            None if opens_as_json(&bytes[frame.length..]) => {
                return self.wants(json).then_some(Way::Body(frame, json));
            }
            None => library.without_id().next()?,
        };
        self.wants_schema(schema).then_some(Way::Schema(Some(frame), schema))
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
        let habit = self.preference.habit.as_ref().filter(|habit| !habit.is_framed)?;
        let mut attempt = Attempt::plain(habit.format, Outcome::Complete);
        match habit.schema {
            Some(schema) => {
                attempt.schema = Some(&self.setup.library.schemas()[schema]);
                attempt.prefix =
                    habit.message.map(|id| Prefix { style: Style::Absent, length: 0, message: Some(id) });
            }
            None if habit.knows_opening(bytes) => {}
            None if self.setup.formats[habit.format].format.fit(&self.payload(bytes)).evidence
                < habit.evidence =>
            {
                return None;
            }
            None => {}
        }
        self.attempt(&attempt, bytes, sink).ok()
    }

    #[inline]
    pub fn wants(&self, format: usize) -> bool {
        self.preference.format.is_none_or(|wanted| wanted == format)
    }

    #[inline]
    pub fn wants_schema(&self, schema: &Schema) -> bool {
        self.wants(self.setup.format_for(schema.summary.kind))
    }

    #[inline(never)]
    fn best_way(&self, frame: Option<&Frame>, bytes: &[u8], sink: &mut Sink) -> Read<'a> {
        let read =
            self.contenders(frame, bytes).into_iter().find_map(|Contender { evidence, way, needs }| {
                self.go(way, needs, bytes, sink)
                    .map(|read| Read { evidence: evidence.min(read.evidence), ..read })
            });
        read.expect("the last resort accepts any outcome")
    }

    /// Runs `read` on what follows the frame, with the frame explained.
    fn inside(
        &self,
        frame: Option<&Frame>,
        bytes: &[u8],
        sink: &mut Sink,
        read: &mut dyn FnMut(&[u8], &mut Sink) -> Option<Read<'a>>,
    ) -> Option<Read<'a>> {
        let Some(frame) = frame else { return read(bytes, sink) };
        let start = sink.checkpoint();
        if sink.is_explaining() {
            frame.explain(bytes, sink);
        }
        let body = &bytes[frame.length..];
        let read = sink.at_offset(frame.length, |sink| {
            Ok(if frame.is_compressed {
                self.unwrap(Layer::Compressed(Codec::Zlib), true, body, sink, read)
            } else {
                read(body, sink)
            })
        });
        read.ok().flatten().or_else(|| sink.undo(&start))
    }

    fn go(&self, way: Way<'a, '_>, needs: Outcome, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        match way {
            Way::Schema(frame, schema) => self.inside(frame, bytes, sink, &mut |body, sink| {
                self.with_schema(frame, schema, needs, body, sink)
            }),
            Way::Plain { format, held_back } => {
                self.attempt(&Attempt { held_back, ..Attempt::plain(format, needs) }, bytes, sink).ok()
            }
            Way::Body(frame, format) => self.inside(Some(frame), bytes, sink, &mut |body, sink| {
                self.without_schema(frame, format, needs, body, sink)
            }),
            Way::Unread(frame) => {
                self.inside(Some(frame), bytes, sink, &mut |body, sink| self.unread(frame, body, sink))
            }
            Way::Layer(layer) => self.through(layer, needs == Outcome::Failed, bytes, sink),
        }
    }

    fn without_schema(
        &self,
        frame: &Frame,
        format: usize,
        needs: Outcome,
        body: &[u8],
        sink: &mut Sink,
    ) -> Option<Read<'a>> {
        let prefix = (format == self.setup.protobuf_raw && frame.header_rest.is_none())
            .then(|| unresolved_prefix(frame, body))
            .flatten();
        self.attempt(&Attempt { frame: Some(frame), prefix, ..Attempt::plain(format, needs) }, body, sink)
            .ok()
    }

    /// Protobuf still shows its field numbers; anything else is left as bytes.
    #[cold]
    fn unread(&self, frame: &Frame, body: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let raw = self.setup.protobuf_raw;
        let prefix = if frame.header_rest.is_some_and(|rest| !rest.is_empty()) {
            Some(0)
        } else {
            unresolved_prefix(frame, body).map(|prefix| prefix.length)
        };
        let fit =
            prefix.map(|length| self.setup.formats[raw].format.fit(&self.payload(&body[length..])).evidence);
        let as_protobuf = (fit >= Some(Evidence::Weak))
            .then(|| self.without_schema(frame, raw, Outcome::Complete, body, sink))
            .flatten();
        let read = as_protobuf
            .or_else(|| self.without_schema(frame, self.setup.bytes, Outcome::Failed, body, sink))?;
        self.report_missing_schema(frame, body, sink);
        Some(Read { outcome: Outcome::Failed, ..read })
    }
}

#[inline]
pub(super) fn opens_as_json(body: &[u8]) -> bool {
    matches!(body.trim_ascii_start(), [b'{' | b'[', ..] | [b'"', .., b'"'])
}

fn unresolved_prefix(frame: &Frame, body: &[u8]) -> Option<Prefix> {
    Style::of(Some(frame))
        .iter()
        .filter(|&&style| style != Style::Absent)
        .find_map(|style| style.read(body, None))
}
