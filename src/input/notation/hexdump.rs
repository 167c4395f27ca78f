//! Rows that start with an offset: hexdump, xxd, od, Wireshark, tcpdump and Netty.

use super::escapes::named_escape;
use super::{Literal, filled_lines, found, list, text_of};
use crate::decode::limits;
use crate::input::attempt::{Attempt, Confidence, Found, Refusal};
use crate::input::notes;
use crate::input::source::{Source, offset_in};

/// Lines of titles and rulers that may stand above the first row.
const HEADING_LINES: usize = 6;
/// xxd's widest row.
const WIDEST_ROW: usize = 256;

/// How the cells of a row spell bytes.
#[derive(Clone, Copy, PartialEq)]
enum Cells {
    /// Groups of this many hex digits, in byte order.
    Hex(usize),
    /// Little-endian words of this many hex digits.
    HexWords(usize),
    /// `od -b`.
    Octal,
    /// Plain `od`: little-endian words of six octal digits.
    OctalWords,
    /// `od -t u1` and `od -t d1`.
    Decimal,
    /// `od -c`: a character or an escape in each four columns.
    Characters,
}

/// A line that starts with an offset.
#[derive(Clone, Copy)]
struct Line<'a> {
    offset: &'a str,
    has_colon: bool,
    cells: &'a str,
}

struct Row<'a> {
    offset: &'a str,
    bytes: Vec<u8>,
    /// Whether a `*` line follows: the row repeats up to the next offset.
    repeats: bool,
}

/// Reads one dump, or several whose offsets each start again from zero.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    let text = from_first_row(source)?;
    let spellings = candidates(text);
    let found = read_as(text, &spellings)?;
    // Only its text column tells `xxd -e` from `xxd -g4`, and a column of dots tells nothing.
    Ok(if spellings[0] == Cells::Hex(8) { found.at_most(Confidence::Guess) } else { found })
}

/// Reads each group as a little-endian word.
pub fn read_swapped<'a>(source: &Source<'a>) -> Attempt<'a> {
    let text = from_first_row(source)?;
    let words = candidates(text).into_iter().filter(|cells| matches!(cells, Cells::HexWords(_)));
    let found = read_as(text, &words.collect::<Vec<_>>())?;
    Ok(if found.confidence == Confidence::Sure {
        found.at_most(Confidence::Possible)
    } else {
        found.at_most(Confidence::Unlikely)
    })
}

fn from_first_row<'a>(source: &Source<'a>) -> Result<&'a str, Refusal<'a>> {
    let text = text_of(source)?;
    let is_row = |line: &&str| split_offset(line).is_some_and(|line| !line.cells.trim().is_empty());
    let first = filled_lines(text).take(HEADING_LINES + 1).find(is_row);
    let first = first.ok_or(Refusal::new(text, "rows that start with an offset"))?;
    Ok(&text[offset_in(text.as_bytes(), first.as_bytes())..])
}

/// Takes the first spelling under which the offsets agree with the rows, or else the first that reads.
fn read_as<'a>(text: &'a str, spellings: &[Cells]) -> Attempt<'a> {
    let mut best = Err(Refusal::new(text, "an offset and a row of bytes"));
    for (index, &cells) in spellings.iter().enumerate() {
        let reading = rows(text, cells).map(|rows| {
            let radixes = radixes(&rows, cells);
            let agreeing = radixes.into_iter().find(|&radix| offsets_agree(&rows, radix, cells));
            (rows, agreeing.unwrap_or(radixes[0]), agreeing.is_some())
        });
        let agrees = matches!(reading, Ok((.., true)));
        if agrees || index == 0 || (best.is_err() && reading.is_ok()) {
            best = reading;
        }
        if agrees {
            break;
        }
    }
    let (rows, radix, agrees) = best?;
    let confidence = confidence(text.lines().next().unwrap_or_default(), &rows, agrees);
    let mut room = limits::MAX_PASTE_BYTES;
    let dumps = rows.chunk_by(|_, next| !is_zero(next.offset));
    match dumps.map(|rows| assemble(rows, radix, confidence, &mut room)).collect() {
        Some(literals) => Ok(found(literals)),
        None => Ok(Found::nothing(notes::expands_too_far(), confidence)),
    }
}

fn is_zero(offset: &str) -> bool {
    offset.bytes().all(|digit| digit == b'0')
}

fn split_offset(line: &str) -> Option<Line<'_>> {
    let line = line.trim_start().trim_start_matches('|');
    let line = line.strip_prefix("0x").filter(|rest| rest.contains(':')).unwrap_or(line);
    let (offset, rest) = line.split_at(line.bytes().take(17).take_while(u8::is_ascii_hexdigit).count());
    let cells = rest.strip_prefix([':', '|']).unwrap_or(rest);
    let is_offset =
        (4..=16).contains(&offset.len()) && (cells.is_empty() || cells.starts_with(char::is_whitespace));
    is_offset.then_some(Line { offset, has_colon: rest.starts_with(':'), cells })
}

