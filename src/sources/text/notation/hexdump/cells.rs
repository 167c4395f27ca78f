//! The ways in which the cells of a dump's row spell bytes.

use crate::sources::text::scan::{self, after_space, byte_of, take_hex_pairs, take_spaced_pairs};
use crate::sources::text::unescape::named_escape;

/// xxd's widest row.
const WIDEST_ROW: usize = 256;

/// How the cells of a row spell bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum CellStyle {
    /// Groups of this many hex digits, in byte order.
    Hex(usize),
    /// Little-endian words of this many hex digits.
    HexWords(usize),
    /// `xxd -b`: eight binary digits.
    Bits,
    /// `od -b`.
    Octal,
    /// Plain `od`: little-endian words of six octal digits.
    OctalWords,
    /// `od -t u1` and `od -t d1`.
    Decimal,
    /// `od -c`: a character or an escape in each four columns.
    Characters,
}

impl CellStyle {
    /// How many bytes the last row may show beyond the end of the data.
    pub fn padding(self) -> u64 {
        match self {
            Self::HexWords(width) => width as u64 / 2 - 1,
            Self::OctalWords => 1,
            // hexdump pads its last row with blanks, which are also how it shows spaces.
            Self::Characters => 15,
            _ => 0,
        }
    }

    /// Appends the bytes of one row.
    pub fn read(self, row: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Characters => {
                row.chunks(4).try_for_each(|cell| character(cell).map(|byte| bytes.push(byte)))
            }
            _ if after_space(row).is_empty() => Some(()),
            Self::Bits => bits_row(row, bytes),
            Self::Hex(width) => hex_row(row, width, false, bytes),
            Self::HexWords(width) => hex_row(row, width, true, bytes),
            _ => self.number_row(row, bytes),
        }
    }

    fn number_row(self, mut row: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
        loop {
            let cell;
            (cell, row) = split_cell(row);
            match (self, cell.len()) {
                _ if matches!(cell, [] | [b'>', ..]) => return Some(()),
                (Self::Octal, 3) => bytes.push(octal(cell)?.try_into().ok()?),
                (Self::OctalWords, 6) => bytes.extend(octal(cell)?.to_le_bytes()),
                (Self::Decimal, _) => bytes.push(byte_of(scan::integer(cell)?)?),
                _ => return None,
            }
        }
    }
}

/// The first cell of a row, and what follows it.
pub fn split_cell(row: &[u8]) -> (&[u8], &[u8]) {
    let row = after_space(row);
    row.split_at(row.iter().take_while(|byte| byte.is_ascii_graphic()).count())
}

/// Reads cells of binary digits. Its text column tells such a row from one of `xxd -g4`.
fn bits_row(mut row: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
    let first = bytes.len();
    while let (cell @ [b'0' | b'1', _, _, _, _, _, _, _], rest) = split_cell(row)
        && let Some(byte) = str::from_utf8(cell).ok().and_then(|cell| u8::from_str_radix(cell, 2).ok())
        && !(bytes.len() > first && shows(row, &bytes[first..], 1))
    {
        bytes.push(byte);
        row = rest;
    }
    (bytes.len() > first && (after_space(row).is_empty() || shows(row, &bytes[first..], 1))).then_some(())
}

/// Reads hex cells up to the text column, which may itself look like hex.
fn hex_row(mut row: &[u8], width: usize, is_swapped: bool, bytes: &mut Vec<u8>) -> Option<()> {
    let first = bytes.len();
    while bytes.len() - first < WIDEST_ROW {
        let (start, next) = (bytes.len(), after_space(row));
        let gap = row.len() - next.len();
        row = take_hex_pairs(next, bytes);
        let digits = next.len() - row.len();
        let is_cell =
            (1..=width).contains(&digits) && row.first().is_none_or(|after| !after.is_ascii_graphic());
        let before = &bytes[first..start];
        if !is_cell {
            let is_set_apart = gap > 1 || matches!(next, [] | [b'|' | b'>', ..]);
            // `xxd -e` looks like xxd, and only its text column tells that the words are reversed.
            let is_other_order = || !is_swapped && width > 2 && shows(next, before, width / 2);
            let ends_well = !before.is_empty()
                && (next.is_empty() || is_set_apart && !is_other_order() || shows(next, before, 1));
            bytes.truncate(start);
            return ends_well.then_some(());
        }
        let could_show = |&byte: &u8| byte == next[0] || byte == b' ';
        if before.first().is_some_and(could_show) && shows(next, before, 1) {
            bytes.truncate(start);
            return Some(());
        }
        if width == 2
            && bytes[first] != b' '
            && let [b' ', pairs @ ..] = row
        {
            // None of these can start the text column.
            let rest = take_spaced_pairs(scan::first(pairs, 3 * (WIDEST_ROW - 1)), Some(bytes[first]), bytes);
            row = &row[scan::offset_in(pairs, rest)..];
        }
        if is_swapped {
            bytes[start..start + digits / 2].reverse();
        } else if digits < width && gap > 2 {
            // A short last word is aligned to the right.
            return None;
        }
    }
    (after_space(row).trim_ascii_end().len() <= WIDEST_ROW + 2).then_some(())
}

/// Whether `column` is the text column for these bytes, with each `word` of them reversed.
/// Web pages collapse spaces, so they do not count.
fn shows(column: &[u8], bytes: &[u8], word: usize) -> bool {
    let matches = |column: &[u8]| {
        let mut shown = bytes.chunks(word).flat_map(|word| word.iter().rev()).filter(|&&byte| byte != b' ');
        let rest = shown.try_fold(column, |rest, &byte| {
            after_space(rest).strip_prefix(&[if byte.is_ascii_graphic() { byte } else { b'.' }])
        });
        rest.is_some_and(|rest| after_space(rest).is_empty())
    };
    matches(column)
        || matches!(column.trim_ascii_end(), [b'|' | b'>', inside @ .., b'|' | b'<'] if matches(inside))
}

fn character(cell: &[u8]) -> Option<u8> {
    match cell {
        [b' ', b' ', b' ', character] => Some(*character),
        [b' ', b' ', b'\\', b'0'] => Some(0),
        [b' ', b' ', b'\\', letter] => named_escape(*letter),
        [b' ', digits @ ..] if digits.len() == 3 => octal(digits)?.try_into().ok(),
        _ => None,
    }
}

fn octal(digits: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(digits).ok()?, 8).ok()
}
