//! CBOR: <https://www.rfc-editor.org/rfc/rfc8949>.

mod tags;

use std::ops::Range;

use super::format::{Evidence, Fit, Format, Payload};
use super::self_describing::{any_key, container_fit};
use crate::decode::{Error, Reader, Result, Sink, is_printable, json_text, plural};
use crate::protocol::Role;

const BREAK: u8 = 0xff;
const SELF_DESCRIBED: u64 = 55799;

pub struct Cbor;

impl Format for Cbor {
    fn name(&self) -> &str {
        "cbor"
    }

    fn title(&self) -> &str {
        "CBOR"
    }

    fn fit(&self, payload: &Payload) -> Fit {
        let mut reader = Reader::new(payload.bytes);
        let Ok(head) = ItemHead::read(&mut reader) else {
            return Fit::refused("does not start with a CBOR item");
        };
        let text_follows = |length: Option<u64>, reader: &mut Reader| {
            length.is_some_and(|length| length > 0 && reader.take(length).is_ok_and(is_printable))
        };
        let mut starts_with_name = || {
            ItemHead::read(&mut reader)
                .is_ok_and(|key| key.major == Major::Text && text_follows(key.argument, &mut reader))
        };
        match (head.major, head.argument) {
            (Major::Tag, Some(SELF_DESCRIBED)) => {
                Fit::new(Evidence::Certain, "starts with CBOR's magic number")
            }
            (Major::Map, _) if starts_with_name() => {
                Fit::new(Evidence::Strong, "a map whose first key is a name")
            }
            (Major::Map | Major::Array, count @ (None | Some(1..))) => {
                container_fit(count.unwrap_or(2), payload.bytes)
            }
            (Major::Text, length @ Some(24..))
                if !is_printable(payload.bytes) && text_follows(length, &mut reader) =>
            {
                Fit::new(Evidence::Likely, "a string marker with the length of the text after it")
            }
            (Major::Tag, Some(0..=4 | 37)) => Fit::new(Evidence::Weak, "starts with a well-known tag"),
            (Major::Unsigned | Major::Negative | Major::Simple, _)
                if matches!(payload.bytes.len(), 3 | 5 | 9) =>
            {
                Fit::new(Evidence::Weak, "one marker and its number")
            }
            _ => Fit::new(Evidence::Possible, "most bytes start some CBOR item"),
        }
    }

