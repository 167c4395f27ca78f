//! Rows separated by commas, semicolons or tabs: <https://www.rfc-editor.org/rfc/rfc4180>.

use std::ops::Range;

use super::text::in_utf8;
use super::{Evidence, Fit, Format, Payload, is_printable};
use crate::decode::{Error, Result, Sink};
use crate::protocol::Role;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// Rows that detection and the choice of separator look at.
const SAMPLED_ROWS: usize = 20;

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
        let Some(shape) = Shape::best(bytes).filter(|_| is_printable(bytes)) else {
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
}

impl Csv {
    fn table(&self, bytes: &[u8], sink: &mut Sink) -> Result<usize> {
        let separator =
            Shape::best(bytes).map_or_else(|| commonest_separator(bytes), |shape| shape.separator);
        let mut cells = Cells::new(bytes, separator);
        sink.mark(Role::Framing, 0..cells.at, || "byte-order mark".into());
        sink.begin_array()?;
        sink.describe("rows", || format!("separated by {:?}", char::from(separator)));
        let mut names = None;
        while let Some(blank) = cells.next_row() {
            sink.mark(Role::Tag, blank, || "blank line".into());
            sink.settle_marks();
            if self.has_headers && names.is_none() {
                names = Some(header_row(&mut cells, sink)?);
            } else {
                row(&mut cells, names.as_deref(), sink)?;
            }
        }
        sink.mark(Role::Tag, cells.at..bytes.len(), || "blank line".into());
        sink.end();
        Ok(bytes.len())
    }
}

