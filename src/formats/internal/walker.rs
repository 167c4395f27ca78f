//! The one reader of internal records. It follows a table of fields and tells a sink what it meets.

use std::ops::Range;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::findings;
use super::layout::{LayoutField, LayoutType};
use crate::decode::values::millis_as_text;
use crate::decode::{Error, Reader, Result, Sink, plural};
use crate::kafka::partitioner::{COORDINATOR_PARTITIONS, coordinator};
use crate::protocol::Role;

/// The latest version of the subscriptions and assignments inside a classic group's record.
const LATEST_EMBEDDED: i16 = 3;

/// Reads one key or value of one version.
pub(super) struct LayoutWalker<'a, 's> {
    reader: Reader<'a>,
    sink: &'s mut Sink,
    version: i16,
    is_flexible: bool,
    has_consumers: bool,
}

impl<'a, 's> LayoutWalker<'a, 's> {
    pub fn new(reader: Reader<'a>, sink: &'s mut Sink, version: i16, is_flexible: bool) -> Self {
        Self { reader, sink, version, is_flexible, has_consumers: false }
    }

    /// Fills and ends the object that is open, and gives the position after it.
    pub fn finish(mut self, fields: &[LayoutField]) -> Result<usize> {
        self.fields(fields)?;
        self.sink.end();
        Ok(self.reader.position())
    }

    fn fields(&mut self, fields: &[LayoutField]) -> Result<()> {
        let version = self.version;
        for field in fields.iter().filter(|field| field.tag.is_none() && field.is_in(version)) {
            self.sink.key(field.name);
            self.value(field.stored_as, field.is_nullable, false)?;
        }
        if self.is_flexible { self.tagged_fields(fields) } else { Ok(()) }
    }

    fn tagged_fields(&mut self, fields: &[LayoutField]) -> Result<()> {
        let (count, bytes) = self.spanned(Reader::uvarint)?;
        self.sink.mark(Role::Length, bytes, || plural(count, "tagged field"));
        self.sink.settle_marks();
        let mut previous = None;
        for _ in 0..count {
            let (tag, tag_bytes) = self.spanned(Reader::uvarint)?;
            if previous.replace(tag).is_some_and(|previous| previous >= tag) {
                return Err(Error::new(tag_bytes, format!("tag {tag} is repeated or out of order")));
            }
            self.sink.mark(Role::Tag, tag_bytes, || format!("tag {tag}"));
            let (size, size_bytes) = self.spanned(Reader::uvarint)?;
            self.sink.mark(Role::Length, size_bytes, || plural(size, "byte"));
            let content = self.reader.split(size)?;
            match fields.iter().find(|field| field.tag == Some(tag)) {
                Some(field) => self.tagged_field(field, content)?,
                None => self.unknown(&format!("tag {tag}"), content),
            }
        }
        Ok(())
    }

    fn tagged_field(&mut self, field: &LayoutField, content: Reader<'a>) -> Result<()> {
        let outer = std::mem::replace(&mut self.reader, content);
        self.sink.key(field.name);
        self.value(field.stored_as, field.is_nullable, true)?;
        let rest = std::mem::replace(&mut self.reader, outer);
        if !rest.is_empty() {
            let cause =
                format!("`{}` ends {} before its tag does", field.name, plural(rest.remaining(), "byte"));
            return Err(Error::new(unread(rest), cause));
        }
        Ok(())
    }

    fn unknown(&mut self, name: &str, content: Reader) {
        self.sink.detail(name, Role::Value, unread(content), || format!("0x{}", hex::encode(content.rest())));
        self.sink.report(findings::unknown_field(name, content.rest()), unread(content));
    }

    fn value(&mut self, stored_as: LayoutType, is_nullable: bool, is_tagged: bool) -> Result<()> {
        match stored_as {
            LayoutType::Int16 => self.number("int16", |reader| reader.i16().map(i64::from)),
            LayoutType::UInt16 => {
                self.number("uint16", |reader| reader.i16().map(|raw| raw.cast_unsigned().into()))
            }
            LayoutType::Int32 => self.number("int32", |reader| reader.i32().map(i64::from)),
            LayoutType::Int64 => self.number("int64", Reader::i64),
            LayoutType::Millis => self.millis(),
            LayoutType::State(names) => self.state(names),
            LayoutType::Uuid => self.uuid(),
            LayoutType::Struct(fields) if is_nullable => self.nullable_struct(fields, is_tagged),
            LayoutType::Struct(fields) => self.object(fields),
            _ => self.with_length(stored_as, is_nullable),
        }
    }

