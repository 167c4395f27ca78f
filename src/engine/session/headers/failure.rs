//! The dead-letter summary.

use super::detail;
use crate::decode::values::millis_as_text;
use crate::engine::session::window::cut;
use crate::kafka::headers::dead_letter::DeadLetter;
use crate::kafka::headers::known::FailureField;
use crate::kafka::headers::stack_trace;
use crate::kafka::record::Header;
use crate::protocol::headers::Failure;

/// Characters of a stack trace that are shown. The JSON view and Copy have all of it.
const MAX_TRACE: usize = 200_000;
/// Characters of any other fact that are shown.
const MAX_FACT: usize = 1000;

pub fn explain(headers: &[Header]) -> Option<Failure> {
    let letter = DeadLetter::find(headers)?;
    let text = |name, fact, note: &str| Some(detail(name, cut(letter.text(fact)?, MAX_FACT), note));
    let number = |name, fact| Some(detail(name, letter.number(fact)?, ""));
    let task = letter.number(FailureField::Task).map(|task| format!("task {task}")).unwrap_or_default();
    let root_cause = letter.root_cause().map(|cause| cut(&cause, MAX_FACT));
    // What the root cause already says is not said again.
    let outer = |name, fact| {
        text(name, fact, "")
            .filter(|said| root_cause.as_ref().is_none_or(|cause| !cause.contains(&said.value)))
    };
    let facts = [
        text("Original topic", FailureField::Topic, ""),
        number("Partition", FailureField::Partition),
        number("Offset", FailureField::Offset),
        letter.number(FailureField::Timestamp).map(|millis| detail("Produced", millis_as_text(millis), "")),
        text("Group", FailureField::Group, ""),
        text("Connector", FailureField::Connector, &task),
        number("Attempts", FailureField::Attempts),
        text("Stage", FailureField::Stage, letter.activity().unwrap_or_default()),
        text("Class", FailureField::Class, ""),
        outer("Exception", FailureField::Exception),
        outer("Message", FailureField::Message),
    ];
    let trace = letter.text(FailureField::StackTrace).map(|trace| stack_trace::chain(&cut(trace, MAX_TRACE)));
    let facts = facts.into_iter().flatten().collect();
    Some(Failure {
        publisher: letter.publisher.to_owned(),
        root_cause,
        facts,
        trace: trace.unwrap_or_default(),
    })
}
