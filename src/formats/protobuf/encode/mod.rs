//! Protobuf's wire format, from its canonical JSON mapping. <https://protobuf.dev/programming-guides/json/>

mod merge;
mod special;

use prost::encoding::{WireType, encode_key, encode_varint};
use rustc_hash::FxHashMap;

use self::merge::Versions;
use super::wire::WireField;
use super::{Protobuf, message};
use crate::formats::encoding::scalars::{self, base64_bytes, signed, unsigned};
use crate::formats::encoding::{Decoded, EncodeError, EncodeResult, JsonValue};
use crate::formats::{Encode, Payload};
use crate::protocol::{Code, SchemaKind};
use crate::schema::protobuf::{Cardinality, Enum, Field, File, Kind, Message, MessageId, Scalar, Special};
use crate::schema::{Meaning, Schema};

impl Encode for Protobuf {
    fn example(&self) -> &str {
        r#"{"order_id": 104}"#
    }

    fn schema_kind(&self) -> Option<SchemaKind> {
        Some(SchemaKind::Protobuf)
    }

    /// Fields are in order of number, as generated code writes them. An edit keeps the order that they had.
    fn encode(&self, text: &str, payload: &Payload) -> EncodeResult<Vec<u8>> {
        let (file, id) = (payload.schema.and_then(Schema::protobuf).zip(payload.message))
            .ok_or_else(|| EncodeError::new("Protobuf needs a schema"))?;
        let whole_fields = WireField::all(payload.bytes, 0..payload.bytes.len());
        let original = &payload.bytes[..whole_fields.last().map_or(0, |last| last.end as usize)];
        let decoded = Decoded::by(|sink| message::read(file, id, original, sink));
        let is_edit = !original.is_empty() && decoded.length.is_ok();
        let lacked_required =
            is_edit && decoded.findings.iter().any(|finding| finding.code == Code::RequiredFieldMissing);
        let writer = Writer { file, checks_required: !lacked_required };
        let write = |text| writer.message(id, &JsonValue::parse(text)?);

        let after = write(text)?;
        if !is_edit {
            return Ok(after);
        }
        Ok(merge::message(
            file,
            &file.pool.messages[id],
            Versions { original, before: &write(&decoded.json)?, after: &after },
        ))
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    file: &'a File,
    checks_required: bool,
}

impl Writer<'_> {
    fn message(self, id: MessageId, json: &JsonValue) -> EncodeResult<Vec<u8>> {
        let message = &self.file.pool.messages[id];
        match message.special {
            Special::No => self.fields(message, json.members()?.iter().collect()),
            _ => self.special(message, json),
        }
    }

    fn fields(self, message: &Message, members: Vec<&(String, JsonValue)>) -> EncodeResult<Vec<u8>> {
        let mut values = vec![None; message.fields.len()];
        let mut oneofs = FxHashMap::default();
        let mut position = 0;
        for (name, value) in members {
            position = position_of(message, name, position)?;
            let field = &message.fields[position];
            if *value == JsonValue::Null && !self.takes_null(field) {
                continue;
            }
            if values[position].replace(value).is_some() {
                return Err(EncodeError::new("the field is given twice").in_field(name));
            }
            if let Some(other) = field.oneof.and_then(|oneof| oneofs.insert(oneof, name)) {
                return Err(
                    EncodeError::new(format!("`{other}` of the same oneof is set already")).in_field(name)
                );
            }
        }
        let mut out = Vec::new();
        for (field, value) in message.fields.iter().zip(values) {
            let written = match value {
                Some(value) => self.field(field, value, &mut out),
                None if self.checks_required && field.cardinality == Cardinality::Required => {
                    Err(EncodeError::new("a value is required"))
                }
                None => Ok(()),
            };
            written.map_err(|error| error.in_field(&field.name))?;
        }
        Ok(out)
    }

    /// Elsewhere `null` leaves a field unset.
    fn takes_null(self, field: &Field) -> bool {
        match field.kind {
            _ if matches!(field.cardinality, Cardinality::Repeated { .. } | Cardinality::Map) => false,
            Kind::Message(id) => self.file.pool.messages[id].special == Special::Value,
            Kind::Enum(id) => self.file.pool.enums[id].is_null(),
            _ => false,
        }
    }

    fn field(self, field: &Field, json: &JsonValue, out: &mut Vec<u8>) -> EncodeResult<()> {
        match (field.cardinality, field.kind) {
            (Cardinality::Map, Kind::Message(entry)) => json.each_member(&mut |key, value| {
                put(field.number, WireType::LengthDelimited, &self.entry(entry, key, value)?, out);
                Ok(())
            }),
            (Cardinality::Repeated { is_packed: true }, _) => {
                let mut packed = Vec::new();
                json.each_item(&mut |item| self.value(field, item).map(|(_, bytes)| packed.extend(bytes)))?;
                if !packed.is_empty() {
                    put(field.number, WireType::LengthDelimited, &packed, out);
                }
                Ok(())
            }
            (Cardinality::Repeated { .. }, _) => json.each_item(&mut |item| self.tagged(field, item, out)),
            (cardinality, kind) => {
                let (wire_type, bytes) = self.value(field, json)?;
                let is_default = match wire_type {
                    WireType::LengthDelimited => bytes.is_empty() && matches!(kind, Kind::Scalar(_)),
                    _ => bytes.iter().all(|&byte| byte == 0),
                };
                if !(is_default && cardinality == Cardinality::Implicit) {
                    put(field.number, wire_type, &bytes, out);
                }
                Ok(())
            }
        }
    }

