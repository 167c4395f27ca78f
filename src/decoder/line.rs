//! A record as one line of JSON.

use std::ops::Range;

use super::attempt::Job;
use super::{Preference, Setup, Written};
use crate::decode::{Sink, json_text};
use crate::findings;
use crate::kafka::headers;
use crate::kafka::record::{Part, Record};
use crate::protocol::{Finding, Side};

pub(super) fn write(setup: &Setup, record: &Record, sink: &mut Sink, written: &mut Written) {
    sink.findings.clone_from(&record.findings);
    sink.json.push(b'{');
    write_coordinates(record, &mut sink.json);
    let [key, value] = setup.preferences(record.topic.as_deref());
    written.key = write_part(setup, record, Side::Key, key, sink);
    written.value = write_part(setup, record, Side::Value, value, sink);
    written.headers = write_headers(record, &mut sink.json);

    findings::record::check(record, &setup.options, &mut sink.findings);
    write_findings(&mut sink.findings, &mut sink.json);
    std::mem::swap(&mut sink.findings, &mut written.findings);
    sink.json.extend_from_slice(b"}\n");
}

/// A lone value's data, or `null` where there is none.
pub(super) fn write_bare(setup: &Setup, value: Option<&[u8]>, sink: &mut Sink) {
    sink.findings.clear();
    let start = sink.json.len();
    if let Some(bytes) = value {
        let (record, [_, preference]) = (Record::from_value(bytes), setup.preferences(None));
        Job { is_bare: true, ..Job::new(setup, &record, Side::Value, preference, bytes) }.run(bytes, sink);
    }
    match sink.json[start..].last_mut() {
        Some(comma) => *comma = b'\n',
        None => sink.json.extend_from_slice(b"null\n"),
    }
}

#[inline(always)]
fn write_number<const N: usize>(out: &mut Vec<u8>, key: &[u8; N], number: Option<i64>) {
    if let Some(number) = number {
        out.extend_from_slice(key);
        json_text::int(out, number);
        out.push(b',');
    }
}

fn write_coordinates(record: &Record, out: &mut Vec<u8>) {
    if let Some(topic) = &record.topic {
        out.extend_from_slice(b"\"topic\":");
        json_text::string(out, topic);
        out.push(b',');
    }
    write_number(out, b"\"partition\":", record.partition.map(i64::from));
    write_number(out, b"\"offset\":", record.offset);
    write_number(out, b"\"timestamp\":", record.timestamp);
}

#[inline(always)]
fn write_part(
    setup: &Setup,
    record: &Record,
    side: Side,
    preference: &Preference,
    sink: &mut Sink,
) -> Range<usize> {
    let part = record.part(side);
    match (part, side) {
        (Part::Absent, _) => return 0..0,
        (_, Side::Key) => sink.json.extend_from_slice(b"\"key\":"),
        (_, Side::Value) => sink.json.extend_from_slice(b"\"value\":"),
    }
    let Some(bytes) = part.bytes() else {
        let start = sink.json.len();
        sink.json.extend_from_slice(b"null,");
        return start..start + 4;
    };
    Job::new(setup, record, side, preference, bytes).run(bytes, sink).data
}

fn write_headers(record: &Record, out: &mut Vec<u8>) -> Range<usize> {
    let Some(list) = &record.headers else { return 0..0 };
    out.extend_from_slice(b"\"headers\":");
    let start = out.len();
    let wire_size = headers::write_json(list, out);
    let end = out.len();
    write_number(out, b",\"headersWireSize\":", Some(wire_size as i64));
    start..end
}

fn write_findings(findings: &mut [Finding], out: &mut Vec<u8>) {
    out.extend_from_slice(b"\"findings\":[");
    if !findings.is_empty() {
        findings.sort_by_key(|finding| finding.severity);
        for finding in findings {
            out.extend_from_slice(b"{\"code\":");
            json_text::string(out, finding.code.name());
            out.extend_from_slice(b",\"severity\":");
            json_text::string(out, finding.severity.into());
            out.extend_from_slice(b",\"message\":");
            json_text::string(out, &finding.message());
            out.extend_from_slice(b"},");
        }
        out.pop();
    }
    out.push(b']');
}
