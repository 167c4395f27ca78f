//! Text with backslash escapes: Python, C, Go, Ruby and JSON literals, and Kafka's `Bytes.toString`.

use super::{Grammar, Literal, each_line, filled_lines, found, rendered, text_of, without_ellipsis};
use crate::input::attempt::{Attempt, Confidence, Refusal};
use crate::input::json::Json;
use crate::input::source::{Source, has_controls};

/// Reads escapes. Where `\u00XX` stands for bytes, as in Avro's JSON, each character is one byte.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    read_with(source, literal)
}

/// Reads escapes, and takes every character beyond ASCII as UTF-8.
pub fn read_utf8<'a>(source: &Source<'a>) -> Attempt<'a> {
    read_with(source, |text| Ok(parse(text)?.literal))
}

fn read_with<'a>(source: &Source<'a>, grammar: Grammar) -> Attempt<'a> {
    let text = text_of(source)?;
    if !source.chosen && !text.contains('\\') && !text.contains("b'") && !text.contains("b\"") {
        return Err(Refusal::new(text, "a backslash escape"));
    }
    let first = filled_lines(text).next().unwrap_or_default().trim();
    let continues = first.ends_with(['\\', '+']) || (first.starts_with('(') && !first.ends_with(')'));
    if continues { Ok(found(vec![grammar(text)?])) } else { each_line(source, grammar) }
}

/// Reads one literal, quoted or not.
pub fn literal(text: &str) -> Result<Literal, Refusal<'_>> {
    let Parsed { mut literal, has_byte_escapes } = parse(text)?;
    let wide = str::from_utf8(&literal.bytes).ok().filter(|text| !has_byte_escapes && !text.is_ascii());
    if let Some(wide) = wide {
        let is_latin1 = wide.chars().all(|c| c <= '\u{ff}');
        let is_rendered = rendered::looks_rendered(wide);
        if let Some(narrow) = rendered::narrow(wide).filter(|_| is_latin1 || is_rendered) {
            literal.bytes = narrow;
            literal.confidence =
                literal.confidence.min(if is_rendered { Confidence::Sure } else { Confidence::Guess });
        }
    }
    Ok(literal)
}

struct Parsed {
    literal: Literal,
    /// Whether `\xHH` or octal escapes occur; characters beyond ASCII beside them are UTF-8.
    has_byte_escapes: bool,
}

fn parse(text: &str) -> Result<Parsed, Refusal<'_>> {
    let trimmed = text.trim();
    let mut out = Unescaped::default();
    let (is_bytes_literal, cut) = match quoted_parts(trimmed) {
        Some(Quoted { parts, is_bytes_literal, cut }) => {
            parts.iter().try_for_each(|part| out.append(part))?;
            (is_bytes_literal, cut)
        }
        None => {
            // A space at the end of `Bytes.toString` is a byte, so only indentation is dropped.
            let bare = if trimmed.starts_with('\\') { text.trim_start() } else { text };
            let inside =
                ['"', '\''].iter().find_map(|&quote| trimmed.strip_prefix(quote)?.strip_suffix(quote));
            let (bare, cut) = without_ellipsis(inside.unwrap_or(bare.trim_end_matches(['\r', '\n'])));
            out.append(bare)?;
            (false, cut)
        }
    };
    let is_document = trimmed.starts_with(['{', '[']) && Json::whole(trimmed.as_bytes()).is_some();
    let is_binary = has_controls(&out.bytes) && !has_controls(text.as_bytes());
    let confidence = if is_bytes_literal || (is_binary && !is_document) {
        Confidence::Sure
    } else if out.byte_escapes > 0 && (!is_document || trimmed.contains("\\x")) {
        Confidence::Guess
    } else {
        Confidence::Unlikely
    };
    let literal = Literal { bytes: out.bytes, confidence, cut };
    Ok(Parsed { literal, has_byte_escapes: out.byte_escapes > 0 || is_bytes_literal })
}

struct Quoted<'a> {
    parts: Vec<&'a str>,
    is_bytes_literal: bool,
    cut: Option<String>,
}

/// The insides of one quoted literal, or of several that follow each other.
fn quoted_parts(text: &str) -> Option<Quoted<'_>> {
    let mut rest = ["bytearray(", "bytes(", "[]byte(", "("]
        .iter()
        .find_map(|call| text.strip_prefix(call))
        .unwrap_or(text);
    let mut quoted = Quoted { parts: Vec::new(), is_bytes_literal: false, cut: None };
    loop {
        let unprefixed = rest.strip_prefix(['b', 'B', '$']);
        quoted.is_bytes_literal |= unprefixed.is_some();
        let (inside, after) = split_quoted(unprefixed.unwrap_or(rest))?;
        let Some(after) = after else {
            let (inside, ellipsis) = without_ellipsis(inside);
            quoted.parts.push(without_half_escape(inside));
            quoted.cut = ellipsis.or(Some("the closing quote is missing".to_owned()));
            return Some(quoted);
        };
        quoted.parts.push(inside);
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\\' | '+'));
        let (end, ellipsis) = without_ellipsis(rest.trim_end_matches([')', ',', ';']));
        if end.is_empty() {
            quoted.cut = ellipsis;
            return Some(quoted);
        }
    }
}

