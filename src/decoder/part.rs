//! The one route to the reading of a key or a value.

use std::ops::Range;

use super::layer::Layers;
use super::ranking::RankedStrategy;
use super::setup::{Setup, SideSetup};
use crate::decode::Sink;
use crate::formats::{Evidence, Payload};
use crate::kafka::framing::Frame;
use crate::kafka::record::Record;
use crate::protocol::{Basis, Side};
use crate::schema::Schema;
use crate::schema::protobuf::MessageId;

/// One key or value to read, and what is known around it.
#[derive(Clone, Copy)]
pub(super) struct PartDecoder<'a> {
    pub setup: &'a Setup,
    pub record: &'a Record<'a>,
    pub side: Side,
    pub topic: &'a SideSetup,
    /// Of the bytes as given, before any layer is unwrapped.
    pub size: usize,
    pub layers: Layers,
    /// Whether only the data is written, without the object around it.
    pub is_bare: bool,
}

/// How well a reading went, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Failed,
    BytesLeft,
    ZerosLeft,
    /// With unknown or missing fields.
    Remarks,
    /// Every byte, but for a final newline.
    Complete,
}

/// A reading that was accepted and written. It is kept small, as it is passed up for every key and value.
#[derive(Clone)]
pub(super) struct Decoded<'a> {
    /// A position in the list of formats.
    pub format: usize,
    pub schema: Option<&'a Schema>,
    pub message: Option<MessageId>,
    pub is_framed: bool,
    pub outcome: Outcome,
    pub evidence: Evidence,
    pub basis: Basis,
    pub layers: Layers,
    /// Where its `data` lies in the sink's JSON.
    pub data: Range<usize>,
}

impl<'a> Decoded<'a> {
    /// The full name of the Protobuf message that was read.
    pub fn message_name(&self) -> Option<&'a str> {
        Some(&self.schema?.protobuf()?.pool.messages[self.message?].name)
    }

    /// The Avro type or the Protobuf message that was read.
    pub fn type_name(&self) -> Option<&'a str> {
        self.message_name().or_else(|| self.schema?.avro().map(|plan| &*plan.types[plan.root].name))
    }
}

impl<'a> PartDecoder<'a> {
    #[inline]
    pub fn new(setup: &'a Setup, record: &'a Record, side: Side, topic: &'a SideSetup, bytes: &[u8]) -> Self {
        Self { setup, record, side, topic, size: bytes.len(), layers: Layers::default(), is_bare: false }
    }

    /// Writes a whole key or value, with its findings.
    #[inline(always)]
    pub fn run(&self, bytes: &[u8], sink: &mut Sink) -> Decoded<'a> {
        sink.side = self.side;
        if self.record.pinned.is_some()
            && let Some(decoded) = self.read_as_pinned(bytes, sink)
        {
            return decoded;
        }
        let first_finding = sink.findings.len();
        let cached = if sink.is_explaining() { None } else { self.read_as_cached(bytes, sink) };
        let decoded = cached.unwrap_or_else(|| self.read(bytes, sink));
        self.check(&decoded, bytes, first_finding, sink);
        decoded
    }

    /// Writes the first reading in the ranking that goes well enough. There always is one.
    #[inline(never)]
    pub fn read(&self, bytes: &[u8], sink: &mut Sink) -> Decoded<'a> {
        let frame = Frame::of(self.record, self.side, bytes);
        let frame = frame.as_ref();
        let expected = self.expected(frame, bytes);
        // The rest of the ranking asks every format, so it is only worked out when it is needed.
        (self.first_accepted(expected.as_slice(), frame, bytes, sink))
            .or_else(|| self.first_accepted(&self.detected(frame, bytes), frame, bytes, sink))
            .expect("the last resort accepts any outcome")
    }

    pub fn first_accepted(
        &self,
        mut ranking: &[RankedStrategy<'a, '_>],
        frame: Option<&Frame>,
        bytes: &[u8],
        sink: &mut Sink,
    ) -> Option<Decoded<'a>> {
        while let Some(ranked) = ranking.split_off_first() {
            let first_finding = sink.findings.len();
            if let Some(decoded) = self.follow(ranked.strategy, ranked.needs, bytes, sink) {
                return Some(self.judge(decoded, (ranked, ranking), frame, bytes, first_finding, sink));
            }
        }
        None
    }

    #[inline]
    pub fn payload<'b>(&self, bytes: &'b [u8]) -> Payload<'b>
    where
        'a: 'b,
    {
        let Setup { options, charset, library, .. } = self.setup;
        let (side, record) = (self.side, self.record);
        Payload {
            bytes,
            side,
            record,
            options,
            charset,
            library,
            schema: None,
            message: None,
            is_confluent: false,
        }
    }

    /// Whether the user's choice allows this format.
    #[inline]
    pub fn wants(&self, format: usize) -> bool {
        self.topic.choice.format.is_none_or(|wanted| wanted == format)
    }

    #[inline]
    pub fn wants_schema(&self, schema: &Schema) -> bool {
        self.wants(self.setup.format_for(schema.summary.kind))
    }
}
