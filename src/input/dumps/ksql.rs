//! The output of ksqlDB's `PRINT`, whose keys and values are already decoded.

use super::{Layout, Output, Sniffed, first_lines, timestamp_of};
use crate::input::attempt::{Confidence, Refusal};
use crate::input::source::{Source, contains, leading_integer, split_line, split_once};
use crate::kafka::record::{Part, Record};

const OPENING: &[u8] = b"rowtime: ";

struct Ksql;

/// Recognises the output by its first row.
pub fn sniff(source: &Source) -> Option<Sniffed> {
    first_lines(source)
        .find(|line| line.trim_ascii_start().starts_with(OPENING) && contains(line, b", key: "))?;
    Sniffed::new(Ksql, Confidence::Sure)
}

impl Layout for Ksql {
    fn starts_record(&self, text: &[u8]) -> bool {
        const OTHER_LINES: [&[u8]; 3] = [b"Key format: ", b"Value format: ", b"Topic printing ceased"];
        let line = split_line(text).0.trim_ascii_start();
        let line = line.strip_prefix(b"^C").unwrap_or(line);
        line.starts_with(OPENING) || OTHER_LINES.iter().any(|start| line.starts_with(start))
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut Output<'a>) {
        let Some(row) = text.trim_ascii().strip_prefix(OPENING) else { return };
        match record(row) {
            Some(record) => out.records.push(record),
            None => out.skip(Refusal::new(text, "a key and a value")),
        }
    }
}

fn record(row: &[u8]) -> Option<Record<'_>> {
    const PARTITION: &[u8] = b", partition: ";
    let (time, rest) = split_once(row, b", key: ")?;
    let (key, mut value) = split_once(rest, b", value: ")?;
    let mut partition = None;
    if let Some(at) = memchr::memmem::rfind(value, PARTITION)
        && let Some((number, [])) = leading_integer(&value[at + PARTITION.len()..])
    {
        (value, partition) = (&value[..at], number.try_into().ok());
    }
    let iso_time = String::from_utf8_lossy(time).replace('/', "-").replace(" Z", "Z");
    Some(Record {
        partition,
        timestamp: timestamp_of(iso_time.as_bytes()),
        key: part(key),
        value: part(value),
        ..Record::default()
    })
}

fn part(text: &[u8]) -> Part<'_> {
    (text != b"<null>").then_some(text).into()
}
