//! Kafka Connect's JSON envelope, whose `schema` says which values of its `payload` are decimals, dates and times.

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Deserializer, Value};

use crate::decode::values;
use crate::schema::Meaning;
use crate::schema::avro::short_name;

/// The parts of a Connect schema that lead to a logical type.
pub(super) enum ConnectShape {
    Logical(Meaning, String),
    Struct(Vec<(String, ConnectShape)>),
    Array(Box<ConnectShape>),
    Map(Box<ConnectShape>),
}

/// A topic repeats its schema in every record, so the last one is kept.
#[derive(Default)]
pub(super) struct LastSchema {
    text: Vec<u8>,
    shape: Option<Rc<ConnectShape>>,
}

impl LastSchema {
    pub fn shape_of(&mut self, text: &[u8]) -> Option<Rc<ConnectShape>> {
        if self.text != text {
            self.text = text.to_vec();
            self.shape = serde_json::from_slice(text).ok().as_ref().and_then(ConnectShape::of).map(Rc::new);
        }
        self.shape.clone()
    }
}

impl ConnectShape {
    fn of(schema: &Value) -> Option<Self> {
        let name = schema["name"].as_str().filter(|name| name.contains('.')).unwrap_or_default();
        let logical = |meaning| Some(Self::Logical(meaning, short_name(name).to_owned()));
        match (Meaning::named(name), schema["type"].as_str()?) {
            (Meaning::Plain, "struct") => {
                let field = |field: &Value| Some((field["field"].as_str()?.to_owned(), Self::of(field)?));
                let fields: Vec<_> = schema["fields"].as_array()?.iter().filter_map(field).collect();
                (!fields.is_empty()).then_some(Self::Struct(fields))
            }
            (Meaning::Plain, "array") => Some(Self::Array(Box::new(Self::of(&schema["items"])?))),
            (Meaning::Plain, "map") => Some(Self::Map(Box::new(Self::of(&schema["values"])?))),
            (Meaning::Plain, _) => None,
            (Meaning::Decimal(_), _) => {
                logical(Meaning::Decimal(schema["parameters"]["scale"].as_str()?.parse().ok()?))
            }
            (meaning, _) => logical(meaning),
        }
    }

    pub fn member(&self, name: &[u8]) -> Option<&Self> {
        match self {
            Self::Struct(fields) => {
                fields.iter().find(|(field, _)| field.as_bytes() == name).map(|(_, shape)| shape)
            }
            Self::Map(values) => Some(values),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&Self> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn label(&self) -> &str {
        if let Self::Logical(_, label) = self { label } else { "" }
    }

    /// The JSON of what the value at `start` stands for, and where it ends. `None` leaves it as written.
    pub fn read(&self, bytes: &[u8], start: usize) -> Option<(Vec<u8>, usize)> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct VariableDecimal {
            scale: i32,
            value: String,
        }
        let Self::Logical(meaning, _) = *self else { return None };
        let mut stream = Deserializer::from_slice(&bytes[start..]).into_iter::<Value>();
        let mut json = Vec::new();
        match (meaning, stream.next()?.ok()?) {
            (Meaning::Decimal(scale), Value::String(text)) => {
                values::decimal(&mut json, &BASE64_STANDARD.decode(text).ok()?, scale)
            }
            (Meaning::VariableDecimal, value) => {
                let VariableDecimal { scale, value } = serde_json::from_value(value).ok()?;
                values::decimal(&mut json, &BASE64_STANDARD.decode(value).ok()?, scale);
            }
            (_, value) if meaning.is_temporal() => meaning.append_integer(&mut json, value.as_i64()?),
            _ => return None,
        }
        Some((json, start + stream.byte_offset()))
    }
}
