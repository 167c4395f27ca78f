//! Records as rows under a heading: Spark's `show()`, and the CSV that consoles export.

use super::json::headers_of;
use super::{timestamp_of, topic_of};
use crate::formats::csv;
use crate::input::attempt::{Attempt, Confidence, ENOUGH_RECORDS, Found, Refusal};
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
    // Spark's rules and its closing remark have no bars.
    let mut rows = csv::rows(source.body, delimiter)
        .filter(|row| !is_spark || !row.as_ref().is_ok_and(|row| row.len() == 1));
    let names = rows.next().and_then(Result::ok).ok_or(refusal)?;
    let names: Vec<_> = names.iter().map(|name| name.trim().to_ascii_lowercase()).collect();
    let has = |name: &str| names.iter().any(|other| other.starts_with(name));
    let is_telling = is_spark || source.chosen || (has("partition") && has("offset") && has("key"));
    if !is_telling || !names.iter().any(|name| name == "value") {
        return Err(refusal);
    }
    let (mut records, mut failure) = (Vec::new(), None);
    for row in rows.take(ENOUGH_RECORDS) {
        match row {
            Ok(row) => records.push(record(&names, &row, is_spark)),
            Err(error) => failure = Some(notes::cut(&format!("{error}, and no row after that was read"))),
        }
    }
    let found = failure.into_iter().fold(Found::records(records, Confidence::Sure), Found::with);
    if names.iter().any(|name| name == "partitionid") {
        let problem = "Redpanda Console's CSV replaces commas in keys and values with semicolons; they were left as they are.";
        return Ok(found.with(notes::guessed(problem, "Export JSON with raw data instead.")));
    }
    Ok(found)
}

fn record(names: &[String], row: &[String], is_spark: bool) -> Record<'static> {
    let mut record = Record::default();
    for (name, cell) in names.iter().zip(row) {
        set(&mut record, name.as_bytes(), if is_spark { cell.trim() } else { cell }.as_bytes(), is_spark);
    }
    record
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
