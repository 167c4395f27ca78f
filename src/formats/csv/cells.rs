//! Splits rows into cells.

use std::{borrow::Cow, ops::Range, str::Utf8Error};

use wide::u8x16;

use crate::decode::{Error, Result, Sink};
use crate::protocol::Role;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Where each row starts, and its cells. An error ends them.
pub fn rows(bytes: &[u8], separator: u8) -> impl Iterator<Item = (usize, Result<Vec<Cow<'_, [u8]>>>)> {
    let mut cells = CsvCells::new(bytes, separator);
    std::iter::from_fn(move || {
        Some((cells.next_row()?.end, cells.row().inspect_err(|_| cells.at = bytes.len())))
    })
}

/// Where one cell lies.
pub struct CsvCell {
    /// With its quotes and the separator or line ending after it.
    pub all: Range<usize>,
    pub text: Range<usize>,
    pub has_doubled_quotes: bool,
    pub ends_row: bool,
}

impl CsvCell {
    /// What it holds, with one quote for each two.
    fn content<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let text = &bytes[self.text.clone()];
        if !self.has_doubled_quotes {
            return text.into();
        }
        let (mut content, mut is_second) = (text.to_vec(), false);
        content.retain(|&byte| {
            is_second ^= byte == b'"';
            byte != b'"' || is_second
        });
        content.into()
    }

    /// Its content, which must be UTF-8.
    pub fn to_text(&self, bytes: &[u8]) -> Result<String> {
        let not_utf8 = |error: Utf8Error| Error::not_utf8(self.text.start + error.valid_up_to());
        str::from_utf8(&bytes[self.text.clone()]).map_err(not_utf8)?;
        Ok(String::from_utf8(self.content(bytes).into_owned()).unwrap_or_default())
    }

    #[inline(always)]
    pub fn mark_punctuation(&self, sink: &mut Sink) {
        sink.mark(Role::Tag, self.all.start..self.text.start, || "opening quote".into());
        sink.mark(Role::Tag, self.text.end..self.all.end, || {
            if self.ends_row { "end of the row" } else { "end of the cell" }.into()
        });
    }
}

/// Splits cells and tells where they lie, which CSV libraries do not.
pub struct CsvCells<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    separator: u8,
}

impl<'a> CsvCells<'a> {
    pub fn new(bytes: &'a [u8], separator: u8) -> Self {
        Self { bytes, at: if bytes.starts_with(BOM) { BOM.len() } else { 0 }, separator }
    }

    /// Moves to the next row, and gives the blank lines before it.
    pub fn next_row(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        self.at += self.bytes[start..].iter().position(|byte| !matches!(byte, b'\r' | b'\n'))?;
        Some(start..self.at)
    }

    #[inline(never)]
    fn row(&mut self) -> Result<Vec<Cow<'a, [u8]>>> {
        let mut row = Vec::new();
        loop {
            let cell = self.cell()?;
            row.push(cell.content(self.bytes));
            if cell.ends_row {
                return Ok(row);
            }
        }
    }

    /// Reads the next cell of the row.
    #[inline(always)]
    pub fn cell(&mut self) -> Result<CsvCell> {
        let start = self.at;
        let (text, after, has_doubled_quotes) = if self.bytes.get(start) == Some(&b'"') {
            self.quoted(start)?
        } else {
            let end = self.plain_end(start);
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
        Ok(CsvCell { all: start..self.at, text, has_doubled_quotes, ends_row })
    }

    /// Where the cell ends that starts at `at` without a quote. Most end too soon for `memchr` to pay.
    #[inline(always)]
    fn plain_end(&self, mut at: usize) -> usize {
        while let Some(&block) = self.bytes[at..].first_chunk() {
            let is = |byte| u8x16::from_array(block).simd_eq(u8x16::splat(byte));
            match (is(self.separator) | is(b'\n') | is(b'\r')).to_bitmask() {
                0 => at += block.len(),
                ends => return at + ends.trailing_zeros() as usize,
            }
        }
        at + self.bytes[at..]
            .iter()
            .take_while(|&&byte| byte != self.separator && byte != b'\n' && byte != b'\r')
            .count()
    }

    #[inline(never)]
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
