//! The format that a `content-type` header announces.

use super::known::{self, HeaderRole};
use crate::kafka::record::Record;

/// How a media type ends, and the format that reads it. The ending covers `x-` and `+` forms alike.
const FORMATS: &[(&str, &str)] = &[
    ("json", "json"),
    ("xml", "xml"),
    ("avro", "avro"),
    ("avro+binary", "avro"),
    ("protobuf", "protobuf"),
    ("proto", "protobuf"),
    ("msgpack", "msgpack"),
    ("cbor", "cbor"),
    ("/csv", "csv"),
    ("java-serialized-object", "java"),
    ("text/plain", "string"),
];

/// The name of the format that the headers announce for the value.
pub fn announced_format(record: &Record) -> Option<&'static str> {
    let header = record.headers().iter().rfind(|header| {
        known::lookup(&header.key).is_some_and(|(_, known)| known.role == HeaderRole::ContentType)
    })?;
    format_of(str::from_utf8(header.value.as_deref()?).ok()?)
}

fn format_of(content_type: &str) -> Option<&'static str> {
    // Spring Cloud Stream writes the value as a JSON string.
    let mut fields = content_type.trim_matches('"').split(';').map(str::trim);
    let media_type = fields.next()?;
    // Azure puts the schema's id after this.
    if media_type.starts_with("avro/binary") {
        return Some("avro");
    }
    let &(_, format) = FORMATS.iter().find(|(ending, _)| {
        let start = media_type.len().saturating_sub(ending.len());
        media_type.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
    })?;
    let has_header_row = format == "csv" && fields.any(|field| field.eq_ignore_ascii_case("header=present"));
    Some(if has_header_row { "csv-with-headers" } else { format })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn media_types_name_formats() {
        for (content_type, format) in [
            ("application/cloudevents+JSON; charset=UTF-8", Some("json")),
            ("\"application/json\"", Some("json")),
            ("application/x-protobuf", Some("protobuf")),
            ("avro/binary+0f1e2d3c", Some("avro")),
            ("text/csv; header=present", Some("csv-with-headers")),
            ("application/octet-stream", None),
        ] {
            assert_eq!(format_of(content_type), format, "{content_type}");
        }
    }
}
