//! kafkactl's plain output: unlabelled columns between `#` signs, in a fixed order, of which the value is the last.

use super::unmarked::Unmarked;
use super::{DumpLayout, DumpOutput, RecognisedDump, first_lines, null_or, partition_of};
use crate::kafka::record::{Header, Record};
use crate::sources::text::form_match::Confidence;
use crate::sources::text::input_text::InputText;
use crate::sources::text::json;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, split_once};

#[derive(Clone, Copy, PartialEq)]
enum KafkactlColumn {
    Headers,
    Partition,
    Key,
    Timestamp,
    /// The text or the id of the key's or the value's schema.
    Schema,
}

/// The columns before the value.
struct Kafkactl(Vec<KafkactlColumn>);

/// Recognises the output by a column that holds a time, or by a document after the last one.
pub fn sniff(input: &InputText) -> Option<RecognisedDump> {
    use KafkactlColumn::*;
    let first = first_lines(input).next().filter(|line| input.chosen || !json::starts_document(line))?;
    let cells: Vec<&[u8]> = first.splitn(9, |&byte| byte == b'#').collect();
    let time = cells[..cells.len() - 1].iter().take(4).position(|cell| is_time(cell));
    let document =
        || (1..cells.len().min(4)).find(|&at| matches!(cells[at], [b'{', b'"', ..] | [b'[', b'{', ..]));
    let count = time.or_else(document).or(input.chosen.then(|| (cells.len() - 1).min(3)))?;
    let mut columns = match count {
        0 => vec![],
        1 => vec![Key],
        2 if scan::integer(cells[0]).is_some() => vec![Partition, Key],
        2 => vec![Headers, Key],
        _ => vec![Headers, Partition, Key],
    };
    if time.is_some() {
        let is_id = |at: usize| cells[at].iter().all(u8::is_ascii_digit);
        let has_schemas = cells.len() > count + 5 && is_id(count + 2) && is_id(count + 4);
        columns.push(Timestamp);
        columns.extend(if has_schemas { &[Schema; 4][..] } else { &[] });
    }
    let layout = Kafkactl(columns);
    // A document also follows `#` in log lines, and in the bytes that name schema 35.
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-:,/+=@".contains(byte);
    let is_told = !input.is_binary() && (time.is_some() || cells[..count].concat().iter().all(is_plain));
    let fits = input.chosen || is_told && layout.starts_record(first);
    fits.then(|| RecognisedDump::new(layout, Confidence::Guess))?
}

fn is_time(cell: &[u8]) -> bool {
    matches!(cell, [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', ..]) && cell.len() <= 25
}

impl Kafkactl {
    /// The record, if the text has the columns.
    fn record<'a>(&self, mut rest: &'a [u8], out: &mut DumpOutput) -> Option<Record<'a>> {
        let mut record = Record::default();
        for column in &self.0 {
            let cell;
            (cell, rest) = split_once(rest, b"#")?;
            match column {
                KafkactlColumn::Headers => {
                    Unmarked::Kafkactl.headers(record.headers.insert(headers(cell)?), out)
                }
                KafkactlColumn::Partition => record.partition = Some(partition_of(scan::integer(cell))?),
                KafkactlColumn::Key => {
                    record.key = null_or("", cell, |text| Unmarked::Kafkactl.bytes(text.into(), out))
                }
                KafkactlColumn::Timestamp if cell.is_empty() || is_time(cell) => {
                    record.timestamp = out.timestamp(cell)
                }
                KafkactlColumn::Timestamp => return None,
                KafkactlColumn::Schema => {}
            }
        }
        record.value = null_or("null", rest, |text| Unmarked::Kafkactl.bytes(text.into(), out));
        Some(record)
    }
}

/// Reads `a:1,b:2`. A comma without a colon after it belongs to a value.
fn headers(cell: &[u8]) -> Option<Vec<Header<'_>>> {
    let mut headers: Vec<Header> = Vec::new();
    for part in cell.split(|&byte| byte == b',').filter(|_| !cell.is_empty()) {
        match split_once(part, b":") {
            Some((key, value)) => headers.push(Header { key: key.into(), value: Some(value.into()) }),
            None => headers.last_mut()?.value.as_mut()?.to_mut().extend([b",", part].concat()),
        }
    }
    Some(headers)
}

impl DumpLayout for Kafkactl {
    fn starts_record(&self, text: &[u8]) -> bool {
        self.record(scan::split_line(text).0, &mut DumpOutput::default()).is_some()
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        let problem =
            "kafkactl names no column and escapes nothing, so they were guessed from the first record.";
        out.guess(problem, "`-o json` leaves no doubt.");
        match self.record(scan::without_line_ending(text), out) {
            Some(record) => out.push(record),
            None => out.skip(Refusal::new(text, "the same columns as the first record")),
        }
    }
}
