//! Bytes that were shown as Windows-1252 or Latin-1 characters, and then copied as text.

use crate::sources::text::form_match::{Confidence, FormMatch, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::refusal::Refusal;

/// Reads each character as the byte that Windows-1252 shows it for.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = input.as_text()?;
    if !input.chosen && (!input.has_controls || text.is_ascii()) {
        return Err(Refusal::new(text, "control characters among others beyond ASCII"));
    }
    let bytes = narrow(text).ok_or(Refusal::new(text, "only characters of Windows-1252"))?;
    let confidence = if looks_rendered(text) { Confidence::Guess } else { Confidence::Possible };
    Ok(FormMatch::bytes(bytes, confidence))
}

/// One byte for each character, if all are in Latin-1 or Windows-1252.
pub fn narrow(text: &str) -> Option<Vec<u8>> {
    /// Windows-1252 from 0x80 to 0x9f. The rest is as in Latin-1.
    const DIFFERING: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let byte_of = |character: char| {
        let differing =
            || DIFFERING.chars().zip(0x80..).find(|&(known, _)| known == character).map(|(_, byte)| byte);
        u8::try_from(character).ok().or_else(differing)
    };
    text.chars().map(byte_of).collect()
}

/// Whether characters beyond ASCII cluster as binary data and mangled UTF-8 do, and words do not.
pub fn looks_rendered(text: &str) -> bool {
    let mut runs = text.split(|c: char| c.is_ascii()).filter(|run| run.len() > 3).take(1000);
    runs.any(|run| narrow(run).is_some_and(|bytes| bytes.len() > 3 || str::from_utf8(&bytes).is_ok()))
}
