//! Avro schemas, compiled for reading. <https://avro.apache.org/docs/1.12.0/specification/>

mod compile;
mod fingerprint;
mod link;
#[cfg(feature = "engine")]
mod strict;

pub(super) use link::Linker;
use serde_json::Value;

use super::Meaning;
use crate::decode::Key;

/// A position in [`Plan::types`].
pub type TypeId = usize;

/// A schema with every name resolved.
#[derive(Debug)]
pub struct Plan {
    pub types: Vec<Type>,
    pub root: TypeId,
}

/// One type of a schema.
#[derive(Debug)]
pub struct Type {
    pub kind: Kind,
    pub meaning: Meaning,
    /// The most digits that a decimal may be written with. Reading never looks at it.
    pub precision: Option<i32>,
    /// What a union calls it: a full name, or else `long`, `array` and so on.
    pub name: String,
    /// What the tree calls it: its logical type, or else its short name.
    pub label: String,
}

/// How a type is stored.
#[derive(Debug)]
pub enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed(u32),
    Enum(Vec<String>),
    Array(TypeId),
    Map(TypeId),
    Union(Vec<Branch>),
    Record(Vec<Field>),
    /// A name that no loaded schema defines. Data reads up to it.
    Missing,
}

/// One field of a record.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub key: Key,
    pub type_id: TypeId,
    /// For a union with null among its first 64 branches, the byte that picks it.
    pub null_byte: Option<u8>,
    /// As the schema writes it. Reading never looks at it, so a wrong one does no harm.
    pub default: Option<Value>,
}

/// One branch of a union.
#[derive(Debug)]
pub struct Branch {
    pub type_id: TypeId,
    pub is_null: bool,
    pub full_key: Key,
    /// The full name again, if another branch has the same short one.
    pub short_key: Key,
}

/// A name without its namespace.
pub fn short_name(full_name: &str) -> &str {
    full_name.rsplit_once('.').map_or(full_name, |(_, short)| short)
}
