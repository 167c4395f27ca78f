//! Applies an edit to a message's own bytes, so that what was not edited stays: unknown fields, and the order too.
//!
//! It compares two encodings of ours, of the JSON before and after the edit. Where they agree, the original is kept.

use std::collections::BTreeMap;

use super::super::wire::{WireField, write_nested};
use crate::formats::encoding::counterparts;
use crate::schema::protobuf::{Cardinality, Field, FieldType, File, Message, Special};

/// One thing in three versions.
#[derive(Clone, Copy)]
pub struct ThreeWay<T> {
    pub original: T,
    pub before: T,
    pub after: T,
}

/// One occurrence of a field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FieldBytes<'a> {
    whole: &'a [u8],
    body: &'a [u8],
    wire_type: u8,
}

fn by_number(bytes: &[u8]) -> BTreeMap<u32, Vec<FieldBytes<'_>>> {
    let mut fields = BTreeMap::<_, Vec<_>>::new();
    for wire in WireField::all(bytes, 0..bytes.len()) {
        let occurrence = FieldBytes {
            whole: &bytes[wire.whole()],
            body: &bytes[wire.body()],
            wire_type: wire.wire_type as u8,
        };
        fields.entry(wire.number).or_default().push(occurrence);
    }
    fields
}

/// The original message with the changes from `before` to `after`.
pub fn message(file: &File, message: &Message, bytes: ThreeWay<&[u8]>) -> Vec<u8> {
    let grouped = [bytes.original, bytes.before, bytes.after].map(by_number);
    let versions = |number: u32| {
        let [original, before, after] =
            grouped.each_ref().map(|fields| fields.get(&number).map_or(&[][..], Vec::as_slice));
        ThreeWay { original, before, after }
    };
    let is_changed = |field: &Field| versions(field.number).before != versions(field.number).after;
    // A member of a oneof that a later one had replaced must not come back.
    let oneofs: Vec<_> =
        message.fields.iter().filter(|field| is_changed(field)).filter_map(|field| field.oneof).collect();
    let is_rewritten =
        |field: &&Field| is_changed(field) || field.oneof.is_some_and(|oneof| oneofs.contains(&oneof));
    let rewrite = |field: &Field| {
        let content = content_of(file, message, field, versions(1));
        (field.number, occurrences(file, field, content, versions(field.number)))
    };
    let mut rewritten: BTreeMap<_, _> = message.fields.iter().filter(is_rewritten).map(rewrite).collect();

    let is_added = |number: &u32| versions(*number).original.is_empty();
    let mut added =
        rewritten.extract_if(.., |number, _| is_added(number)).collect::<Vec<_>>().into_iter().peekable();
    let mut out = Vec::new();
    for wire in WireField::all(bytes.original, 0..bytes.original.len()) {
        while let Some((_, field)) = added.next_if(|(number, _)| *number < wire.number) {
            out.extend(field);
        }
        match rewritten.get_mut(&wire.number) {
            Some(field) => out.append(field),
            None => out.extend_from_slice(&bytes.original[wire.whole()]),
        }
    }
    out.extend(added.flat_map(|(_, field)| field));
    out
}

/// The message in a field, if it can be edited in part. `first` is field 1, which in an `Any` names that message.
fn content_of<'a>(
    file: &'a File,
    owner: &Message,
    field: &Field,
    first: ThreeWay<&[FieldBytes]>,
) -> Option<&'a Message> {
    let id = match field.kind {
        FieldType::Message(id) | FieldType::Group(id) => id,
        _ if owner.special == Special::Any && first.before == first.after => {
            file.any_named(str::from_utf8(first.after.last()?.body).ok()?.rsplit('/').next()?)?
        }
        _ => return None,
    };
    // A decimal's precision belongs to its digits.
    Some(&file.pool.messages[id]).filter(|content| !matches!(content.special, Special::Decimal { .. }))
}

fn occurrences(
    file: &File,
    field: &Field,
    content: Option<&Message>,
    all: ThreeWay<&[FieldBytes]>,
) -> Vec<u8> {
    let is_packed = field.cardinality == Cardinality::Repeated { is_packed: true };
    let is_one_to_one =
        !is_packed && all.original.iter().map(|it| it.wire_type).eq(all.before.iter().map(|it| it.wire_type));
    let mut out = Vec::new();
    for (after, old) in all.after.iter().zip(counterparts(all.before, all.after)) {
        match (old.filter(|_| is_one_to_one).map(|old| (all.original[old], all.before[old])), content) {
            (Some((original, before)), _) if before == *after => out.extend_from_slice(original.whole),
            (Some((original, before)), Some(content)) => {
                let body = message(
                    file,
                    content,
                    ThreeWay { original: original.body, before: before.body, after: after.body },
                );
                write_nested(field, &body, &mut out);
            }
            _ => out.extend_from_slice(after.whole),
        }
    }
    out
}
