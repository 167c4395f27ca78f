//! Answers the groups view.

use super::steps::INDEX_WEIGHT;
use super::{Router, Session};
use crate::engine::analysis::groups::{GroupReplay, is_about_group};
use crate::formats::internal::OFFSETS_TOPIC;
use crate::protocol::groups::{DescribeGroup, GroupsProgress, HasGroups, ListGroups, ReadGroups};

pub(super) fn routes(router: &mut Router) {
    router.add(|session, HasGroups| Ok(offsets_partitions(session)?.contains(&true)));
}

/// The queries of the groups view itself.
pub(super) fn view_routes(router: &mut Router) {
    router.add(read_groups);
    router.add(|session, ListGroups(filter)| {
        Ok(session.input.analyses.get::<GroupReplay>().map(|replay| replay.list(&filter)).unwrap_or_default())
    });
    router.add(|Session { input, .. }, query: DescribeGroup| {
        Ok(input.analyses.get::<GroupReplay>().and_then(|replay| replay.describe(&query, &input.index)))
    });
}

/// Whether each partition is one of `__consumer_offsets`, or of a first topic whose first record is like those.
fn offsets_partitions(session: &mut Session) -> Result<Vec<bool>, String> {
    let index = &session.input.index;
    let first = (0..index.count()).find(|&id| !index.marks.control.has(id));
    let first = first.map(|id| session.record(id)).transpose()?.filter(is_about_group);
    let is_picked =
        |topic| topic == Some(OFFSETS_TOPIC) || first.as_ref().is_some_and(|it| it.topic.as_deref() == topic);
    Ok(session
        .input
        .index
        .partitions
        .iter()
        .map(|(partition, _)| is_picked(partition.topic.as_deref()))
        .collect())
}

fn read_groups(session: &mut Session, _: ReadGroups) -> Result<GroupsProgress, String> {
    if !session.is_indexed() {
        session.index_some(INDEX_WEIGHT);
        return Ok(GroupsProgress::default());
    }
    if session.input.analyses.get::<GroupReplay>().is_none() {
        let (picked, input) = (offsets_partitions(session)?, &mut session.input);
        input.analyses.start::<GroupReplay>(picked, session.decoders.options())?.survey(&input.index);
    }
    let (mut reader, analyses) = session.reader_and_analyses();
    analyses.replay::<GroupReplay>(&mut reader)?;
    let (left, total) =
        analyses.queue::<GroupReplay>().map_or((0, 0), |it| (it.records.len(), it.total_records));
    Ok(GroupsProgress { done: (total - left) as u32, total: Some(total as u32) })
}
