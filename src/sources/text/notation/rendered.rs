//! Bytes that were shown as Windows-1252 or Latin-1 characters, and then copied as text.

use crate::sources::text::attempt::{Attempt, Confidence, Found, Refusal};
use crate::sources::text::source::Source;

/// Reads each character as the byte that Windows-1252 shows it for.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    let text = source.as_text()?;
    if !source.chosen && (!source.has_controls || text.is_ascii()) {
        return Err(Refusal::new(text, "control characters among others beyond ASCII"));
    }
    let bytes = narrow(text).ok_or(Refusal::new(text, "only characters of Windows-1252"))?;
    let confidence = if looks_rendered(text) { Confidence::Guess } else { Confidence::Possible };
    Ok(Found::bytes(bytes, confidence))
}

/// One byte for each character, if all are in Latin-1 or Windows-1252.
pub fn narrow(text: &str) -> Option<Vec<u8>> {
    let high: [u8; 32] = std::array::from_fn(|at| 0x80 + at as u8);
    // In the page this calls the browser, and most text has no need of it.
    let shown =
        std::cell::LazyCell::new(|| crate::decode::charset::decode_lossily(encoding_rs::WINDOWS_1252, &high));
    let byte_of =
        |c: char| u8::try_from(c).ok().or_else(|| Some(high[shown.chars().position(|other| other == c)?]));
    text.chars().map(byte_of).collect()
}

/// Whether characters beyond ASCII cluster as binary data and mangled UTF-8 do, and words do not.
pub fn looks_rendered(text: &str) -> bool {
    let mut runs = text.split(|c: char| c.is_ascii()).filter(|run| run.len() > 3).take(1000);
    runs.any(|run| narrow(run).is_some_and(|bytes| bytes.len() > 3 || str::from_utf8(&bytes).is_ok()))
}
