//! Plain data that passes between the page and the engine. Nothing here decodes.

pub mod encode;
mod finding;
pub mod groups;
pub mod headers;
pub mod inspect;
pub mod intake;
mod options;
mod part;
pub mod records;
mod schema;
pub mod session;
pub mod share;
mod span;

pub use finding::{Action, Code, Finding, Place, Severity};
pub use options::{BROKER_MAX_MESSAGE_BYTES, Choice, Choices, Isolation, Options};
pub use part::{Candidate, PartSummary, Side};
pub use schema::{SchemaError, SchemaKind, SchemaSource, SchemaSummary};
pub use span::{Role, Span};

use serde::{Serialize, de::DeserializeOwned};

/// Something the page asks of its session. Both directions travel as postcard.
pub trait Query: Serialize + DeserializeOwned + 'static {
    /// Tells the router which handler answers.
    const NAME: &'static str;
    /// Whether it may follow new input at once, before the page knows what that input holds. That saves a
    /// round trip on each keystroke.
    const MAY_ASK_AHEAD: bool = false;
    /// What comes back.
    type Reply: Serialize + DeserializeOwned + 'static;
}
