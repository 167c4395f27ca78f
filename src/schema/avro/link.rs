//! Finds the definition of an Avro name among all the loaded schemas.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Kind;
use super::compile::{self, full_name, is_named};
use crate::schema::entry::{Parsed, Reference};
use crate::schema::library::{Directory, Linked};
use crate::schema::{Plan, line_at, problem, reachable};

/// Where a named type is defined.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub entry: usize,
    pub json: &'a Value,
}

pub(in crate::schema) struct Linker<'a> {
    directory: &'a Directory<'a>,
    definitions: FxHashMap<String, Vec<Definition<'a>>>,
}

impl<'a> Linker<'a> {
    pub fn new(directory: &'a Directory<'a>) -> Self {
        let mut linker = Self { directory, definitions: FxHashMap::default() };
        for (index, entry) in directory.entries.iter().enumerate() {
            if let Parsed::Avro(json) = &entry.parsed {
                linker.collect(index, json, json["namespace"].as_str().unwrap_or_default());
            }
        }
        linker
    }

    fn collect(&mut self, entry: usize, json: &'a Value, namespace: &str) {
        if let Value::Array(members) = json {
            return members.iter().for_each(|member| self.collect(entry, member, namespace));
        }
        let name = full_name(json, namespace).filter(|_| is_named(json));
        let namespace = name.as_deref().map_or(namespace, compile::namespace_of);
        for inner in ["type", "items", "values", "fields", "types"].iter().filter_map(|key| json.get(key)) {
            self.collect(entry, inner, namespace);
        }
        if let Some(name) = name {
            self.definitions.entry(name).or_default().push(Definition { entry, json });
        }
    }

    pub fn link(&self, index: usize, json: &'a Value) -> Linked {
        let entry = &self.directory.entries[index];
        let (visible, unloaded) = self.referenced_from(index);
        let find = |name: &str| self.find(name, &visible, &unloaded);
        let line_of =
            |token: &str| entry.text.find(&format!("\"{token}\"")).map(|at| line_at(&entry.text, at));
        let plan = match compile::compile(json, &find) {
            Ok(plan) => plan,
            Err(fault) => {
                return Linked::unusable(Plan::Broken, Some(problem(fault.message, line_of(&fault.near))));
            }
        };
        let undefined = plan.types.iter().filter(|found| matches!(found.kind, Kind::Missing));
        let missing: Vec<_> = undefined
            .map(|found| {
                let known =
                    unloaded.iter().find(|reference| reference.name == found.name).or(unloaded.first());
                Reference {
                    name: found.name.clone(),
                    registered_as: known.and_then(|known| known.registered_as.clone()),
                }
            })
            .collect();
        let error = missing.first().map(|Reference { name, .. }| {
            problem(
                format!("the type `{name}` is not defined"),
                line_of(name).or_else(|| line_of(super::short_name(name))),
            )
        });
        Linked { types: vec![plan.types[plan.root].name.clone()], plan: Plan::Avro(plan), missing, error }
    }

    /// An entry and all that it refers to, nearest first; and the references that lead nowhere.
    fn referenced_from(&self, index: usize) -> (Vec<usize>, Vec<&'a Reference>) {
        let (directory, references) =
            (self.directory, |entry: usize| self.directory.entries[entry].references.iter());
        let visible =
            reachable(index, |entry| references(entry).filter_map(|reference| directory.resolve(reference)));
        let all = visible.iter().flat_map(|&entry| references(entry));
        let unloaded = all.filter(|reference| directory.resolve(reference).is_none()).collect();
        (visible, unloaded)
    }

    /// Where a reference asks for one version, another registered version must not stand in for it.
    fn find(
        &self,
        name: &str,
        visible: &[usize],
        unloaded: &[&Reference],
    ) -> Result<Option<Definition<'a>>, String> {
        let Some(definitions) = self.definitions.get(name) else { return Ok(None) };
        let defined_in = |entry: &usize| {
            definitions
                .get(definitions.partition_point(|found| found.entry < *entry))
                .filter(|found| found.entry == *entry)
        };
        if let Some(&near) = visible.iter().find_map(defined_in) {
            return Ok(Some(near));
        }
        let entries = self.directory.entries;
        let mut others = definitions
            .iter()
            .filter(|found| unloaded.is_empty() || entries[found.entry].registered_as.is_empty());
        let Some(&first) = others.next() else { return Ok(None) };
        match others.find(|other| !is_same_layout(other.json, first.json)) {
            Some(other) => Err(format!(
                "`{name}` is defined differently in {} and in {}; remove one of them",
                entries[first.entry].name, entries[other.entry].name
            )),
            None => Ok(Some(first)),
        }
    }
}

/// Whether two definitions store the same fields, whatever their docs and defaults.
fn is_same_layout(one: &Value, other: &Value) -> bool {
    let short =
        |json: &Value| json.as_str().or(json["name"].as_str()).map(|name| super::short_name(name).to_owned());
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