    fn decode(&self, payload: &Payload, sink: &mut Sink) -> Result<usize> {
        let mut reader = Reader::new(payload.bytes);
        item(&mut reader, sink, 0)?;
        Ok(reader.position())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Major {
    Unsigned,
    Negative,
    Bytes,
    Text,
    Array,
    Map,
    Tag,
    Simple,
}

/// An item's first byte and the number that follows it.
struct ItemHead {
    major: Major,
    /// `None` for an indefinite length.
    argument: Option<u64>,
    bytes: Range<usize>,
}

impl ItemHead {
    #[inline(always)]
    fn read(reader: &mut Reader) -> Result<Self> {
        use Major::*;
        let start = reader.position();
        let first = reader.u8()?;
        let major = [Unsigned, Negative, Bytes, Text, Array, Map, Tag, Simple][usize::from(first >> 5)];
        let argument = match first & 0x1f {
            small @ ..24 => Some(small.into()),
            width @ 24..28 => Some(reader.unsigned(1 << (width - 24))?),
            31 if matches!(major, Bytes | Text | Array | Map) => None,
            _ => {
                return Err(Error::new(reader.since(start), format!("no CBOR item starts with {first:02x}")));
            }
        };
        Ok(Self { major, argument, bytes: reader.since(start) })
    }

    #[inline(always)]
    fn mark(&self, sink: &mut Sink, kind: &str, unit: &str) {
        sink.mark(Role::Length, self.bytes.clone(), || match self.argument {
            Some(count) => format!("{kind} of {}", plural(count, unit)),
            None => format!("{kind} that goes on until a break"),
        });
    }

    /// Whether there is another item after `done` of them. Takes the break that ends an indefinite run.
    #[inline(always)]
    fn continues(&self, done: u64, reader: &mut Reader, sink: &mut Sink) -> bool {
        if let Some(count) = self.argument {
            return done < count;
        }
        let at_break = reader.rest().first() == Some(&BREAK);
        if at_break && let Ok(bytes) = reader.skip(1) {
            sink.mark(Role::Tag, bytes, || "break".into());
        }
        !at_break
    }
}

/// Reads one item, which is inside `key_depth` map keys.
fn item(reader: &mut Reader, sink: &mut Sink, key_depth: u8) -> Result<()> {
    let mut head = ItemHead::read(reader)?;
    while (head.major, head.argument) == (Major::Tag, Some(SELF_DESCRIBED)) {
        sink.mark(Role::Framing, head.bytes, || "CBOR's magic number".into());
        head = ItemHead::read(reader)?;
    }
    let number = head.argument.unwrap_or_default();
    match head.major {
        Major::Unsigned | Major::Negative => integer(&head, number, sink),
        Major::Bytes | Major::Text => string(&head, reader, sink)?,
        Major::Array | Major::Map => container(&head, reader, sink, key_depth)?,
        Major::Tag => tags::tagged(head.bytes, number, reader, sink, key_depth)?,
        Major::Simple => simple(head.bytes, number, sink),
    }
    Ok(())
}

fn integer(head: &ItemHead, number: u64, sink: &mut Sink) {
    let bytes = head.bytes.clone();
    match (head.major, i64::try_from(number)) {
        (Major::Unsigned, _) => sink.uint(number, bytes),
        (_, Ok(number)) => sink.int(!number, bytes),
        (_, Err(_)) => sink.literal(&format!("-{}", u128::from(number) + 1), bytes),
    }
    sink.describe("integer", String::new);
}

fn container(head: &ItemHead, reader: &mut Reader, sink: &mut Sink, key_depth: u8) -> Result<()> {
    let is_map = head.major == Major::Map;
    let (kind, unit) = if is_map { ("map", "pair") } else { ("array", "item") };
    head.mark(sink, kind, unit);
    if is_map { sink.begin_object() } else { sink.begin_array() }?;
    sink.describe(kind, String::new);
    let mut done = 0;
    while head.continues(done, reader, sink) {
        if is_map {
            key(reader, sink, key_depth)?;
        }
        item(reader, sink, key_depth)?;
        // A decimal of a few bytes can have thousands of digits.
        sink.check_size()?;
        done += 1;
    }
    sink.end();
    Ok(())
}

fn key(reader: &mut Reader, sink: &mut Sink, key_depth: u8) -> Result<()> {
    let mut ahead = *reader;
    let head = ItemHead::read(&mut ahead)?;
    let (Major::Text, Some(length)) = (head.major, head.argument) else {
        return any_key(item, reader, sink, key_depth);
    };
    *reader = ahead;
    head.mark(sink, "key", "byte");
    sink.utf8_key(reader.bytes(), reader.skip(length)?)
}

fn string(head: &ItemHead, reader: &mut Reader, sink: &mut Sink) -> Result<()> {
    let kind = if head.major == Major::Text { "text" } else { "bytes" };
    head.mark(sink, kind, "byte");
    match (head.argument, head.major) {
        (Some(length), Major::Text) => sink.utf8(reader.bytes(), reader.skip(length)?)?,
        (Some(length), _) => sink.hex(reader.bytes(), reader.skip(length)?),
        (None, _) => chunked(head, reader, sink)?,
    }
    sink.describe(kind, String::new);
    Ok(())
}

#[cold]
fn chunked(head: &ItemHead, reader: &mut Reader, sink: &mut Sink) -> Result<()> {
    let mut joined = Vec::new();
    while head.continues(0, reader, sink) {
        let chunk = ItemHead::read(reader)?;
        let Some(length) = chunk.argument.filter(|_| chunk.major == head.major) else {
            return Err(Error::new(chunk.bytes, "a chunk must be a string of the same kind, with a length"));
        };
        chunk.mark(sink, "chunk", "byte");
        let bytes = reader.take(length)?;
        // No character may be split between chunks.
        if let (Major::Text, Err(error)) = (head.major, str::from_utf8(bytes)) {
            return Err(Error::not_utf8(chunk.bytes.end + error.valid_up_to()));
        }
        joined.extend_from_slice(bytes);
        sink.mark(Role::Text, reader.since(chunk.bytes.end), String::new);
    }
    let end = reader.since(reader.position());
    if head.major == Major::Bytes {
        sink.scalar(Role::Value, end, |out| json_text::hex(out, &joined));
    } else {
        sink.string(&String::from_utf8_lossy(&joined), end);
    }
    Ok(())
}

fn simple(bytes: Range<usize>, number: u64, sink: &mut Sink) {
    let kind = match (bytes.len(), number) {
        (3, _) => "float16",
        (5, _) => "float32",
        (9, _) => "float64",
        (_, 20 | 21) => "boolean",
        (_, 22) => "null",
        (_, 23) => "undefined",
        _ => "simple value",
    };
    match (bytes.len(), number) {
        (3, _) => sink.float(half_float(number as u16), bytes),
        (5, _) => sink.float(f32::from_bits(number as u32), bytes),
        (9, _) => sink.float(f64::from_bits(number), bytes),
        (_, 20 | 21) => sink.bool(number == 21, bytes),
        (_, 22 | 23) => sink.null(bytes),
        _ => sink.symbol(&format!("simple({number})"), bytes),
    }
    sink.describe(kind, String::new);
}

fn half_float(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1f), f64::from(bits & 0x3ff));
    let size = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (fraction + 1024.0) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}
