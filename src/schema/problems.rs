//! Findings about schemas: missing, broken or in conflict.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Reference, Schema, SchemaId};
use crate::decode::Error;
use crate::kafka::commands::shell_word;
use crate::protocol::{Action, Code, Finding, Severity};

/// What is escaped where a subject is a segment of a URL.
const NOT_IN_SUBJECT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-').remove(b':');

/// What is wrong with one loaded schema. These are warnings: they become errors in the records that need it.
pub(super) fn of(schema: &Schema) -> Vec<Finding> {
    let missing: Vec<_> = schema
        .missing
        .iter()
        .map(|reference| missing_reference(schema, reference, Severity::Warning))
        .collect();
    let is_broken = missing.is_empty() && schema.summary.error.is_some();
    if is_broken { broken(schema, Severity::Warning).into_iter().collect() } else { missing }
}

/// The fault of one of these schemas that stopped a record, as an error.
pub(super) fn behind(schemas: Vec<&Schema>, error: &Error) -> Option<Finding> {
    let missing =
        || schemas.iter().flat_map(|&schema| schema.missing.iter().map(move |reference| (schema, reference)));
    match missing()
        .find(|(_, reference)| error.cause().contains(&reference.name))
        .or_else(|| missing().next())
    {
        Some((schema, reference)) if error.is_undefined_type() => {
            Some(missing_reference(schema, reference, Severity::Error))
        }
        _ => schemas.iter().find_map(|schema| broken(schema, Severity::Error)),
    }
}

/// The schema does not parse or compile.
fn broken(schema: &Schema, severity: Severity) -> Option<Finding> {
    let error = schema.error()?;
    let problem = format!("There is an error in {}{}: {}.", origin(schema), line_of(schema), error.message);
    Some(Finding::new(Code::SchemaInvalid, severity, problem, "Correct the schema and load it again."))
}

/// The schema refers to another that is not loaded.
fn missing_reference(schema: &Schema, reference: &Reference, severity: Severity) -> Finding {
    let problem = format!(
        "`{}` is not loaded, and {}{} refers to it.",
        reference.name,
        origin(schema),
        line_of(schema)
    );
    let finding = match &reference.registered_as {
        Some((subject, version)) => {
            let advice = format!("Fetch version {version} of the subject `{subject}` and add it.");
            Finding::new(Code::ReferenceMissing, severity, problem, advice).offering(Action::Command(curl(
                &format!("/subjects/{}/versions/{version}", utf8_percent_encode(subject, NOT_IN_SUBJECT)),
            )))
        }
        None => Finding::new(
            Code::ReferenceMissing,
            severity,
            problem,
            "Add the file that defines it, or correct the name.",
        ),
    };
    finding.offering(Action::AddSchema { id: None })
}

/// Two different schemas have one id.
pub fn conflict(id: SchemaId, one: &Schema, other: &Schema) -> Finding {
    let place = |Schema { summary, .. }: &Schema| match &summary.subject {
        Some(subject) if one.summary.source == other.summary.source => {
            format!("under the subject `{subject}`")
        }
        _ => format!("in {}", summary.source_name),
    };
    let problem =
        format!("Two different schemas have the id {id}, one {} and one {}.", place(one), place(other));
    let advice = "The first of them that reads a record is used. Load only the schemas of the registry or context that the producer uses.";
    Finding::new(Code::SchemaConflict, Severity::Warning, problem, advice)
}

/// A command that prints what the registry has at `path`, which starts with a slash.
pub fn curl(path: &str) -> String {
    ["curl -s \"$SCHEMA_REGISTRY\"", &shell_word(path)].concat()
}

fn origin(Schema { summary, .. }: &Schema) -> String {
    match &summary.id {
        Some(_) => format!("{} ({})", summary.label, summary.source_name),
        None => summary.label.clone(),
    }
}

fn line_of(schema: &Schema) -> String {
    schema.error().and_then(|error| error.line).map(|line| format!(" at line {line}")).unwrap_or_default()
}
