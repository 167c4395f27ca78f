//! The output of kafka-dump-log: a line for each batch and, with `--print-data-log`, one for each record.

use super::{Layout, Output, Sniffed, first_lines};
use crate::input::attempt::{Confidence, Refusal};
use crate::input::notes;
use crate::input::source::{self, Source, contains, leading_integer, split_once};
use crate::kafka::record::{Part, Record};
use crate::protocol::{Code, Finding, Severity};

const OTHER_LINES: [&[u8]; 5] =
    [b"baseOffset: ", b"Dumping ", b"Starting offset: ", b"Log starting offset: ", b"Found "];

struct DumpLog {
    is_crlf: bool,
}

/// Recognises the output by a batch line or a record line.
pub fn sniff(source: &Source) -> Option<Sniffed> {
    let is_batch = |line: &[u8]| {
        line.trim_ascii_start().starts_with(b"baseOffset: ") && contains(line, b" lastOffset: ")
    };
    first_lines(source)
        .find(|line| is_batch(line) || (after_offset(line).is_some() && contains(line, b"ize: ")))?;
    let is_crlf = source::split_once(source.body, b"\n").is_some_and(|(line, _)| line.ends_with(b"\r"));
    Sniffed::new(DumpLog { is_crlf }, Confidence::Sure)
}

/// The topic and partition in `Dumping /data/orders-0/00000000000000000000.log`.
fn partition_in(line: &[u8]) -> Option<(String, i32)> {
    let path = str::from_utf8(line.trim_ascii().strip_prefix(b"Dumping ")?).ok()?;
    let (topic, partition) = path.rsplit(['/', '\\']).nth(1)?.rsplit_once('-')?;
    Some((topic.to_owned(), partition.parse().ok()?))
}

/// A record line's offset, and what follows it.
fn after_offset(text: &[u8]) -> Option<(i64, &[u8])> {
    let text = text.trim_ascii_start();
    let (offset, rest) =
        leading_integer(text.strip_prefix(b"| ").unwrap_or(text).strip_prefix(b"offset: ")?)?;
    rest.starts_with(b" ").then_some((offset, rest))
}

impl Layout for DumpLog {
    fn starts_record(&self, text: &[u8]) -> bool {
        let text = &text[..text.len().min(80)];
        !text.starts_with(b"\n")
            && (after_offset(text).is_some()
                || OTHER_LINES.iter().any(|start| text.trim_ascii_start().starts_with(start)))
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut Output<'a>) {
        let text = if self.is_crlf {
            source::without_line_ending(text)
        } else {
            text.strip_suffix(b"\n").unwrap_or(text)
        };
        if let Some(partition) = partition_in(source::split_line(text).0) {
            out.partition = Some(partition);
        } else if let Some((offset, rest)) = after_offset(text) {
            match self.record(offset, rest, out) {
                Some(record) => out.records.extend(record),
                None => out.skip(Refusal::new(text, "a record's sizes")),
            }
        } else if text.trim_ascii_start().starts_with(b"baseOffset: ") {
            if contains(text, b"isvalid: false") {
                let problem =
                    format!("kafka-dump-log found a bad checksum in the batch {}.", notes::quoted(text));
                out.once(Finding::new(
                    Code::CrcMismatch,
                    Severity::Error,
                    problem,
                    "Open the .log file here to see the damage.",
                ));
            }
            out.if_empty = Some(|| {
                let advice = "Open the .log file itself here, or dump it with --print-data-log.";
                Finding::new(
                    Code::BytesNotShown,
                    Severity::Warning,
                    "The dump lists batches and no records.",
                    advice,
                )
            });
        }
    }
}

impl DumpLog {
    /// The inner `None` is a control record, which consumers never see.
    fn record<'a>(&self, offset: i64, text: &'a [u8], out: &Output) -> Option<Option<Record<'a>>> {
        let data_start = [&b" key: "[..], b" payload: "]
            .iter()
            .filter_map(|label| memchr::memmem::find(text, label))
            .min();
        let (facts, data) = text.split_at(data_start.unwrap_or(text.len()));
        if contains(facts, b" endTxnMarker: ") || contains(facts, b" controlType: ") {
            return Some(None);
        }
        let number = |labels: [&[u8]; 2]| {
            labels.iter().find_map(|label| Some(leading_integer(split_once(facts, label)?.1)?.0))
        };
        let key_size = number([b" keySize: ", b" keysize: "])?;
        let value_size = number([b" valueSize: ", b" valuesize: "])?;
        let (key, value) = split_data(data, key_size, value_size);
        let partition = out.partition.as_ref();
        let mut record = Record {
            topic: partition.map(|(topic, _)| topic.clone().into()),
            partition: partition.map(|&(_, partition)| partition),
            offset: Some(offset),
            timestamp: number([b" CreateTime: ", b" LogAppendTime: "]).filter(|&millis| millis != -1),
            key: part(key, key_size),
            value: part(value, value_size),
            ..Record::default()
        };
        if record.value == Part::Absent {
            let problem =
                "The dump was made without --print-data-log, so it has no keys or values.".to_owned();
            record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
        }
        match split_once(facts, b" headerKeys: [")
            .and_then(|(_, keys)| keys.trim_ascii_end().strip_suffix(b"]"))
        {
            Some([]) => record.headers = Some(Vec::new()),
            Some(keys) => {
                let keys = String::from_utf8_lossy(keys);
                let problem = format!("kafka-dump-log prints no header values. The keys are `{keys}`.");
                record.findings.push(notes::not_shown(Severity::Info, problem, &record));
            }
            None => {}
        }
        Some(Some(record))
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
