//! The findings that reading an input can give.

use super::attempt::Refusal;
use super::scan::split_line;
use super::source::{Origin, Source};
use super::{FORMS, Form};
use crate::decode::limits::{MAX_HELD_RECORDS, MAX_PASTE_BYTES};
use crate::decode::plural;
use crate::kafka::commands::offer_capture;
use crate::kafka::headers::excerpt;
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding, Severity};

/// Several forms read the input, and differently.
pub fn form_guessed(origin: Origin, form: &Form, others: &[&Form]) -> Finding {
    let others: Vec<_> = others.iter().map(|other| format!("`{}`", other.name)).collect();
    let subject = if origin == Origin::KeyField { "key" } else { "input" };
    let problem =
        format!("The {subject} was read as `{}`, but it also reads as {}.", form.name, others.join(" or "));
    guessed(&problem, "If the result looks wrong, choose the other reading.")
}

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

/// The form that the user chose does not read the input.
pub fn unreadable(form: &Form, source: &Source, refusal: Refusal) -> Finding {
    let (line, column) = source.place(refusal.at);
    let problem = format!(
        "The input cannot be read as `{}`: line {line}, column {column} should have {}, and has {}.",
        form.name,
        refusal.expected,
        quoted(refusal.at)
    );
    Finding::new(Code::InputUnreadable, Severity::Error, problem, "Correct it, or choose another reading.")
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

pub fn no_such_form(name: &str) -> Finding {
    let names: Vec<_> = FORMS.iter().map(|form| form.name).collect();
    let advice = format!("The forms are: auto, {}.", names.join(", "));
    Finding::new(Code::InputUnreadable, Severity::Error, format!("There is no input form `{name}`."), advice)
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

pub fn array_address() -> Finding {
    let problem = "This is how Java prints the address of a byte array; it holds none of the bytes.";
    Finding::new(
        Code::BytesNotShown,
        Severity::Warning,
        problem,
        "Log Arrays.toString(bytes) instead, and paste that.",
    )
}

pub fn too_large() -> Finding {
    let problem = format!(
        "The input is larger than the limit of {} MiB for one message or paste.",
        MAX_PASTE_BYTES >> 20
    );
    let advice = "Log segments and dumps with one record after another can be of any size.";
    Finding::new(Code::LimitExceeded, Severity::Error, problem, advice)
}

pub fn too_many_records() -> Finding {
    let problem = format!(
        "Only the first {MAX_HELD_RECORDS} records were read, which is the limit for input in this form."
    );
    let advice = "Log segments and dumps with one record on each line can be of any size.";
    Finding::new(Code::LimitExceeded, Severity::Error, problem, advice)
}

pub fn expands_too_far() -> Finding {
    let problem =
        format!("The dump's * lines stand for more than the limit of {} MiB.", MAX_PASTE_BYTES >> 20);
    Finding::new(Code::LimitExceeded, Severity::Error, problem, "Check the offset after each * line.")
}
