//! The part of a filter that the index answers without reading a record.

use std::ops::RangeInclusive;

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use strum::IntoEnumIterator;

use crate::engine::store::{Fact, Index, Shown};
use crate::protocol::records::{Filter, RecordId};
use crate::protocol::{Code, Options};

/// From here on a number is a time in epoch milliseconds (September 2001), not an offset.
const SMALLEST_MILLIS: i64 = 1_000_000_000_000;

/// A filter, checked and ready to apply.
#[derive(Clone, Debug)]
pub struct Criteria {
    pub finding: Option<Code>,
    pub shown: Shown,
    topic: Option<String>,
    partition: Option<i32>,
    times: RangeInclusive<i64>,
    offsets: RangeInclusive<i64>,
}

impl Default for Criteria {
    fn default() -> Self {
        let (times, offsets) = (i64::MIN..=i64::MAX, i64::MIN..=i64::MAX);
        Self { finding: None, shown: Shown::default(), topic: None, partition: None, times, offsets }
    }
}

impl Criteria {
    /// Fails, with a sentence, on a bound or a finding's code that it cannot read.
    pub fn new(filter: &Filter, options: &Options) -> Result<Self, String> {
        let named = |name: &str| {
            let unknown = || format!("No finding has the code `{name}`.");
            Code::iter().find(|code| code.name() == name).ok_or_else(unknown)
        };
        let mut criteria = Self {
            finding: filter.finding.as_deref().map(named).transpose()?,
            shown: Shown::new(options, filter.control_records),
            topic: filter.topic.clone(),
            partition: filter.partition,
            ..Self::default()
        };
        for (text, is_end) in [(filter.from.trim(), false), (filter.until.trim(), true)] {
            let (range, bound) = match text.parse() {
                _ if text.is_empty() => continue,
                Ok(offset @ ..SMALLEST_MILLIS) => (&mut criteria.offsets, offset..=offset),
                Ok(millis) => (&mut criteria.times, millis..=millis),
                Err(_) => (&mut criteria.times, span_of(text).ok_or_else(|| not_a_bound(text))?),
            };
            // A record that has no time, or no offset, is not within a bound on it.
            let start = (*range.start()).max(Fact::UNKNOWN + 1);
            *range = if is_end { start..=*bound.end() } else { *bound.start()..=*range.end() };
        }
        Ok(criteria)
    }

    /// The same without what narrows it.
    pub fn unfiltered(&self) -> Self {
        Self { shown: self.shown, ..Self::default() }
    }

    /// Whether a record passes, its text and its findings aside.
    #[inline]
    pub fn admits(&self, index: &Index, id: RecordId) -> bool {
        let fact = index.fact(id);
        let (partition, _) = &index.partitions[fact.partition as usize];
        !index.marks.hides(id, self.shown)
            && self.times.contains(&fact.time)
            && self.offsets.contains(&fact.offset)
            && (self.partition.is_none() || self.partition == partition.number)
            && (self.topic.is_none() || self.topic == partition.topic)
    }
}

/// The milliseconds that a time stands for: a date is the whole day, and `12:30` the whole minute.
/// Without a zone it is UTC.
fn span_of(text: &str) -> Option<RangeInclusive<i64>> {
    let civil = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let start = text.parse::<Timestamp>().ok().or_else(civil)?.as_millisecond();
    let clock = text
        .split_once(['T', 't', ' '])
        .map(|(_, time)| time.split(['+', '-', 'Z', 'z']).next().unwrap_or(time));
    let length = match clock.map(str::len) {
        None => 86_400_000,
        Some(2) => 3_600_000,
        Some(5) => 60_000,
        Some(8) => 1000,
        Some(_) => 1,
    };
    Some(start..=start + length - 1)
}

fn not_a_bound(text: &str) -> String {
    format!(
        "`{text}` is neither an offset nor a time. Write a time as 2026-09-25 14:30 (UTC), with a zone if you like."
    )
}
