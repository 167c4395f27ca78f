//! Numbers, decimals, times and UUIDs from the text that `decode::values` writes. Nothing is rounded to fit.

use std::{ops::RangeInclusive, str::FromStr};

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use num_bigint::BigInt;

use super::error::{EncodeError, EncodeResult};
use super::json::JsonValue;
use crate::decode::limits::{MAX_DECIMAL_BYTES, MAX_DECIMAL_SCALE};
use crate::decode::plural;
use crate::decode::values::TimeUnit;
use crate::kafka::layers::{Layer, Unwrapped};
use crate::schema::Meaning;

/// Nanoseconds in a second.
pub const NANOS_A_SECOND: i128 = 1_000_000_000;
const NANOS_A_DAY: i128 = 86_400 * NANOS_A_SECOND;

/// The values of a signed integer of `bits` bits.
pub fn signed(bits: u32) -> RangeInclusive<i128> {
    -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
}

/// The values of an unsigned integer of `bits` bits.
pub fn unsigned(bits: u32) -> RangeInclusive<i128> {
    0..=(1 << bits) - 1
}

/// A whole number in `range`. `1e3` and `1000.0` are whole numbers too.
#[inline(never)]
pub fn integer(json: &JsonValue, range: RangeInclusive<i128>) -> EncodeResult<i128> {
    let exact = || i128::try_from(Decimal::parse(json).ok()?.unscaled_at(0)?).ok();
    let number = json.digits("a whole number")?.parse().ok().or_else(exact);
    number
        .filter(|number| range.contains(number))
        .ok_or_else(|| json.is_not(&format!("a whole number from {} to {}", range.start(), range.end())))
}

/// An integer in `range`, given as itself or as the date or time that it stands for.
pub fn meant_integer(json: &JsonValue, meaning: Meaning, range: RangeInclusive<i128>) -> EncodeResult<i128> {
    let count = match (meaning, json) {
        (_, JsonValue::String(text)) if text.parse::<i128>().is_ok() => return integer(json, range),
        (Meaning::Date, JsonValue::String(_)) => date(json)?,
        (Meaning::Time(unit), JsonValue::String(_)) => time_of_day(json, unit)?,
        (Meaning::Timestamp(unit), JsonValue::String(_)) => timestamp(json, unit, true)?,
        (Meaning::LocalTimestamp(unit), JsonValue::String(_)) => timestamp(json, unit, false)?,
        _ => return integer(json, range),
    };
    Some(count)
        .filter(|count| range.contains(count))
        .ok_or_else(|| json.is_not("a time within the type's range"))
}

/// A 32-bit float, or `NaN`, `Infinity` or `-Infinity`.
pub fn float(json: &JsonValue) -> EncodeResult<f32> {
    floating(json, "a number that fits a float")
}

/// A 64-bit float, or `NaN`, `Infinity` or `-Infinity`.
pub fn double(json: &JsonValue) -> EncodeResult<f64> {
    floating(json, "a number that fits a double")
}

/// A number that is too large parses as infinity and one that is too small as zero, which the user did not ask for.
fn floating<F: FromStr + Into<f64> + Copy>(json: &JsonValue, wanted: &str) -> EncodeResult<F> {
    let text = json.digits("a number")?;
    let is_meant = |&number: &F| match number.into() {
        0.0 => !text.bytes().take_while(|byte| byte | 0x20 != b'e').any(|byte| matches!(byte, b'1'..=b'9')),
        number => number.is_finite() || matches!(text, "NaN" | "Infinity" | "-Infinity"),
    };
    text.parse().ok().filter(is_meant).ok_or_else(|| json.is_not(wanted))
}

/// A UUID, with or without hyphens.
pub fn uuid(json: &JsonValue) -> EncodeResult<[u8; 16]> {
    const WANTED: &str = "a UUID of 32 hex digits";
    uuid::Uuid::try_parse(json.string(WANTED)?).map(uuid::Uuid::into_bytes).map_err(|_| json.is_not(WANTED))
}

