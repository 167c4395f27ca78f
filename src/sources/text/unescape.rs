//! Backslash escapes, as C, Python, Go, Ruby, JSON and Kafka write them.

use std::borrow::Cow;

use super::refusal::Refusal;
use super::scan::hex_pair;
use crate::decode::json_text;

/// The bytes of a literal's inside, with characters as UTF-8. An escape that means nothing stays as it is.
#[inline]
pub fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    Unescaped::default().of(text)
}

/// The same for Python's `str`, in which `\xa0` is a character.
pub fn unescape_characters(text: &[u8]) -> Cow<'_, [u8]> {
    Unescaped { has_only_characters: true, ..Unescaped::default() }.of(text)
}

/// The bytes behind Kafka's `Bytes.toString`, if the text has escapes and could have come from it.
pub fn kafka_bytes(text: &[u8]) -> Option<Cow<'_, [u8]>> {
    let is_shown = |byte: u8| (b' '..=b'~').contains(&byte);
    let is_escape = |at: usize| match text[at + 1..] {
        [b'x', high @ ..b'a', low @ ..b'a', ..] => {
            hex_pair(high, low).is_some_and(|byte| !is_shown(byte) || byte == b'\\')
        }
        _ => false,
    };
    memchr::memchr(b'\\', text)?;
    let fits =
        text.iter().enumerate().all(|(at, &byte)| if byte == b'\\' { is_escape(at) } else { is_shown(byte) });
    fits.then(|| unescape(text))
}

/// The position of the quote that closes the one which `text` starts with.
pub fn closing_quote(text: &[u8]) -> Option<usize> {
    let (&quote, inside) = text.split_first()?;
    Some(1 + memchr::memchr_iter(quote, inside).find(|&at| !ends_in_backslash(&inside[..at]))?)
}

/// Whether the last backslash would escape whatever came next.
pub fn ends_in_backslash(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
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

/// The bytes of the literals read so far.
#[derive(Default)]
pub struct Unescaped {
    pub bytes: Vec<u8>,
    /// How many `\xHH` and octal escapes they had.
    pub byte_escapes: usize,
    has_only_characters: bool,
}

impl Unescaped {
    fn of(mut self, mut text: &[u8]) -> Cow<'_, [u8]> {
        if memchr::memchr(b'\\', text).is_none() {
            return text.into();
        }
        while let Err(refusal) = self.append(text) {
            self.bytes.push(b'\\');
            text = &refusal.at[1..];
        }
        self.bytes.into()
    }

    /// Adds the inside of one literal.
    pub fn append<'a>(&mut self, mut text: &'a [u8]) -> Result<(), Refusal<'a>> {
        self.bytes.reserve(text.len());
        loop {
            text = match text {
                [] => return Ok(()),
                [b'\\', rest @ ..] => self
                    .escape(rest)
                    .ok_or(Refusal::new(text, "an escape such as \\x00, \\000, \\u0000 or \\n"))?,
                _ => {
                    let (run, rest) = text.split_at(memchr::memchr(b'\\', text).unwrap_or(text.len()));
                    json_text::append(&mut self.bytes, run);
                    rest
                }
            };
        }
    }

    /// Reads what follows a backslash, and returns the text after it.
    #[inline(always)]
    fn escape<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (byte, length) = match *text {
            [b'x', high, low, ..] => (self.numbered(hex_pair(high, low)?), 3),
            // By far the commonest escape of binary data in JSON.
            [b'u', b'0', b'0', high @ ..b'8', low, ..] => (hex_pair(high, low)?, 5),
            [b'0'..=b'7', ..] => {
                let digits = text.iter().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
                (self.numbered(number(&text[..digits], 8)?.try_into().ok()?), digits)
            }
            [b'u' | b'U', ..] => {
                let (character, length) = unicode_escape(text)?;
                character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| self.bytes.push(byte));
                return text.get(length..);
            }
            [b'\n' | b'\r', ..] => {
                return Some(&text[text.iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count()..]);
            }
            _ => (named_escape(*text.first()?)?, 1),
        };
        self.bytes.push(byte);
        Some(&text[length..])
    }

    /// Counts a byte that was given by its number, and gives the last byte to append for it.
    #[inline(always)]
    fn numbered(&mut self, byte: u8) -> u8 {
        self.byte_escapes += 1;
        if !self.has_only_characters || byte.is_ascii() {
            return byte;
        }
        self.bytes.push(0xc0 | byte >> 6);
        byte & 0xbf
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let digit = |byte: &u8| char::from(*byte).to_digit(radix);
    digits.iter().try_fold(0u32, |sum, byte| sum.checked_mul(radix)?.checked_add(digit(byte)?))
}

/// The character that starts with the `u` or `U` of an escape, and the length of its text.
fn unicode_escape(text: &[u8]) -> Option<(char, usize)> {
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
