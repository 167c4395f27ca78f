//! The names that tools give a record's fields, and which tool they point to.

use crate::input::json::{Json, split_name};
use crate::input::notation::base64;

/// Who wrote a JSON dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Kcat,
    Lambda,
    RedpandaConsole,
    Kafbat,
    Kafkactl,
    Akhq,
    RestProxy,
    Rpk,
    /// Any other, whose strings are taken as text.
    Other,
}

/// One object's members, by what they mean.
#[derive(Default)]
pub struct Fields<'a> {
    pub topic: Option<Json<'a>>,
    pub partition: Option<Json<'a>>,
    pub offset: Option<Json<'a>>,
    pub timestamp: Option<Json<'a>>,
    pub key: Option<Json<'a>>,
    pub value: Option<Json<'a>>,
    pub headers: Option<Json<'a>>,
    /// Whether the value's size stands in for the value.
    pub is_meta_only: bool,
    /// Whether kcat could not decode the key, and the value, and printed null in its place.
    pub failed: [bool; 2],
    /// The tool that the first telling name belongs to.
    hint: Option<Tool>,
    known: usize,
    unknown: usize,
}

/// What an object turns out to be.
pub enum Object<'a> {
    /// With the text after it.
    Record(Fields<'a>, &'a [u8]),
    /// A holder of records, with the text inside their list.
    Wrapper(&'a [u8]),
}

impl<'a> Object<'a> {
    /// Reads the object that `text` starts with.
    pub fn read(text: &'a [u8]) -> Option<Self> {
        let mut fields = Fields::default();
        let mut rest = text.strip_prefix(b"{")?;
        while let Some((name, after)) = split_name(rest) {
            let name = name.inside_quotes()?;
            if let (b"records" | b"messages", [b'[' | b'{', inside @ ..], 0) = (name, after, fields.known) {
                return Some(Self::Wrapper(inside));
            }
            let value;
            (value, rest) = Json::split(after)?;
            fields.set(name, value);
        }
        Some(Self::Record(fields, rest.trim_ascii_start().strip_prefix(b"}")?))
    }
}

impl<'a> Fields<'a> {
    fn set(&mut self, name: &[u8], value: Json<'a>) {
        self.known += 1;
        match name {
            b"topic" | b"Topic" => self.topic = Some(value),
            b"partition" | b"Partition" | b"partitionID" | b"partition_id" => self.partition = Some(value),
            b"offset" | b"Offset" => self.offset = Some(value),
            b"ts" | b"timestamp" | b"Timestamp" => self.timestamp = Some(value),
            b"key" | b"Key" => self.key = Some(value),
            b"payload" | b"value" | b"Value" => self.value = Some(value),
            b"headers" | b"Headers" => self.headers = Some(value),
            b"value_size" => self.is_meta_only = true,
            b"key_error" => self.failed[0] = true,
            b"payload_error" => self.failed[1] = true,
            b"tstype" | b"broker" | b"key_schema_id" | b"value_schema_id" | b"timestampType"
            | b"compression" | b"isTransactional" | b"keySchema" | b"keySchemaId" | b"valueSchema"
            | b"valueSchemaId" | b"exceededFields" | b"leaderEpoch" | b"cluster_id" => {}
            _ => (self.known, self.unknown) = (self.known - 1, self.unknown + 1),
        }
        self.hint = self.hint.or(match name {
            b"tstype" | b"payload" => Some(Tool::Kcat),
            b"partitionID" => Some(Tool::RedpandaConsole),
            b"Value" => Some(Tool::Kafbat),
            b"Partition" => Some(Tool::Kafkactl),
            b"keySchemaId" | b"valueSchemaId" => Some(Tool::Akhq),
            b"exceededFields" => Some(Tool::Other),
            _ => None,
        });
    }

    /// Whether nothing in it belongs to a record.
    pub fn is_empty(&self) -> bool {
        self.known == 0
    }

    /// The tool that writes such objects; `None` if this is more likely a message that happens to be JSON.
    pub fn tool(&self, is_wrapped: bool) -> Option<Tool> {
        let is_number = |field: Option<Json>| field.and_then(Json::integer).is_some();
        let has_content = self.key.or(self.value).is_some();
        let is_placed = is_number(self.partition) && is_number(self.offset) && self.unknown <= self.known;
        let is_produce_request = is_wrapped && self.value.is_some() && self.unknown == 0;
        if !(is_placed && (has_content || self.timestamp.is_some() && self.unknown == 0)
            || is_produce_request)
        {
            return None;
        }
        let is_encoded = |field: Option<Json>| match field {
            Some(json) if json.is_string() => {
                let text = json.text();
                text.len().is_multiple_of(4) && base64::decode(&text).is_some()
            }
            Some(json) => json.is_null() || json.get("type").zip(json.get("data")).is_some(),
            None => true,
        };
        let all_encoded = is_encoded(self.key) && is_encoded(self.value);
        let has_byte_headers = self.headers.is_some_and(|headers| {
            headers.items().flat_map(Json::members).any(|(_, value)| value.is_array())
        });
        Some(match (self.hint, self.timestamp) {
            (Some(tool), _) => tool,
            (None, Some(time)) if all_encoded && !time.is_string() && (is_wrapped || has_byte_headers) => {
                Tool::Lambda
            }
            (None, None) if all_encoded => Tool::RestProxy,
            (None, Some(time)) if time.integer().is_none() => Tool::Akhq,
            (None, Some(time)) if self.topic.is_some() && self.unknown == 0 && !time.is_string() => Tool::Rpk,
            (None, _) if is_placed => Tool::Other,
            (None, _) => return None,
        })
    }
}
