//! All the schemas that the user has given, linked to each other and indexed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{self, Entry, Parsed, Reference};
use super::{Plan, Schema, SchemaId, avro, protobuf};
use crate::decode::sort_by_rank;
use crate::findings;
use crate::protocol::{Finding, SchemaError, SchemaSource, SchemaSummary, Side};

/// The schemas that the user has given.
#[derive(Debug, Default)]
pub struct Library {
    schemas: Vec<Schema>,
    by_id: FxHashMap<SchemaId, Vec<usize>>,
    by_subject: FxHashMap<String, Vec<usize>>,
    without_id: Vec<usize>,
    has_conflicts: bool,
    findings: Vec<Finding>,
}

/// What linking gives for one entry.
pub(super) struct Linked {
    pub plan: Plan,
    pub types: Vec<String>,
    pub missing: Vec<Reference>,
    pub error: Option<SchemaError>,
}

impl Linked {
    pub fn unusable(plan: Plan, error: Option<SchemaError>) -> Self {
        Self { plan, types: Vec::new(), missing: Vec::new(), error }
    }
}

/// Finds entries by what references say of them.
pub(super) struct Directory<'a> {
    pub entries: &'a [Entry],
    registered: FxHashMap<&'a (String, i32), usize>,
}

impl<'a> Directory<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let keys =
            |(index, entry): (usize, &'a Entry)| entry.registered_as.iter().map(move |key| (key, index));
        Self { entries, registered: entries.iter().enumerate().flat_map(keys).collect() }
    }

    pub fn resolve(&self, reference: &Reference) -> Option<usize> {
        self.registered.get(reference.registered_as.as_ref()?).copied()
    }
}

impl Library {
    /// Loads sources in any order. One that is broken becomes a finding and spoils no other.
    pub fn load(sources: &[SchemaSource]) -> Self {
        let entries = distinct_entries(sources);
        let directory = Directory::new(&entries);
        let (avro, protobuf) = (avro::Linker::new(&directory), protobuf::Linker::new(&directory));
        let linked = entries.iter().enumerate().map(|(index, entry)| match &entry.parsed {
            Parsed::Avro(json) => avro.link(index, json),
            Parsed::Protobuf(_) => protobuf.link(index),
            Parsed::Json => Linked::unusable(Plan::Json, None),
            Parsed::Broken(_, error) => Linked::unusable(Plan::Broken, Some(error.clone())),
        });
        let linked: Vec<_> = linked.collect();

        let (mut library, mut labels) = (Self::default(), FxHashMap::default());
        for (entry, linked) in entries.into_iter().zip(linked) {
            let label = unique_label(&entry, &mut labels);
            library.add(label, &sources[entry.source].name, entry, linked);
        }
        library
    }

    fn add(&mut self, label: String, source_name: &str, entry: Entry, linked: Linked) {
        let index = self.schemas.len();
        let latest = entry.registered_as.last();
        let summary = SchemaSummary {
            label,
            kind: entry.parsed.kind(),
            id: entry.ids.first().map(SchemaId::to_string),
            subject: latest.map(|(subject, _)| subject.clone()),
            version: latest.map(|&(_, version)| version),
            source: entry.source as u32,
            source_name: source_name.to_owned(),
            types: linked.types,
            error: linked.error,
        };
        let mut subjects: Vec<_> = entry.registered_as.into_iter().map(|(subject, _)| subject).collect();
        subjects.dedup();
        let schema =
            Schema { summary, text: entry.text, plan: linked.plan, subjects, missing: linked.missing };
        self.findings.extend(findings::schema::problems_of(&schema));

        let conflict =
            |&id: &SchemaId| Some(findings::schema::conflict(id, self.with_id(id).next()?, &schema));
        let conflict = entry.ids.first().and_then(conflict);
        self.has_conflicts |= conflict.is_some();
        self.findings.extend(conflict);
        if entry.ids.is_empty() {
            self.without_id.push(index);
        }
        let fingerprint = schema.avro().map(|plan| SchemaId::Fingerprint(plan.fingerprint()));
        for id in entry.ids.into_iter().chain(fingerprint) {
            self.by_id.entry(id).or_default().push(index);
        }
        for subject in &schema.subjects {
            self.by_subject.entry(topic_of(subject, &schema).to_owned()).or_default().push(index);
        }
        self.schemas.push(schema);
    }

    /// Every schema, broken ones too.
    pub fn schemas(&self) -> &[Schema] {
        &self.schemas
    }

    /// Where one of its own schemas stands among them.
    pub fn position_of(&self, schema: &Schema) -> Option<usize> {
        self.schemas.element_offset(schema)
    }

    pub(super) fn into_schemas(self) -> Vec<Schema> {
        self.schemas
    }

    /// What is wrong with the sources.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether two different schemas have one id.
    #[inline]
    pub fn has_conflicts(&self) -> bool {
        self.has_conflicts
    }

    /// Whether any schema has a registry's id.
    pub fn has_ids(&self) -> bool {
        self.without_id.len() < self.schemas.len()
    }

