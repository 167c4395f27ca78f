//! Records as rows under a heading: Spark's `show()`, and the CSV that consoles export.

use super::json::headers_of;
use super::{timestamp_of, topic_of};
use crate::input::attempt::{Attempt, Confidence, Found, Refusal};
use crate::input::json::Json;
use crate::input::notation::list;
use crate::input::notes;
use crate::input::source::{self, Source, leading_integer};
use crate::kafka::record::{Header, Part, Record};

/// Reads a table that has a `value` column.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    let refusal = Refusal::new(source.body, "a heading with the columns partition, offset and value");
    let is_spark = source.body.trim_ascii_start().starts_with(b"+-");
    let heading = source::lines(source.body)
        .nth(usize::from(is_spark))
        .filter(|line| line.len() < 1000)
        .ok_or(refusal)?;
    let delimiter = *b"|\t;,".iter().find(|delimiter| heading.contains(delimiter)).ok_or(refusal)?;
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).quoting(!is_spark);
    let rows = builder.from_reader(source.body).into_byte_records().map_while(Result::ok);
    // Spark's rules and its closing remark have no bars.
    let mut rows = rows.filter(|row| !is_spark || row.len() > 1);
    let names: Vec<Vec<u8>> =
        rows.next().ok_or(refusal)?.iter().map(|name| name.trim_ascii().to_ascii_lowercase()).collect();
    let has = |name: &str| names.iter().any(|other| other.starts_with(name.as_bytes()));
    if !names.iter().any(|name| name == b"value")
        || !(is_spark || source.chosen || (has("partition") && has("offset") && has("key")))
    {
        return Err(refusal);
    }
    let records = rows.map(|row| {
        let mut record = Record::default();
        for (name, cell) in names.iter().zip(&row) {
            set(&mut record, name, if is_spark { cell.trim_ascii() } else { cell }, is_spark);
        }
        record
    });
    let found = Found::records(records.collect(), Confidence::Sure);
    if names.iter().any(|name| name == b"partitionid") {
        let problem = "Redpanda Console's CSV replaces commas in keys and values with semicolons; they were left as they are.";
        return Ok(found.with(notes::guessed(problem, "Export JSON with raw data instead.")));
    }
    Ok(found)
}

fn set(record: &mut Record<'static>, name: &[u8], cell: &[u8], is_spark: bool) {
    let number = leading_integer(cell).map(|(number, _)| number);
    match name {
        b"topic" => record.topic = Some(topic_of(cell.to_vec().into())),
        b"partition" | b"partitionid" => record.partition = number.and_then(|number| number.try_into().ok()),
        b"offset" => record.offset = number,
        b"timestamp" => record.timestamp = timestamp_of(cell),
        b"key" => record.key = part(cell, is_spark, record),
        b"value" => record.value = part(cell, is_spark, record),
        b"headers" => {
            let headers = Json::whole(cell).and_then(headers_of);
            record.headers = headers.map(|headers| headers.into_iter().map(Header::into_owned).collect());
        }
        _ => {}
    }
}

fn part(cell: &[u8], is_spark: bool, record: &mut Record) -> Part<'static> {
    if cell.eq_ignore_ascii_case(b"null") {
        return Part::Null;
    }
    if is_spark && cell.ends_with(b"...") {
        record.findings.push(notes::cut("Spark shortened the cell, which show(truncate=false) does not"));
    }
    let text = str::from_utf8(cell).ok().filter(|text| is_spark && text.starts_with('['));
    let bytes =
        text.and_then(|text| if text == "[]" { Some(Vec::new()) } else { Some(list::hex(text).ok()?.bytes) });
    Part::Bytes(bytes.unwrap_or_else(|| cell.to_vec()).into())
}
