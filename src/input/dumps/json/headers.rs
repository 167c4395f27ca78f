//! Headers in any JSON shape: a map, kcat's flat array, or a list of pairs or of one-entry maps.

use std::borrow::Cow;

use super::redpanda_part;
use crate::input::json::Json;
use crate::kafka::record::{Header, Part};

/// The headers of an object or an array, if it has one of the shapes.
pub fn headers_of(json: Json<'_>) -> Option<Vec<Header<'_>>> {
    let mut headers = Vec::new();
    if json.is_object() {
        add_members(json, &mut headers)?;
    } else if !json.is_array() {
        return None;
    }
    let mut items = json.items();
    while let Some(item) = items.next() {
        match pair(item) {
            Some((key, value)) => headers.push(header(key, value)?),
            None if item.is_object() => add_members(item, &mut headers)?,
            None => headers.push(header(item, Some(items.next()?))?),
        }
    }
    Some(headers)
}

fn add_members<'a>(object: Json<'a>, headers: &mut Vec<Header<'a>>) -> Option<()> {
    object.members().try_for_each(|(key, value)| header(key, Some(value)).map(|header| headers.push(header)))
}

/// The key and value of `{"key": "a", "value": "1"}` or `["a", "1"]`.
fn pair(item: Json<'_>) -> Option<(Json<'_>, Option<Json<'_>>)> {
    let mut items = item.items();
    let (mut key, mut value) = (items.next(), items.next());
    for (name, member) in item.members() {
        match name.inside_quotes()? {
            b"key" => key = Some(member),
            b"name" => key = key.or(Some(member)),
            b"value" => value = Some(member),
            _ => {}
        }
    }
    Some((key.filter(|key| key.is_string())?, value))
}

#[inline(never)]
fn header<'a>(key: Json<'a>, value: Option<Json<'a>>) -> Option<Header<'a>> {
    Some(Header { key: key.string()?, value: value.and_then(header_value) })
}

fn header_value(json: Json<'_>) -> Option<Cow<'_, [u8]>> {
    if json.is_string() || json.is_null() {
        return json.string();
    }
    let is_redpandas = ["payload", "isPayloadNull", "rawPayload"].iter().any(|name| json.get(name).is_some());
    match is_redpandas.then(|| redpanda_part(json)).flatten() {
        Some(Part::Bytes(bytes)) => Some(bytes),
        Some(_) => None,
        None => Some(json.byte_array().map_or_else(|| json.text(), Cow::Owned)),
    }
}
