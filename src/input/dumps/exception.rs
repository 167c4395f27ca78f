//! A deserialization exception. It names a record, and only Spring's sometimes holds the bytes too.

use crate::input::attempt::{Attempt, Confidence, Found, Refusal};
use crate::input::notation::embedded;
use crate::input::source::{Source, leading_integer};
use crate::input::{headers, json, notes};
use crate::kafka::record::{Part, Record};
use crate::protocol::Severity;

/// Reads where the record is, and gives the command that captures it.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    let refusal = Refusal::new(source.body, "a deserialization exception");
    let is_exception = |text: &&str| {
        ["Error deserializing", "erializationException", "Unknown magic byte", "Can't deserialize data"]
            .iter()
            .any(|sign| text.contains(sign))
    };
    let text = source.text.filter(is_exception).ok_or(refusal)?;
    let mut record = text
        .lines()
        .find_map(client_place)
        .or_else(|| text.lines().find_map(labelled_place))
        .unwrap_or_default();
    let spring = text.lines().find_map(|line| Some(line.split_once("Can't deserialize data")?.1));
    if let Some((_, topic)) = spring.and_then(|line| line.split_once("from topic [")) {
        record.topic = record.topic.or(Some(topic_at(topic).to_owned().into()));
    }
    let is_key = text.contains("Error deserializing KEY");
    let printed = spring.and_then(|line| embedded::in_line(line, false));
    let has_bytes = printed.is_some();
    match printed {
        Some(literal) => {
            record.findings.extend(literal.cut.map(|how| notes::cut(&how)));
            *(if is_key { &mut record.key } else { &mut record.value }) = Part::Bytes(literal.bytes.into());
        }
        None => record.findings.push(notes::not_shown(Severity::Warning, problem(text, &record), &record)),
    }
    // A dead letter quotes the exception in its headers or its value.
    let is_quoted = json::starts_document(source.body)
        || headers::count_lines(source.body) > 1
        || starts_with_known_header(text);
    let holds_other_bytes = || {
        !has_bytes
            && text.lines().take(100).any(|line| {
                embedded::in_line(line, false).is_some_and(|literal| literal.confidence == Confidence::Guess)
            })
    };
    let confidence = if is_quoted || holds_other_bytes() { Confidence::Possible } else { Confidence::Sure };
    Ok(Found::records(vec![record], confidence))
}

fn starts_with_known_header(text: &str) -> bool {
    let key = text.trim_start().split(['=', ':']).next().unwrap_or_default();
    crate::kafka::headers::known::lookup(key.trim().as_bytes()).is_some()
}

fn problem(text: &str, record: &Record) -> String {
    let place = match (&record.topic, record.partition, record.offset) {
        (Some(topic), Some(partition), Some(offset)) => {
            format!("names offset {offset} of {topic}-{partition}, but")
        }
        _ => "does not say where the record is, and".to_owned(),
    };
    let cause = match text.contains("Unknown magic byte") {
        true => " \"Unknown magic byte\" means that they do not start with Schema Registry's prefix.",
        false => "",
    };
    format!("This exception {place} holds none of its bytes.{cause}")
}

/// The Java client's `for partition orders-0 at offset 5`.
fn client_place(line: &str) -> Option<Record<'static>> {
    let (before, after) = line.split_once(" at offset ")?;
    let (topic, partition) = before.rsplit_once("partition ")?.1.rsplit_once('-')?;
    Some(Record {
        topic: Some(topic.to_owned().into()),
        partition: Some(partition.parse().ok()?),
        offset: Some(leading_integer(after.as_bytes())?.0),
        ..Record::default()
    })
}

/// `topic: orders, partition: 0, offset: 5` from Streams, and `topic='orders', partition=0, offset=5` from Connect.
fn labelled_place(line: &str) -> Option<Record<'static>> {
    let after = |label: &str| {
        let mut values = line.match_indices(label).map(|(at, _)| line[at + label.len()..].trim_start());
        Some(values.find_map(|rest| rest.strip_prefix([':', '=']))?.trim_start_matches([' ', '\'', '"']))
    };
    let number = |label| Some(leading_integer(after(label)?.as_bytes())?.0);
    Some(Record {
        topic: Some(topic_at(after("topic")?).to_owned().into()),
        partition: Some(number("partition")?.try_into().ok()?),
        offset: Some(number("offset")?),
        ..Record::default()
    })
}

/// The characters that Kafka allows in a topic's name.
fn topic_at(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).next().unwrap_or_default()
}
