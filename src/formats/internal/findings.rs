//! Findings about the records of Kafka's own topics.

use crate::decode::Error;
use crate::protocol::{Code, Finding, Severity};

/// How much of an unknown field a message quotes.
const QUOTED_BYTES: usize = 32;

const FROM_A_LATER_KAFKA: &str =
    "A later Kafka may have written it. It is shown as bytes, and other records are unaffected.";

/// The key starts with a record type that is not in the tables.
pub fn unknown_type(id: i16) -> Finding {
    let problem = format!("Record type {id} is not one that Kafka 4.4 has.");
    Finding::new(Code::UnknownRecordType, Severity::Warning, problem, FROM_A_LATER_KAFKA)
}

/// The value starts with a version that is not in the tables.
pub fn unknown_version(record_type: &str, version: i16) -> Finding {
    let problem = format!("Version {version} of `{record_type}` is not one that Kafka 4.4 has.");
    Finding::new(Code::UnknownRecordType, Severity::Warning, problem, FROM_A_LATER_KAFKA)
}

/// A value came without its key, and several record types read it.
pub fn ambiguous_type(chosen: &str, others: &[&str]) -> Finding {
    let problem = format!("The value is read as `{chosen}`, but it also fits `{}`.", others.join("`, `"));
    Finding::new(
        Code::AmbiguousRecordType,
        Severity::Info,
        problem,
        "Add the key, which names the record type.",
    )
}

/// A tag, or data after a member's subscription or assignment, that is not in the tables.
pub fn unknown_field(name: &str, content: &[u8]) -> Finding {
    let quoted = hex::encode(&content[..content.len().min(QUOTED_BYTES)]);
    let more = if content.len() > QUOTED_BYTES { "…" } else { "" };
    let problem =
        format!("The record has {name}, holding 0x{quoted}{more}, which Kafka 4.4 does not define.");
    Finding::new(
        Code::UnknownField,
        Severity::Info,
        problem,
        "Kafka skips such fields too. The others are unaffected.",
    )
}

/// A member of a classic group sent a subscription or an assignment that does not read.
pub fn unreadable_member_data(error: &Error) -> Finding {
    let problem =
        format!("A member's subscription or assignment is not in the consumer protocol's layout: {error}.");
    Finding::new(
        Code::DecodeFailed,
        Severity::Warning,
        problem,
        "It is shown as bytes. Check that member's client library.",
    )
}
