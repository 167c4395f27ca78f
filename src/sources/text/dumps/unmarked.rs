//! Strings that may be text, base64 or hex: kafbat does not name its serde, and kafkactl sets no mark.

use std::borrow::Cow;

use super::DumpOutput;
use crate::decode::is_printable;
use crate::kafka::record::Header;
use crate::protocol::Severity;
use crate::sources::text::form_match::Confidence;
use crate::sources::text::notation::identifier::is_clearly_something;
use crate::sources::text::notation::{base64, hex};
use crate::sources::text::notes;

/// A tool that writes text and encoded bytes alike.
#[derive(Clone, Copy, PartialEq)]
pub enum Unmarked {
    /// Its Hex serde puts spaces between bytes, and its Base64 serde encodes text too.
    Kafbat,
    /// It uses base64 for whatever is not UTF-8, and hex on request.
    Kafkactl,
}

impl Unmarked {
    /// The bytes that `text` most likely stands for. If it could stand for others, that is reported.
    pub fn bytes<'a>(self, text: Cow<'a, [u8]>, out: &mut DumpOutput) -> Cow<'a, [u8]> {
        let Some((bytes, confidence)) = self.as_hex(&text).or_else(|| self.as_base64(&text)) else {
            return text;
        };
        // Nearly every word of four or eight letters is base64 too.
        let is_word = text.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        let advice = match self {
            Self::Kafbat => "kafbat does not say which serde it used. Its Hex serde leaves no doubt.",
            Self::Kafkactl => {
                "kafkactl prints binary data as base64, with no mark. `kcat -J` leaves no doubt."
            }
        };
        let is_decoded = confidence >= Confidence::Guess;
        if is_word && !is_decoded {
            out.printed_alike(
                Severity::Info,
                "Words were kept as text, though some are valid base64 too.",
                advice,
            );
            return text;
        }
        let reading = if is_decoded {
            "was decoded to bytes, but it could be text"
        } else {
            "was kept as text, but it could be base64"
        };
        let severity = if confidence == Confidence::Sure { Severity::Info } else { Severity::Warning };
        out.of_record.push(notes::printed_alike(
            severity,
            &format!("{} {reading}.", notes::quoted(&text)),
            advice,
        ));
        if is_decoded { bytes.into() } else { text }
    }

    /// The same for the value of each header.
    pub fn headers(self, headers: &mut [Header], out: &mut DumpOutput) {
        for value in headers.iter_mut().filter_map(|header| header.value.as_mut()) {
            if value.is_empty() {
                out.header_may_be("A header is shown as empty, but null is printed the same way.");
            }
            *value = self.bytes(std::mem::take(value), out);
        }
    }

    fn as_hex(self, text: &[u8]) -> Option<(Vec<u8>, Confidence)> {
        let is_shaped = match self {
            Self::Kafbat => text.get(2) == Some(&b' '),
            Self::Kafkactl => text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')),
        };
        let literal = hex::literal(str::from_utf8(text).ok().filter(|_| is_shaped)?).ok()?;
        let is_bytes = self == Self::Kafbat || is_clearly_something(text, &literal.bytes);
        (is_bytes && literal.cut.is_none()).then_some((literal.bytes, Confidence::Sure))
    }

    fn as_base64(self, text: &[u8]) -> Option<(Vec<u8>, Confidence)> {
        let (bytes, confidence) = base64::canonical(text)?;
        let is_marked = text.ends_with(b"=") || text.starts_with(b"AA") || text.len() > 24;
        // Unless it is told to, kafkactl encodes nothing that is UTF-8.
        if self == Self::Kafkactl && confidence < Confidence::Sure && str::from_utf8(&bytes).is_ok() {
            return None;
        }
        match is_printable(&bytes) {
            true => (self == Self::Kafbat && !bytes.is_empty()).then_some((bytes, confidence)),
            false if is_marked => Some((bytes, confidence)),
            false => Some((bytes, Confidence::Possible)),
        }
    }
}
