//! Protobuf's wire format, from its canonical JSON mapping. <https://protobuf.dev/programming-guides/json/>

mod special;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use prost::encoding::{WireType, encode_key, encode_varint};
use rustc_hash::FxHashMap;

use super::error::{Error, Result};
use super::json::Json;
use super::scalars::{self, signed, unsigned};
use crate::schema::Meaning;
use crate::schema::protobuf::{Cardinality, Enum, Field, File, Kind, Message, MessageId, Scalar, Special};

/// Encodes one message, with its fields in order of number as generated code writes them.
pub fn encode(file: &File, message: MessageId, json: &Json) -> Result<Vec<u8>> {
    Writer { file }.message(message, json)
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    file: &'a File,
}

impl Writer<'_> {
    fn message(self, id: MessageId, json: &Json) -> Result<Vec<u8>> {
        let message = &self.file.pool.messages[id];
        match message.special {
            Special::No => self.fields(message, json.members()?.iter().collect()),
            _ => self.special(message, json),
        }
    }

    fn fields(self, message: &Message, members: Vec<&(String, Json)>) -> Result<Vec<u8>> {
        let mut values = vec![None; message.fields.len()];
        let mut oneofs = FxHashMap::default();
        let mut position = 0;
        for (name, value) in members {
            position = position_of(message, name, position)?;
            let field = &message.fields[position];
            if *value == Json::Null && !self.takes_null(field) {
                continue;
            }
            if values[position].replace(value).is_some() {
                return Err(Error::new("the field is given twice").in_field(name));
            }
            if let Some(other) = field.oneof.and_then(|oneof| oneofs.insert(oneof, name)) {
                return Err(Error::new(format!("`{other}` of the same oneof is set already")).in_field(name));
            }
        }
        let mut out = Vec::new();
        for (field, value) in message.fields.iter().zip(values) {
            let written = match value {
                Some(value) => self.field(field, value, &mut out),
                None if field.cardinality == Cardinality::Required => Err(Error::new("a value is required")),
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

    fn field(self, field: &Field, json: &Json, out: &mut Vec<u8>) -> Result<()> {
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

    fn entry(self, entry: MessageId, key: &str, value: &Json) -> Result<Vec<u8>> {
        let [key_field, value_field] = &self.file.pool.messages[entry].fields[..] else {
            return Err(Error::new("the map's entry is not a key and a value"));
        };
        let key = match key.parse() {
            Ok(flag) if key_field.kind == Kind::Scalar(Scalar::Bool) => Json::Bool(flag),
            _ => Json::String(key.to_owned()),
        };
        let mut out = Vec::new();
        self.tagged(key_field, &key, &mut out)?;
        self.tagged(value_field, value, &mut out)?;
        Ok(out)
    }

    fn tagged(self, field: &Field, json: &Json, out: &mut Vec<u8>) -> Result<()> {
        self.value(field, json).map(|(wire_type, bytes)| put(field.number, wire_type, &bytes, out))
    }

    /// One value without its tag or length.
    fn value(self, field: &Field, json: &Json) -> Result<(WireType, Vec<u8>)> {
        match field.kind {
            Kind::Scalar(kind) => scalar(kind, field.meaning, json),
            Kind::Enum(id) => Ok(varint(enum_number(&self.file.pool.enums[id], json)?)),
            Kind::Message(id) => Ok((WireType::LengthDelimited, self.message(id, json)?)),
            Kind::Group(id) => Ok((WireType::StartGroup, self.message(id, json)?)),
            Kind::Missing => Err(Error::new(format!("no loaded file defines the type `{}`", field.label))),
        }
    }
}

/// A field by its own name, or by the `json_name` or lowerCamelCase one that other tools print.
/// Members mostly come in the order of their fields, so the one after `previous` is tried first.
fn position_of(message: &Message, name: &str, previous: usize) -> Result<usize> {
    let names = || message.fields.iter().map(|field| field.name.as_str());
    if message.fields.get(previous + 1).is_some_and(|next| next.name == name) {
        return Ok(previous + 1);
    }
    names()
        .position(|known| known == name)
        .or_else(|| message.fields.iter().position(|field| field.json_name.as_deref() == Some(name)))
        .or_else(|| names().position(|known| camel_case(known).eq(name.bytes())))
        .ok_or_else(|| Error::unknown_field(&message.name, name, names()))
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

fn enum_number(known: &Enum, json: &Json) -> Result<i128> {
    match json {
        Json::Null if known.is_null() => Ok(0),
        Json::Number(_) if !known.is_closed => scalars::integer(json, signed(32)),
        _ => {
            let found = known.values.iter().find(|(number, symbol)| match json {
                Json::String(text) => text == symbol,
                _ => scalars::integer(json, signed(32)) == Ok((*number).into()),
            });
            found
                .map(|&(number, _)| number.into())
                .ok_or_else(|| json.is_not_one_of(known.values.iter().map(|(_, symbol)| symbol.as_str())))
        }
    }
}

fn scalar(kind: Scalar, meaning: Meaning, json: &Json) -> Result<(WireType, Vec<u8>)> {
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

/// The mapping allows either alphabet, with or without padding.
fn base64_bytes(json: &Json) -> Result<Vec<u8>> {
    const WANTED: &str = "bytes in base64";
    let standard = json.string(WANTED)?.trim_end_matches('=').replace('-', "+").replace('_', "/");
    STANDARD_NO_PAD.decode(standard).map_err(|_| json.is_not(WANTED))
}
