//! Queries that set up a session.

use serde::{Deserialize, Serialize};

use super::{Finding, Query, SchemaSource, SchemaSummary};

/// Replaces the session's schemas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadSchemas(pub Vec<SchemaSource>);

/// What the library made of the sources.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoadedSchemas {
    pub schemas: Vec<SchemaSummary>,
    pub findings: Vec<Finding>,
}

impl Query for LoadSchemas {
    const NAME: &'static str = "load-schemas";
    type Reply = LoadedSchemas;
}