    /// The schema with this `SchemaSummary::label`.
    pub fn by_label(&self, label: &str) -> Option<&Schema> {
        self.schemas.iter().find(|schema| schema.summary.label == label)
    }

    /// Fails, with a sentence, if no loaded file has this Protobuf message.
    pub fn require_message(&self, name: &str) -> Result<(), String> {
        let found =
            self.schemas.iter().filter_map(Schema::protobuf).find_map(|file| file.message_named(name));
        found.map(drop).ok_or_else(|| format!("No loaded .proto file has the message `{name}`."))
    }

    /// The schemas that an id names. More than one is a conflict.
    #[inline(always)]
    pub fn with_id(&self, id: SchemaId) -> impl ExactSizeIterator<Item = &Schema> {
        self.select(self.by_id.get(&id).map_or(&[], Vec::as_slice))
    }

    /// The schemas that were given without an id, and so may belong to any.
    #[inline]
    pub fn without_id(&self) -> impl ExactSizeIterator<Item = &Schema> {
        self.select(&self.without_id)
    }

    /// The schemas whose subjects belong to a topic under the topic and topic-record strategies, newest first.
    pub fn of_topic(&self, topic: &str, side: Side) -> Vec<&Schema> {
        let other_side = if side == Side::Key { "-value" } else { "-key" };
        let schemas = self.select(self.by_subject.get(topic).map_or(&[], Vec::as_slice));
        let mut schemas: Vec<_> = schemas
            .filter(|schema| !schema.subjects.iter().all(|subject| subject.ends_with(other_side)))
            .collect();
        sort_by_rank(&mut schemas, |schema| {
            schema.summary.version.map_or(i64::MAX, |version| -i64::from(version))
        });
        schemas
    }

    /// Every schema in the order to offer them: those of `topics`, then those that any topic may use (no subject, or
    /// the record-name strategy), then other topics'.
    pub fn offered(&self, topics: &[&str], side: Side) -> impl Iterator<Item = &Schema> + use<'_> {
        let own: Vec<_> = topics.iter().flat_map(|topic| self.of_topic(topic, side)).collect();
        let is_shared =
            |schema: &&Schema| schema.subjects.iter().all(|subject| schema.summary.types.contains(subject));
        let mut seen = FxHashSet::default();
        let ordered = own.into_iter().chain(self.schemas.iter().filter(is_shared)).chain(&self.schemas);
        ordered.filter(move |schema| seen.insert(&schema.summary.label))
    }

    fn select<'a>(&'a self, indexes: &'a [usize]) -> impl ExactSizeIterator<Item = &'a Schema> {
        indexes.iter().map(|&index| &self.schemas[index])
    }
}

/// A registry lists one schema again for each of its subjects, and for each deletion.
pub(super) fn distinct_entries(sources: &[SchemaSource]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut by_id = FxHashMap::<SchemaId, Vec<usize>>::default();
    for (position, source) in sources.iter().enumerate() {
        for entry in entry::read(source) {
            if let Some(&id) = entry.ids.first() {
                let same_id = by_id.entry(id).or_default();
                if let Some(&twin) = same_id.iter().find(|&&index| is_same_schema(&entries[index], &entry)) {
                    merge(&mut entries[twin], entry);
                    continue;
                }
                same_id.push(entries.len());
            }
            entries.push(Entry { source: position, ..entry });
        }
    }
    entries
}

fn is_same_schema(one: &Entry, other: &Entry) -> bool {
    let references_agree =
        one.references == other.references || one.references.is_empty() || other.references.is_empty();
    references_agree
        && match (&one.parsed, &other.parsed) {
            (Parsed::Avro(one), Parsed::Avro(other)) => one == other,
            _ => one.text.split_whitespace().eq(other.text.split_whitespace()),
        }
}

fn merge(kept: &mut Entry, twin: Entry) {
    kept.registered_as.extend(twin.registered_as);
    if kept.references.is_empty() {
        kept.references = twin.references;
    }
    for id in twin.ids {
        if !kept.ids.contains(&id) {
            kept.ids.push(id);
        }
    }
}

fn unique_label(entry: &Entry, uses: &mut FxHashMap<String, u32>) -> String {
    let label = entry.ids.first().map_or_else(|| entry.name.clone(), |id| format!("schema {id}"));
    let count = uses.entry(label.clone()).or_default();
    *count += 1;
    if *count == 1 { label } else { format!("{label} ({count})") }
}

/// The topic that a subject is named after: `orders` for `orders-value`, `:.eu:orders-key` and `orders-shop.Order`.
fn topic_of<'a>(subject: &'a str, schema: &Schema) -> &'a str {
    let subject = subject.rsplit_once(':').map_or(subject, |(_, name)| name);
    let mut suffixes = ["key", "value"].into_iter().chain(schema.summary.types.iter().map(String::as_str));
    suffixes.find_map(|suffix| subject.strip_suffix(suffix)?.strip_suffix('-')).unwrap_or(subject)
}
