//! Protobuf's wire format, which needs no schema. <https://protobuf.dev/programming-guides/encoding/>

use std::ops::Range;

use crate::decode::limits::MAX_DEPTH;
use crate::decode::{Error, Reader, Result, Sink, plural};
use crate::protocol::Role;
use crate::schema::protobuf::{Field, FieldType, WireType};

const MAX_FIELD_NUMBER: u64 = (1 << 29) - 1;

/// One field as it was written. In order: `start`, the tag, `tag_end`, any length, `body`, the value, `body_end`,
/// a group's closing tag, `end`.
#[derive(Clone, Copy, Debug)]
pub struct WireField {
    pub number: u32,
    pub wire_type: WireType,
    /// A varint's or fixed value's bits, or the stated length.
    pub bits: u64,
    pub start: u32,
    tag_end: u32,
    body: u32,
    body_end: u32,
    pub end: u32,
}

impl WireField {
    /// Reads a tag. The value is empty until [`Self::read_value`].
    #[inline(always)]
    pub fn read_tag(reader: &mut Reader) -> Result<Self> {
        let start = reader.position();
        let tag = reader.uvarint()?;
        let wire_type = match tag & 7 {
            _ if !(1..=MAX_FIELD_NUMBER).contains(&(tag >> 3)) => {
                return Err(bad_tag(reader.since(start), tag));
            }
            0 => WireType::Varint,
            1 => WireType::Fixed64,
            2 => WireType::Delimited,
            3 => WireType::Group,
            4 => WireType::GroupEnd,
            5 => WireType::Fixed32,
            _ => return Err(bad_tag(reader.since(start), tag)),
        };
        Ok(Self {
            number: (tag >> 3) as u32,
            start: start as u32,
            ..Self::untagged(wire_type, reader.position())
        })
    }

    /// A value without a tag, as in a packed field, that starts at `at`.
    #[inline(always)]
    pub fn untagged(wire_type: WireType, at: usize) -> Self {
        let at = at as u32;
        Self { number: 0, wire_type, bits: 0, start: at, tag_end: at, body: at, body_end: at, end: at }
    }

    /// Reads the value. If that fails, the body is all that there is of it.
    #[inline(always)]
    pub fn read_value(&mut self, reader: &mut Reader) -> Result<()> {
        self.body_end = reader.bytes().len() as u32;
        match self.wire_type {
            WireType::Varint => self.bits = reader.uvarint_value()?,
            WireType::Fixed64 => self.bits = u64::from_le_bytes(reader.array()?),
            WireType::Fixed32 => self.bits = u32::from_le_bytes(reader.array()?).into(),
            WireType::Delimited => {
                self.bits = reader.uvarint()?;
                self.body = reader.position() as u32;
                reader.skip(self.bits)?;
            }
            WireType::Group | WireType::GroupEnd => {
                let closing = self.closing_tag(*reader)?;
                (self.body_end, self.end) = (closing.start, closing.end);
                return reader.skip((self.end - self.body).into()).map(drop);
            }
        }
        (self.body_end, self.end) = (reader.position() as u32, reader.position() as u32);
        Ok(())
    }

    /// Reads a tag and its value.
    #[inline(always)]
    pub fn read(reader: &mut Reader) -> Result<Self> {
        let mut field = Self::read_tag(reader)?;
        field.read_value(reader)?;
        Ok(field)
    }

    /// The fields in `range`, up to the first that is broken.
    pub fn all(bytes: &[u8], range: Range<usize>) -> impl Iterator<Item = Self> {
        let mut reader = Reader::over(bytes, range);
        std::iter::from_fn(move || (!reader.is_empty()).then(|| Self::read(&mut reader).ok())?)
    }

    /// It takes copies, so that the callers' field and reader can stay in registers.
    #[inline(never)]
    fn closing_tag(self, mut reader: Reader) -> Result<Self> {
        let (mut open, mut field, reader) = (Vec::new(), self, &mut reader);
        loop {
            let tag = field.start as usize..field.tag_end as usize;
            match field.wire_type {
                WireType::Group if open.len() >= MAX_DEPTH => {
                    return Err(Error::limit(
                        tag,
                        format!("groups are nested more than {MAX_DEPTH} deep, which is the limit"),
                    ));
                }
                WireType::Group => open.push(field.number),
                WireType::GroupEnd if open.pop() != Some(field.number) => {
                    return Err(Error::new(tag, format!("group {} ends without having begun", field.number)));
                }
                WireType::GroupEnd => {}
                _ => field.read_value(reader)?,
            }
            if open.is_empty() {
                return Ok(field);
            }
            field = Self::read_tag(reader)?;
        }
    }

    /// The value's bytes.
    #[inline(always)]
    pub fn body(&self) -> Range<usize> {
        self.body as usize..self.body_end as usize
    }

    /// All its bytes.
    pub fn whole(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Marks the bytes around the value, for the next row.
    #[inline(always)]
    pub fn mark(&self, sink: &mut Sink) {
        if sink.is_explaining() {
            self.explain(sink);
        }
    }

    #[cold]
    #[inline(never)]
    fn explain(self, sink: &mut Sink) {
        let Self { number, wire_type, bits, .. } = self;
        let range = |start: u32, end: u32| start as usize..end as usize;
        sink.mark(Role::Tag, range(self.start, self.tag_end), || {
            format!("tag: field {number}, wire type {} ({})", wire_type as u8, wire_type.title())
        });
        sink.mark(Role::Length, range(self.tag_end, self.body), || {
            format!("length: {}", plural(bits, "byte"))
        });
        sink.mark(Role::Tag, range(self.body_end, self.end), || format!("end of group {number}"));
    }
}

/// Appends a message as one occurrence of a field: after its length, or between the tags of a group.
pub fn write_nested(field: &Field, body: &[u8], out: &mut Vec<u8>) {
    use prost::encoding::{WireType, bytes, encode_key};
    if matches!(field.kind, FieldType::Group(_)) {
        encode_key(field.number, WireType::StartGroup, out);
        out.extend_from_slice(body);
        encode_key(field.number, WireType::EndGroup, out);
    } else {
        bytes::encode(field.number, &body.to_vec(), out);
    }
}

#[cold]
fn bad_tag(bytes: Range<usize>, tag: u64) -> Error {
    let cause = match tag >> 3 {
        1..=MAX_FIELD_NUMBER => format!("the tag has wire type {}, which does not exist", tag & 7),
        number => format!("the tag names field {number}, which cannot exist"),
    };
    Error::new(bytes, cause)
}
