//! What the console consumer's `OffsetsMessageFormatter` prints: offset commits, already decoded.
//!
//! Since Kafka 3.9 that is JSON, whose `key` and `value` become the record's. The lines of earlier versions are
//! put into the same JSON, so that everything after this reads one shape.

use serde_json::{Value, json};

use super::{Layout, Output, Sniffed, first_lines};
use crate::formats::internal::OFFSETS_TOPIC;
use crate::input::attempt::{Confidence, Refusal};
use crate::input::json::Json;
use crate::input::source::{Source, contains, offset_in, split_line};
use crate::kafka::record::{Part, Record};

/// The console consumer's last words, which land on the last line of JSON.
const FAREWELL: &[u8] = b"Processed a total of ";

struct OffsetsFormatter;

/// Recognises the output by its first commit.
pub fn sniff(source: &Source) -> Option<Sniffed> {
    let is_old = first_lines(source).any(|line| old_record(line).is_some());
    let is_json = || {
        let start = first_lines(source).find(|line| line.trim_ascii_start().starts_with(b"{"))?;
        let text = &source.body[offset_in(source.body, start)..];
        json_record(Json::split(text.trim_ascii_start())?.0)
    };
    Sniffed::new(OffsetsFormatter, Confidence::Sure).filter(|_| is_old || is_json().is_some())
}

impl Layout for OffsetsFormatter {
    fn starts_record(&self, text: &[u8]) -> bool {
        text.starts_with(b"{") || (text.starts_with(b"[") && contains(split_line(text).0, b"]::"))
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut Output<'a>) {
        let mut rest = text.trim_ascii_start();
        // Kafka prints nothing between one JSON record and the next.
        while !rest.is_empty() {
            let (record, after) = match rest.starts_with(b"{").then(|| Json::split(rest)) {
                Some(Some((json, after))) => (json_record(json), after),
                Some(None) => return out.cut(rest),
                None => (old_record(split_line(rest).0), split_line(rest).1),
            };
            match record {
                Some(record) => out.records.push(record),
                None if rest.starts_with(FAREWELL) || rest.starts_with(b"^C") => {}
                None => out.skip(Refusal::new(rest, "an offset commit")),
            }
            rest = after.trim_ascii_start();
        }
    }
}

fn json_record(json: Json<'_>) -> Option<Record<'_>> {
    let (key, value) = (json.get("key")?, json.get("value")?);
    let names = key.get("data")?;
    let is_commit = ["group", "topic", "partition"].iter().all(|name| names.get(name).is_some());
    is_commit.then(|| commit(Some(key.0).into(), (!value.is_null()).then_some(value.0).into()))
}

/// Reads `[group,topic,0]::…`. A group id may hold commas, and a topic name may not.
fn old_record(line: &[u8]) -> Option<Record<'static>> {
    let (names, value) = str::from_utf8(line.trim_ascii().strip_prefix(b"[")?).ok()?.split_once("]::")?;
    let (names, partition) = names.rsplit_once(',')?;
    let (group, topic) = names.rsplit_once(',')?;
    let key = json!({"group": group, "topic": topic, "partition": partition.parse::<i32>().ok()?});
    let value =
        if value == "NULL" { None } else { Some(named_fields(value).or_else(|| bracketed_fields(value))?) };
    let printed = |data: Value| format!("{{\"data\":{data}}}").into_bytes();
    Some(commit(Some(printed(key)).into(), value.map(printed).into()))
}

/// Kafka 2.1 to 3.9: `OffsetAndMetadata(offset=5, leaderEpoch=Optional[0], metadata=, commitTimestamp=1,
/// expireTimestamp=None)`.
fn named_fields(text: &str) -> Option<Value> {
    let (offset, rest) = text.strip_prefix("OffsetAndMetadata(offset=")?.split_once(", leaderEpoch=")?;
    let (epoch, rest) = rest.split_once(", metadata=")?;
    let (metadata, rest) = rest.rsplit_once(", commitTimestamp=")?;
    let (committed, expires) = rest.split_once(", expireTimestamp=")?;
    let mut fields = fields(offset, metadata, committed, expires)?;
    if let Some(epoch) = number_in(epoch) {
        fields["leaderEpoch"] = epoch.into();
    }
    Some(fields)
}

/// Before Kafka 2.1: `[OffsetMetadata[5,NO_METADATA],CommitTime 1,ExpirationTime 2]`.
fn bracketed_fields(text: &str) -> Option<Value> {
    let (offset, rest) = text.strip_prefix("[OffsetMetadata[")?.split_once(',')?;
    let (metadata, rest) = rest.rsplit_once("],CommitTime ")?;
    let (committed, expires) = rest.split_once(",ExpirationTime ")?;
    fields(offset, if metadata == "NO_METADATA" { "" } else { metadata }, committed, expires)
}

fn fields(offset: &str, metadata: &str, committed: &str, expires: &str) -> Option<Value> {
    let mut fields =
        json!({"offset": number_in(offset)?, "metadata": metadata, "commitTimestamp": number_in(committed)?});
    if let Some(expires) = number_in(expires) {
        fields["expireTimestamp"] = expires.into();
    }
    Some(fields)
}

/// The number in `5`, `Some(5)` or `Optional[5]`; none in `None` or `Optional.empty`.
fn number_in(text: &str) -> Option<i64> {
    text.trim_matches(|character: char| !character.is_ascii_digit() && character != '-').parse().ok()
}

fn commit<'a>(key: Part<'a>, value: Part<'a>) -> Record<'a> {
    let time = || Json(value.bytes()?).get("data")?.get("commitTimestamp")?.integer();
    Record { topic: Some(OFFSETS_TOPIC.into()), timestamp: time(), key, value, ..Record::default() }
}
