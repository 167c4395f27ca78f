//! Queries that help the page take input: which files are schemas, which forms text can have, and the examples.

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

/// Lists the input forms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListForms;

/// One entry of the menu of input forms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormSummary {
    pub name: String,
    pub title: String,
    /// Whether it gives whole records, and so cannot be a key.
    pub holds_records: bool,
}

impl Query for ListForms {
    const NAME: &'static str = "list-forms";
    type Reply = Vec<FormSummary>;
}

/// Reads files of `www/examples` by their names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadExamples(pub Vec<String>);

impl Query for ReadExamples {
    const NAME: &'static str = "read-examples";
    type Reply = Vec<String>;
}
