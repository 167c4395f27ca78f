//! Queries that turn what is on screen into a share link's code, and back.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::groups::TopicPartition;
use super::inspect::{Folding, Selection};
use super::records::{Find, RecordId};
use super::session::Input;
use super::{Options, SchemaSource};

/// What is on screen, but for the schemas and the content of files.
///
/// Links hold it as JSON. Old links must go on working, so add fields with defaults and rename none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub input: Input,
    pub options: Options,
    pub record: Option<RecordId>,
    /// The name of the inspector's tab.
    pub pane: String,
    pub selection: Option<Selection>,
    pub folding: Folding,
    pub header: Option<u32>,
    pub find: Find,
    pub as_table: bool,
    /// What the groups view shows.
    pub group: Option<String>,
    pub plotted: Option<TopicPartition>,
}

/// Packs a scene with its files, and with those of the session's schemas that it needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    pub scene: Scene,
    /// Whether the scene's record takes the place of the whole input.
    pub only_record: bool,
}

/// The answer to [`Pack`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    /// A version, a dot and base64url, which need no escaping in a URL or in HTML.
    pub code: String,
    /// The labels of the schemas inside.
    pub schemas: Vec<String>,
}

/// Opens a code, or the plain JSON that the `<magic-byte>` element makes of its attributes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unpack(pub String);

/// The answer to [`Unpack`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unpacked {
    pub scene: Scene,
    pub schemas: Vec<SchemaSource>,
    /// Each file's path and content.
    pub files: Vec<(String, ByteBuf)>,
}
