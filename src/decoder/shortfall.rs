//! The findings of a reading that does not end where its bytes do.

use crate::decode::{Error, plural};
use crate::protocol::{Code, Finding, Severity, Side, Span};

/// Decoding stopped at `span`. `path` names the field, if it was inside one.
pub(super) fn stopped(error: &Error, side: Side, span: Span, path: &str, advice: &str) -> Finding {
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
        format!("Stopped at {}{field}: {}.", place(side, span), error.cause()),
        advice,
    )
}

fn place(side: Side, span: Span) -> String {
    let within = match (side, span.buffer) {
        (Side::Value, 0) => "",
        (Side::Value, _) => " of the unwrapped bytes",
        (Side::Key, 0) => " of the key",
        (Side::Key, _) => " of the unwrapped key",
    };
    format!("byte {}{within}", span.start)
}

/// The value ends before its bytes do. `read_as` is the schema or the format.
pub(super) fn bytes_left(count: usize, side: Side, span: Span, read_as: &str) -> Finding {
    let problem = format!(
        "The {} ends at {}, with {} left over.",
        side.name(),
        place(Side::Value, span),
        plural(count, "byte")
    );
    let advice = format!("It was probably not written with {read_as}, so the values shown may be wrong.");
    Finding::new(Code::TrailingBytes, Severity::Error, problem, advice)
}

/// A newline or zeros follow the value.
pub(super) fn padding(count: usize, side: Side, is_newline: bool) -> Finding {
    let (problem, advice) = match is_newline {
        true => (
            format!("A newline follows the {}.", side.name()),
            "kcat and the console consumer add one to each message. With kcat, `-D ''` leaves it out.",
        ),
        false => (
            format!("The {} is followed by {}.", side.name(), plural(count, "zero byte")),
            "The producer may be sending a whole buffer instead of the part it filled.",
        ),
    };
    Finding::new(Code::TrailingBytes, Severity::Warning, problem, advice)
}
