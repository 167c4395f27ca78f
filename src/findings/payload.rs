//! Findings about the content of a key or a value.

use crate::decode::{Error, plural};
use crate::kafka::commands::offer_capture;
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding, Severity, Span};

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
