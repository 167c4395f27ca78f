//! A schema that is parsed but not yet linked to the others.

use std::sync::Arc;

use prost_types::FileDescriptorProto;
use rustc_hash::FxHashMap;

use super::contract::Contract;
use super::{SchemaId, problem};
use crate::protocol::{SchemaError, SchemaKind};

/// One schema's pointer to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// An Avro type's name, or a Protobuf import's path.
    pub name: String,
    /// Subject and version, where a registry gave them.
    pub registered_as: Option<(String, i32)>,
}

/// What parsing keeps of a schema.
pub(super) enum Parsed {
    /// The name is given for a registered record, which need not be compiled before it is used.
    Avro {
        root_name: Option<String>,
    },
    Protobuf(Box<FileDescriptorProto>),
    Json,
    Broken(SchemaKind, SchemaError),
}

impl Parsed {
    pub fn protobuf(&self) -> Option<&FileDescriptorProto> {
        if let Self::Protobuf(file) = self { Some(file) } else { None }
    }

    pub fn kind(&self) -> SchemaKind {
        match self {
            Self::Avro { .. } => SchemaKind::Avro,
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
    pub text: Arc<str>,
    pub parsed: Parsed,
}

impl Entry {
    pub fn new(name: &str, text: String, parsed: Parsed) -> Self {
        let (ids, registered_as, references, contract) = Default::default();
        Self {
            source: 0,
            name: name.to_owned(),
            ids,
            registered_as,
            references,
            contract,
            text: text.into(),
            parsed,
        }
    }

    pub fn broken(name: &str, message: String) -> Self {
        Self::new(name, String::new(), Parsed::Broken(SchemaKind::Avro, problem(message, None)))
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
