//! Reads what was typed for From or Until: an offset or a time.

use std::ops::RangeInclusive;

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

use crate::decode::values::millis_as_text;
use crate::engine::store::{Index, IndexEntry};

/// Numbers that may be epoch seconds (from September 2001) as well as offsets.
const SECONDS: RangeInclusive<i64> = 1_000_000_000..=9_999_999_999;
/// From here on a number is a time in epoch milliseconds, and not an offset.
const SMALLEST_MILLIS: i64 = 1_000_000_000_000;

/// One end of a range of records.
#[derive(Clone, Debug)]
pub enum Bound {
    Offset(i64),
    /// The milliseconds that it stands for: a date is the whole day, and `12:30` the whole minute.
    Time(RangeInclusive<i64>),
}

impl Bound {
    /// `None` for empty text. The records in `index` decide whether ten digits are an offset or epoch seconds.
    pub fn read(typed: &str, index: &Index) -> Result<Option<Self>, String> {
        let text = typed.trim().trim_matches(['"', '\'']).to_ascii_uppercase();
        if text.is_empty() {
            return Ok(None);
        }
        let seconds = |seconds: i64| seconds.checked_mul(1000).map(|start| start..=start.saturating_add(999));
        let number = |text: &str| text.trim().replace([',', '_'], "").parse::<i64>().ok();
        let bound = match (text.strip_prefix("OFFSET"), text.strip_prefix('@'), number(&text)) {
            (Some(offset), ..) => number(offset).map(Self::Offset),
            (_, Some(time), _) => number(time).and_then(seconds).map(Self::Time),
            (.., Some(time)) if SECONDS.contains(&time) && is_nearer_to_times(time, index) => {
                seconds(time).map(Self::Time)
            }
            (.., Some(offset @ ..SMALLEST_MILLIS)) => Some(Self::Offset(offset)),
            // Microseconds and nanoseconds have three and six digits more.
            (.., Some(time)) => {
                let millis = time / 1000_i64.pow((time.ilog10() - SMALLEST_MILLIS.ilog10()) / 3);
                Some(Self::Time(millis..=millis))
            }
            _ => fractional_seconds(&text).or_else(|| calendar_time(&text)).map(Self::Time),
        };
        bound.map(Some).ok_or_else(|| {
            format!(
                "`{}` is neither an offset nor a time. Write a time as 2026-09-25 14:30 (UTC), with a zone if you like.",
                typed.trim()
            )
        })
    }

    /// What it was taken as: `offset 12` or `2026-09-25 14:30:00.000 UTC`.
    pub fn describe(&self, is_end: bool) -> String {
        match self {
            Self::Offset(offset) => format!("offset {offset}"),
            Self::Time(span) => {
                let millis = if is_end { *span.end() } else { *span.start() };
                millis_as_text(millis).replace('T', " ").replace('Z', " UTC")
            }
        }
    }
}

/// Whether a number, as epoch seconds, lies nearer to a record's time than it does to a record's offset.
fn is_nearer_to_times(number: i64, index: &Index) -> bool {
    let distance = |of: fn(&IndexEntry) -> i64, unit: i64| {
        let known = (0..index.count()).map(|id| of(index.entry(id))).filter(|&it| it != IndexEntry::UNKNOWN);
        known.map(|it| (it / unit).abs_diff(number)).min().unwrap_or(u64::MAX)
    };
    distance(|entry| entry.time, 1000) < distance(|entry| entry.offset, 1)
}

/// Such as `1790000000.25`.
fn fractional_seconds(text: &str) -> Option<RangeInclusive<i64>> {
    let seconds = text.parse::<f64>().ok().filter(|&seconds| SECONDS.contains(&(seconds as i64)))?;
    let millis = (seconds * 1000.0).round() as i64;
    Some(millis..=millis)
}

/// ISO 8601, also with slashes in the date, and with a space or `UTC` before the zone. Without a zone it is UTC.
fn calendar_time(text: &str) -> Option<RangeInclusive<i64>> {
    let text = text.replace("(UTC)", "").replace("UTC", "").replace("GMT", "").replace('/', "-");
    let (date, time) = text.trim().split_once(['T', ' ']).unwrap_or((text.trim(), ""));
    let time: String = time.split_whitespace().collect();
    let (clock, zone) = time.split_at(time.find(['+', '-', 'Z']).unwrap_or(time.len()));
    // People leave out the zero of `9:05` and of `+2`.
    let padded =
        |text: &str| format!("{}{text}", if text.len() == 1 || text.find(':') == Some(1) { "0" } else { "" });
    let clock = padded(clock);
    let civil = format!("{date}T{}", if clock.is_empty() { "00" } else { &clock });
    let start = match zone.split_at_checked(1) {
        Some((sign, hours)) => format!("{civil}{sign}{}", padded(hours)).parse::<Timestamp>(),
        None => TimeZone::UTC.to_timestamp(civil.parse::<DateTime>().ok()?),
    };
    let start = start.ok()?.as_millisecond();
    let length = match clock.len() {
        0 => 86_400_000,
        2 => 3_600_000,
        5 => 60_000,
        8 => 1000,
        _ => 1,
    };
    Some(start..=start + length - 1)
}
