//! The output of ksqlDB's `PRINT`, whose keys and values are already decoded.

use super::{DumpLayout, DumpOutput, RecognisedDump, first_lines, partition_of};
use crate::kafka::record::{Part, Record};
use crate::protocol::Severity;
use crate::sources::text::form_match::Confidence;
use crate::sources::text::input_text::InputText;
use crate::sources::text::notes;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, contains, split_once, unindented};
use crate::sources::text::unescape::kafka_bytes;

const OPENING: &[u8] = b"rowtime: ";

struct Ksql;

/// Recognises the output by its first row.
pub fn sniff(input: &InputText) -> Option<RecognisedDump> {
    first_lines(input)
        .find(|line| line.trim_ascii_start().starts_with(OPENING) && contains(line, b", key: "))?;
    RecognisedDump::new(Ksql, Confidence::Sure)
}

impl DumpLayout for Ksql {
    fn starts_record(&self, text: &[u8]) -> bool {
        const OTHER_LINES: [&[u8]; 3] = [b"Key format: ", b"Value format: ", b"Topic printing ceased"];
        let line = unindented(text);
        let line = line.strip_prefix(b"^C").unwrap_or(line);
        line.starts_with(OPENING) || OTHER_LINES.iter().any(|start| line.starts_with(start))
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        let Some(row) = text.trim_ascii().strip_prefix(OPENING) else { return };
        match record(row, out) {
            Some(record) => out.records.push(record),
            None => out.skip(Refusal::new(text, "a key and a value")),
        }
    }
}

fn record<'a>(row: &'a [u8], out: &mut DumpOutput) -> Option<Record<'a>> {
    let (time, rest) = split_once(row, b", key: ")?;
    let (key, rest) = split_once(rest, b", value: ")?;
    let (value, partition) = scan::rsplit_once(rest, b", partition: ")
        .and_then(|(value, number)| Some((value, Some(partition_of(scan::integer(number))?))))
        .unwrap_or((rest, None));
    // `2023/11/14 22:13:20.000 +0100` is ISO 8601 but for its slashes and the space before its zone.
    let (local, zone) = scan::rsplit_once(time, b" ").unwrap_or((time, b""));
    let iso_time: Vec<u8> =
        local.iter().chain(zone).map(|&byte| if byte == b'/' { b'-' } else { byte }).collect();
    let mut record = Record {
        partition,
        timestamp: (time != b"N/A").then(|| out.timestamp(&iso_time)).flatten(),
        key: part(key),
        value: part(value),
        ..Record::default()
    };
    if !record.key.is_known() || !record.value.is_known() {
        let problem = "ksqlDB could not deserialize this record, and printed none of its bytes.";
        record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
    }
    Some(record)
}

fn part(text: &[u8]) -> Part<'_> {
    match text {
        b"<null>" => Part::Null,
        b"<Failed to deserialize>" => Part::Absent,
        // Where no format fits, it prints the bytes with Kafka's escapes.
        _ => Part::Bytes(kafka_bytes(text).unwrap_or(text.into())),
    }
}
