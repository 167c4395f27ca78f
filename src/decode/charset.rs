//! Text in the character sets of the Encoding Standard. <https://encoding.spec.whatwg.org>

use std::borrow::Cow;

use encoding_rs::{DecoderResult, EncoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::require_full_engine;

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
    if charset == UTF_8 {
        return str::from_utf8(bytes).map(str::to_owned).map_err(|error| error.valid_up_to());
    }
    require_full_engine();
    let mut decoder = charset.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        (_, read) => Err(read.saturating_sub(1)),
    }
}

/// The text, with U+FFFD for whatever is invalid.
pub fn decode_lossily<'a>(charset: &'static Encoding, bytes: &'a [u8]) -> Cow<'a, str> {
    if charset == UTF_8 {
        return String::from_utf8_lossy(bytes);
    }
    require_full_engine();
    charset.decode_without_bom_handling(bytes).0
}

/// The bytes of `text`, or the first character that the set lacks.
pub fn encode(charset: &'static Encoding, text: &str) -> Result<Vec<u8>, char> {
    require_full_engine();
    if charset == UTF_16LE || charset == UTF_16BE {
        // The standard reads UTF-16 and does not write it.
        let unit_bytes = if charset == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(unit_bytes).collect());
    }
    let mut encoder = charset.new_encoder();
    let longest = encoder.max_buffer_length_from_utf8_without_replacement(text.len());
    let mut bytes = Vec::with_capacity(longest.expect("the text is far shorter than memory"));
    match encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true).0 {
        EncoderResult::Unmappable(character) => Err(character),
        _ => Ok(bytes),
    }
}
