//! Numbers that stand for something else: times, dates, decimals and UUIDs, as JSON strings.

use jiff::{Timestamp, tz::Offset};
use num_bigint::BigInt;

use super::json_text::{self, Digits, Start, Token, put};
use super::limits::{MAX_DECIMAL_BYTES, MAX_DECIMAL_SCALE};

const SECONDS_A_DAY: i64 = 86_400;

/// The unit that a time is counted in. Its number is the fraction digits shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    Seconds = 0,
    Millis = 3,
    Micros = 6,
    Nanos = 9,
}

impl TimeUnit {
    /// How many make a second.
    pub fn per_second(self) -> i64 {
        10_i64.pow(self as u32)
    }

    /// Whole seconds, and what is left in this unit.
    #[inline]
    fn split(self, count: i64) -> (i64, u32) {
        // Dividing by a constant is much cheaper than dividing by `per_second()`.
        let split = |per_second: i64| (count.div_euclid(per_second), count.rem_euclid(per_second) as u32);
        match self {
            Self::Seconds => split(1),
            Self::Millis => split(1_000),
            Self::Micros => split(1_000_000),
            Self::Nanos => split(1_000_000_000),
        }
    }
}

/// Appends days since 1970 as `"2026-04-09"`.
pub fn date(out: &mut Vec<u8>, days: i64) {
    out.push(b'"');
    calendar_day(out, days);
    out.push(b'"');
}

/// Appends a time of day as `"07:05:03.120"`, or the bare number if it is outside a day.
pub fn time_of_day(out: &mut Vec<u8>, count: i64, unit: TimeUnit) {
    let (seconds, fraction) = unit.split(count);
    if !(0..SECONDS_A_DAY).contains(&seconds) {
        return json_text::int(out, count);
    }
    out.push(b'"');
    put(out, (clock(seconds as u32), self::fraction(fraction, unit), b"\""));
}

/// Appends a time since 1970 as `"2026-04-09T07:05:03.120Z"`; without the `Z` unless `is_utc`.
#[inline]
pub fn timestamp(out: &mut Vec<u8>, count: i64, unit: TimeUnit, is_utc: bool) {
    let (seconds, fraction) = unit.split(count);
    timestamp_from_parts(out, seconds, fraction, unit, is_utc);
}

/// Like [`timestamp`], from whole seconds and a fraction counted in `unit`.
pub fn timestamp_from_parts(out: &mut Vec<u8>, seconds: i64, fraction: u32, unit: TimeUnit, is_utc: bool) {
    out.push(b'"');
    calendar_day(out, seconds.div_euclid(SECONDS_A_DAY));
    let time = (b"T", clock(seconds.rem_euclid(SECONDS_A_DAY) as u32), self::fraction(fraction, unit));
    put(out, (time, Start(b"Z", is_utc.into()), b"\""));
}

/// Epoch milliseconds as ISO 8601, for notes and messages.
pub fn millis_as_text(millis: i64) -> String {
    let mut out = Vec::new();
    timestamp(&mut out, millis, TimeUnit::Millis, true);
    String::from_utf8_lossy(&out[1..out.len() - 1]).into_owned()
}

/// The calendar repeats every 400 years, which extends the library's range to any number of days.
fn calendar_day(out: &mut Vec<u8>, days: i64) {
    const DAYS_IN_400_YEARS: i64 = 146_097;
    let midnight =
        Timestamp::from_second(days.rem_euclid(DAYS_IN_400_YEARS) * SECONDS_A_DAY).unwrap_or_default();
    let day = Offset::UTC.to_datetime(midnight).date();
    match i64::from(day.year()) + 400 * days.div_euclid(DAYS_IN_400_YEARS) {
        year @ 0..=9999 => put(out, Digits::<4>(year as u32)),
        year => out.extend_from_slice(format!("{year:+05}").as_bytes()),
    }
    put(out, ((b"-", Digits::<2>(day.month() as u32)), (b"-", Digits::<2>(day.day() as u32))));
}

