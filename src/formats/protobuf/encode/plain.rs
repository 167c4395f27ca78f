//! Spells JSON out for prost-reflect: every message as its fields, and every number as its exact digits.
//!
//! The library would take `9007199254740993.0` for its neighbour and `1e-60` for a float of zero, and its errors
//! name no field. So whatever can be refused is refused here.

use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::descriptor::{Descriptors, field_name};
use crate::decode::limits::MAX_DEPTH;
use crate::decode::values::TimeUnit;
use crate::formats::encoding::scalars::{self, Decimal, NANOS_A_SECOND, signed, unsigned};
use crate::formats::encoding::{EncodeError, EncodeResult, JsonValue};
use crate::formats::protobuf::well_known::camel_case;
use crate::schema::protobuf::{
    Cardinality, Enum, Field, FieldType, File, Message, MessageId, Scalar, Special,
};

/// The bytes of one message.
pub fn encode(file: &File, id: MessageId, json: &JsonValue, checks_required: bool) -> EncodeResult<Vec<u8>> {
    MessageWriter { file, checks_required, depth: 0, descriptors: Descriptors::default() }.message(id, json)
}

/// What does not recurse is never inlined, which keeps its locals out of the frames that do.
struct MessageWriter<'a> {
    file: &'a File,
    checks_required: bool,
    /// Each level of a `Struct` is two messages and a map's entry, so the JSON's own limit does not protect the stack.
    depth: usize,
    descriptors: Descriptors,
}