/// The column names. Empty and repeated ones get their column's number, so that no cell hides another.
fn header_row(cells: &mut Cells, sink: &mut Sink) -> Result<Vec<String>> {
    let (mut names, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    loop {
        let cell = cells.cell()?;
        let name = cell.text(cells.bytes)?;
        let is_usable = !name.is_empty() && seen.insert(name.clone());
        names.push(if is_usable { name } else { format!("{name}#{}", names.len() + 1) });
        cell.mark_punctuation(sink);
        sink.mark(Role::Name, cell.text, || format!("name of column {}", names.len()));
        if cell.ends_row {
            sink.settle_marks();
            return Ok(names);
        }
    }
}

fn row(cells: &mut Cells, names: Option<&[String]>, sink: &mut Sink) -> Result<()> {
    if names.is_some() { sink.begin_object() } else { sink.begin_array() }?;
    for column in 0.. {
        match names.map(|names| names.get(column)) {
            Some(Some(name)) => sink.key(name),
            Some(None) => sink.key(&format!("#{}", column + 1)),
            None => {}
        }
        let cell = cells.cell()?;
        cell.mark_punctuation(sink);
        if cell.has_doubled_quotes {
            sink.string(&cell.text(cells.bytes)?, cell.text);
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

/// Each row's cells. An error ends them.
pub fn rows(bytes: &[u8], separator: u8) -> impl Iterator<Item = Result<Vec<String>>> {
    let mut cells = Cells::new(bytes, separator);
    std::iter::from_fn(move || {
        cells.next_row()?;
        let mut row = Vec::new();
        loop {
            match cells.cell().and_then(|cell| Ok((cell.text(bytes)?, cell.ends_row))) {
                Ok((text, ends_row)) => {
                    row.push(text);
                    if ends_row {
                        return Some(Ok(row));
                    }
                }
                Err(error) => {
                    cells.at = bytes.len();
                    return Some(Err(error));
                }
            }
        }
    })
}

struct Cell {
    /// With its quotes and the separator or line ending after it.
    all: Range<usize>,
    text: Range<usize>,
    has_doubled_quotes: bool,
    ends_row: bool,
}

impl Cell {
    fn text(&self, bytes: &[u8]) -> Result<String> {
        let text = str::from_utf8(&bytes[self.text.clone()]);
        let text = text.map_err(|_| Error::new(self.text.clone(), "the text is not valid UTF-8"))?;
        Ok(if self.has_doubled_quotes { text.replace("\"\"", "\"") } else { text.to_owned() })
    }

    fn mark_punctuation(&self, sink: &mut Sink) {
        sink.mark(Role::Tag, self.all.start..self.text.start, || "opening quote".into());
        sink.mark(Role::Tag, self.text.end..self.all.end, || {
            if self.ends_row { "end of the row" } else { "end of the cell" }.into()
        });
    }
}

/// Splits cells and tells where they lie, which CSV libraries do not.
struct Cells<'a> {
    bytes: &'a [u8],
    at: usize,
    separator: u8,
}

impl<'a> Cells<'a> {
    fn new(bytes: &'a [u8], separator: u8) -> Self {
        Self { bytes, at: if bytes.starts_with(BOM) { BOM.len() } else { 0 }, separator }
    }

    /// Moves to the next row, and gives the blank lines before it.
    fn next_row(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        self.at += self.bytes[start..].iter().position(|byte| !b"\r\n".contains(byte))?;
        Some(start..self.at)
    }

    #[inline]
    fn cell(&mut self) -> Result<Cell> {
        let start = self.at;
        let (text, after, has_doubled_quotes) = if self.bytes.get(start) == Some(&b'"') {
            self.quoted(start)?
        } else {
            let is_end = |&byte: &u8| byte == self.separator || byte == b'\n' || byte == b'\r';
            let end =
                self.bytes[start..].iter().position(is_end).map_or(self.bytes.len(), |length| start + length);
            (start..end, end, false)
        };
        let (length, ends_row) = match self.bytes[after..] {
            [] => (0, true),
            [b'\r', b'\n', ..] => (2, true),
            [b'\r' | b'\n', ..] => (1, true),
            [next, ..] if next == self.separator => (1, false),
            _ => return Err(Error::new(after..after + 1, "a quoted cell goes on after its closing quote")),
        };
        self.at = after + length;
        Ok(Cell { all: start..self.at, text, has_doubled_quotes, ends_row })
    }

    fn quoted(&self, start: usize) -> Result<(Range<usize>, usize, bool)> {
        let mut at = start + 1;
        loop {
            let unclosed = || Error::new(start..self.bytes.len(), "a quoted cell is never closed");
            let quote = at + memchr::memchr(b'"', &self.bytes[at..]).ok_or_else(unclosed)?;
            if self.bytes.get(quote + 1) != Some(&b'"') {
                return Ok((start + 1..quote, quote + 1, at > start + 1));
            }
            at = quote + 2;
        }
    }
}

/// What the first rows look like with one separator.
#[derive(Default)]
struct Shape {
    separator: u8,
    rows: usize,
    columns: usize,
    /// Cells that start with a space, run to a sentence or hold `=`, as the pieces of other text do.
    prose: usize,
    /// Cells of the first row that could name a column.
    names: usize,
    /// Cells below the first row that start with a digit.
    numbers: usize,
}

impl Shape {
    /// The separator that gives each row the same number of cells, and the most of them.
    fn best(bytes: &[u8]) -> Option<Self> {
        let first_line = &bytes[..memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())];
        let present = b",;\t"
            .iter()
            .filter(|&&separator| first_line.contains(&b'"') || first_line.contains(&separator));
        present.filter_map(|&separator| Self::of(bytes, separator)).max_by_key(|shape| {
            match shape.separator {
                // Where semicolons or tabs separate, commas are often decimal points.
                b',' => shape.columns - 1,
                _ => 2 * (shape.columns - 1) + 1,
            }
        })
    }

    fn of(bytes: &[u8], separator: u8) -> Option<Self> {
        let (mut shape, mut cells) = (Self { separator, ..Self::default() }, Cells::new(bytes, separator));
        while shape.rows < SAMPLED_ROWS && cells.next_row().is_some() {
            let mut columns = 0;
            loop {
                let cell = cells.cell().ok()?;
                shape.count(&bytes[cell.text.clone()], cell.all.start < cell.text.start);
                columns += 1;
                if cell.ends_row {
                    break;
                }
            }
            if columns < 2 || (shape.rows > 0 && columns != shape.columns) {
                return None;
            }
            (shape.rows, shape.columns) = (shape.rows + 1, columns);
        }
        (shape.rows > 0).then_some(shape)
    }

    fn count(&mut self, text: &[u8], is_quoted: bool) {
        let is_sentence = || text.iter().filter(|&&byte| byte == b' ').count() > 4;
        self.prose +=
            usize::from(!is_quoted && (text.starts_with(b" ") || text.contains(&b'=') || is_sentence()));
        if self.rows == 0 {
            let is_name =
                |byte: &u8| byte.is_ascii_alphanumeric() || b"_ ".contains(byte) || !byte.is_ascii();
            self.names += usize::from(
                text.first().is_some_and(|first| !first.is_ascii_digit()) && text.iter().all(is_name),
            );
        } else {
            self.numbers += usize::from(text.first().is_some_and(u8::is_ascii_digit));
        }
    }

    fn has_headers(&self) -> bool {
        self.names == self.columns && self.numbers > 0
    }
}

/// For rows of unequal length.
fn commonest_separator(bytes: &[u8]) -> u8 {
    let count = |separator: &u8| memchr::memchr_iter(*separator, bytes).count();
    b"\t;,".iter().copied().max_by_key(count).unwrap_or(b',')
}
