//! Findings about how large a record is, and how much of it is headers.

use super::wording::{and_others, quoted_key};
use crate::decode::plural;
use crate::kafka::record::{Record, StoredBatch};
use crate::kafka::size;
use crate::protocol::headers::{Cost, JAVA_MAX_REQUEST_SIZE, LIBRDKAFKA_MAX_MESSAGE_BYTES};
use crate::protocol::{Code, Finding, Place, Severity};

/// A value of this size is a payload, and no longer a label.
const LARGE_VALUE: u32 = 1024;

/// Below this, headers that outweigh a small value are not worth a finding: one trace context would do it.
const NOTABLE_HEADERS: u64 = 200;

#[inline]
pub fn check_limits(record: &Record, cost: &Cost, limit: u64, findings: &mut Vec<Finding>) {
    let measured = record.batch.map_or(cost.batch(), |batch| batch.size);
    if measured > limit {
        findings.push(over_size_limit(record.batch, measured, limit));
    } else if record.batch.is_none() {
        // A stored record has passed its producer already.
        findings.extend(over_producer_limit(cost));
    }
}

#[cold]
fn over_size_limit(batch: Option<StoredBatch>, measured: u64, limit: u64) -> Finding {
    let (subject, advice) = match batch {
        None => (
            "An uncompressed batch with only this record".to_owned(),
            "The broker measures the batch after compression, which this input does not tell. Compress, shrink \
             the record, or raise the topic's `max.message.bytes`.",
        ),
        Some(StoredBatch { codec, records, .. }) => (
            format!("Its {} batch of {}", codec.unwrap_or("uncompressed"), plural(records, "record")),
            "A topic with this limit would refuse the batch. Send smaller batches, shrink the record, or raise \
             the topic's `max.message.bytes`.",
        ),
    };
    let problem =
        format!("{subject} takes {measured} bytes, {} more than the limit of {limit}.", measured - limit);
    Finding::new(Code::OverSizeLimit, Severity::Warning, problem, advice)
}

#[inline]
fn over_producer_limit(cost: &Cost) -> Option<Finding> {
    let (client, setting, measured, limit) = if cost.java > JAVA_MAX_REQUEST_SIZE {
        ("The Java producer", "max.request.size", cost.java, JAVA_MAX_REQUEST_SIZE)
    } else if cost.librdkafka > LIBRDKAFKA_MAX_MESSAGE_BYTES {
        ("librdkafka", "message.max.bytes", cost.librdkafka, LIBRDKAFKA_MAX_MESSAGE_BYTES)
    } else {
        return None;
    };
    Some(Finding::new(
        Code::OverProducerLimit,
        Severity::Warning,
        format!("{client} counts this record as {measured} bytes, and by default refuses more than {limit}."),
        format!("It measures before compression. Shrink the record, or raise the producer's `{setting}`."),
    ))
}

#[inline]
pub fn check_headers(record: &Record, cost: &Cost, findings: &mut Vec<Finding>) {
    if cost.headers < NOTABLE_HEADERS {
        return;
    }
    if record.value.bytes().is_some() && cost.headers > cost.key + cost.value {
        findings.push(mostly_headers(record, cost));
    }
    let mut large =
        (0..).zip(record.headers()).filter(|(_, header)| size::header(header).value >= LARGE_VALUE);
    if let Some((position, header)) = large.next() {
        let problem = format!(
            "Header {} has a large value ({} bytes).{}",
            quoted_key(header),
            size::header(header).value,
            and_others(large.count()),
        );
        let advice = "Headers count towards the size limit, have no schema and are copied along by retries and \
                      connectors. Move the data into the value, or send a reference to it.";
        findings.push(
            Finding::new(Code::LargeHeaderValue, Severity::Info, problem, advice).at(Place::Header(position)),
        );
    }
}

fn mostly_headers(record: &Record, cost: &Cost) -> Finding {
    let problem = format!(
        "The record is mostly headers: {} bytes in {}, against {} of key and value.",
        cost.headers,
        plural(record.headers().len(), "header"),
        cost.key + cost.value,
    );
    let advice = if cost.header_keys > cost.header_values {
        "Their keys outweigh their values. Shorten the keys, or put the small values into one header."
    } else {
        "Drop those that no consumer reads, and compress batches, which removes most of what repeats."
    };
    Finding::new(Code::MostlyHeaders, Severity::Info, problem, advice)
}
