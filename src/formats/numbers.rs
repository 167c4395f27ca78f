//! Values of a fixed width, as Kafka's own serializers write them: big-endian.

use super::encoding::scalars::{self, signed, unsigned};
use super::encoding::{EncodeResult, JsonValue};
use super::format::{Encode, Evidence, Fit, Format, Payload};
use crate::decode::{Error, Result, Sink, plural, values};
use crate::protocol::Role;

/// Epoch milliseconds from 2001 to 2100.
pub const USUAL_MILLIS: std::ops::Range<i64> = 1_000_000_000_000..4_102_444_800_000;

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FixedWidth {
    Boolean,
    Int16,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Float,
    Double,
    Uuid,
}

impl FixedWidth {
    fn width(self) -> usize {
        match self {
            Self::Boolean => 1,
            Self::Int16 => 2,
            Self::Int32 | Self::Uint32 | Self::Float => 4,
            Self::Int64 | Self::Uint64 | Self::Double => 8,
            Self::Uuid => 16,
        }
    }

    /// The bytes as an unsigned and as a signed number.
    fn integers(bytes: &[u8]) -> (u64, i64) {
        let bits = bytes.iter().fold(0, |bits: u64, &byte| bits << 8 | u64::from(byte));
        let unused = 64_usize.saturating_sub(8 * bytes.len());
        (bits, (bits << unused) as i64 >> unused)
    }
}

/// People store floats near 1 and with few digits; as integers those bits would be enormous.
fn float_fit(magnitude: f64, digits: usize, max_digits: usize) -> Fit {
    match magnitude {
        1e-6..1e13 if digits + 3 <= max_digits => {
            Fit::new(Evidence::Strong, "is an everyday number with few digits")
        }
        1e-4..1e8 => Fit::new(Evidence::Plausible, "is a number of everyday size"),
        _ => Fit::new(Evidence::Possible, "would be a very large or very small number"),
    }
}

/// Whether it is spelled as words and codes are: letters of one case after the first, digits and dashes.
fn is_word(text: &[u8]) -> bool {
    let has = |case: fn(&u8) -> bool| text[1..].iter().any(case);
    text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
        && !(has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase))
}

fn significant_digits(number: impl zmij::Float) -> usize {
    let mut buffer = zmij::Buffer::new();
    let mantissa = buffer.format(number).split('e').next().unwrap_or_default();
    mantissa.trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count()
}

impl Format for FixedWidth {
    fn name(&self) -> &str {
        (*self).into()
    }

    fn title(&self) -> &str {
        match self {
            Self::Boolean => "Boolean",
            Self::Int16 => "Short (int16)",
            Self::Int32 => "Integer (int32)",
            Self::Int64 => "Long (int64)",
            Self::Uint32 => "Unsigned integer (uint32)",
            Self::Uint64 => "Unsigned long (uint64)",
            Self::Float => "Float",
            Self::Double => "Double",
            Self::Uuid => "UUID (16 bytes)",
        }
    }

