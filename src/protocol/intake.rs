//! Telling dropped schema files from dropped data.

use serde::{Deserialize, Serialize};

use super::session::InputFile;
use super::{Query, SchemaSource};

/// Reads those of the files that are schemas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindSchemas {
    pub files: Vec<InputFile>,
    /// Whether the user gave them as schemas. A file is then taken whatever it looks like, unless it only
    /// came along in a folder.
    pub meant_as_schemas: bool,
}

impl Query for FindSchemas {
    const NAME: &'static str = "find-schemas";
    /// One entry for each file.
    type Reply = Vec<Option<SchemaSource>>;
}