    fn entry(self, entry: MessageId, key: &str, value: &JsonValue) -> EncodeResult<Vec<u8>> {
        let [key_field, value_field] = &self.file.pool.messages[entry].fields[..] else {
            return Err(EncodeError::new("the map's entry is not a key and a value"));
        };
        let key = match key.parse() {
            Ok(flag) if key_field.kind == Kind::Scalar(Scalar::Bool) => JsonValue::Bool(flag),
            _ => JsonValue::String(key.to_owned()),
        };
        let mut out = Vec::new();
        self.tagged(key_field, &key, &mut out)?;
        self.tagged(value_field, value, &mut out)?;
        Ok(out)
    }

    fn tagged(self, field: &Field, json: &JsonValue, out: &mut Vec<u8>) -> EncodeResult<()> {
        self.value(field, json).map(|(wire_type, bytes)| put(field.number, wire_type, &bytes, out))
    }

    /// One value without its tag or length.
    fn value(self, field: &Field, json: &JsonValue) -> EncodeResult<(WireType, Vec<u8>)> {
        match field.kind {
            Kind::Scalar(kind) => scalar(kind, field.meaning, json),
            Kind::Enum(id) => Ok(varint(enum_number(&self.file.pool.enums[id], json)?)),
            Kind::Message(id) => Ok((WireType::LengthDelimited, self.message(id, json)?)),
            Kind::Group(id) => Ok((WireType::StartGroup, self.message(id, json)?)),
            Kind::Missing => {
                Err(EncodeError::new(format!("no loaded file defines the type `{}`", field.label)))
            }
        }
    }
}

/// A field by its own name, or by the `json_name` or lowerCamelCase one that other tools print.
/// Members mostly come in the order of their fields, so the one after `previous` is tried first.
fn position_of(message: &Message, name: &str, previous: usize) -> EncodeResult<usize> {
    let names = || message.fields.iter().map(|field| field.name.as_str());
    if message.fields.get(previous + 1).is_some_and(|next| next.name == name) {
        return Ok(previous + 1);
    }
    names()
        .position(|known| known == name)
        .or_else(|| message.fields.iter().position(|field| field.json_name.as_deref() == Some(name)))
        .or_else(|| names().position(|known| camel_case(known).eq(name.bytes())))
        .ok_or_else(|| EncodeError::unknown_field(&message.name, name, names()))
}

fn camel_case(name: &str) -> impl Iterator<Item = u8> {
    let mut after_underscore = false;
    name.bytes().filter_map(move |byte| match std::mem::replace(&mut after_underscore, byte == b'_') {
        _ if byte == b'_' => None,
        true => Some(byte.to_ascii_uppercase()),
        false => Some(byte),
    })
}

#[inline(never)]
fn put(number: u32, wire_type: WireType, bytes: &[u8], out: &mut Vec<u8>) {
    encode_key(number, wire_type, out);
    if wire_type == WireType::LengthDelimited {
        encode_varint(bytes.len() as u64, out);
    }
    out.extend_from_slice(bytes);
    if wire_type == WireType::StartGroup {
        encode_key(number, WireType::EndGroup, out);
    }
}

#[inline(never)]
fn varint(number: i128) -> (WireType, Vec<u8>) {
    let mut bytes = Vec::new();
    encode_varint(number as u64, &mut bytes);
    (WireType::Varint, bytes)
}

fn enum_number(known: &Enum, json: &JsonValue) -> EncodeResult<i128> {
    match json {
        JsonValue::Null if known.is_null() => Ok(0),
        JsonValue::Number(_) if !known.is_closed => scalars::integer(json, signed(32)),
        _ => {
            let found = known.values.iter().find(|(number, symbol)| match json {
                JsonValue::String(text) => text == symbol,
                _ => scalars::integer(json, signed(32)) == Ok((*number).into()),
            });
            found
                .map(|&(number, _)| number.into())
                .ok_or_else(|| json.is_not_one_of(known.values.iter().map(|(_, symbol)| symbol.as_str())))
        }
    }
}

fn scalar(kind: Scalar, meaning: Meaning, json: &JsonValue) -> EncodeResult<(WireType, Vec<u8>)> {
    let integer = |range| scalars::meant_integer(json, meaning, range);
    let fixed32 = |bits: u32| (WireType::ThirtyTwoBit, bits.to_le_bytes().to_vec());
    let fixed64 = |bits: u64| (WireType::SixtyFourBit, bits.to_le_bytes().to_vec());
    let zigzagged = |number: i128| varint(number << 1 ^ number >> 127);
    Ok(match kind {
        Scalar::Bool => varint(json.boolean()?.into()),
        Scalar::Int32 | Scalar::Enum => varint(integer(signed(32))?),
        Scalar::Int64 => varint(integer(signed(64))?),
        Scalar::Uint32 => varint(integer(unsigned(32))?),
        Scalar::Uint64 => varint(integer(unsigned(64))?),
        Scalar::Sint32 => zigzagged(integer(signed(32))?),
        Scalar::Sint64 => zigzagged(integer(signed(64))?),
        Scalar::Fixed32 => fixed32(integer(unsigned(32))? as u32),
        Scalar::Fixed64 => fixed64(integer(unsigned(64))? as u64),
        Scalar::Sfixed32 => fixed32(integer(signed(32))? as u32),
        Scalar::Sfixed64 => fixed64(integer(signed(64))? as u64),
        Scalar::Float => fixed32(scalars::float(json)?.to_bits()),
        Scalar::Double => fixed64(scalars::double(json)?.to_bits()),
        Scalar::String => (WireType::LengthDelimited, json.string("a string")?.into()),
        Scalar::Bytes | Scalar::Message | Scalar::Group => (WireType::LengthDelimited, base64_bytes(json)?),
    })
}
