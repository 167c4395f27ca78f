//! The first pass over a message: which occurrences belong to which field, and which of them count.
//!
//! Fields may come in any order and more than once, so nothing can be written until the whole message is seen.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::wire::WireField;
use crate::decode::limits::MAX_HELD_ITEMS;
use crate::decode::{Error, Reader};
use crate::schema::protobuf::{Cardinality, FieldType, Message, Pool, WireType};

/// The position of what belongs to no field. It sorts last.
pub(super) const NO_FIELD: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OccurrenceStatus {
    Counts,
    /// The schema has no such field, or gives it another wire type.
    Unknown,
    /// Its number is not in its closed enum.
    NotInEnum,
    /// A later value takes its place.
    Replaced,
    /// Reading stopped in it.
    Broken,
}

#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub wire: WireField,
    /// Its field's position in the message.
    pub position: u32,
    pub status: OccurrenceStatus,
}

/// Appends the fields in `range`. If reading stops, the last one is `Broken` and the error says why.
#[inline]
pub(super) fn scan(
    message: &Message,
    bytes: &[u8],
    range: Range<usize>,
    seen: &mut Vec<Occurrence>,
) -> Option<Error> {
    let mut reader = Reader::over(bytes, range);
    while !reader.is_empty() {
        let start = reader.position();
        let tag = match seen.len() {
            ..MAX_HELD_ITEMS => WireField::read_tag(&mut reader),
            _ => Err(Error::too_many(start, MAX_HELD_ITEMS, "fields in open messages")),
        };
        let mut wire = match tag {
            Ok(wire) => wire,
            Err(error) => {
                seen.push(Occurrence {
                    wire: WireField::untagged(WireType::Varint, start),
                    position: NO_FIELD,
                    status: OccurrenceStatus::Broken,
                });
                return Some(error);
            }
        };
        let known = message
            .position_of(wire.number)
            .filter(|&position| message.fields[position].wire_types.contains(wire.wire_type));
        let (position, status) = known.map_or((NO_FIELD, OccurrenceStatus::Unknown), |position| {
            (position as u32, OccurrenceStatus::Counts)
        });
        if let Err(error) = wire.read_value(&mut reader) {
            seen.push(Occurrence { wire, position, status: OccurrenceStatus::Broken });
            return Some(error);
        }
        seen.push(Occurrence { wire, position, status });
    }
    None
}

/// A number that a closed enum lacks is an unknown field, and so is a map's entry that has one as its value.
#[inline(never)]
pub(super) fn check_closed_enums(pool: &Pool, message: &Message, bytes: &[u8], seen: &mut [Occurrence]) {
    for seen in seen.iter_mut().filter(|seen| seen.status == OccurrenceStatus::Counts) {
        let field = &message.fields[seen.position as usize];
        let value = match (field.cardinality, field.kind) {
            (Cardinality::Map, FieldType::Message(entry)) => {
                let value = WireField::all(bytes, seen.wire.body()).filter(|wire| wire.number == 2).last();
                pool.messages[entry].fields.last().zip(value)
            }
            _ => Some((field, seen.wire)),
        };
        if value.is_some_and(|(field, wire)| {
            wire.wire_type == WireType::Varint && pool.rejects(field, wire.bits as i32)
        }) {
            (seen.position, seen.status) = (NO_FIELD, OccurrenceStatus::NotInEnum);
        }
    }
}

/// Puts occurrences in the order of their fields, and those that do not count at the end.
#[inline(always)]
pub(super) fn arrange(message: &Message, seen: &mut [Occurrence]) {
    if message.has_oneof {
        settle_oneofs(message, seen);
    }
    if !seen.is_sorted_by_key(|seen| seen.position) {
        sort(seen);
    }
}

#[inline(never)]
fn sort(seen: &mut [Occurrence]) {
    seen.sort_by_key(|seen| seen.position);
}

/// Setting a member of a oneof clears the member that was set before.
#[inline(never)]
fn settle_oneofs(message: &Message, seen: &mut [Occurrence]) {
    let oneof_of = |seen: &Occurrence| message.fields.get(seen.position as usize)?.oneof;
    let add =
        |met: u64, oneof: i32| Some(1 << (oneof & 63)).filter(|bit| met & bit == 0).map(|bit| met | bit);
    let is_each_set_once = seen.iter().filter_map(oneof_of).try_fold(0, add).is_some();
    if is_each_set_once {
        return;
    }
    let mut winners = FxHashMap::default();
    for seen in seen.iter_mut().rev() {
        let Some(oneof) = oneof_of(seen) else { continue };
        let winner = winners.entry(oneof).or_insert(seen.position);
        if *winner != seen.position {
            *winner = NO_FIELD;
            (seen.position, seen.status) = (NO_FIELD, OccurrenceStatus::Replaced);
        }
    }
}