fn without_half_escape(text: &str) -> &str {
    let Some((kept, escape)) = text.rsplit_once('\\') else { return text };
    let is_half = escape.is_empty()
        || (escape.starts_with('x') && escape.len() < 3)
        || (escape.starts_with('u') && escape.len() < 5);
    if is_half && !kept.ends_with('\\') { kept } else { text }
}

/// The inside of the quotes that `text` starts with, and what follows them if they close.
pub fn split_quoted(text: &str) -> Option<(&str, Option<&str>)> {
    let quote = *text.as_bytes().first().filter(|byte| matches!(byte, b'"' | b'\''))?;
    let mut escaped = false;
    let close = text.bytes().skip(1).position(|byte| {
        let closes = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    Some(close.map_or((&text[1..], None), |at| (&text[1..=at], Some(&text[at + 2..]))))
}

/// The bytes of the inside of a literal, with characters as UTF-8.
pub fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut out = Unescaped::default();
    out.append(text).ok()?;
    Some(out.bytes)
}

/// The bytes behind Kafka's `Bytes.toString`, if the text has escapes and could have come from it.
pub fn kafka_bytes(text: &[u8]) -> Option<Vec<u8>> {
    let is_escape =
        |after: &[u8]| matches!(after, [b'x', b'0'..=b'9' | b'A'..=b'F', b'0'..=b'9' | b'A'..=b'F', ..]);
    let mut escapes = memchr::memchr_iter(b'\\', text).peekable();
    escapes.peek()?;
    let fits =
        escapes.all(|at| is_escape(&text[at + 1..])) && text.iter().all(|byte| (0x20..0x7f).contains(byte));
    unescape(str::from_utf8(text).ok().filter(|_| fits)?)
}

/// The byte that a backslash and one letter stand for.
pub fn named_escape(letter: u8) -> Option<u8> {
    Some(match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        b'e' => 0x1b,
        b'\\' | b'\'' | b'"' | b'/' | b'?' | b'#' => letter,
        _ => return None,
    })
}

#[derive(Default)]
struct Unescaped {
    bytes: Vec<u8>,
    byte_escapes: usize,
}

impl Unescaped {
    fn append<'a>(&mut self, mut text: &'a str) -> Result<(), Refusal<'a>> {
        while let Some(at) = text.find('\\') {
            self.bytes.extend_from_slice(&text.as_bytes()[..at]);
            let refusal = Refusal::new(&text[at..], "an escape such as \\x00, \\000, \\u0000 or \\n");
            text = self.escape(&text[at + 1..]).ok_or(refusal)?;
        }
        self.bytes.extend_from_slice(text.as_bytes());
        Ok(())
    }

    /// Reads what follows a backslash, and returns the text after it.
    fn escape<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (byte, rest) = match *text.as_bytes().first()? {
            b'x' => (number(text.get(1..3)?, 16)?, &text[3..]),
            b'0'..=b'7' => {
                let digits = text.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
                (number(&text[..digits], 8)?, &text[digits..])
            }
            b'u' | b'U' => {
                let (character, length) = unicode_escape(text.as_bytes())?;
                self.bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                return text.get(length..);
            }
            b'\n' | b'\r' => return Some(text.trim_start_matches(['\r', '\n'])),
            letter => {
                self.bytes.push(named_escape(letter)?);
                return Some(&text[1..]);
            }
        };
        self.bytes.push(u8::try_from(byte).ok()?);
        self.byte_escapes += 1;
        Some(rest)
    }
}

fn number(digits: impl AsRef<[u8]>, radix: u32) -> Option<u32> {
    let digit = |byte: &u8| char::from(*byte).to_digit(radix);
    digits.as_ref().iter().try_fold(0u32, |sum, byte| sum.checked_mul(radix)?.checked_add(digit(byte)?))
}

/// The character that starts with the `u` or `U` of an escape, and the length of its text.
pub fn unicode_escape(text: &[u8]) -> Option<(char, usize)> {
    let (code, length) = match text {
        [b'U', ..] => (number(text.get(1..9)?, 16)?, 9),
        [b'u', b'{', rest @ ..] => {
            let digits = rest.iter().take(7).position(|&byte| byte == b'}')?;
            (number(&rest[..digits], 16)?, digits + 3)
        }
        _ => (number(text.get(1..5)?, 16)?, 5),
    };
    let low = || text.get(5..11)?.strip_prefix(b"\\u").and_then(|digits| number(digits, 16));
    if (0xd800..0xdc00).contains(&code)
        && let Some(low @ 0xdc00..0xe000) = low()
    {
        return Some((char::from_u32(0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00))?, 11));
    }
    Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), length))
}
