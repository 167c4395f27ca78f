//! Text in the chosen character set.

use encoding_rs::{Encoding, UTF_8};
use wide::u8x16;

use super::encoding::{EncodeError, EncodeResult};
use super::{Encode, Evidence, Fit, Format, Payload};
use crate::decode::{Error, Result, Sink, charset, plural};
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

/// Whether bytes are UTF-8 with no control characters but tabs and line ends.
pub fn is_printable(bytes: &[u8]) -> bool {
    !has_controls(bytes) && simdutf8::basic::from_utf8(bytes).is_ok()
}

/// Whether there is a control character other than a tab or a line ending.
#[inline(never)]
pub fn has_controls(bytes: &[u8]) -> bool {
    let (blocks, rest) = bytes.as_chunks();
    for &block in blocks {
        let lanes = u8x16::from_array(block);
        let is = |byte| lanes.simd_eq(u8x16::splat(byte));
        let is_low = lanes.min(u8x16::splat(0x1f)).simd_eq(lanes);
        if (is_low & !(is(b'\t') | is(b'\n') | is(b'\r')) | is(0x7f)).any() {
            return true;
        }
    }
    rest.iter().any(|&byte| is_control(byte))
}

#[inline(always)]
fn is_control(byte: u8) -> bool {
    (byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r')) || byte == 0x7f
}

fn count_controls(bytes: &[u8]) -> usize {
    if has_controls(bytes) { bytes.iter().filter(|&&byte| is_control(byte)).count() } else { 0 }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_is_judged_alike_in_a_block_and_after_one() {
        for byte in 0..=u8::MAX {
            let expected = byte.is_ascii_control() && !b"\t\n\r".contains(&byte);
            assert_eq!([has_controls(&[byte; 16]), has_controls(&[byte])], [expected; 2], "{byte}");
        }
    }
}
