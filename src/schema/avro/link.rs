//! Compiles each Avro schema of a library once, when it is first needed, and finds the names that it refers to.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::compile::{CompileFault, compile};
use super::definitions::{definitions, is_same_layout};
use super::types::{Type, TypeId, short_name};
use crate::protocol::SchemaError;
use crate::schema::entry::{Directory, Parsed, Reference};
use crate::schema::text::parse_json_with_comments;
use crate::schema::{line_at, problem, reachable};

/// Every schema of a library, by its position. Those in other languages are `None`.
#[derive(Debug)]
pub(in crate::layers::schema) struct AvroLinker {
    schemas: Vec<Option<AvroSchema>>,
    /// Only needed for a name that no reference leads to.
    by_name: OnceLock<FxHashMap<String, Namesakes>>,
}

#[derive(Debug)]
struct AvroSchema {
    file_name: String,
    text: Arc<str>,
    is_registered: bool,
    root_name: Option<String>,
    /// With the position of each that is loaded.
    references: Vec<(Reference, Option<usize>)>,
    defined_names: OnceLock<Vec<String>>,
    linked: OnceLock<LinkedTypes>,
}

/// A schema's own types, and what is wrong with it.
#[derive(Debug)]
pub(in crate::layers::schema) struct LinkedTypes {
    pub(super) types: Arc<[Type]>,
    /// `None` if it does not compile.
    pub(super) root: Option<TypeId>,
    pub uses: Vec<usize>,
    pub missing: Vec<Reference>,
    pub error: Option<SchemaError>,
}

/// Every definition of one name.
#[derive(Debug, Default)]
struct Namesakes {
    all: Vec<TypeId>,
    /// Among all of them, and among those in loose files.
    chosen: [OnceLock<Result<Option<TypeId>, String>>; 2],
}

impl AvroSchema {
    fn json(&self) -> Value {
        parse_json_with_comments(&self.text).unwrap_or_default()
    }

    fn defined_names(&self) -> &[String] {
        self.defined_names
            .get_or_init(|| definitions(&self.json()).into_iter().map(|(name, _)| name).collect())
    }

    fn line_of(&self, token: &str) -> Option<u32> {
        self.text.find(&format!("\"{token}\"")).map(|at| line_at(&self.text, at))
    }
}

impl AvroLinker {
    pub fn new(directory: &Directory) -> Self {
        let schemas = directory.entries.iter().map(|entry| {
            let Parsed::Avro { root_name } = &entry.parsed else { return None };
            let resolved = |reference: &Reference| (reference.clone(), directory.resolve(reference));
            Some(AvroSchema {
                file_name: entry.name.clone(),
                text: entry.text.clone(),
                is_registered: !entry.registered_as.is_empty(),
                root_name: root_name.clone(),
                references: entry.references.iter().map(resolved).collect(),
                defined_names: OnceLock::new(),
                linked: OnceLock::new(),
            })
        });
        Self { schemas: schemas.collect(), by_name: OnceLock::new() }
    }

    fn schema(&self, position: usize) -> &AvroSchema {
        self.schemas[position].as_ref().expect("only Avro schemas are linked or define types")
    }

    pub fn linked(&self, position: usize) -> &LinkedTypes {
        self.schema(position).linked.get_or_init(|| self.link(position))
    }

    fn link(&self, position: usize) -> LinkedTypes {
        let (schema, reach) = (self.schema(position), OnceLock::new());
        let reach = || reach.get_or_init(|| self.referenced_from(position));
        let find = |name: &str| match self.among_references(schema, name) {
            Some(id) => Ok(Some(id)),
            None => self.find(name, &reach().0[1..], !reach().1.is_empty()),
        };
        let json = parse_json_with_comments(&schema.text);
        let compiled = compile(position as u32, json.as_ref().unwrap_or(&Value::Null), &find);
        let missing = compiled.undefined.iter().map(|name| {
            let unloaded = &reach().1;
            let known = unloaded.iter().find(|reference| reference.name == *name).or(unloaded.first());
            Reference {
                name: name.clone(),
                registered_as: known.and_then(|known| known.registered_as.clone()),
            }
        });
        let missing: Vec<_> = missing.filter(|_| compiled.root.is_ok()).collect();
        let error = match &compiled.root {
            _ if json.is_err() => json.err(),
            Err(CompileFault { message, near }) => Some(problem(message, schema.line_of(near))),
            Ok(_) => missing.first().map(|Reference { name, .. }| {
                let line = schema.line_of(name).or_else(|| schema.line_of(short_name(name)));
                problem(format!("the type `{name}` is not defined"), line)
            }),
        };
        LinkedTypes {
            types: compiled.types.into(),
            root: compiled.root.ok(),
            uses: compiled.uses,
            missing,
            error,
        }
    }

