//! Weighs whether bytes that start like a registry's prefix really have one. Many other payloads start with `00` or `01`.

use std::ops::Range;

use super::part::PartDecoder;
use super::profile::TopicProfile;
use crate::decode::is_printable;
use crate::formats::Evidence;
use crate::kafka::framing::{Frame, FramePlace, Framing};
use crate::kafka::schema_id::SchemaId;
use crate::kafka::topic;
use crate::protocol::Side;
use crate::schema::{Belonging, Schema};

pub(super) const REPLACEMENT_CHARACTER: &[u8] = "\u{fffd}".as_bytes();

const USUAL_IDS: Range<i64> = 1..10_000_000;

/// Confluent Cloud counts from here.
const CLOUD_IDS: Range<i64> = 100_001..200_000;

/// A time this near the record's own is a time.
const NEAR_IN_MILLIS: u64 = 7 * 24 * 60 * 60 * 1000;

impl<'a> PartDecoder<'a> {
    /// How much speaks for a frame whose schema is loaded.
    pub fn evidence_for_named(&self, frame: &Frame, schema: &Schema, bytes: &[u8]) -> Evidence {
        let belonging = self.belonging(schema);
        let is_by_chance = frame.place == FramePlace::Prefix && matches!(frame.id, SchemaId::Number(_));
        match (belonging, self.evidence_for_id(frame, bytes)) {
            (Belonging::Foreign, Evidence::Weak) if self.is_named_like_other_side(schema) => {
                Evidence::Certain
            }
            (Belonging::Foreign, evidence) if evidence <= Evidence::Weak => Evidence::Possible,
            (Belonging::Foreign, evidence) => evidence.min(Evidence::Certain),
            // The user gave this schema its id, for the one value at hand.
            _ if schema.subjects.is_empty() && self.side == Side::Value && !self.topic.is_surveyed => {
                Evidence::Declared
            }
            (Belonging::Unknown, Evidence::Weak | Evidence::Plausible) if is_by_chance => Evidence::Strong,
            (Belonging::Unknown, _) if is_by_chance && self.is_usually_unframed() => Evidence::Strong,
            _ => Evidence::Declared,
        }
    }

    /// How much speaks for a frame by its id and its size alone, among the topic's other records.
    pub fn evidence_for_id(&self, frame: &Frame, bytes: &[u8]) -> Evidence {
        let own = match (frame.framing, frame.id) {
            _ if frame.place != FramePlace::Prefix => return Evidence::Declared,
            (_, SchemaId::Number(id)) if !USUAL_IDS.contains(&id) => Evidence::Possible,
            // As long as a long.
            (Framing::Confluent, SchemaId::Number(_)) if bytes.len() == 8 => Evidence::Weak,
            (Framing::Apicurio, _) if bytes.len() == frame.length => Evidence::Possible,
            (Framing::Apicurio, _) => Evidence::Plausible,
            // It is an MD5 digest.
            (Framing::Confluent, SchemaId::Guid(guid)) if looks_random(guid.as_bytes()) => {
                Evidence::Plausible
            }
            (Framing::Confluent, SchemaId::Guid(_)) => Evidence::Weak,
            (Framing::Glue, SchemaId::Guid(guid)) if guid.get_version_num() != 4 => Evidence::Plausible,
            _ => Evidence::Strong,
        };
        match &self.topic.profile {
            Some(TopicProfile::Framed(usual)) if usual.admits(frame, own) => Evidence::Certain,
            _ if self.topic.choice.format.is_some() && own > Evidence::Possible => own.max(Evidence::Strong),
            _ => own,
        }
    }

    /// Whether the bytes name a schema even if nothing reads what follows. Only then is its id shown, or asked for.
    pub fn is_real(&self, frame: &Frame, bytes: &[u8]) -> bool {
        let named =
            self.setup.library.with_id(frame.id).map(|schema| self.evidence_for_named(frame, schema, bytes));
        let evidence = self.evidence_for_id(frame, bytes);
        match named.max().unwrap_or(evidence).max(evidence) {
            Evidence::Declared => true,
            _ if has_damaged_id(frame, bytes) => false,
            Evidence::Certain => true,
            _ if self.topic.choice.format.is_some() => evidence > Evidence::Possible,
            _ if self.has_other_cause(frame, bytes) => false,
            _ if evidence == Evidence::Plausible => holds_string(&bytes[frame.length..]),
            _ => evidence == Evidence::Strong,
        }
    }

