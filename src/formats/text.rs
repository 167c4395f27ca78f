//! Text in the chosen character set.

use encoding_rs::{Encoding, UTF_8};

use super::encoding::{EncodeError, EncodeResult};
use super::format::{Encode, Evidence, Fit, Format, Payload};
use crate::decode::{Error, Result, Sink, charset, count_controls, is_printable, plural};
use crate::protocol::Role;

pub struct Text;

impl Format for Text {
    fn name(&self) -> &str {
        "string"
    }

    fn title(&self) -> &str {
        "Text"
    }

    fn fit(&self, payload: &Payload) -> Fit {
        let readable = if payload.charset == UTF_8 {
            simdutf8::basic::from_utf8(payload.bytes).ok().map(readability)
        } else {
            transcode(payload).ok().as_deref().map(readability)
        };
        readable.unwrap_or_else(|| Fit::refused(format!("not valid {}", payload.charset.name())))
    }

    fn decode(&self, payload: &Payload, sink: &mut Sink) -> Result<usize> {
        let all = 0..payload.bytes.len();
        if payload.charset == UTF_8 {
            sink.utf8(payload.bytes, all.clone())?;
        } else {
            sink.string(&transcode(payload)?, all.clone());
        }
        sink.describe("string", || format!("{} of {}", plural(all.end, "byte"), payload.charset.name()));
        Ok(all.end)
    }

    fn encoder(&self) -> Option<&dyn Encode> {
        Some(self)
    }
}

impl Encode for Text {
    fn example(&self) -> &str {
        "Any text"
    }

    fn has_charset(&self) -> bool {
        true
    }

    /// A character that the set lacks is refused, never replaced.
    fn encode(&self, text: &str, &Payload { charset, .. }: &Payload) -> EncodeResult<Vec<u8>> {
        charset::encode(charset, text).map_err(|character| {
            EncodeError::new(format!(
                "{} has no `{character}` (U+{:04X})",
                charset.name(),
                u32::from(character)
            ))
        })
    }

    fn text_of(&self, payload: &Payload, _: String) -> Option<String> {
        charset::decode(payload.charset, payload.bytes).ok().filter(|text| is_printable(text.as_bytes()))
    }
}

fn readability(text: &str) -> Fit {
    match count_controls(text.as_bytes()) {
        0 if text.starts_with(['{', '[', '<']) => {
            Fit::new(Evidence::Plausible, "is printable, but opens like JSON or XML")
        }
        0 => Fit::new(Evidence::Likely, "every character is printable"),
        controls if controls * 8 <= text.len() => {
            Fit::new(Evidence::Weak, "text with a few control characters")
        }
        _ => Fit::new(Evidence::Possible, "many of its characters are control characters"),
    }
}

/// Runs `read` on the payload as UTF-8. In any other character set, that is a buffer of its own.
pub fn in_utf8(
    payload: &Payload,
    charset: &'static Encoding,
    sink: &mut Sink,
    read: &dyn Fn(&[u8], &mut Sink) -> Result<usize>,
) -> Result<usize> {
    if charset == UTF_8 {
        return read(payload.bytes, sink);
    }
    let (text, length) = (transcode(&Payload { charset, ..*payload })?, payload.bytes.len());
    sink.detail("character set", Role::Text, 0..length, || charset.name().into());
    let used = sink.in_buffer("as UTF-8", text.as_bytes(), |sink| read(text.as_bytes(), sink))?;
    // Any text left over is counted as if it had the same length in the payload.
    Ok(length.saturating_sub(text.len() - used))
}

fn transcode(&Payload { bytes, charset, .. }: &Payload) -> Result<String> {
    let (charset, rest) = charset::announced(bytes, charset);
    charset::decode(charset, rest).map_err(|at| {
        Error::new(at..at + 1, format!("the text is not valid {}", charset.name()))
            .shifted(bytes.len() - rest.len())
    })
}
