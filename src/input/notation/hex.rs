//! Hex digits: run together, in groups, or in a bracketed list.

use super::{
    Literal, each_line, filled_lines, found, list, text_of, unquoted, whole_or_lines, without_ellipsis,
};
use crate::input::attempt::{Attempt, Confidence, Refusal};
use crate::input::source::Source;

/// Reads hex, and decides whether several lines are one message or many.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    let text = text_of(source)?.trim();
    if filled_lines(text).nth(1).is_none() || list::is_bracketed(text) {
        return whole_or_lines(source, literal);
    }
    let wrapped = if is_wrapped(text) { joined(source).ok() } else { None };
    let found = wrapped.map_or_else(|| each_line(source, literal).or_else(|_| joined(source)), Ok)?;
    Ok(found.at_most(Confidence::Guess))
}

/// Reads one message from each line.
pub fn read_lines<'a>(source: &Source<'a>) -> Attempt<'a> {
    let is_one_list = list::is_bracketed(text_of(source)?);
    Ok(each_line(source, literal)?.at_most(if is_one_list {
        Confidence::Unlikely
    } else {
        Confidence::Possible
    }))
}

/// Reads all lines as one message.
pub fn read_joined<'a>(source: &Source<'a>) -> Attempt<'a> {
    Ok(joined(source)?.at_most(Confidence::Possible))
}

fn joined<'a>(source: &Source<'a>) -> Attempt<'a> {
    Ok(found(vec![literal(text_of(source)?)?]))
}

/// Whether the lines look like one message broken at a fixed width.
fn is_wrapped(text: &str) -> bool {
    const USUAL_DIGITS: [usize; 5] = [32, 60, 64, 76, 80];
    let lines: Vec<&str> = filled_lines(unquoted(text)).map(str::trim).collect();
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
    let mut literal = groups(digits)?;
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

fn groups(text: &str) -> Result<Literal, Refusal<'_>> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ':' | '-' | '\\');
    // Base64 is one long group, which splitting would scan to its end.
    if let Some(at) = text.bytes().take(64).position(|byte| matches!(byte | 0x20, b'g'..=b'w' | b'y' | b'z'))
    {
        return Err(Refusal::new(&text[at..], "a hex digit"));
    }
    let mut bytes = Vec::new();
    let mut half: Option<(u8, &str)> = None;
    let (mut prefixed, mut only_pairs) = (false, true);
    for group in text.split(is_separator).filter(|group| !group.is_empty()) {
        // Only a line break may fall between the two digits of a byte.
        if let Some((_, odd)) = half.filter(|(_, odd)| odd.len() < 16) {
            return Err(Refusal::new(odd, "two hex digits for each byte"));
        }
        let digits = group.strip_prefix("0x").or_else(|| group.strip_prefix("0X")).unwrap_or(group);
        prefixed |= digits.len() < group.len();
        only_pairs &= digits.len() <= 2;
        if digits.len() == 1 && digits.len() < group.len() {
            half = Some((0, group));
        }
        for (at, digit) in digits.char_indices() {
            let value = digit.to_digit(16).ok_or_else(|| Refusal::new(&digits[at..], "a hex digit"))? as u8;
            match half.take() {
                Some((high, _)) => bytes.push(high << 4 | value),
                None => half = Some((value, group)),
            }
        }
    }
    if bytes.is_empty() {
        return Err(Refusal::new(text, "two hex digits for each byte"));
    }
    let confidence = confidence(text, bytes.len(), prefixed, only_pairs, half.is_some());
    Ok(Literal { bytes, confidence, cut: half.map(|_| "its last byte has only one hex digit".to_owned()) })
}

fn confidence(text: &str, length: usize, prefixed: bool, only_pairs: bool, odd: bool) -> Confidence {
    let has_letter = text.bytes().any(|byte| byte.is_ascii_alphabetic());
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    let is_padded = text.starts_with("00");
    let is_punctuated = text.contains([',', ':', '-']);
    let is_base64_zeros =
        text.starts_with("AAAAA") && (!has_digit || text.bytes().any(|byte| byte.is_ascii_lowercase()));
    if is_base64_zeros || text.starts_with('-') || (is_punctuated && !only_pairs && !prefixed) {
        // Or a negative number, a UUID, a date or a row of numbers.
        Confidence::Possible
    } else if odd {
        let is_cut = (is_padded && length >= 5) || (has_letter && length > 20) || (prefixed && length > 8);
        if is_cut { Confidence::Guess } else { Confidence::Unlikely }
    } else if prefixed || (length >= 4 && (is_padded || (has_letter && has_digit))) || length > 10 {
        Confidence::Sure
    } else {
        Confidence::Guess
    }
}