    /// Whether a frame that is not [real](Self::is_real) is still worth a mention.
    pub fn is_in_doubt(&self, frame: &Frame, bytes: &[u8]) -> bool {
        let is_new_registrys =
            |id| (1..1000).contains(&id) || (CLOUD_IDS.start..CLOUD_IDS.start + 400).contains(&id);
        match (self.evidence_for_id(frame, bytes), frame.id) {
            _ if has_damaged_id(frame, bytes) || self.is_in_streams_topic() => false,
            (Evidence::Weak, SchemaId::Number(id)) => {
                is_new_registrys(id) && is_short_message(&bytes[frame.length..])
            }
            (evidence, _) => evidence >= Evidence::Plausible && !self.has_other_cause(frame, bytes),
        }
    }

    /// Whether something else explains the first bytes: a time, a length, numbers, or Kafka Streams' own wrapping.
    fn has_other_cause(&self, frame: &Frame, bytes: &[u8]) -> bool {
        let SchemaId::Number(id) = frame.id else { return self.is_in_streams_topic() };
        let as_time = bytes.first_chunk().map(|&first| i64::from_be_bytes(first));
        let is_time =
            as_time.zip(self.record.timestamp).is_some_and(|(one, own)| one.abs_diff(own) < NEAR_IN_MILLIS);
        let could_be_length = frame.framing != Framing::Confluent || id > 0xff && !CLOUD_IDS.contains(&id);
        // A small integer and then another, as in a key of two parts.
        let is_two_numbers = frame.length == 5 && bytes[4..].starts_with(&[0; 3]);
        is_time
            || is_two_numbers
            || starts_with_counted_text(bytes)
            || could_be_length && self.is_in_streams_topic()
    }

    pub fn is_in_streams_topic(&self) -> bool {
        self.record.topic.as_deref().is_some_and(topic::is_streams_own)
    }

    fn is_usually_unframed(&self) -> bool {
        self.topic.profile.as_ref().is_some_and(|profile| !matches!(profile, TopicProfile::Framed(_)))
    }

    /// Whether a key's schema and its value's are of one topic, as in a copy of that topic under another name.
    fn is_named_like_other_side(&self, schema: &Schema) -> bool {
        let value = self.record.value.bytes().filter(|_| self.side == Side::Key);
        let frame = value.and_then(|value| Frame::of(self.record, Side::Value, value));
        let is_of_its_topic = |topic| schema.belonging(std::iter::once(topic), Side::Key) == Belonging::Own;
        frame.is_some_and(|frame| {
            self.setup.library.with_id(frame.id).flat_map(Schema::topics).any(is_of_its_topic)
        })
    }
}

/// Whether three bytes are a positive number or a string in Avro, or a Protobuf message of one small number.
pub(super) fn is_short_message(body: &[u8]) -> bool {
    match body {
        [4, text @ ..] => is_printable(text),
        [0, 0x08 | 0x10 | 0x18, 1..0x80] => true,
        [first @ 0x80..=0xff, 0x80..=0xff, 1..0x80] => first % 2 == 0,
        _ => false,
    }
}

fn looks_random(id: &[u8; 16]) -> bool {
    let repeats = (1..id.len()).filter(|&at| id[..at].contains(&id[at])).count();
    repeats <= 3 && !id.is_ascii()
}

/// Whether text of four or more characters follows its own length, as in Avro or in Protobuf.
fn holds_string(body: &[u8]) -> bool {
    let is_text = |at: usize, length: u8| {
        let text = body.get(at + 1..at + 1 + usize::from(length));
        length >= 4 && text.is_some_and(is_printable)
    };
    let mut lengths = body.iter().copied().enumerate().take(256).filter(|(_, length)| length.is_ascii());
    lengths.any(|(at, length)| is_text(at, length) || length % 2 == 0 && is_text(at, length / 2))
}

/// Whether the bytes open with a 4-byte length and exactly that much text, whose first letter would be part of the id.
fn starts_with_counted_text(bytes: &[u8]) -> bool {
    let Some((length, rest)) = bytes.split_first_chunk() else { return false };
    rest.split_at_checked(u32::from_be_bytes(*length) as usize).is_some_and(|(text, after)| {
        text.len() >= 3
            && text.is_ascii()
            && is_printable(text)
            && after.first().is_none_or(u8::is_ascii_control)
    })
}

/// Whether the id holds a part of the character that a UTF-8 decoder leaves for a byte that it cannot read.
fn has_damaged_id(frame: &Frame, bytes: &[u8]) -> bool {
    (0..frame.length).any(|at| bytes[at..].starts_with(REPLACEMENT_CHARACTER))
        && str::from_utf8(bytes).is_ok()
}
