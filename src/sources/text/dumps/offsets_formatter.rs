//! What the console consumer's `OffsetsMessageFormatter` prints: offset commits, already decoded.
//!
//! Since Kafka 3.9 that is JSON, whose `key` and `value` become the record's. The lines of earlier versions are
//! put into the same JSON, so that everything after this reads one shape.

use super::{DumpLayout, DumpOutput, RecognisedDump, SUMMARY, first_lines, partition_of};
use crate::decode::Sink;
use crate::formats::internal::OFFSETS_TOPIC;
use crate::kafka::record::{Part, Record};
use crate::sources::text::form_match::Confidence;
use crate::sources::text::input_text::InputText;
use crate::sources::text::json::{RawJson, split_name};
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, contains, offset_in, rsplit_once, split_line, split_once};

struct OffsetsFormatter;

/// Recognises the output by its first commit.
pub fn sniff(input: &InputText) -> Option<RecognisedDump> {
    let is_old = first_lines(input).any(|line| old_record(line).is_some());
    let is_json = || {
        let start = first_lines(input).find(|line| line.trim_ascii_start().starts_with(b"{"))?;
        let text = input.body[offset_in(input.body, start)..].trim_ascii_start();
        split_name(&text[1..]).filter(|(name, _)| matches!(name.inside_quotes(), Some(b"key" | b"value")))?;
        json_record(RawJson::split(text)?.0)
    };
    RecognisedDump::new(OffsetsFormatter, Confidence::Sure).filter(|_| is_old || is_json().is_some())
}

impl DumpLayout for OffsetsFormatter {
    fn starts_record(&self, text: &[u8]) -> bool {
        text.starts_with(b"{") || (text.starts_with(b"[") && contains(split_line(text).0, b"]::"))
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        let mut rest = text.trim_ascii_start();
        // Kafka prints nothing between one JSON record and the next.
        while !rest.is_empty() {
            let (record, after) = match rest.starts_with(b"{").then(|| RawJson::split(rest)) {
                Some(Some((json, after))) => (json_record(json), after),
                Some(None) => return out.cut(rest),
                None => (old_record(split_line(rest).0), split_line(rest).1),
            };
            match record {
                Some(record) => out.records.push(record),
                None if rest.starts_with(SUMMARY) || rest.starts_with(b"^C") => {}
                None => out.skip(Refusal::new(rest, "an offset commit")),
            }
            rest = after.trim_ascii_start();
        }
    }
}

fn json_record(json: RawJson<'_>) -> Option<Record<'_>> {
    let (key, value) = (json.get("key")?, json.get("value")?);
    let names = key.get("data")?;
    let is_commit = ["group", "topic", "partition"].iter().all(|name| names.get(name).is_some());
    is_commit.then(|| commit(Some(key.0).into(), (!value.is_null()).then_some(value.0).into()))
}

/// Reads `[group,topic,0]::…`. A group id may hold commas, and a topic name may not.
fn old_record(line: &[u8]) -> Option<Record<'static>> {
    let (names, value) = split_once(line.trim_ascii().strip_prefix(b"[")?, b"]::")?;
    let (names, partition) = rsplit_once(names, b",")?;
    let (group, topic) = rsplit_once(names, b",")?;
    let partition = partition_of(scan::integer(partition))?;
    let key = printed(&[("group", group), ("topic", topic)], &[("partition", Some(partition.into()))]);
    let value =
        if value == b"NULL" { None } else { Some(named_fields(value).or_else(|| bracketed_fields(value))?) };
    Some(commit(Some(key).into(), value.into()))
}

/// Kafka 2.1 to 3.9: `OffsetAndMetadata(offset=5, leaderEpoch=Optional[0], metadata=, commitTimestamp=1,
/// expireTimestamp=None)`.
fn named_fields(text: &[u8]) -> Option<Vec<u8>> {
    let (offset, rest) = split_once(text.strip_prefix(b"OffsetAndMetadata(offset=")?, b", leaderEpoch=")?;
    let (epoch, rest) = split_once(rest, b", metadata=")?;
    let (metadata, rest) = rsplit_once(rest, b", commitTimestamp=")?;
    let (committed, expires) = split_once(rest, b", expireTimestamp=")?;
    printed_value(metadata, [offset, epoch, committed, expires])
}

/// Before Kafka 2.1: `[OffsetMetadata[5,NO_METADATA],CommitTime 1,ExpirationTime 2]`.
fn bracketed_fields(text: &[u8]) -> Option<Vec<u8>> {
    let (offset, rest) = split_once(text.strip_prefix(b"[OffsetMetadata[")?, b",")?;
    let (metadata, rest) = rsplit_once(rest, b"],CommitTime ")?;
    let (committed, expires) = split_once(rest, b",ExpirationTime ")?;
    printed_value(if metadata == b"NO_METADATA" { b"" } else { metadata }, [offset, b"", committed, expires])
}

fn printed_value(metadata: &[u8], numbers: [&[u8]; 4]) -> Option<Vec<u8>> {
    let [offset, epoch, committed, expires] = numbers.map(number_in);
    let numbers = [
        ("offset", offset),
        ("leaderEpoch", epoch),
        ("commitTimestamp", committed),
        ("expireTimestamp", expires),
    ];
    offset.and(committed).map(|_| printed(&[("metadata", metadata)], &numbers))
}

/// The JSON of a key or a value with these fields.
fn printed(texts: &[(&str, &[u8])], numbers: &[(&str, Option<i64>)]) -> Vec<u8> {
    let mut fields = Sink::default();
    for (name, text) in texts {
        fields.key(name);
        fields.string(&String::from_utf8_lossy(text), 0..0);
    }
    for (name, number) in numbers.iter().filter_map(|&(name, number)| Some((name, number?))) {
        fields.key(name);
        fields.int(number, 0..0);
    }
    [b"{\"data\":{", fields.json(), b"}}"].concat()
}

/// The number in `5`, `Some(5)` or `Optional[5]`; none in `None` or `Optional.empty`.
fn number_in(text: &[u8]) -> Option<i64> {
    let start = text.iter().position(|&byte| byte.is_ascii_digit() || byte == b'-')?;
    Some(scan::leading_integer(&text[start..])?.0)
}

fn commit<'a>(key: Part<'a>, value: Part<'a>) -> Record<'a> {
    let time = || RawJson(value.bytes()?).get("data")?.get("commitTimestamp")?.integer();
    Record { topic: Some(OFFSETS_TOPIC.into()), timestamp: time(), key, value, ..Record::default() }
}