#[inline(always)]
fn clock(seconds: u32) -> impl Token {
    (Digits::<2>(seconds / 3600), (b":", Digits::<2>(seconds / 60 % 60)), (b":", Digits::<2>(seconds % 60)))
}

/// A point and the unit's digits, three at a time.
#[inline(always)]
fn fraction(count: u32, unit: TimeUnit) -> impl Token {
    let (millis, micros, nanos) = match unit {
        TimeUnit::Seconds => (None, None, None),
        TimeUnit::Millis => (Some(count), None, None),
        TimeUnit::Micros => (Some(count / 1000), Some(count % 1000), None),
        TimeUnit::Nanos => (Some(count / 1_000_000), Some(count / 1000 % 1000), Some(count % 1000)),
    };
    (millis.map(|millis| (b".", Digits::<3>(millis))), micros.map(Digits::<3>), nanos.map(Digits::<3>))
}

/// Appends big-endian two's complement bytes, divided by ten `scale` times, as `"-580.62"`.
/// One that is past the limits is shown as its bytes.
pub fn decimal(out: &mut Vec<u8>, unscaled: &[u8], scale: i32) {
    if unscaled.len() > MAX_DECIMAL_BYTES || scale.unsigned_abs() > MAX_DECIMAL_SCALE {
        return json_text::hex(out, unscaled);
    }
    let sign = if unscaled.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
    if unscaled.len() <= 16 {
        let value = unscaled.iter().fold(sign, |value: i128, &byte| value << 8 | i128::from(byte));
        let mut text = itoa::Buffer::new();
        place_point(
            out,
            if let Ok(narrow) = i64::try_from(value) { text.format(narrow) } else { text.format(value) },
            scale,
        );
    } else {
        place_point(out, &BigInt::from_signed_bytes_be(unscaled).to_string(), scale);
    }
}

fn place_point(out: &mut Vec<u8>, integer: &str, scale: i32) {
    out.push(b'"');
    let digits = integer.trim_start_matches('-').as_bytes();
    if digits.len() < integer.len() {
        out.push(b'-');
    }
    let places = scale.unsigned_abs() as usize;
    if scale <= 0 {
        json_text::append(out, digits);
        out.extend(std::iter::repeat_n(b'0', if digits == b"0" { 0 } else { places }));
    } else {
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
        json_text::append(out, if whole.is_empty() { b"0" } else { whole });
        out.push(b'.');
        (fraction.len()..places).for_each(|_| out.push(b'0'));
        json_text::append(out, fraction);
    }
    out.push(b'"');
}

/// Appends a UUID in its usual form, with hyphens.
pub fn uuid(out: &mut Vec<u8>, bytes: [u8; 16]) {
    let mut text = [b'"'; 38];
    uuid::Uuid::from_bytes(bytes).hyphenated().encode_lower(&mut text[1..37]);
    put(out, &text);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(write: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        write(&mut out);
        String::from_utf8(out).unwrap().replace('"', "")
    }

    #[test]
    fn extreme_times_read_as_java_time_prints_them() {
        assert_eq!(millis_as_text(-1), "1969-12-31T23:59:59.999Z");
        assert_eq!(millis_as_text(i64::MAX), "+292278994-08-17T07:12:55.807Z");
        assert_eq!(millis_as_text(i64::MIN), "-292275055-05-16T16:47:04.192Z");
        assert_eq!(text(|out| date(out, 2_932_896)), "9999-12-31");
        assert_eq!(text(|out| date(out, -719_162)), "0001-01-01");
    }

    #[test]
    fn decimals_keep_their_full_scale() {
        assert_eq!(text(|out| decimal(out, &[0xff], 3)), "-0.001");
        assert_eq!(text(|out| decimal(out, &[0], 2)), "0.00");
        assert_eq!(text(|out| decimal(out, &[12], -2)), "1200");
        let two_to_the_128 = [&[1][..], &[0; 16]].concat();
        assert_eq!(text(|out| decimal(out, &two_to_the_128, 1)), "34028236692093846346337460743176821145.6");
    }
}