    fn fit(&self, &Payload { bytes, .. }: &Payload) -> Fit {
        if bytes.len() != self.width() {
            return Fit::refused(match self.width() {
                1 => "needs exactly 1 byte",
                2 => "needs exactly 2 bytes",
                4 => "needs exactly 4 bytes",
                8 => "needs exactly 8 bytes",
                _ => "needs exactly 16 bytes",
            });
        }
        let (bits, signed) = Self::integers(bytes);
        let float = match self {
            Self::Boolean if bits < 2 => return Fit::new(Evidence::Plausible, "is one byte, 0 or 1"),
            Self::Boolean => return Fit::refused("is neither 0 nor 1"),
            Self::Uuid if matches!((bytes[6] >> 4, bytes[8] >> 6), (1..=8, 2)) => {
                return Fit::new(Evidence::Plausible, "has a UUID's version and variant bits");
            }
            Self::Uuid | Self::Uint32 | Self::Uint64 => {
                return Fit::new(Evidence::Possible, "has the right length");
            }
            Self::Int16 | Self::Int32 | Self::Int64 if matches!(bytes[0], 0 | 0xff) => {
                return Fit::new(Evidence::Likely, "has the right length, and starts as a small number does");
            }
            Self::Int16 | Self::Int32 | Self::Int64 => {
                return Fit::new(
                    Evidence::Weak,
                    if signed < 0 { "would be a large negative number" } else { "would be a large number" },
                );
            }
            Self::Float => {
                let value = f32::from_bits(bits as u32);
                float_fit(value.abs().into(), significant_digits(value), 9)
            }
            Self::Double => {
                float_fit(f64::from_bits(bits).abs(), significant_digits(f64::from_bits(bits)), 15)
            }
        };
        // Four printable characters often make an everyday float; eight hardly ever make a double with few digits.
        if *self == Self::Float && float.evidence >= Evidence::Plausible && crate::decode::is_printable(bytes)
        {
            let is_round = significant_digits(f32::from_bits(bits as u32)) <= 4;
            Fit {
                evidence: if is_word(bytes) && !is_round { Evidence::Plausible } else { Evidence::Likely },
                ..float
            }
        } else {
            float
        }
    }

    fn decode(&self, &Payload { bytes, .. }: &Payload, sink: &mut Sink) -> Result<usize> {
        let all = 0..bytes.len();
        if bytes.len() != self.width() {
            let cause = format!(
                "{} takes exactly {}, and this has {}",
                self.name(),
                plural(self.width(), "byte"),
                bytes.len()
            );
            return Err(Error::new(all, cause));
        }
        let (bits, signed) = Self::integers(bytes);
        match self {
            Self::Boolean if bits > 1 => {
                return Err(Error::new(all, format!("a boolean is 0 or 1, not {bits}")));
            }
            Self::Boolean => sink.bool(bits == 1, all),
            Self::Int16 | Self::Int32 | Self::Int64 => sink.int(signed, all),
            Self::Uint32 | Self::Uint64 => sink.uint(bits, all),
            Self::Float => sink.float(f32::from_bits(bits as u32), all),
            Self::Double => sink.float(f64::from_bits(bits), all),
            Self::Uuid => sink
                .scalar(Role::Value, all, |out| values::uuid(out, std::array::from_fn(|index| bytes[index]))),
        }
        sink.describe(self.name(), || match self {
            Self::Int64 if USUAL_MILLIS.contains(&signed) => {
                format!("big-endian; as a time, {}", values::millis_as_text(signed))
            }
            Self::Float | Self::Double => "IEEE 754, big-endian".into(),
            Self::Boolean | Self::Uuid => String::new(),
            _ => "big-endian".into(),
        });
        Ok(bytes.len())
    }

    fn encoder(&self) -> Option<&dyn Encode> {
        Some(self)
    }
}

impl Encode for FixedWidth {
    fn example(&self) -> &str {
        match self {
            Self::Boolean => "true",
            Self::Float | Self::Double => "21.5",
            Self::Uuid => "0f8fad5b-d9cb-469f-a165-70867728950e",
            _ => "104",
        }
    }

    fn encode(&self, text: &str, _: &Payload) -> EncodeResult<Vec<u8>> {
        let (word, bits) = (text.trim(), 8 * self.width() as u32);
        let json = JsonValue::parse(word).unwrap_or_else(|_| JsonValue::String(word.to_owned()));
        let integer = |range| Ok(scalars::integer(&json, range)?.to_be_bytes()[16 - self.width()..].to_vec());
        match self {
            Self::Boolean => Ok(vec![json.boolean()?.into()]),
            Self::Int16 | Self::Int32 | Self::Int64 => integer(signed(bits)),
            Self::Uint32 | Self::Uint64 => integer(unsigned(bits)),
            Self::Float => Ok(scalars::float(&json)?.to_be_bytes().into()),
            Self::Double => Ok(scalars::double(&json)?.to_be_bytes().into()),
            Self::Uuid => scalars::uuid(&JsonValue::String(word.trim_matches('"').to_owned())).map(Vec::from),
        }
    }
}
