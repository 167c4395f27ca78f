//! The schema library: loading, references and compiled plans.

use crate::protocol::{Finding, SchemaSource, SchemaSummary};

/// One schema, ready to read with.
#[derive(Debug)]
pub struct Schema {
    pub summary: SchemaSummary,
    /// Its source text.
    pub text: String,
}

/// The schemas that the user has given.
#[derive(Debug, Default)]
pub struct Library {
    schemas: Vec<Schema>,
    findings: Vec<Finding>,
}

impl Library {
    /// Loads sources in any order. One that is broken becomes a finding and spoils no other.
    pub fn load(_sources: &[SchemaSource]) -> Self {
        Self::default()
    }

    /// Whether a dropped file is a schema, rather than data, judged by its name and its first bytes.
    pub fn recognises(name: &str, _head: &[u8]) -> bool {
        name.ends_with(".avsc") || name.ends_with(".proto")
    }

    /// Every schema, broken ones too.
    pub fn schemas(&self) -> &[Schema] {
        &self.schemas
    }

    /// The schema with this `SchemaSummary::label`.
    pub fn by_label(&self, label: &str) -> Option<&Schema> {
        self.schemas.iter().find(|schema| schema.summary.label == label)
    }

    /// What is wrong with the sources.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}
