//! The engine's side of the Headers and Size tabs, and of the dead-letter summary.

mod describe;
mod failure;
mod table;

use std::num::NonZeroU32;

pub(super) use table::HeaderTable;

use super::{Router, Session};
use crate::decode::{is_printable, plural};
use crate::kafka::headers::excerpt;
use crate::kafka::{partitioner, size};
use crate::protocol::headers::{
    DescribeHeader, Detail, ExplainFailure, FindHeader, HeaderBytes, HeaderRows, Placement, Weigh, Weight,
};
use crate::protocol::inspect::RecordId;
use crate::sources::text::header_text;

/// Bytes of a key that the partition table shows.
const SHOWN_KEY_BYTES: usize = 24;

pub(super) fn routes(router: &mut Router) {
    router.add(weigh);
    router.add(|session, query: HeaderRows| {
        Ok(table(session, query.record)?.rows(query.listing, query.rows, query.selected))
    });
    router.add(|session, HeaderBytes { record, bytes }| Ok(table(session, record)?.hex(bytes)));
    router.add(|session, query| match query {
        FindHeader::InRow(record, listing, row) => {
            Ok(table(session, record)?.listed(listing).get(row as usize).copied())
        }
        FindHeader::AtByte(record, at) => Ok(table(session, record)?.header_at(at)),
    });
    router.add(|session, DescribeHeader { record, position, format }| {
        let table = take_table(session, record)?;
        let description = describe::describe(&table, position, format.as_deref(), session.decoder());
        session.input.inspection.headers = Some(table);
        Ok(description)
    });
    router.add(|session, ExplainFailure(record)| Ok(failure::explain(session.record(record)?.headers())));
}

/// A record's headers as JSON, or as lines where those can hold them.
pub(super) fn as_text(session: &mut Session, id: RecordId, prefers_lines: bool) -> Result<String, String> {
    let headers = &table(session, id)?.headers;
    if !prefers_lines {
        return Ok(header_text::as_json(headers));
    }
    header_text::as_lines(headers)
        .ok_or_else(|| "As lines, these headers would not paste back the same: they have a null value or an unusual key. Copy them as JSON.".to_owned())
}

fn take_table(session: &mut Session, id: RecordId) -> Result<HeaderTable, String> {
    match session.input.inspection.headers.take().filter(|kept| kept.record == id) {
        Some(table) => Ok(table),
        None => Ok(HeaderTable::new(id, session.record(id)?.headers.unwrap_or_default())),
    }
}

fn table(session: &mut Session, id: RecordId) -> Result<&mut HeaderTable, String> {
    let table = take_table(session, id)?;
    Ok(session.input.inspection.headers.insert(table))
}

fn weigh(session: &mut Session, query: Weigh) -> Result<Weight, String> {
    let record = session.record(query.record)?;
    let stored = record.batch.map(|batch| {
        (
            batch.size,
            format!("{} batch of {}", batch.codec.unwrap_or("uncompressed"), plural(batch.records, "record")),
        )
    });
    let keyed = record.key.bytes().zip(NonZeroU32::new(query.partitions));
    let placements = keyed.map(|(key, partitions)| placements(key, partitions)).unwrap_or_default();
    let key = record.key.bytes().unwrap_or_default();
    let mut pairs: Vec<_> = key.iter().take(SHOWN_KEY_BYTES).map(|byte| format!("{byte:02x}")).collect();
    pairs.extend((key.len() > SHOWN_KEY_BYTES).then(|| "…".to_owned()));
    let hashed_text = (is_printable(key) && !key.is_empty()).then(|| excerpt(key, 2 * SHOWN_KEY_BYTES));
    Ok(Weight { cost: size::record(&record), stored, placements, hashed_hex: pairs.join(" "), hashed_text })
}

fn placements(key: &[u8], partitions: NonZeroU32) -> Vec<Placement> {
    let placement = |(clients, method, partition): (&str, &str, _)| Placement {
        clients: clients.into(),
        method: method.into(),
        partition,
    };
    let choices = [
        ("Java, franz-go, kafka-python", "murmur2", Some(partitioner::java(key, partitions))),
        ("librdkafka: Python, .NET, Go, kcat", "CRC-32", partitioner::librdkafka(key, partitions)),
        ("Sarama", "FNV-1a", Some(partitioner::sarama(key, partitions))),
    ];
    choices.map(placement).into()
}

fn detail(name: &str, value: impl ToString, note: impl ToString) -> Detail {
    Detail { name: name.to_owned(), value: value.to_string(), note: note.to_string() }
}
