//! Findings about the content of a key or a value.

use super::commands::offer_capture;
use crate::decode::{Error, plural};
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding, Severity, Span};
use crate::schema::protobuf::Field;

/// Decoding stopped at `span`. `path` names the field, if it was inside one.
pub fn stopped(error: &Error, span: Span, path: &str, advice: &str) -> Finding {
    /// A path through hundreds of levels says no more than its end.
    const SHOWN: usize = 120;
    let code = if error.is_limit() { Code::LimitExceeded } else { Code::DecodeFailed };
    let field = match path.char_indices().nth_back(SHOWN) {
        _ if path.is_empty() => String::new(),
        Some((cut, _)) => format!(", in `…{}`", &path[cut..]),
        None => format!(", in `{path}`"),
    };
    Finding::new(
        code,
        Severity::Error,
        format!("Stopped at {}{field}: {}.", place(span), error.cause()),
        advice,
    )
}

fn place(span: Span) -> String {
    format!("byte {}{}", span.start, if span.buffer == 0 { "" } else { " of the unwrapped bytes" })
}

/// The value ends before its bytes do. `read_as` is the schema or the format.
pub fn bytes_left(count: usize, span: Span, read_as: &str) -> Finding {
    let problem = format!("The value ends at {}, with {} left over.", place(span), plural(count, "byte"));
    let advice = format!("It was probably not written with {read_as}, so the values shown may be wrong.");
    Finding::new(Code::TrailingBytes, Severity::Error, problem, advice)
}

/// A newline or zeros follow the value.
pub fn padding(count: usize, is_newline: bool) -> Finding {
    let (problem, advice) = match is_newline {
        true => (
            "A newline follows the value.".to_owned(),
            "kcat and the console consumer add one to each message. With kcat, `-D ''` leaves it out.",
        ),
        false => (
            format!("The value is followed by {}.", plural(count, "zero byte")),
            "The producer may be sending a whole buffer instead of the part it filled.",
        ),
    };
    Finding::new(Code::TrailingBytes, Severity::Warning, problem, advice)
}

/// Binary data was decoded as UTF-8 and encoded again.
pub fn utf8_damage(count: usize, first: usize, record: &Record) -> Finding {
    let problem = format!(
        "These bytes went through UTF-8 text, which put U+FFFD (ef bf bd) in {}, first at byte {first}; what stood there cannot be recovered.",
        plural(count, "place")
    );
    let finding = Finding::new(
        Code::Utf8Damage,
        Severity::Error,
        problem,
        "Capture the record into a file, and drop that file here:",
    );
    offer_capture(finding, record.topic.as_deref(), record.partition, record.offset)
}

/// A Protobuf field that the schema lacks or, if `declared`, gives a type that is stored differently.
pub fn unknown_field(
    message: &str,
    number: u32,
    declared: Option<&Field>,
    written_as: &str,
    value: &str,
) -> Finding {
    let problem = match declared {
        Some(Field { name, label, .. }) => format!(
            "Field {number} of `{message}` is `{label} {name}`, but holds the {written_as} value {value}."
        ),
        None => format!("`{message}` has no field {number}, which holds {value}."),
    };
    let advice =
        "It was written with a newer or a different schema. Consumers with this one pass over the field.";
    Finding::new(Code::UnknownField, Severity::Warning, problem, advice)
}

/// A proto2 message lacks a required field.
pub fn required_field_missing(message: &str, field: &str) -> Finding {
    let problem = format!("The required field `{field}` of `{message}` is absent.");
    Finding::new(
        Code::RequiredFieldMissing,
        Severity::Warning,
        problem,
        "Most parsers reject such a message. Check that this is its schema.",
    )
}

/// A JSON object has a key twice.
pub fn duplicate_json_key(key: &str) -> Finding {
    let problem = format!("The key \"{key}\" occurs more than once in one object.");
    let advice = "All are shown. Most parsers keep the last, some the first, and some fail, so have the producer write it once.";
    Finding::new(Code::DuplicateJsonKey, Severity::Warning, problem, advice)
}

/// JSON holds `NaN` or an infinity without quotes.
pub fn not_a_json_number(word: &str) -> Finding {
    let advice = "It is shown as a string. Most parsers reject it; in Python, pass `allow_nan=False` to find its source.";
    Finding::new(
        Code::NonFiniteJsonNumber,
        Severity::Warning,
        format!("`{word}` is not a number that JSON has."),
        advice,
    )
}

/// A top-level `bytes` value starts with its own length.
pub fn bytes_with_length() -> Finding {
    let problem = "The first bytes equal the length of the rest. They are shown as data, as Java's deserializer would give them.";
    Finding::new(
        Code::BytesWithLength,
        Severity::Info,
        problem,
        "confluent-kafka-python wrote such a length before 2.13.",
    )
}
