//! Confluent's data contracts: the metadata and rules that a registry keeps beside a schema.

use md5::{Digest, Md5};
use prost_types::{DescriptorProto, FileDescriptorProto};
use serde_json::Value;

use super::text::parse_json;

/// As the registry gives them. Each is null if the schema has none.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Contract {
    metadata: Value,
    rule_set: Value,
}

/// What a schema's rules have the producer encrypt.
#[derive(Debug)]
pub enum Encryption {
    Payload,
    /// The fields with these names. With none, every field that can be.
    Fields(Vec<String>),
}

impl Contract {
    pub fn of(reply: &Value) -> Self {
        Self { metadata: reply["metadata"].clone(), rule_set: reply["ruleSet"].clone() }
    }

    pub fn add_to(&self, reply: &mut Value) {
        if *self != Self::default() {
            (reply["metadata"], reply["ruleSet"]) = (self.metadata.clone(), self.rule_set.clone());
        }
    }

    /// Adds it to the digest that is the schema's GUID, in the registry's order. Maps and sets go in sorted.
    pub fn hash_into(&self, digest: &mut Md5) {
        if !self.metadata.is_null() {
            digest.update([1]);
            ["tags", "properties", "sensitive"]
                .iter()
                .for_each(|name| hash_sorted(&self.metadata[name], digest));
        }
        if !self.rule_set.is_null() {
            digest.update([1]);
            for rule in self.rules() {
                for name in [
                    "name",
                    "doc",
                    "kind",
                    "mode",
                    "type",
                    "tags",
                    "params",
                    "expr",
                    "onSuccess",
                    "onFailure",
                ] {
                    match (name, &rule[name]) {
                        ("kind", Value::Null) => digest.update("TRANSFORM"),
                        ("mode", Value::Null) => digest.update("WRITEREAD"),
                        (_, value) => hash_sorted(value, digest),
                    }
                }
                digest.update(if rule["disabled"] == true { &[1][..] } else { &[] });
            }
            hash_sorted(&self.rule_set["enableAt"], digest);
        }
    }

    fn rules(&self) -> impl Iterator<Item = &Value> {
        let lists = ["migrationRules", "domainRules", "encodingRules"].map(|name| &self.rule_set[name]);
        lists.into_iter().filter_map(Value::as_array).flatten()
    }

    /// `file` is the schema's, if it is Protobuf.
    pub fn encryption(&self, file: Option<&FileDescriptorProto>, text: &str) -> Option<Encryption> {
        let of_type =
            |name| self.rules().filter(move |rule| rule["type"] == name && rule["disabled"] != true);
        if of_type("ENCRYPT_PAYLOAD").next().is_some() {
            return Some(Encryption::Payload);
        }
        of_type("ENCRYPT").next()?;
        let tags: Vec<_> = of_type("ENCRYPT").flat_map(|rule| texts(&rule["tags"])).collect();
        let by_path = self.metadata["tags"].as_object().into_iter().flatten();
        let mut names: Vec<_> =
            by_path.filter(|(_, own)| has_any(own, &tags)).map(|(path, _)| path.clone()).collect();
        match file {
            Some(file) => tagged_in_messages(&file.message_type, &tags, &mut names),
            None => tagged_in_json("", &parse_json(text).unwrap_or_default(), &tags, &mut names),
        }
        // A rule whose tags no field has encrypts nothing.
        (tags.is_empty() || !names.is_empty()).then_some(Encryption::Fields(names))
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn has_any(list: &Value, tags: &[&str]) -> bool {
    texts(list).any(|tag| tags.contains(&tag))
}

fn hash_sorted(value: &Value, digest: &mut Md5) {
    match value {
        Value::String(text) => digest.update(text),
        Value::Array(_) => {
            let mut items: Vec<_> = texts(value).collect();
            items.sort_unstable();
            digest.update(items.concat());
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|&(key, _)| key);
            for (key, value) in members {
                digest.update(key);
                hash_sorted(value, digest);
            }
        }
        _ => {}
    }
}

/// Avro names a field inside it, and JSON Schema by its key.
fn tagged_in_json(key: &str, json: &Value, tags: &[&str], names: &mut Vec<String>) {
    if has_any(&json["confluent:tags"], tags) {
        names.push(json["name"].as_str().unwrap_or(key).to_owned());
    }
    match json {
        Value::Array(items) => items.iter().for_each(|item| tagged_in_json(key, item, tags, names)),
        Value::Object(members) => {
            members.iter().for_each(|(key, inner)| tagged_in_json(key, inner, tags, names))
        }
        _ => {}
    }
}

/// The tags stand in the option `confluent.field_meta`, which is kept as it was written.
fn tagged_in_messages(messages: &[DescriptorProto], tags: &[&str], names: &mut Vec<String>) {
    for message in messages {
        for field in &message.field {
            let mut options = field.options.iter().flat_map(|options| &options.uninterpreted_option);
            let is_tagged = options.any(|option| {
                let mut words =
                    option.aggregate_value().split('"').map(str::as_bytes).chain([option.string_value()]);
                words.any(|word| tags.iter().any(|tag| tag.as_bytes() == word))
            });
            names.extend(is_tagged.then(|| field.name().to_owned()));
        }
        tagged_in_messages(&message.nested_type, tags, names);
    }
}
