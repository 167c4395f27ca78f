//! Tells what a source is by its content, and splits it into schemas that are parsed but not yet linked.

use prost::Message;
use prost_types::{FileDescriptorProto, FileDescriptorSet};
use serde_json::Value;

use super::contract::Contract;
use super::text::{NO_BREAK_SPACE, parse_json, text_of, without_comments, without_fence};
use super::{SchemaId, line_at, problem, registry};
use crate::decode::limits::MAX_SCHEMA_BYTES;
use crate::protocol::{SchemaError, SchemaKind, SchemaSource};

/// One schema's pointer to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// An Avro type's name, or a Protobuf import's path.
    pub name: String,
    /// Subject and version, where a registry gave them.
    pub registered_as: Option<(String, i32)>,
}

/// A schema's syntax tree.
pub(super) enum Parsed {
    Avro(Value),
    Protobuf(Box<FileDescriptorProto>),
    Json,
    Broken(SchemaKind, SchemaError),
}

impl Parsed {
    pub fn kind(&self) -> SchemaKind {
        match self {
            Self::Avro(_) => SchemaKind::Avro,
            Self::Protobuf(_) => SchemaKind::Protobuf,
            Self::Json => SchemaKind::Json,
            Self::Broken(kind, _) => *kind,
        }
    }
}

pub(super) struct Entry {
    /// The position of its source.
    pub source: usize,
    /// The path that imports know it by.
    pub name: String,
    /// The one that users know comes first.
    pub ids: Vec<SchemaId>,
    /// Subjects and versions.
    pub registered_as: Vec<(String, i32)>,
    pub references: Vec<Reference>,
    pub contract: Contract,
    pub text: String,
    pub parsed: Parsed,
}

impl Entry {
    pub fn new(name: &str, text: String, parsed: Parsed) -> Self {
        let (ids, registered_as, references, contract) = Default::default();
        Self { source: 0, name: name.to_owned(), ids, registered_as, references, contract, text, parsed }
    }

    pub fn broken(name: &str, message: String) -> Self {
        Self::new(name, String::new(), Parsed::Broken(SchemaKind::Avro, problem(message, None)))
    }
}

/// The schemas in one source. There is always at least one, if only to carry the error.
pub(super) fn read(source: &SchemaSource) -> Vec<Entry> {
    let mut entries = split(&source.name.replace('\\', "/"), &source.bytes);
    if let Some(given) = source.id.as_deref().filter(|id| !id.trim().is_empty()) {
        match (SchemaId::parse(given), entries.last_mut()) {
            // A descriptor set lists imports first, so the id belongs to its last file.
            (Some(id), Some(entry)) => entry.ids.insert(0, id),
            _ => {
                return vec![Entry::broken(
                    &source.name,
                    format!("its id `{given}` is neither a number nor a GUID"),
                )];
            }
        }
    }
    entries
}

fn split(name: &str, bytes: &[u8]) -> Vec<Entry> {
    if bytes.len() > MAX_SCHEMA_BYTES {
        return vec![Entry::broken(
            name,
            format!("it is larger than the limit of {} MiB", MAX_SCHEMA_BYTES >> 20),
        )];
    }
    if let Some(files) = descriptor_set(bytes) {
        return files.into_iter().map(descriptor_entry).collect();
    }
    let whole = text_of(bytes);
    let text = without_fence(&whole);
    let registered = registry::entries(name, &text, bytes);
    if !registered.is_empty() {
        return registered;
    }
    // `jq .schema` prints a schema as one JSON string.
    let quoted = serde_json::from_str::<String>(&text).ok().filter(|inner| inner.contains(['{', '"']));
    let text = quoted.unwrap_or_else(|| text.into_owned());
    let parsed = parse(name, &text, None);
    vec![Entry::new(name, text, parsed)]
}

fn descriptor_set(bytes: &[u8]) -> Option<Vec<FileDescriptorProto>> {
    let files = FileDescriptorSet::decode(bytes).ok()?.file;
    (!files.is_empty() && files.iter().all(|file| file.name().ends_with(".proto"))).then_some(files)
}

fn descriptor_entry(file: FileDescriptorProto) -> Entry {
    let name = file.name().to_owned();
    Entry::new(&name, super::protobuf::outline(&file), Parsed::Protobuf(Box::new(file)))
}

/// Parses one schema's text, in the language that a registry gave or else the one it looks like.
pub(super) fn parse(name: &str, text: &str, kind: Option<SchemaKind>) -> Parsed {
    let json = without_comments(text);
    let looks_like_json = json.trim_start().starts_with(['{', '[', '"']);
    if kind == Some(SchemaKind::Protobuf) || kind.is_none() && !looks_like_json && !name.ends_with(".avsc") {
        return parse_proto(name, text);
    }
    match (parse_json(&json), kind) {
        (Ok(_), Some(SchemaKind::Json)) => Parsed::Json,
        (Ok(value), None) if is_json_schema(&value) => Parsed::Json,
        (Ok(value), _) => Parsed::Avro(value),
        (Err(problem), _) => Parsed::Broken(kind.unwrap_or(SchemaKind::Avro), problem),
    }
}

fn parse_proto(name: &str, text: &str) -> Parsed {
    if text.trim().is_empty() {
        return Parsed::Broken(SchemaKind::Protobuf, problem("it is empty", None));
    }
    let text = &text.replace(NO_BREAK_SPACE, " ");
    match protox_parse::parse(name, text) {
        Ok(file) => Parsed::Protobuf(Box::new(file)),
        Err(error) => {
            let line = error.span().map(|span| line_at(text, span.start));
            Parsed::Broken(SchemaKind::Protobuf, problem(error.to_string(), line))
        }
    }
}

fn is_json_schema(value: &Value) -> bool {
    let keywords =
        ["$schema", "$id", "$ref", "$defs", "definitions", "properties", "oneOf", "anyOf", "allOf"];
    let is_avro_record = value.get("fields").is_some();
    !is_avro_record
        && (keywords.iter().any(|keyword| value.get(keyword).is_some())
            || matches!(value["type"].as_str(), Some("object" | "integer" | "number"))
            || value.get("items").is_some_and(is_json_schema))
}