    /// What nearly every reference is: to the record at the top of another schema, which is its first definition.
    fn among_references(&self, schema: &AvroSchema, name: &str) -> Option<TypeId> {
        let has_name = |&other: &usize| {
            self.schemas[other].as_ref().is_some_and(|other| other.root_name.as_deref() == Some(name))
        };
        let found = schema.references.iter().filter_map(|&(_, other)| other).find(has_name)?;
        Some(TypeId { schema: found as u32, position: 0 })
    }

    /// A schema and all that it refers to, nearest first; and the references that lead nowhere.
    fn referenced_from(&self, position: usize) -> (Vec<usize>, Vec<&Reference>) {
        let references =
            |position: usize| self.schemas[position].iter().flat_map(|schema| &schema.references);
        let visible = reachable(position, |position| references(position).filter_map(|&(_, other)| other));
        let all = visible.iter().flat_map(|&position| references(position));
        let unloaded = all.filter(|(_, other)| other.is_none()).map(|(reference, _)| reference).collect();
        (visible, unloaded)
    }

    /// Where a reference asks for one version and that is not loaded, another registered version must not stand in.
    fn find(&self, name: &str, visible: &[usize], only_loose: bool) -> Result<Option<TypeId>, String> {
        let defined_in = |&schema: &usize| {
            let position =
                self.schemas[schema].as_ref()?.defined_names().iter().position(|own| own == name)?;
            Some(TypeId { schema: schema as u32, position: position as u32 })
        };
        if let Some(near) = visible.iter().find_map(defined_in) {
            return Ok(Some(near));
        }
        let Some(namesakes) = self.by_name.get_or_init(|| self.index_names()).get(name) else {
            return Ok(None);
        };
        let choose = || self.choose(name, &namesakes.all, only_loose);
        namesakes.chosen[usize::from(only_loose)].get_or_init(choose).clone()
    }

    fn index_names(&self) -> FxHashMap<String, Namesakes> {
        let mut by_name = FxHashMap::<String, Namesakes>::default();
        for (schema, defining) in (0..).zip(&self.schemas) {
            for (position, name) in (0..).zip(defining.iter().flat_map(AvroSchema::defined_names)) {
                let all = &mut by_name.entry(name.clone()).or_default().all;
                all.extend(
                    all.last()
                        .is_none_or(|last| last.schema != schema)
                        .then_some(TypeId { schema, position }),
                );
            }
        }
        by_name
    }

    /// Any of the definitions will do, as long as they agree.
    fn choose(&self, name: &str, all: &[TypeId], only_loose: bool) -> Result<Option<TypeId>, String> {
        let holder = |id: &TypeId| self.schema(id.schema as usize);
        let definition = |id: &TypeId| definitions(&holder(id).json())[id.position as usize].1.clone();
        let mut usable: Vec<_> = all.iter().filter(|id| !only_loose || !holder(id).is_registered).collect();
        // A file of its own is where a type is kept; others only embed it.
        usable.sort_by_key(|id| (id.position != 0, &holder(id).file_name));
        let Some((&first, others)) = usable.split_first() else { return Ok(None) };
        let layout = if others.is_empty() { Value::Null } else { definition(first) };
        match others.iter().find(|other| !is_same_layout(&definition(other), &layout)) {
            Some(other) => Err(format!(
                "`{name}` is defined differently in {} and in {}; remove one of them",
                holder(first).file_name,
                holder(other).file_name
            )),
            None => Ok(Some(*first)),
        }
    }
}
