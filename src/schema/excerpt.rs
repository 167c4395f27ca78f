//! A part of a library that stands alone: some schemas, with those that they refer to.

use serde_json::{Value, json};

use super::entry::{Entry, Reference};
use super::files::distinct_entries;
use super::library::Library;
use super::{Schema, SchemaId};
use crate::protocol::{SchemaKind, SchemaSource};

/// Starts empty, and grows.
pub struct Excerpt<'a> {
    sources: &'a [SchemaSource],
    /// `schemas`, `entries` and `kept` are in the same order.
    schemas: &'a [Schema],
    entries: Vec<Entry>,
    kept: Vec<bool>,
}

impl<'a> Excerpt<'a> {
    /// `library` is the one loaded from `sources`.
    pub fn new(sources: &'a [SchemaSource], library: &'a Library) -> Self {
        let entries = distinct_entries(sources);
        Self { sources, schemas: library.schemas(), kept: vec![false; entries.len()], entries }
    }

    /// Adds the schemas with these labels. Says whether one of them was new.
    pub fn add(&mut self, labels: &[String]) -> bool {
        let is_wanted =
            |&index: &usize| !self.kept[index] && labels.contains(&self.schemas[index].summary.label);
        let mut waiting: Vec<_> = (0..self.kept.len()).filter(is_wanted).collect();
        let grows = !waiting.is_empty();
        while let Some(index) = waiting.pop() {
            if std::mem::replace(&mut self.kept[index], true) {
                continue;
            }
            waiting.extend(&self.schemas[index].uses);
        }
        grows
    }

    /// Adds every schema.
    pub fn add_all(&mut self) {
        self.kept.fill(true);
    }

    /// Whether it holds every schema.
    pub fn is_whole(&self) -> bool {
        !self.kept.contains(&false)
    }

    /// Sources that load as the kept schemas. A registry's listing is cut down to them.
    pub fn sources(&self) -> Vec<SchemaSource> {
        let entries: Vec<_> = self.entries.iter().zip(&self.kept).collect();
        let of_source = |entries: &[(&Entry, &bool)]| {
            let kept: Vec<_> = entries.iter().filter_map(|&(entry, kept)| kept.then_some(entry)).collect();
            let source = &self.sources[kept.first()?.source];
            if kept.len() == entries.len() || kept.iter().any(|entry| entry.ids.is_empty()) {
                return Some(source.clone());
            }
            let listing = Value::Array(kept.into_iter().flat_map(replies).collect());
            Some(SchemaSource {
                id: None,
                name: source.name.clone(),
                bytes: listing.to_string().into_bytes(),
            })
        };
        if self.is_whole() {
            return self.sources.to_vec();
        }
        entries.chunk_by(|one, next| one.0.source == next.0.source).filter_map(of_source).collect()
    }
}

/// The entry as a registry lists it: once for each subject and version.
fn replies(entry: &Entry) -> Vec<Value> {
    let registered = |mut reply: Value, name: Option<&(String, i32)>| {
        if let Some((subject, version)) = name {
            (reply["subject"], reply["version"]) = (subject.as_str().into(), (*version).into());
        }
        reply
    };
    let reference = |reference: &Reference| {
        registered(json!({ "name": reference.name }), reference.registered_as.as_ref())
    };
    let kind = match entry.parsed.kind() {
        SchemaKind::Avro => "AVRO",
        SchemaKind::Protobuf => "PROTOBUF",
        SchemaKind::Json => "JSON",
    };
    let mut reply = json!({ "schemaType": kind, "schema": &*entry.text });
    reply["references"] = entry.references.iter().map(reference).collect();
    entry.contract.add_to(&mut reply);
    for id in entry.ids.iter().rev() {
        match *id {
            SchemaId::Number(number) => reply["id"] = number.into(),
            _ => reply["guid"] = id.to_string().into(),
        }
    }
    match &entry.registered_as[..] {
        [] => vec![reply],
        names => names.iter().map(|name| registered(reply.clone(), Some(name))).collect(),
    }
}
