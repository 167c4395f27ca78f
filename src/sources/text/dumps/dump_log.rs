//! The output of kafka-dump-log: a line for each batch and, with `--print-data-log`, one for each record.

use super::{DumpLayout, DumpOutput, RecognisedDump, first_lines, millis_of, without_added_ending};
use crate::kafka::log;
use crate::kafka::record::{Part, Record};
use crate::protocol::{Code, Finding, Severity};
use crate::sources::text::form_match::Confidence;
use crate::sources::text::input_text::InputText;
use crate::sources::text::notes;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, contains, leading_integer, split_line, split_once, unindented};

const HEADING: &[u8] = b"Dumping ";
const BATCH: &[u8] = b"baseOffset: ";

struct DumpLog {
    is_crlf: bool,
    /// A dump that went through grep has none.
    has_batch_lines: bool,
}

/// Recognises the output by a batch line or a record line.
pub fn sniff(input: &InputText) -> Option<RecognisedDump> {
    first_lines(input)
        .find(|line| is_batch(line) || (after_offset(line).is_some() && contains(line, b"ize: ")))?;
    let is_crlf = input.body[..input.first_line_length].ends_with(b"\r\n");
    RecognisedDump::new(
        DumpLog { is_crlf, has_batch_lines: first_lines(input).any(is_batch) },
        Confidence::Sure,
    )
}

// A value can have lines of its own, so each of the tool's is known by more than its first word.

/// What follows a line's label and the number after that.
fn after_number<'a>(line: &'a [u8], label: &[u8]) -> Option<&'a [u8]> {
    Some(leading_integer(unindented(line).strip_prefix(label)?)?.1)
}

fn is_batch(line: &[u8]) -> bool {
    after_number(line, BATCH).is_some_and(|rest| rest.starts_with(b" lastOffset: "))
}

fn is_remark(line: &[u8]) -> bool {
    after_number(line, b"Log starting offset: ")
        .or_else(|| after_number(line, b"Starting offset: "))
        .is_some()
        || after_number(line, b"Found ").is_some_and(|rest| rest.starts_with(b" invalid bytes"))
        || line.starts_with(b"Non-consecutive offsets in ")
}

/// The path in `Dumping /data/orders-0/00000000000000000000.log`.
fn dumped_path(text: &[u8]) -> Option<&str> {
    let path = str::from_utf8(split_line(unindented(text).strip_prefix(HEADING)?).0.trim_ascii()).ok()?;
    let name = path.rsplit(['/', '\\']).next()?;
    (name.starts_with(|first: char| first.is_ascii_digit()) && name.contains('.')).then_some(path)
}

fn partition_in(path: &str) -> Option<(&str, i32)> {
    let with_slashes = path.replace('\\', "/");
    let (topic, partition) = log::partition_of(&with_slashes)?;
    let start = scan::offset_in(with_slashes.as_bytes(), topic.as_bytes());
    Some((&path[start..start + topic.len()], partition))
}

/// A record line's offset, and what follows it.
fn after_offset(text: &[u8]) -> Option<(i64, &[u8])> {
    const NEXT: [&[u8]; 5] =
        [b" CreateTime: ", b" LogAppendTime: ", b" NoTimestampType: ", b" position: ", b" isValid: "];
    let text = unindented(text);
    let (offset, rest) =
        leading_integer(text.strip_prefix(b"| ").unwrap_or(text).strip_prefix(b"offset: ")?)?;
    (rest.starts_with(b" ") && (text[0] == b'|' || NEXT.iter().any(|label| rest.starts_with(label))))
        .then_some((offset, rest))
}

impl DumpLayout for DumpLog {
    fn starts_record(&self, text: &[u8]) -> bool {
        after_offset(text).is_some() || is_batch(text) || is_remark(text) || dumped_path(text).is_some()
    }

    fn starts_piece(&self, text: &[u8]) -> bool {
        if self.has_batch_lines { is_batch(text) } else { self.starts_record(text) }
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        let text = without_added_ending(text, self.is_crlf);
        if let Some((offset, rest)) = after_offset(text) {
            let (fields, data) = RecordLine::split(rest);
            match fields.record(offset, data, out.partition) {
                _ if fields.is_control => {
                    out.batches.settle(contains(rest, b" endTxnMarker: ABORT"), &mut out.records)
                }
                Some(record) => out.batches.add(record, &mut out.records),
                None => out.skip(Refusal::new(text, "a record's sizes")),
            }
        } else if let Some(path) = dumped_path(text) {
            let partition = partition_in(path);
            if std::mem::replace(&mut out.partition, partition) != partition {
                out.batches.leave_partition(&mut out.records);
            }
        } else if is_batch(text) {
            if out.batches.start(split_line(text).0) {
                out.once(bad_checksum(text));
            }
            out.if_empty = Some(only_batches);
        }
    }

