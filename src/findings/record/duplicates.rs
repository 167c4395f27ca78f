//! Findings about header keys that repeat.

use super::{QUOTED_BYTES, quoted_key};
use crate::kafka::headers::keys::{self, Group};
use crate::kafka::headers::{self, known};
use crate::kafka::record::Header;
use crate::protocol::{Code, Finding, Place, Severity};

/// A key that comes this often was added on more than one retry.
const PILE: usize = 3;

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

fn repeats_by_design(group: &Group) -> bool {
    known::lookup(&group.first().key).is_some_and(|(family, _)| family.repeats)
}

fn duplicate_key(group: &Group, others: usize) -> Finding {
    let value =
        |header| headers::display(header, QUOTED_BYTES).map_or("null".to_owned(), |text| format!("`{text}`"));
    let (last, first) = (value(group.last()), value(group.first()));
    let seen =
        format!("Java's `lastHeader`, Spring and .NET give {last}; code that takes the first gets {first}.");
    let remedy = "Remove the old header before adding it again.";
    let (severity, advice) = match (repeats_by_design(group), group.values_differ()) {
        (true, _) => (Severity::Info, format!("This key repeats by design. {seen}")),
        (false, true) => (Severity::Warning, format!("{seen} {remedy}")),
        (false, false) => (Severity::Info, format!("KafkaJS turns a repeated key into an array. {remedy}")),
    };
    let others = match others {
        0 => String::new(),
        _ => format!(" In all, {} keys repeat.", others + 1),
    };
    let problem = format!("Header {} comes {}.{others}", quoted_key(group.first()), group.repetition());
    Finding::new(Code::DuplicateHeaderKey, severity, problem, advice).at(Place::Header(group.positions[1]))
}

/// Libraries' own headers and those named after failures are added once for each hop. Others may be a list.
fn piles_up(group: &Group) -> bool {
    let key = &group.first().key;
    let tells_of_failure = || {
        let name = String::from_utf8_lossy(key).to_lowercase();
        ["retr", "attempt", "redeliver", "error", "exception", "fail"].iter().any(|word| name.contains(word))
    };
    group.positions.len() >= PILE && (known::lookup(key).is_some() || tells_of_failure())
}

fn pile_up(tallest: &Group, bytes: u64) -> Finding {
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
