//! The named types that a schema's JSON defines.

use serde::Deserialize;
use serde_json::Value;

use super::types::short_name;

/// Each full name with its definition, outermost first. A type's position here is its position when compiled.
pub(super) fn definitions(json: &Value) -> Vec<(String, &Value)> {
    let mut found = Vec::new();
    collect(json, json["namespace"].as_str().unwrap_or_default(), &mut found);
    found
}

fn collect<'a>(json: &'a Value, namespace: &str, found: &mut Vec<(String, &'a Value)>) {
    if let Value::Array(members) = json {
        return members.iter().for_each(|member| collect(member, namespace, found));
    }
    let name = full_name(json, namespace).filter(|_| is_named(json));
    found.extend(name.clone().map(|name| (name, json)));
    let namespace = name.as_deref().map_or(namespace, namespace_of);
    for inner in ["type", "items", "values", "fields", "types"].iter().filter_map(|key| json.get(key)) {
        collect(inner, namespace, found);
    }
}

/// The full name of the record that a text defines, if it is valid JSON. The fields are skipped, so it is quick.
pub(in crate::layers::schema) fn root_name(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Head<'a> {
        name: &'a str,
        namespace: Option<&'a str>,
        #[serde(rename = "type")]
        kind: &'a str,
        #[serde(rename = "fields")]
        _fields: serde::de::IgnoredAny,
    }
    let head: Head = serde_json::from_str(text).ok()?;
    (head.kind == "record").then(|| qualify(head.name, head.namespace.unwrap_or_default()))
}

fn is_named(json: &Value) -> bool {
    let has = |key| json.get(key).is_some();
    match json["type"].as_str() {
        Some("record" | "error") => has("fields"),
        Some("enum") => has("symbols"),
        Some("fixed") => has("size"),
        _ => false,
    }
}

pub(super) fn full_name(json: &Value, enclosing: &str) -> Option<String> {
    Some(qualify(json["name"].as_str()?, json["namespace"].as_str().unwrap_or(enclosing)))
}

pub(super) fn namespace_of(full_name: &str) -> &str {
    full_name.rsplit_once('.').map_or("", |(namespace, _)| namespace)
}

pub(super) fn qualify(name: &str, namespace: &str) -> String {
    match name.contains('.') || namespace.is_empty() {
        true => name.trim_start_matches('.').to_owned(),
        false => format!("{namespace}.{name}"),
    }
}

/// Whether two definitions store the same fields, whatever their docs and defaults.
pub(super) fn is_same_layout(one: &Value, other: &Value) -> bool {
    let short =
        |json: &Value| json.as_str().or(json["name"].as_str()).map(|name| short_name(name).to_owned());
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same_layout(one, other))
        }
        (Value::Object(_), Value::Object(_)) => {
            let stored = ["type", "fields", "items", "values", "symbols", "size", "logicalType", "scale"];
            short(one) == short(other) && stored.iter().all(|key| is_same_layout(&one[key], &other[key]))
        }
        _ => one == other || short(one).is_some() && short(one) == short(other),
    }
}
