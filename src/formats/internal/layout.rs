//! The vocabulary of the tables that describe Kafka's internal records.

/// How one value is stored.
#[derive(Clone, Copy, Debug)]
pub(super) enum LayoutType {
    Int16,
    UInt16,
    Int32,
    Int64,
    /// An `int64` of epoch milliseconds.
    Millis,
    /// An `int8` whose values have names.
    State(&'static [(i8, &'static str)]),
    Uuid,
    Text,
    /// A group id or a transactional id, whose hash picks the record's partition.
    Owner,
    /// The text that says what a classic group's `Embedded` bytes hold.
    Protocol,
    Bytes,
    /// Bytes that hold these fields, after a version of their own, in a group of consumers.
    Embedded(&'static [LayoutField]),
    Array(&'static LayoutType),
    Struct(&'static [LayoutField]),
}

/// One field of a struct.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayoutField {
    pub name: &'static str,
    pub stored_as: LayoutType,
    pub first_version: i16,
    pub last_version: i16,
    pub is_nullable: bool,
    /// A tagged field is optional, and comes after the others.
    pub tag: Option<u64>,
}

/// A field that every version has.
pub(super) const fn field(name: &'static str, stored_as: LayoutType) -> LayoutField {
    LayoutField { name, stored_as, first_version: 0, last_version: i16::MAX, is_nullable: false, tag: None }
}

impl LayoutField {
    pub const fn since(self, first_version: i16) -> Self {
        Self { first_version, ..self }
    }

    pub const fn only_in(self, version: i16) -> Self {
        Self { first_version: version, last_version: version, ..self }
    }

    pub const fn nullable(self) -> Self {
        Self { is_nullable: true, ..self }
    }

    pub const fn tagged(self, tag: u64) -> Self {
        Self { tag: Some(tag), ..self }
    }

    pub fn is_in(&self, version: i16) -> bool {
        (self.first_version..=self.last_version).contains(&version)
    }
}

/// The versions of a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Versions {
    pub latest: i16,
    /// From this version on, lengths are varints and each struct ends in its tagged fields.
    pub flexible_from: i16,
}

/// One type of record.
#[derive(Debug)]
pub(super) struct RecordType {
    /// Kafka's name for it.
    pub name: &'static str,
    /// The number that its key starts with, if it has one.
    pub id: Option<i16>,
    pub key: &'static [LayoutField],
    /// `None` if the value does not start with a version.
    pub versions: Option<Versions>,
    /// The value's fields. Some changed without a new version: then the newest layout comes first.
    pub layouts: &'static [&'static [LayoutField]],
}

pub(super) const INT32S: LayoutType = LayoutType::Array(&LayoutType::Int32);
pub(super) const TEXTS: LayoutType = LayoutType::Array(&LayoutType::Text);

pub(super) const GROUP: LayoutField = field("group", LayoutType::Owner);
pub(super) const TOPIC: LayoutField = field("topic", LayoutType::Text);
pub(super) const PARTITION: LayoutField = field("partition", LayoutType::Int32);
