//! Rows that start with an offset: hexdump, xxd, od, Wireshark, tcpdump and Netty.

mod cells;

use std::ops::Range;

use cells::CellStyle;

use super::{FilledLines, Literal, found};
use crate::decode::{json_text, limits};
use crate::protocol::{Code, Finding, Severity};
use crate::sources::text::form_match::{Confidence, FormMatch, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, after_space, hex_pair, offset_in};

/// Lines of titles and rulers that may stand above the first row.
const HEADING_LINES: usize = 6;
const ROW: &str = "an offset and a row of bytes";

/// A line that starts with an offset.
#[derive(Clone, Copy)]
struct OffsetLine<'a> {
    offset: &'a [u8],
    has_colon: bool,
    cells: &'a [u8],
}

struct HexRow<'a> {
    offset: &'a [u8],
    /// The offset as a number, in the radix that is being tried.
    position: Option<u64>,
    /// Its part of [`HexTable::bytes`].
    bytes: Range<usize>,
    /// Whether a `*` line follows: the row repeats up to the next offset.
    repeats: bool,
}

/// All the rows, under one spelling of their cells.
struct HexTable<'a> {
    rows: Vec<HexRow<'a>>,
    bytes: Vec<u8>,
    /// Whether each row is as long as the offsets say.
    offsets_agree: bool,
}

/// Reads one dump, or several whose offsets each start again from zero.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = from_first_row(input)?;
    let spellings = candidates(text);
    let found = read_as(text, &spellings)?;
    // Only its text column tells `xxd -e` from `xxd -g4`, and a column of dots tells nothing.
    Ok(if spellings[0] == CellStyle::Hex(8) { found.at_most(Confidence::Guess) } else { found })
}

/// Reads each group as a little-endian word.
pub fn read_swapped<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = from_first_row(input)?;
    let words = candidates(text).into_iter().filter(|cells| matches!(cells, CellStyle::HexWords(_)));
    let found = read_as(text, &words.collect::<Vec<_>>())?;
    Ok(if found.confidence == Confidence::Sure {
        found.at_most(Confidence::Possible)
    } else {
        found.at_most(Confidence::Unlikely)
    })
}

fn from_first_row<'a>(input: &InputText<'a>) -> Result<&'a str, Refusal<'a>> {
    let (text, lines) = (input.as_text()?, FilledLines::of(input)?);
    let is_row = |line: &&str| split_offset(line).is_some_and(|line| !after_space(line.cells).is_empty());
    let first = lines.take(HEADING_LINES + 1).find(is_row);
    let first = first.ok_or(Refusal::new(text, "rows that start with an offset"))?;
    Ok(&text[offset_in(text.as_bytes(), first.as_bytes())..])
}

/// Takes the first spelling under which the offsets agree with the rows, or else the first that reads.
fn read_as<'a>(text: &'a str, spellings: &[CellStyle]) -> FormResult<'a> {
    let mut best = Err(Refusal::new(text, ROW));
    for (index, &cells) in spellings.iter().enumerate() {
        let table = HexTable::read(text, cells);
        let agrees = table.as_ref().is_ok_and(|table| table.offsets_agree);
        if agrees || index == 0 || (best.is_err() && table.is_ok()) {
            best = table;
        }
        if agrees {
            break;
        }
    }
    let table = best?;
    let confidence = first_line(text).map_or(Confidence::Unlikely, |line| table.confidence(line));
    let mut room = limits::MAX_PASTE_BYTES;
    let dumps = table.rows.chunk_by(|_, next| next.position != Some(0));
    match dumps.map(|rows| table.assemble(rows, confidence, &mut room)).collect() {
        Some(literals) => Ok(found(literals)),
        None => Ok(FormMatch::nothing(expands_too_far(), confidence)),
    }
}

fn first_line(text: &str) -> Option<OffsetLine<'_>> {
    split_offset(FilledLines::new(text).next()?)
}

fn split_offset(line: &str) -> Option<OffsetLine<'_>> {
    let line = after_space(line.as_bytes());
    let line = line.strip_prefix(b"|").unwrap_or(line);
    let line = line.strip_prefix(b"0x").filter(|rest| scan::first(rest, 17).contains(&b':')).unwrap_or(line);
    let digits = line.iter().take(17).take_while(|&&digit| hex_pair(b'0', digit).is_some());
    let (offset, rest) = line.split_at(digits.count());
    let ([b':' | b'|', cells @ ..] | cells) = rest;
    let is_offset =
        (4..=16).contains(&offset.len()) && (cells.is_empty() || after_space(cells).len() < cells.len());
    is_offset.then_some(OffsetLine { offset, has_colon: rest.starts_with(b":"), cells })
}

/// The spellings that the first row allows, likeliest first.
fn candidates(text: &str) -> Vec<CellStyle> {
    let Some(line) = first_line(text) else { return Vec::new() };
    let width = cells::split_cell(line.cells).0.len();
    let is_od = matches!(line.offset.len(), 6 | 7) && !line.has_colon;
    // In four-column cells, two digits are a decimal number.
    let is_wide = is_od
        && matches!(line.cells, [b' ', b' ', b'!'..=b'~', _, b' ', ..])
        && line.cells.get(7) != Some(&b' ');
    let mut found = Vec::new();
    if width == 8 && CellStyle::Bits.read(line.cells, &mut Vec::new()).is_some() {
        found.push(CellStyle::Bits);
    }
    match width {
        // Digits alone could also be characters, but text seldom starts with zeros.
        1 if is_od && line.cells.starts_with(b"   0   0") => found.push(CellStyle::Decimal),
        2 if is_wide => found.push(CellStyle::Decimal),
        2 => found.push(CellStyle::Hex(2)),
        3 if is_od => found.push(CellStyle::Octal),
        6 if is_od => found.push(CellStyle::OctalWords),
        4 | 8 | 16 if is_od => found.push(CellStyle::HexWords(width)),
        2.. if width.is_multiple_of(2) && (line.has_colon || width != line.offset.len()) => {
            found.extend([CellStyle::Hex(width), CellStyle::HexWords(width)]);
        }
        _ => {}
    }
    if is_od {
        found.extend([CellStyle::Characters, CellStyle::Decimal]);
    }
    found
}

