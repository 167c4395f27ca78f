//! What to overwrite in records before they leave the page.

use serde::{Deserialize, Serialize};

use super::Finding;
use super::inspect::{Extract, RecordId};

/// How much of an input a mask learns its fields and secrets from.
pub const SAMPLE_RECORDS: u32 = 1000;
pub const SAMPLE_BYTES: u64 = 1 << 20;

/// What to mask. Whatever looks like a secret is masked unless it is spared.
///
/// Fields are named by paths such as `key`, `value.lines[].sku` and `headers.tenant`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    pub all_text: bool,
    /// Each is masked with all that is inside it.
    pub fields: Vec<String>,
    /// Fields that look like secrets, and stay as they are.
    pub spared: Vec<String>,
}

impl Mask {
    /// Whether the user has asked for more than the secrets.
    pub fn has_choices(&self) -> bool {
        self.all_text || !self.fields.is_empty()
    }

    /// Whether the field at `path` is a chosen one, or inside one.
    pub fn covers(&self, path: &str) -> bool {
        self.fields.iter().any(|field| is_within(path, field))
    }

    /// Whether a field is left alone although it looks like a secret.
    pub fn spares(&self, path: &str) -> bool {
        self.spared.iter().any(|spared| spared == path)
    }
}

/// Whether `path` is `outer`, or names something inside it.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// What a secret looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum SecretKind {
    Password,
    Token,
    Key,
    #[strum(serialize = "card number")]
    CardNumber,
}

/// A field that can be masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MaskableField {
    pub path: String,
    /// The start of one of its values. Empty for a secret.
    pub example: String,
    /// Whether masking all text covers it.
    pub is_text: bool,
    pub secret: Option<SecretKind>,
}

/// Lists the fields of a record and, with `and_others`, those of a sample of the input's other records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListMaskable {
    pub record: Option<RecordId>,
    pub and_others: bool,
}

/// Like [`Extract`], from the record as it is once masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtractMasked(pub Extract, pub Mask);

/// Writes a finding as Markdown, quoting nothing that the mask covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DescribeFinding {
    pub finding: Finding,
    /// The record on screen. The finding may be about the whole input instead.
    pub record: Option<RecordId>,
    pub mask: Mask,
}
