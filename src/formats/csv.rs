//! Rows separated by commas, semicolons or tabs: <https://www.rfc-editor.org/rfc/rfc4180>.

mod cells;
mod encode;
mod shape;

use std::ops::Range;

use cells::CsvCells;
pub use cells::rows;
use shape::TableShape;

use super::format::{Encode, Evidence, Fit, Format, Payload};
use super::text::in_utf8;
use crate::decode::limits::MAX_COMPARED_KEYS;
use crate::decode::{Error, Result, Sink, find_repeats, is_printable, json_text};
use crate::protocol::Role;

pub struct Csv {
    has_headers: bool,
}

pub const PLAIN: Csv = Csv { has_headers: false };
pub const WITH_HEADERS: Csv = Csv { has_headers: true };

impl Format for Csv {
    fn name(&self) -> &str {
        if self.has_headers { "csv-with-headers" } else { "csv" }
    }

    fn title(&self) -> &str {
        if self.has_headers { "CSV with a header row" } else { "CSV" }
    }

    fn fit(&self, &Payload { bytes, .. }: &Payload) -> Fit {
        if bytes
            .first()
            .is_none_or(|first| b"{[<".contains(first) || (first.is_ascii_control() && *first != b'\t'))
        {
            return Fit::refused("does not start as a table does");
        }
        let Some(shape) = TableShape::best(bytes).filter(|_| is_printable(bytes)) else {
            return Fit::refused("is not text with the same separators on each line");
        };
        let is_table = match shape.rows {
            1 => shape.columns >= 3 && shape.prose == 0,
            _ => shape.prose * 4 < shape.rows * shape.columns,
        };
        match (is_table, self.has_headers == shape.has_headers()) {
            (true, true) if self.has_headers => {
                Fit::new(Evidence::Strong, "a row of names above rows with numbers")
            }
            (true, true) => Fit::new(Evidence::Strong, "the same number of cells in each row"),
            (true, false) if shape.rows > 1 => {
                Fit::new(Evidence::Plausible, "the first row could be names or values")
            }
            _ => Fit::new(Evidence::Possible, "text with separators in it"),
        }
    }

    fn decode(&self, payload: &Payload, sink: &mut Sink) -> Result<usize> {
        in_utf8(payload, payload.charset, sink, &|bytes, sink| self.table(bytes, sink))
    }

    fn encoder(&self) -> Option<&dyn Encode> {
        Some(self)
    }
}

impl Csv {
    fn table(&self, bytes: &[u8], sink: &mut Sink) -> Result<usize> {
        let separator = shape::separator(bytes);
        let mut cells = CsvCells::new(bytes, separator);
        sink.mark(Role::Framing, 0..cells.at, || "byte-order mark".into());
        sink.begin_array()?;
        sink.describe("rows", || format!("separated by {:?}", char::from(separator)));
        let mut names = None;
        while let Some(blank) = cells.next_row() {
            sink.mark(Role::Tag, blank, || "blank line".into());
            sink.settle_marks();
            if self.has_headers && names.is_none() {
                names = Some(Names::read(&mut cells, sink)?);
            } else {
                row(&mut cells, names.as_ref(), sink)?;
            }
        }
        sink.mark(Role::Tag, cells.at..bytes.len(), || "blank line".into());
        sink.end();
        Ok(bytes.len())
    }
}

/// The names of the columns, as JSON strings.
struct Names {
    json: Vec<u8>,
    columns: Vec<Range<usize>>,
}

impl Names {
    /// Reads the header row. Empty and repeated names get their column's number, so that no cell hides another.
    fn read(cells: &mut CsvCells, sink: &mut Sink) -> Result<Self> {
        let mut names = Self { json: Vec::with_capacity(256), columns: Vec::with_capacity(16) };
        loop {
            if names.columns.len() >= MAX_COMPARED_KEYS {
                return Err(Error::too_many(cells.at, MAX_COMPARED_KEYS, "named columns"));
            }
            let (cell, start) = (cells.cell()?, names.json.len());
            if cell.has_doubled_quotes {
                json_text::string(&mut names.json, &cell.to_text(cells.bytes)?);
            } else {
                json_text::utf8(&mut names.json, cells.bytes, cell.text.clone()).map_err(Error::not_utf8)?;
            }
            names.columns.push(start..names.json.len());
            cell.mark_punctuation(sink);
            sink.mark(Role::Name, cell.text.clone(), || format!("name of column {}", names.columns.len()));
            if cell.text.is_empty() {
                names.number(names.columns.len() - 1);
            }
            if cell.ends_row {
                break;
            }
        }
        sink.settle_marks();
        find_repeats(&names.json, &names.columns).into_iter().for_each(|(_, later)| names.number(later));
        Ok(names)
    }

    fn number(&mut self, column: usize) {
        let (name, start) = (self.columns[column].clone(), self.json.len());
        self.json.extend_from_within(name.start..name.end - 1);
        end_with_number(&mut self.json, column);
        self.columns[column] = start..self.json.len();
    }

    fn write(&self, column: usize, out: &mut Vec<u8>) {
        match self.columns.get(column) {
            Some(name) => json_text::append(out, &self.json[name.clone()]),
            None => {
                out.push(b'"');
                end_with_number(out, column);
            }
        }
    }
}

#[cold]
fn end_with_number(name: &mut Vec<u8>, column: usize) {
    name.push(b'#');
    json_text::uint(name, column as u64 + 1);
    name.push(b'"');
}

fn row(cells: &mut CsvCells, names: Option<&Names>, sink: &mut Sink) -> Result<()> {
    if names.is_some() { sink.begin_object() } else { sink.begin_array() }?;
    for column in 0.. {
        if let Some(names) = names {
            sink.check_size()?;
            sink.key_with(|out| names.write(column, out));
        }
        let cell = cells.cell()?;
        cell.mark_punctuation(sink);
        if cell.has_doubled_quotes {
            sink.string(&cell.to_text(cells.bytes)?, cell.text);
        } else {
            sink.utf8(cells.bytes, cell.text)?;
        }
        if cell.ends_row {
            break;
        }
    }
    sink.end();
    Ok(())
}