impl HexRow<'_> {
    /// How many bytes lie between its offset and that of `next`.
    fn distance(&self, next: &Self) -> Option<u64> {
        next.position?.checked_sub(self.position?)
    }
}

impl<'a> HexTable<'a> {
    fn read(text: &'a str, cells: CellStyle) -> Result<Self, Refusal<'a>> {
        let mut table = Self { rows: Vec::new(), bytes: Vec::new(), offsets_agree: false };
        for text in FilledLines::new(text) {
            match (after_space(text.as_bytes()), table.rows.last_mut()) {
                ([b'+', b'-', ..], _) => {}
                ([b'*', rest @ ..], Some(last)) if after_space(rest).is_empty() => last.repeats = true,
                _ => table.add(text, cells).ok_or(Refusal::new(text, ROW))?,
            }
        }
        // od counts in octal unless told otherwise; everything else counts in hex.
        let is_od =
            table.rows.first().is_some_and(|row| row.offset.len() == 7) && cells != CellStyle::HexWords(4);
        // If none agrees, the likeliest stays.
        for radix in if is_od { [8, 16, 10, 8] } else { [16, 8, 10, 16] } {
            table.count_in(radix, cells.padding());
            if table.offsets_agree {
                break;
            }
        }
        Ok(table)
    }

    fn add(&mut self, text: &'a str, cells: CellStyle) -> Option<()> {
        let (line, start) = (split_offset(text)?, self.bytes.len());
        cells.read(line.cells, &mut self.bytes)?;
        self.rows.push(HexRow {
            offset: line.offset,
            position: None,
            bytes: start..self.bytes.len(),
            repeats: false,
        });
        Some(())
    }

    /// Reads the offsets in `radix`. The last row may have `padding` bytes more than they say.
    fn count_in(&mut self, radix: u8, padding: u64) {
        let add_digit = |number: u64, &digit: &u8| {
            let value = hex_pair(b'0', digit).filter(|&value| value < radix)?;
            Some(number * u64::from(radix) + u64::from(value))
        };
        self.rows.iter_mut().for_each(|row| row.position = row.offset.iter().try_fold(0, add_digit));
        let mut pairs = self.rows.array_windows().filter(|[_, next]| next.position != Some(0));
        self.offsets_agree = pairs.all(|[row, next]| {
            let length = row.bytes.len() as u64;
            row.distance(next).is_some_and(|distance| match (row.repeats, next.bytes.is_empty()) {
                (true, at_end) => length > 0 && distance > length && (at_end || distance % length == 0),
                (false, true) => distance <= length && distance + padding >= length,
                (false, false) => distance == length,
            })
        });
    }

    fn confidence(&self, first: OffsetLine) -> Confidence {
        let is_laid_out = first.has_colon || first.cells.starts_with(b"  ") || first.offset.len() == 7;
        let is_text = |c: char| !c.is_ascii_hexdigit() && !c.is_whitespace();
        let has_text_column = String::from_utf8_lossy(first.cells).contains(is_text);
        let starts_at_zero = self.rows[0].position == Some(0);
        let counts_up = self.rows.get(1).is_some_and(|row| row.position != Some(0));
        if (counts_up && self.offsets_agree) || (starts_at_zero && (is_laid_out || has_text_column)) {
            Confidence::Sure
        } else if starts_at_zero {
            Confidence::Possible
        } else if first.offset.starts_with(b"00") && has_text_column && self.rows[0].bytes.len() >= 8 {
            Confidence::Guess
        } else {
            Confidence::Unlikely
        }
    }

    /// Joins the rows of one dump, or gives `None` if `*` lines would take more than `room` bytes.
    fn assemble(&self, rows: &[HexRow], confidence: Confidence, room: &mut usize) -> Option<Literal> {
        let mut literal = Literal::new(Vec::new(), confidence);
        for (index, row) in rows.iter().enumerate() {
            let bytes = &self.bytes[row.bytes.clone()];
            let Some(next) = rows.get(index + 1) else {
                literal.bytes.extend_from_slice(bytes);
                literal.cut = row.repeats.then(|| "no offset follows its last * line".into());
                break;
            };
            let length = row.distance(next).map(|length| usize::try_from(length).unwrap_or(usize::MAX));
            let fits = |&length: &usize| {
                let is_padded = length < bytes.len() && next.bytes.is_empty();
                length == bytes.len() || is_padded || row.repeats && !bytes.is_empty()
            };
            let Some(length) = length.filter(fits) else {
                literal.bytes.extend_from_slice(bytes);
                let (from, to) = (row.offset.escape_ascii(), next.offset.escape_ascii());
                literal.cut = Some(format!("the row at offset {from} does not lead to offset {to}").into());
                break;
            };
            *room = room.checked_sub(length)?;
            let end = literal.bytes.len() + length;
            while literal.bytes.len() < end {
                json_text::append(&mut literal.bytes, bytes);
            }
            literal.bytes.truncate(end);
        }
        Some(literal)
    }
}

fn expands_too_far() -> Finding {
    let problem =
        format!("The dump's * lines stand for more than the limit of {} MiB.", limits::MAX_PASTE_BYTES >> 20);
    Finding::new(Code::LimitExceeded, Severity::Error, problem, "Check the offset after each * line.")
}