/// The spellings that the first row allows, likeliest first.
fn candidates(text: &str) -> Vec<Cells> {
    let Some(line) = text.lines().next().and_then(split_offset) else { return Vec::new() };
    let width = line.cells.split_whitespace().next().map_or(0, str::len);
    let is_od = matches!(line.offset.len(), 6 | 7) && !line.has_colon;
    let mut found = Vec::new();
    // In four-column cells, two digits are a decimal number.
    let is_wide = is_od
        && line.cells.starts_with("  ")
        && !line.cells.starts_with("   ")
        && line.cells.get(4..5) == Some(" ")
        && line.cells.get(7..8) != Some(" ");
    match width {
        // Digits alone could also be characters, but text seldom starts with zeros.
        1 if is_od && line.cells.starts_with("   0   0") => found.push(Cells::Decimal),
        2 if is_wide => found.push(Cells::Decimal),
        2 => found.push(Cells::Hex(2)),
        3 if is_od => found.push(Cells::Octal),
        6 if is_od => found.push(Cells::OctalWords),
        4 | 8 | 16 if is_od => found.push(Cells::HexWords(width)),
        _ if width.is_multiple_of(2) && (line.has_colon || width != line.offset.len()) => {
            found.extend([Cells::Hex(width), Cells::HexWords(width)]);
        }
        _ => {}
    }
    if is_od {
        found.extend([Cells::Characters, Cells::Decimal]);
    }
    found
}

fn rows(text: &str, cells: Cells) -> Result<Vec<Row<'_>>, Refusal<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    for line in filled_lines(text).filter(|line| !line.trim_start().starts_with("+-")) {
        if let ("*", Some(last)) = (line.trim(), rows.last_mut()) {
            last.repeats = true;
            continue;
        }
        let refusal = Refusal::new(line, "an offset and a row of bytes");
        let line = split_offset(line).ok_or(refusal)?;
        let bytes = match cells {
            _ if line.cells.trim().is_empty() && cells != Cells::Characters => Some(Vec::new()),
            Cells::Hex(width) => hex_row(line.cells, width, false),
            Cells::HexWords(width) => hex_row(line.cells, width, true),
            Cells::Characters => character_row(line.cells),
            _ => number_row(line.cells, cells),
        };
        rows.push(Row { offset: line.offset, bytes: bytes.ok_or(refusal)?, repeats: false });
    }
    Ok(rows)
}

/// Reads hex cells up to the text column, which may itself look like hex.
fn hex_row(row: &str, width: usize, swapped: bool) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16);
    let mut rest = row;
    while bytes.len() < WIDEST_ROW {
        let next = rest.trim_start();
        let cell = next.split(char::is_whitespace).next().unwrap_or_default();
        if !bytes.is_empty() && (next.is_empty() || shows(next, bytes.iter())) {
            return Some(bytes);
        }
        let start = bytes.len();
        bytes.resize(start + cell.len().min(width) / 2, 0);
        if cell.is_empty() || hex::decode_to_slice(cell, &mut bytes[start..]).is_err() {
            bytes.truncate(start);
            // `xxd -e` looks like xxd, and only its text column tells that the words are reversed.
            let reversed = bytes.chunks(width / 2).flat_map(|word| word.iter().rev());
            let is_other_order = !swapped && width > 2 && shows(next, reversed);
            let is_text_column = rest.len() - next.len() > 1 || next.starts_with(['|', '>']);
            return (start > 0 && is_text_column && !is_other_order).then_some(bytes);
        }
        if swapped {
            bytes[start..].reverse();
        } else if cell.len() < width && rest.len() - next.len() > 2 {
            // A short last word is aligned to the right.
            return None;
        }
        rest = &next[cell.len()..];
    }
    rest.trim().chars().nth(WIDEST_ROW).is_none().then_some(bytes)
}

/// Whether `column` is the text column for these bytes. Web pages collapse spaces, so they do not count.
fn shows<'a>(column: &str, bytes: impl Iterator<Item = &'a u8> + Clone) -> bool {
    let matches = |column: &str| {
        let shown = bytes.clone().filter(|&&byte| byte != b' ');
        let shown = shown.map(|&byte| if byte.is_ascii_graphic() { char::from(byte) } else { '.' });
        column.chars().filter(|c| !c.is_whitespace()).eq(shown)
    };
    let column = column.trim_end();
    matches(column)
        || column.strip_prefix(['|', '>']).and_then(|rest| rest.strip_suffix(['|', '<'])).is_some_and(matches)
}

