//! Base64: standard or URL-safe, padded or not, wrapped or one message a line.

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Cut, FilledLines, Literal, each_line, found, unquoted, without_ellipsis};
use crate::decode::is_printable;
use crate::sources::text::form_match::{Confidence, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::contains;

const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_padding_mode(DecodePaddingMode::Indifferent)
    .with_decode_allow_trailing_bits(true);
static STANDARD_ENGINE: GeneralPurpose = GeneralPurpose::new(&STANDARD, LENIENT);
static URL_ENGINE: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, LENIENT);

/// What JSON, URLs and string literals make of base64's characters.
const DISGUISES: [(&str, &str); 8] = [
    ("\\/", "/"),
    ("\\u003d", "="),
    ("\\u002B", "+"),
    ("\\r", ""),
    ("\\n", ""),
    ("%3D", "="),
    ("%2B", "+"),
    ("%2F", "/"),
];

/// Decodes either alphabet, padded or not.
pub fn decode(text: &[u8]) -> Option<Vec<u8>> {
    STANDARD_ENGINE.decode(text).or_else(|_| URL_ENGINE.decode(text)).ok()
}

/// The bytes of standard, padded base64 as tools write it, and how much it looks like more than a word.
pub fn canonical(text: &[u8]) -> Option<(Vec<u8>, Confidence)> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(text).ok()?;
    let confidence = confidence(text, &bytes, false);
    Some((bytes, confidence))
}

/// Reads base64, and decides whether several lines are one message or many.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = input.as_text()?;
    match (input.first_line_length < text.len()).then(|| wrapping(text)).flatten() {
        Some(confidence) => Ok(read_joined(input).or_else(|_| read_lines(input))?.at_most(confidence)),
        None => read_lines(input),
    }
}

/// Reads one message from each line.
pub fn read_lines<'a>(input: &InputText<'a>) -> FormResult<'a> {
    each_line(input, literal)
}

/// Reads all lines as one message.
pub fn read_joined<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = unquoted(input.as_text()?);
    if !input.chosen && input.first_line_length >= text.len() {
        return Err(Refusal::new(text, "several lines"));
    }
    check_alphabet(text, char::is_whitespace)?;
    let joined: String = text.split_whitespace().collect();
    let literal = literal(&joined).map_err(|refusal| Refusal::new(text, refusal.expected))?;
    let is_broken_evenly =
        wrapping(text).is_some() || !text.contains(' ') && literal.confidence == Confidence::Sure;
    Ok(found(vec![literal]).at_most(if is_broken_evenly { Confidence::Sure } else { Confidence::Unlikely }))
}

/// How sure it is that the lines are one message, broken at a fixed width. `None` if they are not.
fn wrapping(text: &str) -> Option<Confidence> {
    /// A list of equal, unpadded messages is seldom longer or wider than this.
    const MOST_FULL_LINES: usize = 16;
    const NARROWEST_USUAL: usize = 60;
    let mut lines = FilledLines::new(unquoted(text)).map(str::trim);
    let first = lines.next()?;
    let (mut last, mut count, mut are_whole) = (first, 1, true);
    for line in lines {
        if last.len() != first.len() || last.ends_with('=') && line != "=" {
            return None;
        }
        are_whole &= last.len() % 4 != 1 && ends_cleanly(last.as_bytes());
        (last, count) = (line, count + 1);
    }
    if count == 1 || last.len() > first.len() || start_alike(text) {
        return None;
    }
    let is_ragged = last.len() < first.len() || last.ends_with('=');
    if is_ragged && (count > 2 || matches!(first.len(), 64 | 76) || !are_whole) {
        return Some(Confidence::Sure);
    }
    let is_likely = first.len() >= NARROWEST_USUAL
        || first.starts_with("AAAA") && !last.starts_with("AAAA")
        || count > MOST_FULL_LINES && (first.len().is_multiple_of(4) || !are_whole);
    (is_ragged || is_likely).then_some(Confidence::Guess)
}

/// Whether each line starts as the messages of one topic do: with one registry prefix, or with JSON's `{"`.
fn start_alike(text: &str) -> bool {
    let mut lines = FilledLines::new(unquoted(text)).map(str::trim);
    let first = lines.next().unwrap_or_default();
    let length = if first.starts_with("AA") { 6 } else { 3 };
    let start = first.get(..length).filter(|start| start.starts_with("AA") || *start == "eyJ");
    let is_filler = |line: &str| line.starts_with("AAAAAAAA");
    start.is_some() && !is_filler(first) && lines.all(|line| line.get(..length) == start && !is_filler(line))
}

