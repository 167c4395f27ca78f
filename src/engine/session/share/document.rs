//! What a share link or file holds.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::protocol::SchemaSource;
use crate::protocol::share::Scene;

#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    pub view: Scene,
    pub schemas: Vec<Stored>,
    #[serde(default)]
    pub files: Vec<Stored>,
}

/// A schema or a data file. Text stays text, which compresses better than base64.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stored {
    id: Option<String>,
    name: String,
    text: String,
    base64: String,
}

impl Stored {
    pub fn new(SchemaSource { id, name, bytes }: SchemaSource) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self { id, name, text, ..Self::default() },
            Err(binary) => {
                Self { id, name, base64: BASE64_STANDARD.encode(binary.as_bytes()), ..Self::default() }
            }
        }
    }

    pub fn open(self) -> Option<SchemaSource> {
        let mut bytes = self.text.into_bytes();
        bytes.extend(BASE64_STANDARD.decode(self.base64).ok()?);
        Some(SchemaSource { id: self.id, name: self.name, bytes })
    }
}
