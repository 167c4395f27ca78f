//! Findings about the content of a key or a value.

use crate::decode::Error;
use crate::protocol::{Code, Finding, Severity};

/// Decoding stopped. `path` names the field, if it was inside one.
pub fn stopped(error: &Error, path: &str, advice: &str) -> Finding {
    let code = if error.is_limit() { Code::LimitExceeded } else { Code::DecodeFailed };
    let field = if path.is_empty() { String::new() } else { format!(", in `{path}`") };
    let problem = format!("Stopped at byte {}{field}: {}.", error.bytes().start, error.cause());
    Finding::new(code, Severity::Error, problem, advice)
}