    fn spanned<T>(&mut self, read: fn(&mut Reader<'a>) -> Result<T>) -> Result<(T, Range<usize>)> {
        let start = self.reader.position();
        Ok((read(&mut self.reader)?, self.reader.since(start)))
    }

    fn number(&mut self, type_name: &str, read: fn(&mut Reader<'a>) -> Result<i64>) -> Result<()> {
        let (number, bytes) = self.spanned(read)?;
        self.sink.int(number, bytes);
        self.sink.describe(type_name, String::new);
        Ok(())
    }

    fn millis(&mut self) -> Result<()> {
        let (millis, bytes) = self.spanned(Reader::i64)?;
        self.sink.int(millis, bytes);
        self.sink.describe("int64", || if millis > 0 { millis_as_text(millis) } else { "not set".into() });
        Ok(())
    }

    fn state(&mut self, names: &[(i8, &str)]) -> Result<()> {
        let (byte, bytes) = self.spanned(Reader::u8)?;
        let number = byte.cast_signed();
        match names.iter().find(|(known, _)| *known == number) {
            Some((_, name)) => self.sink.symbol(name, bytes),
            None => self.sink.int(number.into(), bytes),
        }
        self.sink.describe("int8", || format!("stored as {number}"));
        Ok(())
    }

    fn uuid(&mut self) -> Result<()> {
        let (id, bytes) = self.spanned(Reader::array::<16>)?;
        let mut text = [b'"'; 24];
        BASE64_URL_SAFE_NO_PAD.encode_slice(id, &mut text[1..23]).expect("16 bytes take 22 digits");
        self.sink.scalar(Role::Value, bytes, |out| out.extend_from_slice(&text));
        self.sink.describe("uuid", || if id == [0; 16] { "not set".into() } else { String::new() });
        Ok(())
    }

    fn nullable_struct(&mut self, fields: &[LayoutField], is_tagged: bool) -> Result<()> {
        let (marker, bytes) = self.spanned(Reader::u8)?;
        if marker.cast_signed() < 0 || (is_tagged && marker == 0) {
            self.sink.null(bytes);
            return Ok(());
        }
        self.sink.mark(Role::Tag, bytes, || "not null".into());
        self.object(fields)
    }

    fn object(&mut self, fields: &[LayoutField]) -> Result<()> {
        self.sink.begin_object()?;
        self.fields(fields)?;
        self.sink.end();
        Ok(())
    }

    /// Reads a string, bytes or an array, any of which a length of -1 makes null.
    fn with_length(&mut self, stored_as: LayoutType, is_nullable: bool) -> Result<()> {
        let is_text = matches!(stored_as, LayoutType::Text | LayoutType::Owner | LayoutType::Protocol);
        let (length, bytes) = self.spanned(match (self.is_flexible, is_text) {
            (true, _) => |reader| reader.uvarint().map(|stored| stored.min(i64::MAX as u64) as i64 - 1),
            (false, true) => |reader| reader.i16().map(i64::from),
            (false, false) => |reader| reader.i32().map(i64::from),
        })?;
        let Ok(length) = u64::try_from(length) else {
            if !is_nullable {
                return Err(Error::new(
                    bytes,
                    format!("the length is {length}, and this field cannot be null"),
                ));
            }
            self.sink.null(bytes);
            return Ok(());
        };
        let noun = if matches!(stored_as, LayoutType::Array(_)) { "item" } else { "byte" };
        let stored = if self.is_flexible { ", stored as one more" } else { "" };
        self.sink.mark(Role::Length, bytes, || format!("{}{stored}", plural(length, noun)));
        match stored_as {
            LayoutType::Array(item) => self.array(*item, length),
            LayoutType::Embedded(fields) if self.has_consumers && length > 0 => self.embedded(fields, length),
            _ if is_text => self.text(stored_as, length),
            _ => self.reader.split(length).map(|content| self.hex(content)),
        }
    }

    fn array(&mut self, item: LayoutType, count: u64) -> Result<()> {
        self.sink.begin_array()?;
        // Every item takes at least a byte, so a false count soon fails.
        for _ in 0..count {
            self.value(item, false, false)?;
        }
        self.sink.end();
        Ok(())
    }

    fn text(&mut self, stored_as: LayoutType, length: u64) -> Result<()> {
        let bytes = self.reader.skip(length)?;
        let text = &self.reader.bytes()[bytes.clone()];
        self.sink.utf8(self.reader.bytes(), bytes)?;
        self.has_consumers |= matches!(stored_as, LayoutType::Protocol) && text == b"consumer";
        self.sink.describe("string", || match stored_as {
            LayoutType::Owner => {
                let partition = coordinator(&String::from_utf8_lossy(text), COORDINATOR_PARTITIONS);
                format!("hashes to partition {partition} of the default {COORDINATOR_PARTITIONS}")
            }
            _ => String::new(),
        });
        Ok(())
    }

    fn hex(&mut self, content: Reader) {
        self.sink.hex(content.bytes(), unread(content));
        self.sink.describe("bytes", String::new);
    }

    /// The broker stores these bytes unread, so a client's mistake in them must not spoil the record.
    fn embedded(&mut self, fields: &[LayoutField], length: u64) -> Result<()> {
        let content = self.reader.split(length)?;
        let before = self.sink.checkpoint();
        if let Err(error) = read_embedded(fields, content, self.sink) {
            self.sink.rollback(&before);
            self.hex(content);
            self.sink.report(findings::unreadable_member_data(&error), unread(content));
        }
        Ok(())
    }
}

fn read_embedded(fields: &[LayoutField], mut reader: Reader, sink: &mut Sink) -> Result<()> {
    let start = reader.position();
    let version = reader.i16()?;
    sink.begin_object()?;
    sink.detail("version", Role::Framing, reader.since(start), || version.to_string());
    // Clients read a later version as the latest that they know, and ignore what follows.
    let mut walker = LayoutWalker::new(reader, sink, version.clamp(0, LATEST_EMBEDDED), false);
    walker.fields(fields)?;
    if !walker.reader.is_empty() {
        walker.unknown("further data", walker.reader);
    }
    sink.end();
    Ok(())
}

fn unread(reader: Reader) -> Range<usize> {
    reader.position()..reader.bytes().len()
}
