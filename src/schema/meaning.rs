//! What a stored number or run of bytes stands for: Avro's logical types, and Connect's and Debezium's.

use crate::decode::values::{self, TimeUnit, TimeUnit::*};
use crate::decode::{Sink, json_text};
use crate::protocol::Role;

/// How a value is shown, beyond its stored type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    Plain,
    /// Days since 1970.
    Date,
    /// Since midnight.
    Time(TimeUnit),
    /// Since 1970, in UTC.
    Timestamp(TimeUnit),
    /// Since 1970, in no time zone.
    LocalTimestamp(TimeUnit),
    /// Two's complement bytes with this scale.
    Decimal(i32),
    /// A decimal that carries its own scale.
    VariableDecimal,
    Uuid,
    /// Months, days and milliseconds.
    Duration,
}

/// Avro's `logicalType`, or the name of a Connect schema. A decimal's scale is filled in by the caller.
const NAMES: [(&str, Meaning); 26] = [
    ("date", Meaning::Date),
    ("time-millis", Meaning::Time(Millis)),
    ("time-micros", Meaning::Time(Micros)),
    ("time-nanos", Meaning::Time(Nanos)),
    ("timestamp-millis", Meaning::Timestamp(Millis)),
    ("timestamp-micros", Meaning::Timestamp(Micros)),
    ("timestamp-nanos", Meaning::Timestamp(Nanos)),
    ("local-timestamp-millis", Meaning::LocalTimestamp(Millis)),
    ("local-timestamp-micros", Meaning::LocalTimestamp(Micros)),
    ("local-timestamp-nanos", Meaning::LocalTimestamp(Nanos)),
    ("decimal", Meaning::Decimal(0)),
    ("big-decimal", Meaning::VariableDecimal),
    ("uuid", Meaning::Uuid),
    ("duration", Meaning::Duration),
    ("org.apache.kafka.connect.data.Date", Meaning::Date),
    ("org.apache.kafka.connect.data.Time", Meaning::Time(Millis)),
    ("org.apache.kafka.connect.data.Timestamp", Meaning::Timestamp(Millis)),
    ("org.apache.kafka.connect.data.Decimal", Meaning::Decimal(0)),
    ("io.debezium.time.Date", Meaning::Date),
    ("io.debezium.time.Time", Meaning::Time(Millis)),
    ("io.debezium.time.MicroTime", Meaning::Time(Micros)),
    ("io.debezium.time.NanoTime", Meaning::Time(Nanos)),
    // Debezium uses these for columns that have no time zone.
    ("io.debezium.time.Timestamp", Meaning::LocalTimestamp(Millis)),
    ("io.debezium.time.MicroTimestamp", Meaning::LocalTimestamp(Micros)),
    ("io.debezium.time.NanoTimestamp", Meaning::LocalTimestamp(Nanos)),
    ("io.debezium.data.VariableScaleDecimal", Meaning::VariableDecimal),
];

impl Meaning {
    /// The meaning of a logical type or a Connect schema name; `Plain` if it is not known.
    pub fn named(name: &str) -> Self {
        NAMES.iter().find(|(known, _)| *known == name).map_or(Self::Plain, |&(_, meaning)| meaning)
    }

    /// Whether it applies to integers.
    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Time(_) | Self::Timestamp(_) | Self::LocalTimestamp(_))
    }

    /// Tells the sink what an integer stands for.
    #[inline(always)]
    pub fn write_integer(self, value: i64, bytes: std::ops::Range<usize>, sink: &mut Sink) {
        match self {
            Self::Plain => sink.token(Role::Value, bytes, value),
            _ => sink.scalar(Role::Value, bytes, |out| self.append_integer(out, value)),
        }
    }

    /// Appends an integer as the JSON of what it stands for.
    #[inline(never)]
    pub fn append_integer(self, out: &mut Vec<u8>, value: i64) {
        match self {
            Self::Date if i32::try_from(value).is_ok() => values::date(out, value),
            Self::Time(unit) => values::time_of_day(out, value, unit),
            Self::Timestamp(unit) => values::timestamp(out, value, unit, true),
            Self::LocalTimestamp(unit) => values::timestamp(out, value, unit, false),
            _ => json_text::int(out, value),
        }
    }

    /// What an integer counts, to follow it in a note.
    pub fn counts(self) -> String {
        let plural = |unit| match unit {
            Seconds => "seconds",
            Millis => "milliseconds",
            Micros => "microseconds",
            Nanos => "nanoseconds",
        };
        match self {
            Self::Date => " days since 1970".to_owned(),
            Self::Time(unit) => format!(" {} since midnight", plural(unit)),
            Self::Timestamp(unit) | Self::LocalTimestamp(unit) => format!(" {} since 1970", plural(unit)),
            _ => String::new(),
        }
    }
}