fn number_row(row: &str, cells: Cells) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16);
    for cell in row.split_whitespace().take_while(|cell| !cell.starts_with('>')) {
        match (cells, cell.len()) {
            (Cells::Octal, 3) => bytes.push(u8::from_str_radix(cell, 8).ok()?),
            (Cells::OctalWords, 6) => bytes.extend(u16::from_str_radix(cell, 8).ok()?.to_le_bytes()),
            (Cells::Decimal, _) => bytes.push(list::byte_of(cell.parse().ok()?)?),
            _ => return None,
        }
    }
    Some(bytes)
}

fn character_row(row: &str) -> Option<Vec<u8>> {
    let cell = |cell: &[u8]| match cell {
        [b' ', b' ', b' ', character] => Some(*character),
        [b' ', b' ', b'\\', b'0'] => Some(0),
        [b' ', b' ', b'\\', letter] => named_escape(*letter),
        [b' ', digits @ ..] if digits.len() == 3 => u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok(),
        _ => None,
    };
    row.as_bytes().chunks(4).map(cell).collect()
}

/// od counts in octal unless told otherwise; everything else counts in hex.
fn radixes(rows: &[Row], cells: Cells) -> [u32; 3] {
    let is_od = rows.first().is_some_and(|row| row.offset.len() == 7) && cells != Cells::HexWords(4);
    if is_od { [8, 16, 10] } else { [16, 8, 10] }
}

/// How many bytes lie between the offsets of two rows.
fn distance(row: &Row, next: &Row, radix: u32) -> Option<u64> {
    let offset = |row: &Row| u64::from_str_radix(row.offset, radix).ok();
    offset(next)?.checked_sub(offset(row)?)
}

fn offsets_agree(rows: &[Row], radix: u32, cells: Cells) -> bool {
    let padding = match cells {
        Cells::HexWords(width) => width as u64 / 2 - 1,
        Cells::OctalWords => 1,
        // hexdump pads its last row with blanks, which are also how it shows spaces.
        Cells::Characters => 15,
        _ => 0,
    };
    rows.array_windows().filter(|[_, next]| !is_zero(next.offset)).all(|[row, next]| {
        let length = row.bytes.len() as u64;
        distance(row, next, radix).is_some_and(|distance| match (row.repeats, next.bytes.is_empty()) {
            (true, at_end) => length > 0 && distance > length && (at_end || distance % length == 0),
            (false, true) => distance <= length && distance + padding >= length,
            (false, false) => distance == length,
        })
    })
}

fn confidence(first_line: &str, rows: &[Row], offsets_agree: bool) -> Confidence {
    let Some(line) = split_offset(first_line) else { return Confidence::Unlikely };
    let is_laid_out = line.has_colon || line.cells.starts_with("  ") || line.offset.len() == 7;
    let has_text_column = !line.cells.chars().all(|c| c.is_ascii_hexdigit() || c.is_whitespace());
    let starts_at_zero = is_zero(line.offset);
    let counts_up = rows.get(1).is_some_and(|row| !is_zero(row.offset));
    if (counts_up && offsets_agree) || (starts_at_zero && (is_laid_out || has_text_column)) {
        Confidence::Sure
    } else if starts_at_zero {
        Confidence::Possible
    } else if line.offset.starts_with("00") && has_text_column && rows[0].bytes.len() >= 8 {
        Confidence::Guess
    } else {
        Confidence::Unlikely
    }
}

/// Joins the rows of one dump, or gives `None` if `*` lines would take more than `room` bytes.
fn assemble(rows: &[Row], radix: u32, confidence: Confidence, room: &mut usize) -> Option<Literal> {
    let mut literal = Literal::new(Vec::new(), confidence);
    for (index, row) in rows.iter().enumerate() {
        let Some(next) = rows.get(index + 1) else {
            literal.bytes.extend_from_slice(&row.bytes);
            literal.cut = row.repeats.then(|| "no offset follows its last * line".to_owned());
            break;
        };
        let length = distance(row, next, radix).map(|length| usize::try_from(length).unwrap_or(usize::MAX));
        let fits = |&length: &usize| {
            row.repeats || length == row.bytes.len() || (length < row.bytes.len() && next.bytes.is_empty())
        };
        let Some(length) = length.filter(fits) else {
            literal.bytes.extend_from_slice(&row.bytes);
            literal.cut =
                Some(format!("the row at offset {} does not lead to offset {}", row.offset, next.offset));
            break;
        };
        *room = room.checked_sub(length)?;
        literal.bytes.extend(row.bytes.iter().cycle().take(length));
    }
    Some(literal)
}
