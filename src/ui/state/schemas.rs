//! Adding and removing schemas, and changing the set in use.

use std::rc::Rc;

use super::State;
use crate::protocol::SchemaSource;
use crate::protocol::intake::FoundSchema;
use crate::ui::display::plural;

/// Starts the name of every example's schema.
pub const EXAMPLE_FOLDER: &str = "magicbyte examples/";
/// The name of a pasted schema, before it gets its number.
pub const PASTED: &str = "pasted text";

/// What a change does to the stored set that it starts or ends using.
#[derive(Clone, Copy, PartialEq)]
pub enum SetChange {
    Create,
    Delete,
}

impl SetChange {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Create { Self::Delete } else { Self::Create }
    }
}

/// Whether the schema came with an example. It then goes with the example, and is never stored.
pub fn is_example_schema(source: &SchemaSource) -> bool {
    source.name.starts_with(EXAMPLE_FOLDER)
}

impl State {
    /// Adds schemas. Each takes the place of an older copy: one of the same file, or with the same id.
    pub fn add_schemas(&mut self, found: impl IntoIterator<Item = FoundSchema>) {
        let mut found = found.into_iter().peekable();
        if found.peek().is_none() {
            return;
        }
        let mut older = self.loaded_schemas();
        let (mut added, mut replaced) = (Vec::new(), Vec::new());
        for mut new in found {
            for old in older.extract_if(.., |old| old.is_replaced_by(&new)).collect::<Vec<_>>() {
                if new.source.id.is_none() && new.stated_ids.is_empty() {
                    new.source.id.clone_from(&old.source.id);
                }
                replaced.extend((old.source.bytes != new.source.bytes).then(|| old.name()));
            }
            added.push(new.source);
        }
        let mut schemas: Vec<_> = older.into_iter().map(|old| old.source.clone()).collect();
        for mut source in added {
            if source.name == PASTED {
                let mut names = (1..).map(|number| format!("{PASTED} {number}"));
                source.name =
                    names.find(|name| schemas.iter().all(|old| old.name != *name)).unwrap_or_default();
            }
            schemas.push(source);
        }
        self.view.schemas = schemas.into();
        match &replaced[..] {
            [] => {}
            [name] => self.history.describe(&format!("Replaced {name}")),
            names => self.history.describe(&format!("Replaced {}", plural(names.len() as u64, "schema"))),
        }
    }

    /// Removes the sources at these positions, which are in order.
    pub fn remove_schemas(&mut self, positions: &[usize]) {
        let is_removed = |position: usize| positions.binary_search(&position).is_ok();
        let removed = self.library.schemas.iter().filter(|it| is_removed(it.source as usize)).count();
        let kept = self.view.schemas.iter().enumerate().filter(|&(position, _)| !is_removed(position));
        self.view.schemas = Rc::new(kept.map(|(_, source)| source.clone()).collect());
        self.history.describe(&format!("Removed {}", plural(removed.max(1) as u64, "schema")));
    }

    /// Puts a kept set, or no schemas, in the place of the present ones. Storage fills the set in.
    pub fn use_set(&mut self, name: Option<String>) {
        if name.is_some() && name == self.schema_set {
            return;
        }
        self.history.describe(if name.is_some() { "Changed the set" } else { "Started a new set" });
        Rc::make_mut(&mut self.view.schemas).retain(is_example_schema);
        self.schema_set = name;
    }

    /// Keeps the present schemas under a name.
    pub fn keep_set(&mut self, name: String) {
        (self.schema_set, self.set_change) = (Some(name), Some(SetChange::Create));
    }

    /// Deletes the set in use. Its schemas stay until the tab closes.
    pub fn delete_set(&mut self) {
        (self.schema_set, self.set_change) = (None, Some(SetChange::Delete));
        self.history.describe("Deleted the set");
    }

    /// Whether the library's positions are those of the present sources.
    pub fn is_library_current(&self) -> bool {
        self.applied.as_ref().is_some_and(|applied| applied.schemas == self.view.schemas)
    }

    /// The sources, with what the engine has made of them, if it has read them yet.
    fn loaded_schemas(&self) -> Vec<Loaded<'_>> {
        let mut loaded: Vec<_> = self
            .view
            .schemas
            .iter()
            .map(|source| Loaded { source, ids: Vec::new(), is_broken: false })
            .collect();
        let is_read = self.is_library_current();
        for schema in self.library.schemas.iter().filter(|_| is_read) {
            if let Some(it) = loaded.get_mut(schema.source as usize) {
                it.ids.push(schema.id.as_deref());
                // A schema that only lacks a reference has types.
                it.is_broken = schema.error.is_some() && schema.types.is_empty();
            }
        }
        loaded
    }
}

struct Loaded<'a> {
    source: &'a SchemaSource,
    /// One for each schema in it.
    ids: Vec<Option<&'a str>>,
    is_broken: bool,
}

impl Loaded<'_> {
    fn id(&self) -> Option<&str> {
        self.source.id.as_deref().or(if let [id] = self.ids[..] { id } else { None })
    }

    fn name(&self) -> String {
        self.id().map_or_else(|| self.source.name.clone(), |id| format!("schema {id}"))
    }

    fn is_replaced_by(&self, FoundSchema { source: new, stated_ids }: &FoundSchema) -> bool {
        let new_ids: Vec<_> = new.id.iter().chain(stated_ids).map(String::as_str).collect();
        let are_pasted = new.name == PASTED && self.source.name.starts_with(PASTED);
        let is_same_text = self.source.bytes == new.bytes;
        let is_same_file = self.source.name == new.name || are_pasted && is_same_text;
        match self.id() {
            // A file of several schemas is not given up for one of them.
            _ if self.ids.len() > 1 => {
                is_same_file && (is_same_text || stated_ids.is_empty() || self.is_within(&new_ids))
            }
            Some(id) if !new_ids.is_empty() => new_ids.contains(&id),
            Some(_) => is_same_file,
            None => is_same_file || are_pasted && self.is_broken,
        }
    }

    fn is_within(&self, ids: &[&str]) -> bool {
        self.ids.iter().flatten().all(|id| ids.contains(id))
    }
}
