//! Kafka Streams' window and session keys. The inner key has no length, so they are cut from the end.

use super::format::{Evidence, Fit, Format, Payload};
use super::numbers::USUAL_MILLIS;
use crate::decode::values::millis_as_text;
use crate::decode::{Error, Reader, Result, Sink, is_printable};
use crate::protocol::Side;

pub struct Windowed;

#[derive(Clone, Copy)]
enum WindowKind {
    /// The key, the session's end and then its start.
    Session,
    /// The key and the window's start.
    Time,
    /// A window store's changelog: the key, the window's start and a sequence number.
    Changelog,
}

impl WindowKind {
    fn suffix_length(self) -> usize {
        match self {
            Self::Session => 16,
            Self::Time => 8,
            Self::Changelog => 12,
        }
    }

    /// The kind whose times are plausible.
    fn of(bytes: &[u8]) -> Option<Self> {
        let millis = |from_end: usize| {
            let millis = i64::from_be_bytes(*bytes[bytes.len().checked_sub(from_end)?..].first_chunk()?);
            USUAL_MILLIS.contains(&millis).then_some(millis)
        };
        match (millis(16), millis(12), millis(8)) {
            (Some(end), _, Some(start)) if end >= start && bytes.len() > 16 => Some(Self::Session),
            (_, _, Some(_)) => Some(Self::Time),
            (_, Some(_), _) => Some(Self::Changelog),
            _ => None,
        }
    }
}

impl Format for Windowed {
    fn name(&self) -> &str {
        "windowed"
    }

    fn title(&self) -> &str {
        "Kafka Streams windowed key"
    }

    fn fit(&self, payload: &Payload) -> Fit {
        let Some(kind) = WindowKind::of(payload.bytes) else {
            return Fit::refused("does not end in a window's time");
        };
        match &payload.bytes[..payload.bytes.len() - kind.suffix_length()] {
            [] => Fit::new(Evidence::Possible, "a time with no key before it"),
            key if is_printable(key) => Fit::new(Evidence::Strong, "text followed by a window's time"),
            key if payload.side == Side::Key || matches!(key.len(), 4 | 8 | 16) => {
                Fit::new(Evidence::Likely, "a key followed by a window's time")
            }
            _ => Fit::new(Evidence::Weak, "ends in what could be a window's time"),
        }
    }

    fn decode(&self, &Payload { bytes, .. }: &Payload, sink: &mut Sink) -> Result<usize> {
        let kind = WindowKind::of(bytes).unwrap_or(WindowKind::Time);
        let too_short = || Error::new(0..bytes.len(), "a windowed key ends in a time of 8 bytes");
        let key_length = bytes.len().checked_sub(kind.suffix_length()).ok_or_else(too_short)?;
        let mut reader = Reader::over(bytes, key_length..bytes.len());
        sink.begin_object()?;
        sink.describe(
            if matches!(kind, WindowKind::Session) { "session key" } else { "window key" },
            String::new,
        );
        inner_key(&bytes[..key_length], sink)?;
        if matches!(kind, WindowKind::Session) {
            time("window_end", &mut reader, sink)?;
        }
        time("window_start", &mut reader, sink)?;
        if matches!(kind, WindowKind::Changelog) {
            sink.key("sequence");
            sink.int(reader.i32()?.into(), bytes.len() - 4..bytes.len());
            sink.describe("int32", || "0 unless the store keeps duplicates".into());
        }
        sink.end();
        Ok(bytes.len())
    }
}

fn inner_key(key: &[u8], sink: &mut Sink) -> Result<()> {
    let (all, mut reader) = (0..key.len(), Reader::new(key));
    sink.key("key");
    match key.len() {
        _ if is_printable(key) => sink.utf8(key, all)?,
        4 => sink.int(reader.i32()?.into(), all),
        8 => sink.int(reader.i64()?, all),
        _ => sink.hex(key, all),
    }
    sink.describe("key", || "whatever comes before the window's times".into());
    Ok(())
}

fn time(name: &str, reader: &mut Reader, sink: &mut Sink) -> Result<()> {
    let (start, millis) = (reader.position(), reader.i64()?);
    sink.key(name);
    sink.int(millis, reader.since(start));
    sink.describe("int64", || millis_as_text(millis));
    Ok(())
}
