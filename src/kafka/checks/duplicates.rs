//! Findings about header keys that repeat.

use super::wording::{QUOTED_BYTES, quoted_key};
use crate::kafka::headers::keys::{self, KeyGroup};
use crate::kafka::headers::{self, known};
use crate::kafka::record::Header;
use crate::protocol::{Code, Finding, Place, Severity};

/// A key that comes this often was added on more than one retry.
const PILE: usize = 3;

const REMEDY: &str = " Remove the old header before adding it again.";

#[inline]
pub fn check(headers: &[Header], findings: &mut Vec<Finding>) {
    let repeated = keys::repeated(headers);
    // The one to name is the first that can mislead a consumer.
    let Some(worst) = repeated.iter().min_by_key(|group| (repeats_by_design(group), !group.values_differ()))
    else {
        return;
    };
    findings.push(duplicate_key(worst, repeated.len() - 1));
    let piles: Vec<_> = repeated.iter().filter(|group| piles_up(group)).collect();
    if let Some(tallest) = piles.iter().max_by_key(|group| group.positions.len()) {
        findings.push(pile_up(tallest, piles.iter().map(|group| group.wire_size()).sum()));
    }
}

fn repeats_by_design(group: &KeyGroup) -> bool {
    known::lookup(&group.first().key).is_some_and(|(family, _)| family.repeats)
}

fn duplicate_key(group: &KeyGroup, others: usize) -> Finding {
    let mut advice = String::with_capacity(200);
    let severity = if repeats_by_design(group) {
        advice += "This key repeats by design. ";
        which_is_seen(group, &mut advice);
        Severity::Info
    } else if group.values_differ() {
        which_is_seen(group, &mut advice);
        advice += REMEDY;
        Severity::Warning
    } else {
        advice.extend(["KafkaJS turns a repeated key into an array.", REMEDY]);
        Severity::Info
    };
    let mut problem = format!("Header {} comes {}.", quoted_key(group.first()), group.repetition());
    if others > 0 {
        problem += &format!(" In all, {} keys repeat.", others + 1);
    }
    Finding::new(Code::DuplicateHeaderKey, severity, problem, advice).at(Place::Header(group.positions[1]))
}

/// Appends a sentence on the values that consumers get.
fn which_is_seen(group: &KeyGroup, out: &mut String) {
    let sides = [
        ("Java's `lastHeader`, Spring and .NET give ", group.last()),
        ("; code that takes the first gets ", group.first()),
    ];
    for (words, header) in sides {
        match headers::display(header, QUOTED_BYTES) {
            Some(text) => out.extend([words, "`", &text, "`"]),
            None => out.extend([words, "null"]),
        }
    }
    out.push('.');
}

/// Libraries' own headers and those named after failures are added once for each hop. Others may be a list.
fn piles_up(group: &KeyGroup) -> bool {
    let key = &group.first().key;
    let tells_of_failure = || {
        let name = String::from_utf8_lossy(key).to_ascii_lowercase();
        ["retr", "attempt", "redeliver", "error", "exception", "fail"].iter().any(|word| name.contains(word))
    };
    group.positions.len() >= PILE && (known::lookup(key).is_some() || tells_of_failure())
}

fn pile_up(tallest: &KeyGroup, bytes: u64) -> Finding {
    let problem = format!(
        "Headers pile up with each retry: {} comes {} times, and such headers take {bytes} bytes so far.",
        quoted_key(tallest.first()),
        tallest.positions.len(),
    );
    let is_spring =
        known::lookup(&tallest.first().key).is_some_and(|(family, _)| family.name == known::SPRING);
    let advice = if is_spring {
        "A record that keeps failing will outgrow the size limit. Call `setAppendOriginalHeaders(false)` on the \
         recoverer, and for retry topics `setRetainAllRetryHeaderValues(false)` on its factory."
    } else {
        "A record that keeps failing will outgrow the size limit. Replace these headers when it is sent again."
    };
    Finding::new(Code::HeadersPileUp, Severity::Warning, problem, advice)
        .at(Place::Header(tallest.positions[0]))
}
