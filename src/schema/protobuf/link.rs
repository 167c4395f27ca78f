//! Resolves imports and type names across all the loaded `.proto` files.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compile::{Declared, PoolCompiler, Unit};
use super::{File, Pool, built_in};
use crate::schema::entry::{Directory, Parsed, Reference};
use crate::schema::{Linked, SchemaPlan};

pub(in crate::layers::schema) struct ProtobufLinker<'a> {
    directory: &'a Directory<'a>,
    /// The entry of each unit, in order. Built-in files follow them.
    entries: Vec<usize>,
    units: Vec<Unit<'a>>,
    declared: Vec<Declared>,
    pool: Arc<Pool>,
}

impl<'a> ProtobufLinker<'a> {
    pub fn new(directory: &'a Directory<'a>) -> Self {
        let files = directory.entries.iter().enumerate().filter_map(|(index, entry)| match &entry.parsed {
            Parsed::Protobuf(file) => Some((index, &**file)),
            _ => None,
        });
        let (entries, files): (Vec<_>, Vec<_>) = files.unzip();
        let paths = Paths::new(entries.iter().map(|&entry| &*directory.entries[entry].name).collect());
        let mut units = Vec::new();
        for (&index, file) in entries.iter().zip(files) {
            let entry = &directory.entries[index];
            let import = |path: &String| {
                let reference = entry.references.iter().find(|reference| reference.name == *path);
                let registered = reference
                    .and_then(|reference| entries.binary_search(&directory.resolve(reference)?).ok());
                registered.or_else(|| paths.find(path, units.len()))
            };
            let imports = file.dependency.iter().map(import).collect();
            units.push(Unit { file, text: &entry.text, imports, is_loose: entry.registered_as.is_empty() });
        }
        if !units.is_empty() {
            units.extend(built_in::files().iter().map(|file| Unit {
                file,
                text: "",
                imports: Vec::new(),
                is_loose: true,
            }));
        }
        let (pool, declared) = PoolCompiler::run(&units);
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

        let declared = &self.declared[own];
        let missing =
            if declared.has_undefined_type { self.unloaded_imports(own).collect() } else { Vec::new() };
        let used = unit.imports.iter().flatten().chain(&declared.borrows_from);
        let uses = used.filter_map(|&unit| self.entries.get(unit).copied()).collect();
        Linked { plan: SchemaPlan::Protobuf(file), types, uses, missing, error: declared.error.clone() }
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

/// Finds files by the paths that imports give. They may have been dropped from any folder level.
struct Paths<'a> {
    /// By unit.
    paths: Vec<&'a str>,
    by_ending: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Paths<'a> {
    fn new(paths: Vec<&'a str>) -> Self {
        let mut by_ending = FxHashMap::<_, Vec<_>>::default();
        for (unit, path) in paths.iter().enumerate() {
            endings(path).for_each(|ending| by_ending.entry(ending).or_default().push(unit));
        }
        Self { paths, by_ending }
    }

    /// The best has the most of the import's last folders, and then of the importer's first.
    fn find(&self, import: &str, importer: usize) -> Option<usize> {
        let own = self.paths[importer];
        let beside = own.rsplit_once('/').map(|(folder, _)| format!("{folder}/{import}"));
        let closeness = |&unit: &usize| {
            let shared =
                self.paths[unit].split('/').zip(own.split('/')).take_while(|(one, other)| one == other);
            (shared.count(), self.paths[unit])
        };
        let best = |ending: &str| {
            self.by_ending.get(ending)?.iter().copied().filter(|&unit| unit != importer).max_by_key(closeness)
        };
        beside.as_deref().into_iter().chain(endings(import)).find_map(best)
    }
}

/// The path, and what is left of it without each folder in turn.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.split_once('/').map(|(_, rest)| rest))
}
