//! Resolves imports and type names across all the loaded `.proto` files.

use std::sync::Arc;

use prost_types::FileDescriptorProto;
use rustc_hash::FxHashMap;

use super::compile::{Compiler, Declared};
use super::{File, Pool, built_in};
use crate::schema::Plan;
use crate::schema::entry::{Parsed, Reference};
use crate::schema::library::{Directory, Linked};

/// A file to compile, and the files that it imports.
pub(super) struct Unit<'a> {
    pub file: &'a FileDescriptorProto,
    /// By import; `None` where the file is not loaded.
    pub imports: Vec<Option<usize>>,
    /// Whether it may stand in for an import that is not loaded. A registered schema may be the wrong version.
    pub is_loose: bool,
}

impl Unit<'_> {
    pub fn is_proto2(&self) -> bool {
        matches!(self.file.syntax(), "" | "proto2")
    }
}

pub(in crate::schema) struct Linker<'a> {
    directory: &'a Directory<'a>,
    /// The entry of each unit, in order. Built-in files follow them.
    entries: Vec<usize>,
    units: Vec<Unit<'a>>,
    declared: Vec<Declared>,
    pool: Arc<Pool>,
}

impl<'a> Linker<'a> {
    pub fn new(directory: &'a Directory<'a>) -> Self {
        let files = directory.entries.iter().enumerate().filter_map(|(index, entry)| match &entry.parsed {
            Parsed::Protobuf(file) => Some((index, &**file)),
            _ => None,
        });
        let (entries, files): (Vec<_>, Vec<_>) = files.unzip();
        let mut by_file_name = FxHashMap::<&str, Vec<usize>>::default();
        for (unit, &entry) in entries.iter().enumerate() {
            by_file_name.entry(file_name(&directory.entries[entry].name)).or_default().push(unit);
        }
        let mut units = Vec::new();
        for (&index, file) in entries.iter().zip(files) {
            let entry = &directory.entries[index];
            let import = |path: &String| {
                let reference = entry.references.iter().find(|reference| reference.name == *path);
                let registered = reference
                    .and_then(|reference| entries.binary_search(&directory.resolve(reference)?).ok());
                let same_name = by_file_name
                    .get(file_name(path))
                    .into_iter()
                    .flatten()
                    .filter(|&&unit| entries[unit] != index);
                let closeness =
                    |unit: &&usize| closeness(&directory.entries[entries[**unit]].name, path, &entry.name);
                registered.or_else(|| same_name.max_by_key(closeness).copied())
            };
            units.push(Unit {
                file,
                imports: file.dependency.iter().map(import).collect(),
                is_loose: entry.registered_as.is_empty(),
            });
        }
        if !units.is_empty() {
            units.extend(built_in::files().iter().map(|file| Unit {
                file,
                imports: Vec::new(),
                is_loose: true,
            }));
        }
        let (pool, declared) = Compiler::run(&units);
        Self { directory, entries, units, declared, pool: Arc::new(pool) }
    }

    pub fn link(&self, entry: usize) -> Linked {
        let own = self.entries.partition_point(|&earlier| earlier < entry);
        let unit = &self.units[own];
        // A file that only re-exports another stands for it.
        let exported = match (&*unit.file.message_type, &*unit.file.public_dependency) {
            ([], &[import]) => unit.imports.get(import as usize).copied().flatten(),
            _ => None,
        };
        let Declared { top_level, all, .. } = &self.declared[exported.unwrap_or(own)];
        let file = File { pool: self.pool.clone(), top_level: top_level.clone(), all: all.clone() };
        let types = file.messages().map(|id| self.pool.messages[id].name.clone()).collect();

        let incomplete =
            visible_from(&self.units, own).into_iter().filter(|&unit| self.declared[unit].has_undefined_type);
        let missing = incomplete.flat_map(|unit| self.unloaded_imports(unit)).collect();
        Linked { plan: Plan::Protobuf(file), types, missing, error: self.declared[own].error.clone() }
    }

    fn unloaded_imports(&self, unit: usize) -> impl Iterator<Item = Reference> {
        let references =
            self.entries.get(unit).map_or(&[][..], |&entry| &self.directory.entries[entry].references);
        let imports = self.units[unit].file.dependency.iter().zip(&self.units[unit].imports);
        imports.filter(|(path, found)| found.is_none() && !built_in::covers(path)).map(|(path, _)| {
            let known = references.iter().find(|reference| reference.name == *path);
            known.cloned().unwrap_or_else(|| Reference { name: path.clone(), registered_as: None })
        })
    }
}

/// A unit and all that it imports, nearest first.
pub(super) fn visible_from(units: &[Unit], start: usize) -> Vec<usize> {
    crate::schema::reachable(start, |unit| units[unit].imports.iter().flatten().copied())
}

pub(in crate::schema) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Files may be dropped from any folder level: the best has the import's last folders, then the importer's first.
fn closeness(candidate: &str, import: &str, importer: &str) -> (usize, usize) {
    let ending =
        candidate.rsplit('/').zip(import.rsplit('/')).take_while(|(one, other)| one == other).count();
    (ending, candidate.split('/').zip(importer.split('/')).take_while(|(one, other)| one == other).count())
}
