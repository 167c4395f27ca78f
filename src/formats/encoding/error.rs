//! Why text could not be encoded, and in which field.

use std::fmt;

use crate::decode::limits::MAX_DEPTH;
use crate::kafka::headers::excerpt;

/// The result of encoding.
pub type EncodeResult<T> = std::result::Result<T, EncodeError>;

/// A refusal that gathers its field's path on the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodeError {
    cause: String,
    path: String,
}

impl EncodeError {
    /// `cause` continues the sentence "in `city`, ", so it has no capital and no full stop.
    #[cold]
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), path: String::new() }
    }

    /// Nesting past the limit.
    pub fn too_deep() -> Self {
        Self::new(format!("values are nested deeper than the limit of {MAX_DEPTH}"))
    }

    /// An error in the words of a finding.
    pub fn from_sentence(sentence: &str) -> Self {
        let mut cause = sentence.trim_end_matches('.').to_owned();
        if let Some(first) = cause.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        Self::new(cause)
    }

    /// The whole sentence, about `subject`.
    pub fn sentence(&self, subject: &str) -> String {
        format!("{subject} cannot be encoded: {self}.")
    }

    /// A member that its record or message does not have.
    pub fn unknown_field<'a>(of: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(format!("`{of}` has no such field; it has {}", listed(known))).in_field(name)
    }

    /// The same error, seen from the object that has the field.
    #[cold]
    pub fn in_field(self, name: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: [name, dot, &self.path].concat(), ..self }
    }

    /// The same error, seen from the array that has the item.
    #[cold]
    pub fn in_item(self, index: usize) -> Self {
        self.in_field(&format!("[{index}]"))
    }
}

/// The first few names, for a message.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    first_few(&mut names.into_iter())
}

#[cold]
fn first_few(names: &mut dyn Iterator<Item = &str>) -> String {
    let shown: Vec<_> = names.take(12).collect();
    match names.count() {
        _ if shown.is_empty() => "none".to_owned(),
        0 => format!("`{}`", shown.join("`, `")),
        more => format!("`{}` and {more} more", shown.join("`, `")),
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(formatter, "{}", self.cause),
            path => write!(formatter, "in `{}`, {}", excerpt(path.as_bytes(), 200), self.cause),
        }
    }
}