impl MessageWriter<'_> {
    fn message(&mut self, id: MessageId, json: &JsonValue) -> EncodeResult<Vec<u8>> {
        let message = &self.file.pool.messages[id];
        let plain = match message.special {
            Special::No => self.fields(message, json),
            Special::Wrapper => self.one_field(message, 0, json),
            Special::Value => self.one_field(message, value_field(json), json),
            _ => self.short_form(message, json),
        };
        self.descriptors.encode(id, message, plain?)
    }

    #[inline(never)]
    fn short_form(&mut self, message: &Message, json: &JsonValue) -> EncodeResult<Value> {
        let values = match (message.special, json) {
            (Special::Any, JsonValue::Object(members)) if members.iter().any(|(name, _)| name == "@type") => {
                self.any(json)?
            }
            (Special::Timestamp, JsonValue::String(_)) => {
                let nanos = scalars::timestamp(json, TimeUnit::Nanos, true)?;
                seconds_and_nanos(json, nanos.div_euclid(NANOS_A_SECOND), nanos.rem_euclid(NANOS_A_SECOND))?
            }
            (Special::Duration, JsonValue::String(_)) => duration(json)?,
            (Special::FieldMask, JsonValue::String(_)) => vec![field_mask(json)?],
            (Special::Decimal { unscaled, scale }, JsonValue::String(_) | JsonValue::Number(_)) => {
                decimal(unscaled, scale, json)?
            }
            (Special::Timestamp | Special::Duration | Special::FieldMask, JsonValue::Number(_)) => {
                return Err(json.is_not("a string"));
            }
            // Values that the short form cannot hold are shown by their fields.
            _ => return self.fields(message, json),
        };
        let set = message.fields.iter().zip(values).filter(|(_, value)| !is_default(value));
        Ok(set.map(|(field, value)| (field_name(field), value)).collect())
    }

    fn one_field(&mut self, message: &Message, position: usize, json: &JsonValue) -> EncodeResult<Value> {
        let field =
            message.fields.get(position).ok_or_else(|| json.is_not(&format!("a `{}`", message.name)))?;
        Ok(self.field(field, json)?.into_iter().collect())
    }

    fn fields(&mut self, message: &Message, json: &JsonValue) -> EncodeResult<Value> {
        let (mut out, mut oneofs, mut position) = (Map::new(), FxHashMap::default(), 0);
        let mut is_given = vec![false; message.fields.len()];
        for (name, value) in json.members()? {
            position = position_of(message, name, position)?;
            let field = &message.fields[position];
            if *value == JsonValue::Null && !self.takes_null(field) {
                continue;
            }
            if std::mem::replace(&mut is_given[position], true) {
                return Err(EncodeError::new("the field is given twice").in_field(name));
            }
            if let Some(other) = field.oneof.and_then(|oneof| oneofs.insert(oneof, name)) {
                return Err(
                    EncodeError::new(format!("`{other}` of the same oneof is set already")).in_field(name)
                );
            }
            out.extend(self.field(field, value).map_err(|error| error.in_field(&field.name))?);
        }
        let mut left_out =
            message.fields.iter().zip(is_given).filter(|(_, is_given)| self.checks_required && !is_given);
        match left_out.find(|(field, _)| field.cardinality == Cardinality::Required) {
            Some((field, _)) => Err(EncodeError::new("a value is required").in_field(&field.name)),
            None => Ok(out.into()),
        }
    }

    /// Elsewhere `null` leaves a field unset.
    fn takes_null(&self, field: &Field) -> bool {
        match field.kind {
            _ if matches!(field.cardinality, Cardinality::Repeated { .. } | Cardinality::Map) => false,
            FieldType::Message(id) => self.file.pool.messages[id].special == Special::Value,
            FieldType::Enum(id) => self.file.pool.enums[id].is_null(),
            _ => false,
        }
    }

    /// The field's name and value, unless it is left out of the bytes.
    fn field(&mut self, field: &Field, json: &JsonValue) -> EncodeResult<Option<(String, Value)>> {
        let mut items = Vec::new();
        let value = match (field.cardinality, field.kind) {
            (Cardinality::Map, FieldType::Message(entry)) => {
                json.each_member(&mut |key, value| {
                    self.nested(|writer| writer.entry(entry, key, value)).map(|entry| items.push(entry))
                })?;
                items.into()
            }
            (Cardinality::Repeated { .. }, _) => {
                json.each_item(&mut |item| self.value(field, item).map(|item| items.push(item)))?;
                items.into()
            }
            _ => self.value(field, json)?,
        };
        let is_implicit = field.cardinality == Cardinality::Implicit;
        Ok((value != json!([]) && !(is_implicit && is_default(&value))).then(|| (field_name(field), value)))
    }

    fn entry(&mut self, id: MessageId, key: &str, value: &JsonValue) -> EncodeResult<Value> {
        let entry = &self.file.pool.messages[id];
        let key = match key.parse() {
            Ok(flag) if entry.fields[0].kind == FieldType::Scalar(Scalar::Bool) => JsonValue::Bool(flag),
            _ => JsonValue::String(key.to_owned()),
        };
        let mut plain = Map::new();
        for (field, json) in entry.fields.iter().zip([&key, value]) {
            plain.insert(field_name(field), self.value(field, json)?);
        }
        self.descriptors.encode(id, entry, plain.into()).map(base64)
    }

    /// Goes one message deeper.
    fn nested(&mut self, write: impl FnOnce(&mut Self) -> EncodeResult<Value>) -> EncodeResult<Value> {
        if self.depth >= MAX_DEPTH {
            return Err(EncodeError::too_deep());
        }
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }

    fn value(&mut self, field: &Field, json: &JsonValue) -> EncodeResult<Value> {
        match field.kind {
            FieldType::Scalar(kind) => scalar(kind, field, json),
            FieldType::Enum(id) => enum_number(&self.file.pool.enums[id], json),
            FieldType::Message(id) | FieldType::Group(id) => {
                self.nested(|writer| writer.message(id, json).map(base64))
            }
            FieldType::Missing => {
                Err(EncodeError::new(format!("no loaded file defines the type `{}`", field.label)))
            }
        }
    }

    /// Its type's URL, and the bytes of its content.
    fn any(&mut self, json: &JsonValue) -> EncodeResult<Vec<Value>> {
        let (types, others): (Vec<_>, Vec<_>) =
            json.members()?.iter().cloned().partition(|(name, _)| name == "@type");
        let type_url = types[0].1.string("a type URL").map_err(|error| error.in_field("@type"))?;
        let type_name = type_url.rsplit('/').next().unwrap_or_default();
        let content = match (self.file.any_named(type_name), &others[..]) {
            (Some(id), _) if self.file.pool.messages[id].special == Special::No => {
                self.message(id, &JsonValue::Object(others))?
            }
            (Some(id), [(name, value)]) if name == "value" => {
                self.message(id, value).map_err(|error| error.in_field(name))?
            }
            (_, []) => Vec::new(),
            (Some(_), _) => {
                return Err(EncodeError::new(format!(
                    "an Any of `{type_name}` has just `@type` and `value`"
                )));
            }
            (None, _) => {
                return Err(EncodeError::new(format!("no loaded file defines the type `{type_name}`")));
            }
        };
        Ok(vec![type_url.into(), base64(content)])
    }
}

/// A field by its own name, or by the `json_name` or lowerCamelCase one that other tools print.
/// Members mostly come in the order of their fields, so the one after `previous` is tried first.
#[inline(never)]
fn position_of(message: &Message, name: &str, previous: usize) -> EncodeResult<usize> {
    let names = || message.fields.iter().map(|field| field.name.as_str());
    if message.fields.get(previous + 1).is_some_and(|next| next.name == name) {
        return Ok(previous + 1);
    }
    names()
        .position(|known| known == name)
        .or_else(|| message.fields.iter().position(|field| field.json_name.as_deref() == Some(name)))
        .or_else(|| names().position(|known| camel_case(known) == name))
        .ok_or_else(|| EncodeError::unknown_field(&message.name, name, names()))
}

