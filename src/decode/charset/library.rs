//! Conversion by `encoding_rs`.

use encoding_rs::{DecoderResult, EncoderResult, Encoding};

pub fn decode(charset: &'static Encoding, bytes: &[u8]) -> Result<String, usize> {
    let mut decoder = charset.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        (_, read) => Err(read.saturating_sub(1)),
    }
}

pub fn decode_lossily(charset: &'static Encoding, bytes: &[u8]) -> String {
    charset.decode_without_bom_handling(bytes).0.into_owned()
}

pub fn encode(charset: &'static Encoding, text: &str) -> Result<Vec<u8>, char> {
    let mut encoder = charset.new_encoder();
    let longest = encoder.max_buffer_length_from_utf8_without_replacement(text.len());
    let mut bytes = Vec::with_capacity(longest.expect("the text is far shorter than memory"));
    match encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true).0 {
        EncoderResult::Unmappable(character) => Err(character),
        _ => Ok(bytes),
    }
}
