//! A record as named values, to compare it with others.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Router, Session};
use crate::decode::{json_cursor, values::millis_as_text};
use crate::decoder::{Explanation, PartExplanation};
use crate::engine::fields::{self, Arrays};
use crate::kafka::{headers, record::Record};
use crate::protocol::records::{Fields, GetFields};
use crate::protocol::{Code, Place, Side};

const MAX_FIELDS: usize = 3000;

pub(super) fn routes(router: &mut Router) {
    router.add(fields);
}

fn fields(session: &mut Session, GetFields(id): GetFields) -> Result<Fields, String> {
    let (record, mut line) = (session.record(id)?, Vec::new());
    let mut fields: Vec<_> =
        record.timestamp.map(|time| ("timestamp".to_owned(), millis_as_text(time))).into_iter().collect();
    let written = session.decoders.get(true).write_record(&record, &mut line);
    fields::flatten(&line, written, Arrays::Split, &mut Vec::new(), &mut |path, json| {
        fields.push((lossy(path), lossy(json)));
    });
    // What did not decode can still be told apart by its bytes.
    for (side, range) in [(Side::Key, &written.key), (Side::Value, &written.value)] {
        let bytes = record.part(side).bytes().filter(|_| range.is_empty());
        fields.extend(bytes.map(|bytes| (side.name().to_owned(), headers::excerpt(bytes, usize::MAX))));
    }
    let is_cut = fields.len() > MAX_FIELDS;
    fields.truncate(MAX_FIELDS);
    let headers: Vec<_> = record.headers().iter().map(|header| (&header.key, &header.value)).collect();
    Ok(Fields {
        title: title(&record),
        about: numbered(about(&session.decoder().explain(&record))),
        fields: numbered(fields),
        is_cut,
        digest: FxBuildHasher.hash_one((record.key.bytes(), record.value.bytes(), headers)),
    })
}

fn title(record: &Record) -> String {
    let place =
        [record.topic.as_deref().map(str::to_owned), record.partition.map(|number| number.to_string())];
    let place = place.into_iter().flatten().collect::<Vec<_>>().join("-");
    let title = record.offset.map_or(place.clone(), |offset| format!("{place} offset {offset}"));
    title.trim().to_owned()
}

/// How the key and the value were read, what was left unread, and the findings.
fn about(Explanation { json, key, value, findings }: &Explanation) -> Vec<(String, String)> {
    let mut about = Vec::new();
    for (side, part) in [(Side::Key, key), (Side::Value, value)] {
        let object = json_cursor::member(json.as_bytes(), side.name()).unwrap_or_default();
        for (name, json) in json_cursor::members(object).filter(|(name, _)| *name != b"\"data\"") {
            about.push((
                format!("{} {}", side.name(), lossy(&json_cursor::text(name))),
                lossy(&json_cursor::text(json)),
            ));
        }
        let unread = part.iter().flat_map(unread_bytes);
        about.extend(
            unread
                .map(|bytes| (format!("unread {} bytes", side.name()), headers::excerpt(bytes, usize::MAX))),
        );
    }
    about.extend(findings.iter().map(|it| (format!("finding {}", it.code.name()), it.problem.clone())));
    about
}

fn unread_bytes(part: &PartExplanation) -> impl Iterator<Item = &[u8]> {
    let unread = part.findings.iter().filter_map(|finding| {
        let Place::Part(_, span) = finding.place? else { return None };
        let bytes = &part.tree.buffers.get(span.buffer as usize)?.bytes;
        match finding.code {
            Code::DecodeFailed | Code::LimitExceeded => bytes.get(span.start as usize..),
            Code::TrailingBytes | Code::UnknownField => bytes.get(span.range()),
            _ => None,
        }
    });
    unread.filter(|bytes| !bytes.is_empty())
}

/// A name that repeats gets its number: `headers.a (2)`.
fn numbered(mut named: Vec<(String, String)>) -> Vec<(String, String)> {
    let mut times_seen = FxHashMap::<String, u32>::default();
    for (name, _) in &mut named {
        let nth = *times_seen.entry(name.clone()).and_modify(|nth| *nth += 1).or_insert(1);
        if nth > 1 {
            *name += &format!(" ({nth})");
        }
    }
    named
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
