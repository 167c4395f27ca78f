//! Which tool wrote a JSON dump, and how it laid the records out.

/// Who wrote a JSON dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonTool {
    Kcat,
    Lambda,
    RedpandaConsole,
    Kafbat,
    Kafkactl,
    Akhq,
    Guardian,
    RestProxy,
    Rpk,
    /// Any other, whose strings are taken as text.
    Other,
}

/// What the first record tells of a dump.
#[derive(Clone)]
pub struct JsonShape {
    pub writer: Option<JsonTool>,
    /// Whether its strings are all valid base64, though nothing says that they are.
    pub could_be_encoded: bool,
    /// The indentation and brace with which each record's first line starts, where that tells records apart.
    pub opening: Option<Vec<u8>>,
    /// Whether the records are inside an object, whose other members are skipped.
    pub is_wrapped: bool,
}
