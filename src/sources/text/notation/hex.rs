//! Hex digits: run together, in groups, or in a bracketed list.

use super::{FilledLines, Literal, each_line, found, list, unquoted, whole_or_lines, without_ellipsis};
use crate::sources::text::form_match::{Confidence, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{after_space, hex_pair, take_hex_pairs, take_spaced_pairs};

const PAIRS: &str = "two hex digits for each byte";
/// Only a line break may fall between the two digits of a byte, and no line is shorter than this.
const SHORTEST_LINE: usize = 16;

/// Reads hex, and decides whether several lines are one message or many.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = input.as_text()?.trim();
    if FilledLines::of(input)?.nth(1).is_none() || list::is_bracketed(text) {
        return whole_or_lines(input, literal);
    }
    let wrapped = if is_wrapped(text) { joined(input).ok() } else { None };
    let found = wrapped.map_or_else(|| each_line(input, literal).or_else(|_| joined(input)), Ok)?;
    Ok(found.at_most(Confidence::Guess))
}

/// Reads one message from each line.
pub fn read_lines<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let is_one_list = list::is_bracketed(input.as_text()?);
    Ok(each_line(input, literal)?.at_most(if is_one_list {
        Confidence::Unlikely
    } else {
        Confidence::Possible
    }))
}

/// Reads all lines as one message.
pub fn read_joined<'a>(input: &InputText<'a>) -> FormResult<'a> {
    Ok(joined(input)?.at_most(Confidence::Possible))
}

fn joined<'a>(input: &InputText<'a>) -> FormResult<'a> {
    Ok(found(vec![literal(input.as_text()?)?]))
}

/// Whether the lines look like one message broken at a fixed width.
fn is_wrapped(text: &str) -> bool {
    const USUAL_DIGITS: [usize; 5] = [32, 60, 64, 76, 80];
    let lines: Vec<&str> = FilledLines::new(unquoted(text)).map(str::trim).collect();
    let [first, middle @ .., last] = lines.as_slice() else { return false };
    if first.ends_with([',', '\\', ':', '-']) {
        return true;
    }
    // Messages of one topic start alike, with the magic byte and the schema id or with `{"`.
    let starts_like_first = |line: &&str| line.get(..6) == first.get(..6);
    let is_filler = |line: &&str| line.bytes().all(|byte| matches!(byte, b'0' | b' '));
    let is_uniform = first.get(..2) == first.get(2..4) && !first.starts_with("00");
    if lines.iter().all(starts_like_first) && !lines.iter().any(is_filler) && !is_uniform {
        return false;
    }
    let digits = first.bytes().filter(u8::is_ascii_hexdigit).count();
    let is_usual = USUAL_DIGITS.contains(&digits) || (digits == 16 && first.contains(' '));
    let is_ragged_block = last.len() < first.len() && digits >= 16 && !middle.is_empty();
    middle.iter().all(|line| line.len() == first.len())
        && last.len() <= first.len()
        && (is_usual || is_ragged_block || digits % 2 == 1)
}

/// Reads one run or list of hex digits.
pub fn literal(text: &str) -> Result<Literal, Refusal<'_>> {
    let text = unquoted(text);
    if list::is_bracketed(text) {
        return list::hex(text);
    }
    let (text, ellipsis) = without_ellipsis(text.strip_suffix('%').unwrap_or(text));
    let (digits, marked) = without_marker(text);
    let mut literal = groups(digits.as_bytes())?;
    if marked && literal.confidence >= Confidence::Possible {
        literal.confidence = Confidence::Sure;
    }
    literal.cut = ellipsis.or(literal.cut);
    Ok(literal)
}

/// Drops SQL's `x'…'` and the single `\x` of PostgreSQL's bytea.
fn without_marker(text: &str) -> (&str, bool) {
    let sql = text.strip_prefix(['x', 'X']).and_then(|rest| rest.strip_prefix('\'')?.strip_suffix('\''));
    let bytea = || text.strip_prefix("\\x").filter(|digits| digits.len() % 2 == 0);
    sql.or_else(bytea).map_or((text, false), |digits| (digits, true))
}