    fn last_heading(&self, text: &[u8]) -> Option<usize> {
        let is_heading = |&at: &usize| {
            let before = text[..at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
            before.is_none_or(|&byte| byte == b'\n') && dumped_path(&text[at..]).is_some()
        };
        memchr::memmem::find_iter(text, HEADING).filter(is_heading).last()
    }
}

fn bad_checksum(batch: &[u8]) -> Finding {
    let problem = format!("kafka-dump-log found a bad checksum in the batch {}.", notes::quoted(batch));
    Finding::new(Code::CrcMismatch, Severity::Error, problem, "Open the .log file here to see the damage.")
}

fn only_batches() -> Finding {
    let advice = "Open the .log file itself here, or dump it with --print-data-log.";
    Finding::new(Code::BytesNotShown, Severity::Warning, "The dump lists batches and no records.", advice)
}

/// What a record's line says before its key and value.
#[derive(Default)]
struct RecordLine<'a> {
    timestamp: Option<i64>,
    key_size: Option<i64>,
    value_size: Option<i64>,
    header_keys: Option<&'a [u8]>,
    /// Consumers never see such a record.
    is_control: bool,
}

impl<'a> RecordLine<'a> {
    /// The fields, and the text from the key's or the value's label on.
    fn split(text: &'a [u8]) -> (Self, &'a [u8]) {
        let (mut fields, mut keys_start, mut end) = (Self::default(), None, text.len());
        for colon in memchr::memchr_iter(b':', text) {
            let [b' ', after @ ..] = &text[colon + 1..] else { continue };
            let space = text[..colon].iter().rposition(|&byte| byte == b' ').unwrap_or(0);
            let number = || Some(leading_integer(after)?.0);
            match &text[space..colon] {
                b" key" | b" payload" => {
                    end = space;
                    break;
                }
                b" endTxnMarker" | b" controlType" => fields.is_control = true,
                // A header's key may look like a label.
                _ if keys_start.is_some() => {}
                b" CreateTime" | b" LogAppendTime" => fields.timestamp = millis_of(number()),
                b" keySize" | b" keysize" => fields.key_size = number(),
                b" valueSize" | b" valuesize" => fields.value_size = number(),
                b" headerKeys" => keys_start = Some(colon + 2),
                _ => {}
            }
        }
        let list = keys_start.and_then(|start| text.get(start..end));
        fields.header_keys =
            list.and_then(|list| list.trim_ascii_end().strip_prefix(b"[")?.strip_suffix(b"]"));
        (fields, &text[end..])
    }

    fn record(&self, offset: i64, data: &'a [u8], partition: Option<(&'a str, i32)>) -> Option<Record<'a>> {
        let (key_size, value_size) = (self.key_size?, self.value_size?);
        let (key, value) = split_data(data, key_size, value_size);
        let mut record = Record {
            topic: partition.map(|(topic, _)| topic.into()),
            partition: partition.map(|(_, partition)| partition),
            offset: Some(offset),
            timestamp: self.timestamp,
            key: part(key, key_size),
            value: part(value, value_size),
            ..Record::default()
        };
        if record.value == Part::Absent {
            let problem = "The dump was made without --print-data-log, so it has no keys or values.";
            record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
        }
        match self.header_keys {
            Some([]) => record.headers = Some(Vec::new()),
            Some(keys) => {
                let keys = String::from_utf8_lossy(keys);
                let problem = format!("kafka-dump-log prints no header values. The keys are `{keys}`.");
                record.findings.push(notes::not_shown(Severity::Info, &problem, &record));
            }
            None => {}
        }
        Some(record)
    }
}

/// The printed key and value. The key's size settles where it ends, unless decoding it changed its length.
fn split_data(data: &[u8], key_size: i64, value_size: i64) -> (Option<&[u8]>, Option<&[u8]>) {
    const PAYLOAD: &[u8] = b" payload: ";
    let Some(rest) = data.strip_prefix(b" key: ") else { return (None, data.strip_prefix(PAYLOAD)) };
    let by_size = usize::try_from(key_size).ok().and_then(|size| rest.split_at_checked(size));
    let by_size = by_size.and_then(|(key, after)| Some((key, after.strip_prefix(PAYLOAD)?)));
    match by_size.or_else(|| split_once(rest, PAYLOAD)).filter(|_| value_size >= 0) {
        Some((key, value)) => (Some(key), Some(value)),
        None => (Some(rest), None),
    }
}

fn part(printed: Option<&[u8]>, size: i64) -> Part<'_> {
    match (printed, usize::try_from(size)) {
        (_, Err(_)) => Part::Null,
        (Some(text), Ok(size)) if text.get(size..).is_some_and(|extra| extra.trim_ascii().is_empty()) => {
            Part::Bytes(text[..size].into())
        }
        (Some(text), _) => Part::Bytes(text.into()),
        (None, Ok(0)) => Part::Bytes(Vec::new().into()),
        (None, _) => Part::Absent,
    }
}