/// Bytes written as `0x` and hex.
pub fn hex_bytes(json: &JsonValue) -> EncodeResult<Vec<u8>> {
    const WANTED: &str = "bytes as 0x and pairs of hex digits";
    json.string(WANTED)?
        .strip_prefix("0x")
        .and_then(|digits| hex::decode(digits).ok())
        .ok_or_else(|| json.is_not(WANTED))
}

/// Bytes in base64, in either alphabet and with or without padding.
pub fn base64_bytes(json: &JsonValue) -> EncodeResult<Vec<u8>> {
    const WANTED: &str = "bytes in base64";
    let Unwrapped { content, rest } = Layer::Base64.unwrap(json.string(WANTED)?.as_bytes());
    rest.map(|_| content).map_err(|_| json.is_not(WANTED))
}

/// A decimal number: `unscaled` divided by ten `scale` times.
pub struct Decimal {
    pub unscaled: BigInt,
    pub scale: i32,
}

impl Decimal {
    /// Reads `-580.62` or `5.8e2`, from a number or a string. The scale is the one that was written.
    pub fn parse(json: &JsonValue) -> EncodeResult<Self> {
        const WANTED: &str = "a decimal number";
        let text = json.digits(WANTED)?;
        if text.len() > 3 * MAX_DECIMAL_BYTES {
            return Err(EncodeError::new(format!(
                "the number is longer than the limit of {MAX_DECIMAL_BYTES} bytes"
            )));
        }
        Self::from_text(text).ok_or_else(|| json.is_not(WANTED))
    }

    fn from_text(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scale = (fraction.len() as i32).checked_sub(exponent.parse().ok()?)?;
        let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole).bytes().chain(fraction.bytes());
        let is_valid =
            scale.unsigned_abs() <= MAX_DECIMAL_SCALE && { digits }.all(|byte| byte.is_ascii_digit());
        is_valid.then(|| format!("{whole}{fraction}").parse().ok())?.map(|unscaled| Self { unscaled, scale })
    }

    /// The unscaled number at another scale, unless that would drop digits.
    pub fn unscaled_at(self, scale: i32) -> Option<BigInt> {
        let places = scale.abs_diff(self.scale);
        let factor = (places <= 2 * MAX_DECIMAL_SCALE).then(|| BigInt::from(10).pow(places))?;
        if scale >= self.scale {
            return Some(self.unscaled * factor);
        }
        (&self.unscaled % &factor == BigInt::ZERO).then(|| self.unscaled / factor)
    }
}

/// The digits of an unscaled number, as a decimal's precision counts them.
pub fn precision(unscaled: &BigInt) -> usize {
    unscaled.magnitude().to_string().len()
}

/// Days since 1970, from `2026-04-09`.
fn date(json: &JsonValue) -> EncodeResult<i128> {
    const WANTED: &str = "a date such as 2026-04-09";
    let parsed = since_epoch(json.string(WANTED)?).filter(|moment| !moment.has_time);
    parsed.map(|moment| moment.nanos / NANOS_A_DAY).ok_or_else(|| json.is_not(WANTED))
}

/// Units since midnight, from `07:05:03.120`.
fn time_of_day(json: &JsonValue, unit: TimeUnit) -> EncodeResult<i128> {
    const WANTED: &str = "a time such as 07:05:03.120";
    let text = json.string(WANTED)?;
    let is_plain = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b':' | b'.'));
    let time: Time = text
        .parse()
        .ok()
        .filter(|_| is_plain && !has_leap_second(text))
        .ok_or_else(|| json.is_not(WANTED))?;
    in_unit(time.duration_since(Time::midnight()).as_nanos(), unit)
}

/// Units since 1970, from `2026-04-09T07:05:03.120Z`. An instant needs a zone, and a local time must have none.
pub fn timestamp(json: &JsonValue, unit: TimeUnit, is_utc: bool) -> EncodeResult<i128> {
    let wanted = match is_utc {
        true => "a time with Z or an offset, such as 2026-04-09T07:05:03Z",
        false => "a time with no zone, such as 2026-04-09T07:05:03",
    };
    let moment = since_epoch(json.string(wanted)?).filter(|moment| moment.has_offset == is_utc);
    in_unit(moment.ok_or_else(|| json.is_not(wanted))?.nanos, unit)
}