fn base64(bytes: Vec<u8>) -> Value {
    BASE64_STANDARD.encode(bytes).into()
}

/// Only zero bits are a default, so a float's `-0` is not.
fn is_default(value: &Value) -> bool {
    *value == false || *value == "" || value.as_f64().is_some_and(|number| number.to_bits() == 0)
}

#[inline(never)]
fn enum_number(known: &Enum, json: &JsonValue) -> EncodeResult<Value> {
    let is_meant = |(number, symbol): &&(i32, String)| match json {
        JsonValue::String(text) => text == symbol,
        JsonValue::Null => known.is_null(),
        _ => scalars::integer(json, signed(32)) == Ok((*number).into()),
    };
    match (known.values.iter().find(is_meant), json) {
        (Some(&(number, _)), _) => Ok(number.into()),
        (None, JsonValue::Number(_)) if !known.is_closed => Ok(json!(scalars::integer(json, signed(32))?)),
        (None, _) => Err(json.is_not_one_of(known.values.iter().map(|(_, symbol)| symbol.as_str()))),
    }
}

#[inline(never)]
fn scalar(kind: Scalar, field: &Field, json: &JsonValue) -> EncodeResult<Value> {
    let integer = |range| Ok(json!(scalars::meant_integer(json, field.meaning, range)?));
    let floating = |number: f64| if number.is_finite() { number.into() } else { number.to_string().into() };
    match kind {
        Scalar::Bool => json.boolean().map(Value::from),
        Scalar::Int32 | Scalar::Sint32 | Scalar::Sfixed32 | Scalar::Enum => integer(signed(32)),
        Scalar::Int64 | Scalar::Sint64 | Scalar::Sfixed64 => integer(signed(64)),
        Scalar::Uint32 | Scalar::Fixed32 => integer(unsigned(32)),
        Scalar::Uint64 | Scalar::Fixed64 => integer(unsigned(64)),
        Scalar::Float => Ok(floating(scalars::float(json)?.into())),
        Scalar::Double => scalars::double(json).map(floating),
        Scalar::String => json.string("a string").map(Value::from),
        Scalar::Bytes | Scalar::Message | Scalar::Group => scalars::base64_bytes(json).map(base64),
    }
}

/// The position of the field of `google.protobuf.Value` that holds this kind of JSON.
fn value_field(json: &JsonValue) -> usize {
    match json {
        JsonValue::Null => 0,
        JsonValue::Number(_) => 1,
        JsonValue::String(_) => 2,
        JsonValue::Bool(_) => 3,
        JsonValue::Object(_) => 4,
        JsonValue::Array(_) => 5,
    }
}

/// A `Timestamp` and a `Duration` have the same fields.
fn seconds_and_nanos(json: &JsonValue, seconds: i128, nanos: i128) -> EncodeResult<Vec<Value>> {
    let seconds = i64::try_from(seconds).map_err(|_| json.is_not("a time whose seconds fit 64 bits"))?;
    Ok(vec![seconds.into(), json!(nanos)])
}

fn duration(json: &JsonValue) -> EncodeResult<Vec<Value>> {
    const WANTED: &str = "a duration such as 1.5s";
    let seconds = json
        .string(WANTED)?
        .strip_suffix('s')
        .and_then(|number| Decimal::parse(&JsonValue::Number(number)).ok());
    let nanos = seconds
        .and_then(|seconds| i128::try_from(seconds.unscaled_at(9)?).ok())
        .ok_or_else(|| json.is_not(WANTED))?;
    seconds_and_nanos(json, nanos / NANOS_A_SECOND, nanos % NANOS_A_SECOND)
}

fn field_mask(json: &JsonValue) -> EncodeResult<Value> {
    let snake_case = |path: &str| -> String {
        let convert = |letter: char| {
            letter.is_ascii_uppercase().then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
        };
        path.chars().flat_map(convert).collect()
    };
    Ok(json.string("paths with commas between them")?.split_terminator(',').map(snake_case).collect())
}

fn decimal(unscaled_at: usize, scale_at: usize, json: &JsonValue) -> EncodeResult<Vec<Value>> {
    let Decimal { unscaled, scale } = Decimal::parse(json)?;
    // A third field is the precision, to which readers round: all the digits keep the value.
    let mut values = vec![Value::from(scalars::precision(&unscaled)); 3];
    (values[unscaled_at], values[scale_at]) = (base64(unscaled.to_signed_bytes_be()), scale.into());
    Ok(values)
}
