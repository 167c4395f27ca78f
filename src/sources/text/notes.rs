//! The findings that several forms share.

use super::refusal::Refusal;
use super::scan::split_line;
use crate::decode::limits::MAX_HELD_RECORDS;
use crate::decode::plural;
use crate::kafka::commands::offer_capture;
use crate::kafka::headers::excerpt;
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding, Severity};

/// The text leaves open where one thing ends and the next begins, or how it was encoded.
pub fn guessed(problem: &str, advice: &str) -> Finding {
    Finding::new(Code::InputGuessed, Severity::Info, problem, advice)
}

/// The tool prints two different things alike.
pub fn printed_alike(severity: Severity, problem: &str, advice: &str) -> Finding {
    Finding::new(Code::ReadingGuessed, severity, problem, advice)
}

/// The tool prints null and `text` alike, so `subject` is left unknown.
pub fn null_or(severity: Severity, subject: &str, text: &str) -> Finding {
    let other = if text.is_empty() { "empty".to_owned() } else { format!("the text `{text}`") };
    let problem = format!("{subject} either null or {other}: the input prints both alike.");
    printed_alike(severity, &problem, "It is left unknown. `kcat -J` tells the two apart.")
}

/// The tool or the copying left out the end.
pub fn cut(how: &str) -> Finding {
    let advice = "What is there was read. Print the bytes as hex or base64, which tools do not shorten, and copy all of it.";
    Finding::new(Code::InputTruncated, Severity::Error, format!("The input is cut short: {how}."), advice)
}

/// Some lines or records were bad, and the others were read.
pub fn skipped(count: usize, first: Refusal) -> Finding {
    let problem = format!(
        "Skipped {} that could not be read. The first should have {}, and has {}.",
        plural(count, "line"),
        first.expected,
        quoted(first.at)
    );
    Finding::new(
        Code::InputUnreadable,
        Severity::Error,
        problem,
        "The others were read. Check how the input was copied.",
    )
}

/// The start of a line, to quote in a sentence.
pub fn quoted(text: &[u8]) -> String {
    match split_line(text).0 {
        [] => "nothing".to_owned(),
        line => format!("`{}`", excerpt(line, 48)),
    }
}

/// The input names a record without holding all of its bytes.
pub fn not_shown(severity: Severity, problem: &str, record: &Record) -> Finding {
    let finding = Finding::new(
        Code::BytesNotShown,
        severity,
        problem,
        "Capture the record with this command, and open the file here.",
    );
    offer_capture(finding, record.topic.as_deref(), record.partition, record.offset)
}

pub fn too_many_records() -> Finding {
    let problem = format!(
        "Only the first {MAX_HELD_RECORDS} records were read, which is the limit for input in this form."
    );
    let advice = "Log segments and dumps with one record on each line can be of any size.";
    Finding::new(Code::LimitExceeded, Severity::Error, problem, advice)
}
