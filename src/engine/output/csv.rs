//! Records as rows of a CSV file that a spreadsheet opens safely.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::fields::{self, Arrays};
use crate::decode::json_text::{self, Start};
use crate::decode::values;
use crate::decoder::Written;
use crate::kafka::record::Record;

/// The columns of one CSV file.
#[derive(Debug)]
pub struct Sheet {
    paths: Vec<String>,
    /// Each path's column; `None` for a hidden one.
    positions: FxHashMap<Vec<u8>, Option<usize>>,
    /// Whether a last column takes the fields that have none of their own.
    has_other: bool,
}

impl Sheet {
    /// A sheet with all of `paths` but the hidden ones.
    pub fn new(mut paths: Vec<String>, hidden: &[String], has_other: bool) -> Self {
        paths.retain(|path| !hidden.contains(path));
        let shown = paths.iter().enumerate().map(|(position, path)| (path.clone().into(), Some(position)));
        let positions = shown.chain(hidden.iter().map(|path| (path.clone().into(), None))).collect();
        Self { paths, positions, has_other }
    }

    /// Appends the first row.
    pub fn write_header(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"topic,partition,offset,timestamp,");
        self.paths.iter().for_each(|path| text_cell(out, path.as_bytes()));
        out.extend_from_slice(if self.has_other { b"other,findings\r\n" } else { b"findings\r\n" });
    }

    /// Appends a record's row. `written` says where its pieces are in `line`.
    pub fn write_row(
        &self,
        record: &Record,
        line: &[u8],
        written: &Written,
        path: &mut Vec<u8>,
        out: &mut Vec<u8>,
    ) {
        text_cell(out, record.topic.as_deref().unwrap_or_default().as_bytes());
        for number in [record.partition.map(i64::from), record.offset] {
            number.into_iter().for_each(|number| json_text::int(out, number));
            out.push(b',');
        }
        if let Some(millis) = record.timestamp {
            values::timestamp(out, millis, values::TimeUnit::Millis, true);
        }
        out.push(b',');

        let (mut cells, mut other) = (vec![None; self.paths.len()], Vec::new());
        fields::flatten(
            line,
            written,
            Arrays::Whole,
            path,
            &mut |path, json| match self.positions.get(path) {
                Some(&Some(position)) if cells[position].is_none() => cells[position] = Some(json),
                Some(None) => {}
                None if json == b"null" => {}
                _ => {
                    other.push(if other.is_empty() { b'{' } else { b',' });
                    json_text::string(&mut other, &String::from_utf8_lossy(path));
                    other.push(b':');
                    other.extend_from_slice(json);
                }
            },
        );
        cells.into_iter().for_each(|json| cell(out, json.unwrap_or(b"null")));
        if self.has_other {
            other.extend((!other.is_empty()).then_some(b'}'));
            text_cell(out, &other);
        }
        for finding in &written.findings {
            out.extend_from_slice(finding.code.name().as_bytes());
            out.push(b' ');
        }
        out.pop_if(|last| *last == b' ');
        json_text::put(out, b"\r\n");
    }
}

fn cell(out: &mut Vec<u8>, json: &[u8]) {
    match json {
        b"null" => out.push(b','),
        b"\"\"" => out.extend_from_slice(b"\"\","),
        [b'"' | b'{' | b'[', ..] => text_cell(out, &fields::text(json)),
        _ => {
            json_text::append(out, json);
            out.push(b',');
        }
    }
}

/// Whether a spreadsheet would compute this text. A decimal that is stored as text is only a number.
fn is_formula(text: &str) -> bool {
    let is_negative_number = |rest: &str| {
        rest.starts_with(|first: char| first.is_ascii_digit())
            && rest.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    };
    let starts = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    starts && !text.strip_prefix('-').is_some_and(is_negative_number)
}

fn text_cell(out: &mut Vec<u8>, bytes: &[u8]) {
    let is_printable_ascii = bytes.iter().all(|byte| matches!(byte, b' '..=b'~'));
    if is_printable_ascii
        && bytes.first().is_none_or(|first| first.is_ascii_alphanumeric() || b"[{".contains(first))
    {
        return plain_cell(out, bytes);
    }
    let text = String::from_utf8_lossy(bytes);
    out.extend_from_slice(if is_formula(&text) { b"\"'" } else { b"\"" });
    for character in text.chars() {
        match character {
            '"' => out.extend_from_slice(b"\"\""),
            ' '..='~' | '\t' | '\r' | '\n' => out.push(character as u8),
            '\0'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                _ = write!(out, "\\u{:04x}", character as u32)
            }
            _ => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    out.extend_from_slice(b"\",");
}

/// Printable ASCII that is no formula.
fn plain_cell(out: &mut Vec<u8>, bytes: &[u8]) {
    if bytes
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'_' | b'-' | b':' | b'/'))
    {
        json_text::append(out, bytes);
        return out.push(b',');
    }
    out.push(b'"');
    for &byte in bytes {
        json_text::put(out, Start(&[byte; 2], 1 + usize::from(byte == b'"')));
    }
    json_text::put(out, b"\",");
}
