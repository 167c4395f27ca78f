//! Text in the character sets of the Encoding Standard. <https://encoding.spec.whatwg.org>
//!
//! The page's engine has the browser convert it, because the library's tables would be a seventh of its download.
//! Node's converters depart from the standard, so the JavaScript API carries the library, as the command line does.

#[cfg(feature = "worker")]
mod browser;
#[cfg(any(feature = "worker", test))]
mod inverse;
#[cfg(not(feature = "worker"))]
mod library;

use std::borrow::Cow;

#[cfg(feature = "worker")]
use browser as converter;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
#[cfg(not(feature = "worker"))]
use library as converter;

/// The character set with this label. Fails, with a sentence, if there is none.
pub fn named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!("There is no character set `{label}`. Try utf-8, utf-16le, windows-1252 or shift_jis.")
    })
}

/// The character set that a byte order mark announces, or else `usual`, and the bytes after any such mark.
pub fn announced<'a>(bytes: &'a [u8], usual: &'static Encoding) -> (&'static Encoding, &'a [u8]) {
    Encoding::for_bom(bytes).map_or((usual, bytes), |(charset, length)| (charset, &bytes[length..]))
}

/// The text, or the position of the byte at which it proves invalid.
pub fn decode(charset: &'static Encoding, bytes: &[u8]) -> Result<String, usize> {
    converter::decode(charset, bytes)
}

/// The text, with U+FFFD for whatever is invalid.
pub fn decode_lossily<'a>(charset: &'static Encoding, bytes: &'a [u8]) -> Cow<'a, str> {
    if charset == UTF_8 {
        String::from_utf8_lossy(bytes)
    } else {
        converter::decode_lossily(charset, bytes).into()
    }
}

/// The bytes of `text`, or the first character that the set lacks.
pub fn encode(charset: &'static Encoding, text: &str) -> Result<Vec<u8>, char> {
    if charset == UTF_8 {
        return Ok(text.into());
    }
    if charset == UTF_16LE || charset == UTF_16BE {
        // The standard reads UTF-16 and does not write it.
        let unit_bytes = if charset == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(unit_bytes).collect());
    }
    converter::encode(charset, text)
}
