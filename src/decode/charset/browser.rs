//! Conversion by the browser's `TextDecoder`.

use std::cell::Cell;

use encoding_rs::Encoding;
use web_sys::{TextDecodeOptions, TextDecoder, TextDecoderOptions};

thread_local! {
    /// Making a decoder takes longer than decoding a message with it.
    static LAST: Cell<Option<(&'static Encoding, TextDecoder)>> = const { Cell::new(None) };
}

fn decoder(charset: &'static Encoding, is_strict: bool) -> TextDecoder {
    let options = TextDecoderOptions::new();
    options.set_fatal(is_strict);
    _ = js_sys::Reflect::set(&options, &"ignoreBOM".into(), &true.into());
    TextDecoder::new_with_label_and_options(charset.name(), &options)
        .expect("browsers have every set of the standard")
}

pub fn decode(charset: &'static Encoding, bytes: &[u8]) -> Result<String, usize> {
    let kept = LAST.take().filter(|(last, _)| *last == charset);
    let strict = kept.map_or_else(|| decoder(charset, true), |(_, kept)| kept);
    let text = strict.decode_with_u8_array(bytes).map_err(|_| invalid_at(charset, bytes))?;
    LAST.set(Some((charset, strict)));
    Ok(text)
}

/// The decoder does not say where it failed, so the longest start that it takes is found by halving.
fn invalid_at(charset: &'static Encoding, bytes: &[u8]) -> usize {
    let unfinished = TextDecodeOptions::new();
    unfinished.set_stream(true);
    let (mut valid, mut invalid) = (0, bytes.len());
    while invalid - valid > 1 {
        let middle = valid.midpoint(invalid);
        let is_valid =
            decoder(charset, true).decode_with_u8_array_and_options(&bytes[..middle], &unfinished).is_ok();
        *(if is_valid { &mut valid } else { &mut invalid }) = middle;
    }
    valid
}

pub fn decode_lossily(charset: &'static Encoding, bytes: &[u8]) -> String {
    decoder(charset, false).decode_with_u8_array(bytes).unwrap_or_default()
}

pub fn encode(charset: &'static Encoding, text: &str) -> Result<Vec<u8>, char> {
    super::inverse::encode(charset, text)
}
