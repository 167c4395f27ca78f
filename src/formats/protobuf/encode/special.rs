//! The messages whose JSON is not an object of their fields.

use prost::Message as _;

use super::Writer;
use crate::decode::values::TimeUnit;
use crate::formats::encoding::scalars::{self, Decimal, NANOS_A_SECOND};
use crate::formats::encoding::{EncodeError, EncodeResult, JsonValue};
use crate::schema::protobuf::{Message, Special};

impl Writer<'_> {
    pub(super) fn special(self, message: &Message, json: &JsonValue) -> EncodeResult<Vec<u8>> {
        match (message.special, json) {
            (Special::Wrapper, _) => self.one_field(message, 1, json),
            (Special::Value, _) => self.one_field(message, value_field(json), json),
            (Special::Any, JsonValue::Object(members)) if members.iter().any(|(name, _)| name == "@type") => {
                self.any(json)
            }
            // Values that the short form cannot hold are shown by their fields.
            (Special::No | Special::Any, _) | (_, JsonValue::Object(_)) => {
                self.fields(message, json.members()?.iter().collect())
            }
            (Special::Timestamp, _) => {
                let nanos = scalars::timestamp(json, TimeUnit::Nanos, true)?;
                seconds_and_nanos(json, nanos.div_euclid(NANOS_A_SECOND), nanos.rem_euclid(NANOS_A_SECOND))
            }
            (Special::Duration, _) => duration(json),
            (Special::FieldMask, _) => field_mask(json),
            (Special::Decimal { unscaled, scale }, _) => decimal(message, unscaled, scale, json),
        }
    }

    fn one_field(self, message: &Message, number: u32, json: &JsonValue) -> EncodeResult<Vec<u8>> {
        let position = message
            .position_of(number)
            .ok_or_else(|| EncodeError::new(format!("`{}` has no field {number}", message.name)))?;
        let mut out = Vec::new();
        self.field(&message.fields[position], json, &mut out)?;
        Ok(out)
    }

    fn any(self, json: &JsonValue) -> EncodeResult<Vec<u8>> {
        let (types, others): (Vec<_>, Vec<_>) = json.members()?.iter().partition(|(name, _)| name == "@type");
        let type_url = types[0].1.string("a type URL").map_err(|error| error.in_field("@type"))?;
        let type_name = type_url.rsplit('/').next().unwrap_or_default();
        let packed = self.file.any_named(type_name).map(|id| &self.file.pool.messages[id]);
        let value = match (packed, &others[..]) {
            (Some(message), _) if message.special == Special::No => self.fields(message, others)?,
            (Some(message), [(name, value)]) if name == "value" => {
                self.special(message, value).map_err(|error| error.in_field(name))?
            }
            (_, []) => Vec::new(),
            (Some(_), _) => {
                return Err(EncodeError::new(format!(
                    "an Any of `{type_name}` has just `@type` and `value`"
                )));
            }
            (None, _) => {
                return Err(EncodeError::new(format!("no loaded file defines the type `{type_name}`")));
            }
        };
        Ok(prost_types::Any { type_url: type_url.to_owned(), value }.encode_to_vec())
    }
}

/// The number of the field of `google.protobuf.Value` that holds this kind of JSON.
fn value_field(json: &JsonValue) -> u32 {
    match json {
        JsonValue::Null => 1,
        JsonValue::Number(_) => 2,
        JsonValue::String(_) => 3,
        JsonValue::Bool(_) => 4,
        JsonValue::Object(_) => 5,
        JsonValue::Array(_) => 6,
    }
}

/// A `Timestamp` and a `Duration` have the same fields.
fn seconds_and_nanos(json: &JsonValue, seconds: i128, nanos: i128) -> EncodeResult<Vec<u8>> {
    let seconds = seconds.try_into().map_err(|_| json.is_not("a time whose seconds fit 64 bits"))?;
    Ok(prost_types::Duration { seconds, nanos: nanos as i32 }.encode_to_vec())
}

fn duration(json: &JsonValue) -> EncodeResult<Vec<u8>> {
    const WANTED: &str = "a duration such as 1.5s";
    let seconds = json
        .string(WANTED)?
        .strip_suffix('s')
        .and_then(|number| Decimal::parse(&JsonValue::Number(number)).ok());
    let nanos = seconds
        .and_then(|seconds| i128::try_from(seconds.unscaled_at(9)?).ok())
        .ok_or_else(|| json.is_not(WANTED))?;
    seconds_and_nanos(json, nanos / NANOS_A_SECOND, nanos % NANOS_A_SECOND)
}

fn field_mask(json: &JsonValue) -> EncodeResult<Vec<u8>> {
    let snake_case = |path: &str| {
        let convert = |letter: char| {
            letter.is_ascii_uppercase().then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
        };
        path.chars().flat_map(convert).collect()
    };
    let paths =
        json.string("paths with commas between them")?.split_terminator(',').map(snake_case).collect();
    Ok(prost_types::FieldMask { paths }.encode_to_vec())
}

fn decimal(
    message: &Message,
    unscaled_at: usize,
    scale_at: usize,
    json: &JsonValue,
) -> EncodeResult<Vec<u8>> {
    let Decimal { unscaled, scale } = Decimal::parse(json)?;
    let mut out = Vec::new();
    for (position, field) in message.fields.iter().enumerate() {
        if position == unscaled_at {
            prost::encoding::bytes::encode(field.number, &unscaled.to_signed_bytes_be(), &mut out);
            continue;
        }
        // The third field is the precision, to which readers round: all the digits keep the value.
        let number = if position == scale_at { scale } else { scalars::precision(&unscaled) as i32 };
        if number != 0 {
            prost::encoding::int32::encode(field.number, &number, &mut out);
        }
    }
    Ok(out)
}
