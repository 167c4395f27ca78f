//! The order in which schemas are tried on bytes that do not name theirs. It never depends on the order of loading.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::protobuf::{self, MessageId};
use super::{Schema, SchemaPlan};
use crate::protocol::Side;

/// No more schemas than this were picked for the input at hand, rather than being all that a team has.
const FEW: usize = 8;

/// Lists of positions in the library, each likeliest first.
#[derive(Debug, Default)]
pub(super) struct Ranks {
    pub without_id: Vec<usize>,
    pub has_few_without_id: bool,
    pub with_ids: Vec<usize>,
    /// Those that were given an id one by one, if they are few; then a registry's, if they are.
    pub few_with_ids: Vec<usize>,
    /// For its keys, and for its values.
    pub by_topic: FxHashMap<String, [Vec<usize>; 2]>,
    pub by_subject: FxHashMap<String, Vec<usize>>,
}

impl Ranks {
    pub fn of(schemas: &[Schema]) -> Self {
        let (mut ranks, mut ranked) = (Self::default(), Vec::from_iter(0..schemas.len()));
        ranked.sort_by_cached_key(|&position| rank(&schemas[position]));
        for &position in &ranked {
            for subject in &schemas[position].subjects {
                ranks.by_subject.entry(subject.name.clone()).or_default().push(position);
                for side in [Side::Key, Side::Value] {
                    if let Some(topic) = subject.topic_for(side) {
                        ranks.by_topic.entry(topic.to_owned()).or_default()[side as usize].push(position);
                    }
                }
            }
        }
        // What any topic may use comes before what is named after one.
        ranked.sort_by_key(|&position| schemas[position].topics().next().is_some());
        (ranks.with_ids, ranks.without_id) =
            ranked.into_iter().partition(|&at| schemas[at].summary.id.is_some());
        let are_few =
            |positions: &[usize]| positions.iter().filter(|&&at| !schemas[at].is_part).count() <= FEW;
        let (numbered, registered): (Vec<_>, Vec<_>) =
            ranks.with_ids.iter().partition(|&&at| schemas[at].subjects.is_empty());
        ranks.has_few_without_id = are_few(&ranks.without_id);
        ranks.few_with_ids =
            [numbered, registered].into_iter().filter(|group| are_few(group)).flatten().collect();
        ranks
    }
}

/// Whole records before their parts, then newest first.
pub(super) fn rank(schema: &Schema) -> impl Ord + use<'_> {
    let summary = &schema.summary;
    (schema.is_part, Reverse(summary.version), &summary.source_name, &summary.id, &schema.text)
}

/// A file's messages, those that no other one holds first.
pub(super) fn messages(plan: &SchemaPlan) -> Vec<MessageId> {
    let SchemaPlan::Protobuf(file) = plan else { return Vec::new() };
    let held_by = |holder: &MessageId| {
        let (holder, fields) = (*holder, file.pool.messages[*holder].fields.iter());
        fields.filter_map(move |field| match field.kind {
            protobuf::FieldType::Message(held) | protobuf::FieldType::Group(held) if held != holder => {
                Some(held)
            }
            _ => None,
        })
    };
    let held: FxHashSet<_> = file.all.iter().flat_map(held_by).collect();
    let mut messages: Vec<_> = file.messages().collect();
    messages.sort_by_key(|message| held.contains(message));
    messages
}
