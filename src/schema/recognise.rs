//! Tells schema files from data among dropped files.

use super::text::{text_of, without_comments};

/// Whether a dropped file is a schema, rather than data, judged by its name and its first bytes.
pub fn recognises(name: &str, head: &[u8]) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    if matches!(extension.as_deref(), Some("avsc" | "avpr" | "proto" | "desc" | "protoset" | "fds")) {
        return true;
    }
    let text = without_comments(&text_of(head));
    let dense: String =
        text.chars().filter(|character| !character.is_whitespace() && *character != '\\').collect();
    let is_json = dense.starts_with(['{', '[']);
    let has = |text: &str| dense.contains(text);
    let is_records = has("\"offset\":") && !has("\"schema\":\"");
    let names_a_proto_file =
        head.first() == Some(&0x0a) && head.windows(7).take(200).any(|run| run == b".proto\x12");
    names_a_proto_file
        || dense.starts_with("syntax=")
        || has("\"keytype\":\"")
        || is_json
            && !is_records
            && (has("\"$schema\":") || has("\"type\":\"record\"") || has("\"schemaType\":\""))
        || is_json && has("\"subject\":\"") && has("\"schema\":\"")
}
