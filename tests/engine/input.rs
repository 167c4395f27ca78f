//! The forms that people paste.

mod clients;
mod dead_letters;
mod dumps;
mod headers;
mod identifiers;
mod notations;
mod record_marks;
mod unknown_parts;

use magicbyte::kafka::record::Record;
use magicbyte::sources::text::{FormContent, FormReading, read};
use serde_json::Value;

/// Tool, its output, and the bytes it was given in hex.
pub fn printed() -> Vec<(String, String, String)> {
    let file = std::fs::read_to_string("tests/fixtures/printed/printed.jsonl").unwrap();
    let mut all = Vec::new();
    for sample in file.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for (tool, text) in sample["printed"].as_object().unwrap() {
            // Without letters in its text column, `xxd -e` cannot be told from `xxd -g4`.
            if tool == "xxd -e" {
                let swapped = read(text.as_str().unwrap().as_bytes(), Some("hexdump-swapped"));
                assert_eq!(values(&swapped), sample["hex"]);
                continue;
            }
            all.push((tool.clone(), text.as_str().unwrap().into(), sample["hex"].as_str().unwrap().into()));
        }
    }
    all
}

fn auto(text: impl AsRef<[u8]>) -> FormReading {
    read(text.as_ref(), None)
}

fn records(reading: &FormReading) -> Vec<Record<'static>> {
    match &reading.content {
        FormContent::Bytes(bytes) => vec![Record::from_value(bytes.clone())],
        FormContent::Records(records) => records.clone(),
    }
}

/// Each record's value in hex, with a space between records.
fn values(reading: &FormReading) -> String {
    let values =
        records(reading).into_iter().map(|record| record.value.bytes().map_or("-".into(), hex::encode));
    values.collect::<Vec<_>>().join(" ")
}

/// The codes of the input's findings, then those of its records'.
fn codes(reading: &FormReading) -> Vec<&'static str> {
    let of_records = records(reading).into_iter().flat_map(|record| record.findings);
    reading.findings.iter().cloned().chain(of_records).map(|finding| finding.code.name()).collect()
}

/// A record's headers as `a=1|b`, where `b` is null.
fn headers_text(record: &Record) -> String {
    let headers = record.headers().iter().map(|header| match &header.value {
        Some(value) => format!("{}={}", header.key.escape_ascii(), value.escape_ascii()),
        None => header.key.escape_ascii().to_string(),
    });
    headers.collect::<Vec<_>>().join("|")
}

/// Collects mismatches, so that one run shows all of a table's.
#[derive(Default)]
struct Mismatches(Vec<String>);

impl Mismatches {
    fn compare<T: PartialEq + std::fmt::Debug>(&mut self, input: &str, actual: T, expected: T) {
        if actual != expected {
            self.0.push(format!("{input:.400}\n   gives {actual:?}\n     not {expected:?}"));
        }
    }

    fn assert_none(self) {
        assert!(
            self.0.is_empty(),
            "{} mismatches:\n{}",
            self.0.len(),
            self.0[..self.0.len().min(12)].join("\n")
        );
    }
}