fn in_unit(nanos: i128, unit: TimeUnit) -> EncodeResult<i128> {
    let per_unit = NANOS_A_SECOND / i128::from(unit.per_second());
    if nanos % per_unit != 0 {
        return Err(EncodeError::new(format!(
            "the type keeps {} of a second",
            plural(unit as u32, "decimal")
        )));
    }
    Ok(nanos / per_unit)
}

/// The library reads second 60 as second 59.
fn has_leap_second(text: &str) -> bool {
    text.as_bytes().array_windows().any(|three| three == b":60")
}

struct Moment {
    nanos: i128,
    has_time: bool,
    has_offset: bool,
}

/// The calendar repeats every 400 years, which extends the library's range to any year.
fn since_epoch(text: &str) -> Option<Moment> {
    const DAYS_IN_400_YEARS: i128 = 146_097;
    let (year, rest) = text.split_at(1 + text.get(1..)?.find('-')?);
    let years =
        year.parse::<i64>().ok().filter(|years| year.len() >= 4 && years.unsigned_abs() < 1 << 40)? - 2000;
    let near = format!("{}{rest}", 2000 + years.rem_euclid(400));
    let pieces = Pieces::parse(&near).ok().filter(|_| !has_leap_second(text))?;
    let local = DateTime::from_parts(pieces.date(), pieces.time().unwrap_or_default());
    let offset = pieces.to_numeric_offset();
    let nanos = local.duration_since(Date::constant(1970, 1, 1).into()).as_nanos()
        - i128::from(offset.map_or(0, |offset| offset.seconds())) * NANOS_A_SECOND
        + i128::from(years.div_euclid(400)) * DAYS_IN_400_YEARS * NANOS_A_DAY;
    Some(Moment { nanos, has_time: pieces.time().is_some(), has_offset: offset.is_some() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn string(text: &str) -> JsonValue<'static> {
        JsonValue::String(text.to_owned())
    }

    #[test]
    fn extreme_times_read_as_java_time_prints_them() {
        let millis = |text| timestamp(&string(text), TimeUnit::Millis, true);
        assert_eq!(millis("+292278994-08-17T07:12:55.807Z"), Ok(i64::MAX.into()));
        assert_eq!(millis("-292275055-05-16T16:47:04.192Z"), Ok(i64::MIN.into()));
        assert_eq!(millis("1970-01-01T01:00:00+01:00"), Ok(0));
        assert_eq!(date(&string("0001-01-01")), Ok(-719_162));
    }

    #[test]
    fn nothing_is_rounded_or_guessed() {
        assert!(timestamp(&string("2026-04-09T07:05:03.1201Z"), TimeUnit::Millis, true).is_err());
        assert!(timestamp(&string("2026-04-09T07:05:03"), TimeUnit::Millis, true).is_err());
        assert!(timestamp(&string("2026-04-09T07:05:03Z"), TimeUnit::Millis, false).is_err());
        assert!(date(&string("2026-02-29")).is_err());
        assert!(integer(&JsonValue::Number("1.5"), signed(32)).is_err());
        assert!(integer(&JsonValue::Number("2147483648"), signed(32)).is_err());
        assert!(integer(&JsonValue::Number("1e999999999"), signed(64)).is_err());
        assert!(float(&JsonValue::Number("1e39")).is_err());
        assert!(float(&JsonValue::Number("1e-60")).is_err());
        assert_eq!(float(&JsonValue::Number("0.0e5")), Ok(0.0));
        assert!(timestamp(&string("2016-12-31T23:59:60Z"), TimeUnit::Millis, true).is_err());
        assert!(time_of_day(&string("23:59:60"), TimeUnit::Millis).is_err());
        assert_eq!(integer(&JsonValue::Number("1.5e3"), signed(32)), Ok(1500));
    }
}
