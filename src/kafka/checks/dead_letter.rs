//! Findings about dead letters.

use std::fmt::Write;

use crate::kafka::commands::offer_capture;
use crate::kafka::headers::dead_letter::DeadLetter;
use crate::kafka::headers::excerpt;
use crate::kafka::headers::known::{CONNECT, FailureField};
use crate::protocol::headers::Cost;
use crate::protocol::{Code, Finding, Place, Severity};

/// Topic names have at most 249 characters.
const QUOTED_BYTES: usize = 250;
const QUOTED_CAUSE_BYTES: usize = 600;

#[inline]
pub(super) fn check(
    letter: Option<&DeadLetter>,
    is_dead_letter_topic: bool,
    cost: &Cost,
    findings: &mut Vec<Finding>,
) {
    if let Some(letter) = letter {
        findings.push(dead_letter(letter, cost));
    } else if is_dead_letter_topic {
        findings.push(Finding::new(
            Code::DeadLetterWithoutContext,
            Severity::Info,
            "The topic is named like a dead letter queue, but no well-known header says why this record failed.",
            "If Kafka Connect wrote it, set `errors.deadletterqueue.context.headers.enable=true` on the connector.",
        ));
    }
}

fn dead_letter(letter: &DeadLetter, cost: &Cost) -> Finding {
    let quote = |text: &str| excerpt(text.as_bytes(), QUOTED_BYTES);
    let mut problem = format!("A {} dead letter", letter.publisher);
    if let Some(topic) = letter.topic() {
        _ = write!(problem, " from `{}`", quote(topic));
    }
    for (name, fact) in [("partition", FailureField::Partition), ("offset", FailureField::Offset)] {
        if let Some(number) = letter.number(fact) {
            _ = write!(problem, ", {name} {number}");
        }
    }
    if let Some(stage) = letter.text(FailureField::Stage) {
        _ = write!(problem, ", which failed in `{}`", quote(stage));
    }
    match letter.root_cause() {
        Some(cause) => {
            let on_one_line = cause.split_whitespace().take(QUOTED_CAUSE_BYTES).collect::<Vec<_>>().join(" ");
            _ = write!(problem, ": `{}`.", excerpt(on_one_line.as_bytes(), QUOTED_CAUSE_BYTES));
        }
        None => problem.push('.'),
    }
    if letter.text(FailureField::StackTrace).is_none()
        && let Some((_, message)) = letter.text(FailureField::Cause).zip(letter.text(FailureField::Message))
    {
        _ = write!(problem, " The exception around it says `{}`.", quote(message));
    }
    let mut advice = "Fix the cause, then send the record again.".to_owned();
    if letter.text(FailureField::StackTrace).is_some() && cost.headers > cost.key + cost.value {
        advice += " It is mostly headers by design: keep the stack trace, and shorten this topic's retention to save space.";
    } else if letter.publisher == CONNECT && letter.topic().is_none() {
        advice +=
            " Connect writes the full context when `errors.deadletterqueue.context.headers.enable` is true.";
    }
    if letter.topic().is_some() {
        advice += " The kcat command fetches the original.";
    }
    let finding =
        Finding::new(Code::DeadLetter, Severity::Warning, problem, advice).at(Place::Header(letter.position));
    let partition = letter.number(FailureField::Partition).and_then(|partition| partition.try_into().ok());
    match letter.topic() {
        Some(topic) => offer_capture(finding, Some(topic), partition, letter.number(FailureField::Offset)),
        None => finding,
    }
}
