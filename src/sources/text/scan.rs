//! Searching and splitting bytes. `str`'s own searches are slower, and are compiled anew wherever they are used.

pub(crate) use crate::decode::has_controls;
use crate::decode::json_text;

/// Up to this length, preparing a search for several bytes costs more than it saves.
const SHORT: usize = 512;
const NOT_A_DIGIT: u8 = 0xff;

/// The value of each hex digit.
static HEX_DIGITS: [u8; 256] = {
    let (mut values, mut byte) = ([NOT_A_DIGIT; 256], 0);
    while byte < values.len() {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// The byte that two hex digits spell.
#[inline(always)]
pub fn hex_pair(high: u8, low: u8) -> Option<u8> {
    let (high, low) = (HEX_DIGITS[usize::from(high)], HEX_DIGITS[usize::from(low)]);
    (high | low != NOT_A_DIGIT).then_some(high << 4 | low)
}

/// Appends the bytes that the pairs of hex digits at the start spell, and gives what follows them.
#[inline(always)]
pub fn take_hex_pairs<'a>(mut text: &'a [u8], bytes: &mut Vec<u8>) -> &'a [u8] {
    while let [high, low, rest @ ..] = text
        && let Some(byte) = hex_pair(*high, *low)
    {
        bytes.push(byte);
        text = rest;
    }
    text
}

/// The same for pairs that are each followed by one space, up to one that starts with `stop`.
pub fn take_spaced_pairs<'a>(text: &'a [u8], stop: Option<u8>, bytes: &mut Vec<u8>) -> &'a [u8] {
    let (mut run, mut rest) = ([0; 32], text);
    loop {
        let mut length = 0;
        for (slot, &[high, low, space]) in run.iter_mut().zip(rest.as_chunks().0) {
            let Some(byte) = hex_pair(high, low).filter(|_| space == b' ' && Some(high) != stop) else {
                break;
            };
            (*slot, length) = (byte, length + 1);
        }
        json_text::append(bytes, &run[..length]);
        rest = &rest[3 * length..];
        if length < run.len() {
            return rest;
        }
    }
}

/// The decimal integer at the start, and what follows it.
pub fn leading_integer(bytes: &[u8]) -> Option<(i64, &[u8])> {
    let unsigned = bytes.strip_prefix(b"-").unwrap_or(bytes);
    let (mut size, mut rest) = (0_u64, unsigned);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        (size, rest) = (size.wrapping_mul(10).wrapping_add((digit - b'0').into()), after);
    }
    let number = match unsigned.len() - rest.len() {
        // More digits than these may have overflowed.
        0 | 20.. => None,
        _ if unsigned.len() < bytes.len() => 0_i64.checked_sub_unsigned(size),
        _ => size.try_into().ok(),
    };
    Some((number?, rest))
}

/// The decimal integer, if `bytes` hold nothing else. pandas writes it as `5.0` if its column has gaps.
pub fn integer(bytes: &[u8]) -> Option<i64> {
    leading_integer(bytes).filter(|(_, rest)| matches!(rest, [] | [b'.', b'0'])).map(|(number, _)| number)
}

/// A byte from its signed or unsigned value.
pub fn byte_of(number: i64) -> Option<u8> {
    (-128..=255).contains(&number).then_some(number as u8)
}

/// At most the first `length` bytes.
pub fn first(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[..bytes.len().min(length)]
}

/// Where `part` starts in `whole`; the end, if it is no slice of it.
pub fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr()).min(whole.len())
}

/// Where `part`, which is not empty, first occurs.
pub fn find(bytes: &[u8], part: &[u8]) -> Option<usize> {
    match *part {
        [only] => memchr::memchr(only, bytes),
        [first, second, ..] if bytes.len() <= SHORT => memchr::memchr_iter(first, bytes)
            .find(|&at| bytes.get(at + 1) == Some(&second) && bytes[at..].starts_with(part)),
        _ => memchr::memmem::find(bytes, part),
    }
}

/// Whether `part` occurs in `bytes`.
pub fn contains(bytes: &[u8], part: &[u8]) -> bool {
    find(bytes, part).is_some()
}

/// What comes before and after the first `separator`.
pub fn split_once<'a>(bytes: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = find(bytes, separator)?;
    Some((&bytes[..at], &bytes[at + separator.len()..]))
}

/// What comes before and after the last `separator`.
pub fn rsplit_once<'a>(bytes: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at =
        memchr::memrchr_iter(*separator.first()?, bytes).find(|&at| bytes[at..].starts_with(separator))?;
    Some((&bytes[..at], &bytes[at + separator.len()..]))
}

/// The length of the first line, with its ending.
#[inline(always)]
pub fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1)
}

/// The first line without its ending, and what follows it.
pub fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = bytes.split_at(line_length(bytes));
    (without_line_ending(line), rest)
}

/// Each line without its ending.
pub fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let line;
        (line, rest) = (!rest.is_empty()).then(|| split_line(rest))?;
        Some(line)
    })
}

/// Drops one final LF or CRLF.
#[inline(always)]
pub fn without_line_ending(bytes: &[u8]) -> &[u8] {
    match bytes {
        [line @ .., b'\r', b'\n'] | [line @ .., b'\n'] | line => line,
    }
}

/// Drops the blank lines after the last line that holds something.
pub fn without_blank_end(bytes: &[u8]) -> &[u8] {
    let filled = bytes.trim_ascii_end().len();
    &bytes[..filled + line_length(&bytes[filled..])]
}

/// Drops leading spaces and tabs, and never goes on to the next line.
#[inline(always)]
pub fn unindented(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
}

/// Drops leading white space, with the no-break spaces that web pages add.
#[inline(always)]
pub fn after_space(bytes: &[u8]) -> &[u8] {
    let bytes = bytes.trim_ascii_start();
    if bytes.first().is_some_and(|first| !first.is_ascii()) { after_wide_space(bytes) } else { bytes }
}

#[cold]
fn after_wide_space(mut bytes: &[u8]) -> &[u8] {
    let first_character = |bytes| first(bytes, 4).utf8_chunks().next()?.valid().chars().next();
    while let Some(space) = first_character(bytes).filter(|character| character.is_whitespace()) {
        bytes = &bytes[space.len_utf8()..];
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_read_as_the_standard_library_reads_them() {
        let edges = ["", "-", "007", "9223372036854775807", "9223372036854775808", "-9223372036854775808"];
        for text in edges.into_iter().chain(["-9223372036854775809", "99999999999999999999", "1.5"]) {
            assert_eq!(integer(text.as_bytes()), text.parse().ok(), "{text}");
        }
    }
}