/// Reads one run of base64.
pub fn literal(text: &str) -> Result<Literal, Refusal<'_>> {
    let text = unquoted(text);
    let data_url = text.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let text = data_url.map_or(text, |(_, data)| data);
    let (text, ellipsis) = without_ellipsis(text.strip_suffix('%').unwrap_or(text));
    let is_disguise = |c| matches!(c, '\\' | '%');
    // Decoding checks the alphabet too, but sets memory aside first.
    check_alphabet(&text[..text.floor_char_boundary(8)], is_disguise)?;
    if let Some(literal) = digits(text.as_bytes(), ellipsis.clone()) {
        return Ok(literal);
    }
    check_alphabet(text, is_disguise)?;
    let plain = DISGUISES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    digits(plain.as_bytes(), ellipsis)
        .ok_or(Refusal::new(text, "base64 in one alphabet, with padding only at its end"))
}

/// Reads nothing but base64's own characters.
fn digits(text: &[u8], cut: Option<Cut>) -> Option<Literal> {
    let is_padded = text.ends_with(b"=");
    let has_spare_digit = text.len() % 4 == 1 && text.last().is_some_and(|&last| is_digit(last.into()));
    let text = &text[..text.len() - usize::from(has_spare_digit)];
    let bytes = decode(text).filter(|bytes| !bytes.is_empty())?;
    let ends_inside_byte = has_spare_digit || !is_padded && !ends_cleanly(text);
    let cut = cut.or(ends_inside_byte.then(|| "its last base64 character is only part of a byte".into()));
    Some(Literal { confidence: confidence(text, &bytes, cut.is_some()), bytes, cut })
}

fn is_digit(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '-' | '_')
}

fn check_alphabet(text: &str, also: fn(char) -> bool) -> Result<(), Refusal<'_>> {
    let allowed = |c: char| is_digit(c) || c == '=' || also(c);
    text.find(|c| !allowed(c)).map_or(Ok(()), |at| Err(Refusal::new(&text[at..], "a base64 character")))
}

/// Whether the bits of the last character that belong to no byte are zero, as every encoder leaves them.
fn ends_cleanly(text: &[u8]) -> bool {
    let last = text.iter().rposition(|&byte| byte != b'=');
    last.is_none_or(|last| match last % 4 {
        1 => b"AQgw".contains(&text[last]),
        2 => b"AEIMQUYcgkosw048".contains(&text[last]),
        _ => true,
    })
}

/// Most words and identifiers are valid base64, so validity alone says little.
fn confidence(text: &[u8], bytes: &[u8], is_cut: bool) -> Confidence {
    let is_padded = text.ends_with(b"=") && text.len().is_multiple_of(4) && ends_cleanly(text);
    // `AAPL` is a word, though it starts as a zero byte does.
    let starts_with_zero =
        text.starts_with(b"AAA") || text.starts_with(b"AA") && !text.iter().all(u8::is_ascii_uppercase);
    let has_zeros = || (text.starts_with(b"AA") || text.len() >= 12) && contains(text, b"AAA");
    let holds_text =
        || is_printable(bytes) && (bytes.len() >= 6 || bytes.iter().all(u8::is_ascii_alphanumeric));
    let is_hex =
        text.iter().all(u8::is_ascii_hexdigit) && !text.starts_with(b"AA") && text.len().is_multiple_of(2);
    if is_hex && reads_as_words(text) {
        Confidence::Unlikely
    } else if text.len() >= 8 && (is_padded || has_zeros() || holds_text()) {
        Confidence::Sure
    } else if is_cut && text.len() < 40 || !is_padded && text.ends_with(b"=") {
        Confidence::Unlikely
    } else if is_padded || starts_with_zero && text.len() > 3 || holds_text() && text.len() >= 4 {
        Confidence::Guess
    } else if text.len() < 8 || reads_as_words(text) {
        Confidence::Possible
    } else if text.len() >= 40 && !is_cut {
        Confidence::Sure
    } else {
        Confidence::Guess
    }
}

/// Whether the text keeps to one case, or changes between cases and digits as seldom as names do.
fn reads_as_words(bytes: &[u8]) -> bool {
    if !bytes.iter().any(u8::is_ascii_uppercase) || !bytes.iter().any(u8::is_ascii_lowercase) {
        return true;
    }
    let starts_word = |pair: &&[u8]| match (pair[0], pair[1]) {
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z')
        | (b'A'..=b'Z', b'A'..=b'Z')
        | (b'0'..=b'9', b'0'..=b'9') => false,
        (_, next) => next.is_ascii_alphanumeric(),
    };
    let words = 1 + bytes.windows(2).filter(starts_word).count();
    bytes.len() * 2 >= words * 7
}
