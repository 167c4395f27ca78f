//! Findings about header values: nulls, trace context and CloudEvents attributes.

use super::wording::{and_others, quoted_key};
use crate::kafka::headers::known::{self, HeaderRole, ValueLayout};
use crate::kafka::headers::trace::{Invalid, Trace};
use crate::kafka::record::Header;
use crate::protocol::{Code, Finding, Place, Severity};

const REQUIRED_ATTRIBUTES: [&str; 4] = ["ce_specversion", "ce_id", "ce_source", "ce_type"];

#[inline]
pub fn check(headers: &[Header], findings: &mut Vec<Finding>) {
    let mut nulls = (0..).zip(headers).filter(|(_, header)| header.value.is_none());
    if let Some((position, header)) = nulls.next() {
        findings.push(null_value(header, nulls.count()).at(Place::Header(position)));
    }
    let (mut first_attribute, mut has_damage) = (None, false);
    // One bit for each grammar, so that a thousand bad copies make one finding.
    let mut reported = 0_u32;
    for (position, header) in (0..).zip(headers) {
        let Some((_, known)) = known::lookup(&header.key) else { continue };
        if known.role == HeaderRole::CloudEvent {
            first_attribute.get_or_insert(position);
        }
        if !has_damage && is_damaged_number(header, known.layout) {
            has_damage = true;
            findings.push(damaged_number(header).at(Place::Header(position)));
        }
        if let (ValueLayout::Trace(trace), Some(value)) = (known.layout, &header.value)
            && reported & 1 << trace as u32 == 0
            && let Err(invalid) = trace.check(value)
        {
            reported |= 1 << trace as u32;
            findings.push(invalid_trace(header, trace, invalid).at(Place::Header(position)));
        }
    }
    if let Some(position) = first_attribute {
        findings.extend(incomplete_event(headers).map(|finding| finding.at(Place::Header(position))));
    }
}

fn is_damaged_number(header: &Header, layout: ValueLayout) -> bool {
    use ValueLayout::{Attempts, Int32, Int64, Millis, ShortestMillis};
    let has_replacement = |value: &[u8]| str::from_utf8(value).is_ok_and(|text| text.contains('\u{fffd}'));
    matches!(layout, Attempts | Int32 | Int64 | Millis | ShortestMillis)
        && header.value.as_deref().is_some_and(has_replacement)
        && crate::kafka::headers::number(header).is_none()
}

fn damaged_number(header: &Header) -> Finding {
    Finding::new(
        Code::Utf8Damage,
        Severity::Warning,
        format!(
            "The number in header {} went through UTF-8 text, and cannot be recovered.",
            quoted_key(header)
        ),
        "Save the output of `kcat -J` straight to a file, without jq or a terminal, and open that file.",
    )
}

fn null_value(header: &Header, others: usize) -> Finding {
    Finding::new(
        Code::NullHeaderValue,
        Severity::Warning,
        format!(
            "Header {} has a null value, which is not the same as an empty one.{}",
            quoted_key(header),
            and_others(others)
        ),
        "Code such as `new String(header.value())` throws on it. Leave the header out, or check for null.",
    )
}

fn invalid_trace(header: &Header, trace: Trace, invalid: Invalid) -> Finding {
    let (code, advice) = match trace {
        Trace::Parent => (
            Code::InvalidTraceparent,
            "Tracers drop it silently, with its `tracestate`, and start a new trace. Let the tracing library \
             write it.",
        ),
        _ => (Code::InvalidTraceHeader, "Tracers may drop it silently. Let the tracing library write it."),
    };
    Finding::new(
        code,
        Severity::Warning,
        format!("Header {} is invalid: {invalid}.", quoted_key(header)),
        advice,
    )
}

fn incomplete_event(headers: &[Header]) -> Option<Finding> {
    let has_value = |key: &str, accepts: fn(&[u8]) -> bool| {
        headers
            .iter()
            .any(|header| *header.key == *key.as_bytes() && header.value.as_deref().is_some_and(accepts))
    };
    let missing: Vec<_> =
        REQUIRED_ATTRIBUTES.into_iter().filter(|key| !has_value(key, |value| !value.is_empty())).collect();
    // In structured mode the attributes are in the value, and headers only repeat some of them.
    let is_structured = |value: &[u8]| value.to_ascii_lowercase().starts_with(b"application/cloudevents");
    (!missing.is_empty() && !has_value("content-type", is_structured)).then(|| {
        Finding::new(
            Code::IncompleteCloudEvent,
            Severity::Warning,
            format!("The headers describe a CloudEvent, but `{}` is missing or empty.", missing.join("`, `")),
            "CloudEvents readers refuse an event without its four required attributes. Add them at the producer.",
        )
    })
}