/// What the groups of digits have been like so far.
#[derive(Default)]
struct Groups<'a> {
    bytes: Vec<u8>,
    /// A digit that waits for its second, and the group that it ends.
    half: Option<(u8, &'a [u8])>,
    is_prefixed: bool,
    is_punctuated: bool,
    has_long_group: bool,
}

fn groups(text: &[u8]) -> Result<Literal, Refusal<'_>> {
    let (mut groups, mut rest) = (Groups::default(), text);
    loop {
        rest = match after_space(rest) {
            [] => break,
            [mark @ (b',' | b':' | b'-' | b'\\'), rest @ ..] => {
                groups.is_punctuated |= *mark != b'\\';
                rest
            }
            pairs @ [high, low, b' ', ..] if groups.half.is_none() && hex_pair(*high, *low).is_some() => {
                take_spaced_pairs(pairs, None, &mut groups.bytes)
            }
            group => groups.take(group)?,
        };
    }
    if groups.bytes.is_empty() {
        return Err(Refusal::new(text, PAIRS));
    }
    let cut = groups.half.map(|_| "its last byte has only one hex digit".into());
    Ok(Literal { confidence: groups.confidence(text), bytes: groups.bytes, cut })
}

impl<'a> Groups<'a> {
    /// Reads the group that `text` starts with, and gives what follows it.
    #[inline(always)]
    fn take(&mut self, text: &'a [u8]) -> Result<&'a [u8], Refusal<'a>> {
        let (digits, is_prefixed) = match text {
            [b'0', b'x' | b'X', digits @ ..] => (digits, true),
            _ => (text, false),
        };
        let mut rest = digits;
        if let Some((high, odd)) = self.half.take() {
            let byte = rest.split_off_first().and_then(|&low| hex_pair(high, low));
            self.bytes.push(byte.ok_or(Refusal::new(digits, "a hex digit"))?);
            if odd.len() < SHORTEST_LINE {
                return Err(Refusal::new(odd, PAIRS));
            }
        }
        rest = take_hex_pairs(rest, &mut self.bytes);
        if let [last, after @ ..] = rest
            && let Some(value) = hex_pair(b'0', *last)
        {
            match is_prefixed && rest.len() == digits.len() {
                true => self.bytes.push(value),
                false => self.half = Some((*last, &text[..text.len() - after.len()])),
            }
            rest = after;
        }
        self.is_prefixed |= is_prefixed;
        self.has_long_group |= digits.len() - rest.len() > 2;
        if rest.len() == text.len() || rest.first().is_some_and(u8::is_ascii_alphabetic) {
            return Err(Refusal::new(rest, "a hex digit"));
        }
        Ok(rest)
    }

    fn confidence(&self, text: &[u8]) -> Confidence {
        let has = |is: fn(&u8) -> bool| text.iter().any(is);
        let (length, is_padded) = (self.bytes.len(), text.starts_with(b"00"));
        let is_base64_zeros =
            text.starts_with(b"AAAAA") && (!has(u8::is_ascii_digit) || has(u8::is_ascii_lowercase));
        let is_other_number =
            (self.is_punctuated || text.contains(&b'\t')) && self.has_long_group && !self.is_prefixed;
        let is_mixed = || has(u8::is_ascii_alphabetic) && has(u8::is_ascii_digit);
        if is_base64_zeros || text.starts_with(b"-") || is_other_number {
            // Or a negative number, a UUID, a date or a row of numbers.
            Confidence::Possible
        } else if self.half.is_some() {
            let is_cut = (is_padded && length >= 5)
                || (self.is_prefixed && length > 8)
                || (length > 20 && has(u8::is_ascii_alphabetic));
            if is_cut { Confidence::Guess } else { Confidence::Unlikely }
        } else if self.is_prefixed || length > 10 || (length >= 4 && (is_padded || is_mixed())) {
            Confidence::Sure
        } else {
            Confidence::Guess
        }
    }
}
