//! The groups view: replays `__consumer_offsets` records in offset order, and reports on each group.

mod coverage;
mod entry;
mod group;
mod history;
mod ledger;
mod report;

use super::steps::INDEX_WEIGHT;
use super::{Router, Session};
use crate::engine::store::Index;
use crate::formats::internal::{CONSUMER_OFFSETS, OFFSETS_TOPIC};
use crate::kafka::record::Record;
use crate::protocol::groups::{
    DescribeGroup, GroupDetail, GroupList, GroupsProgress, HasGroups, ListGroups, ReadGroups,
};
use crate::protocol::records::RecordId;
use coverage::Coverage;
use entry::{EntryReader, is_printed_key};
use group::Origin;
use ledger::Ledger;

/// The most records, and roughly the most bytes, that one step applies.
const STEP_RECORDS: usize = 40_000;
const STEP_WEIGHT: u64 = 4 << 20;

/// The replay of one input.
#[derive(Default)]
pub(super) struct Replay {
    /// The committed records in offset order. Emptied once they are all applied.
    queue: Vec<RecordId>,
    progress: GroupsProgress,
    reader: EntryReader,
    ledger: Ledger,
    coverage: Coverage,
}

impl Replay {
    fn apply(&mut self, id: RecordId, record: &Record) {
        let Some((key, content)) = record.key.bytes().and_then(|key| self.reader.read(key, &record.value))
        else {
            self.coverage.unreadable += 1;
            return;
        };
        self.coverage.has_markers |= record.batch.is_some();
        self.coverage.is_printed |= record.key.bytes().is_some_and(|key| key.starts_with(b"{"));
        let origin = Origin { record: id, offset: record.offset, time: record.timestamp };
        self.coverage.repeated += u32::from(!self.ledger.apply(&key, content, record.partition, origin));
    }
}

impl Session {
    /// The first record's topic, if that record is one of `__consumer_offsets` under whatever name.
    fn topic_by_content(&mut self) -> Result<Option<Option<String>>, String> {
        let index = &self.input.index;
        let Some(first) = (0..index.count()).find(|&id| !index.marks.control.has(id)) else {
            return Ok(None);
        };
        let record = self.record(first)?;
        let is_match =
            record.key.bytes().is_some_and(|key| CONSUMER_OFFSETS.is_key(key) || is_printed_key(key));
        Ok(is_match.then(|| record.topic.map(Into::into)))
    }

    fn has_groups(&mut self, _: HasGroups) -> Result<bool, String> {
        let mut partitions = self.input.index.partitions.iter();
        let by_name = partitions.any(|(partition, _)| partition.topic.as_deref() == Some(OFFSETS_TOPIC));
        Ok(by_name || self.topic_by_content()?.is_some())
    }

    fn start_replay(&mut self) -> Result<Replay, String> {
        let by_content = self.topic_by_content()?;
        let wanted = |topic: Option<&str>| {
            topic == Some(OFFSETS_TOPIC) || by_content.as_ref().is_some_and(|other| other.as_deref() == topic)
        };
        let mut queue = self.records_in_offset_order(&wanted);
        queue.retain(|&id| !self.input.index.marks.undecided.has(id));
        let progress = GroupsProgress { done: 0, total: Some(queue.len() as u32) };
        Ok(Replay {
            queue,
            progress,
            coverage: Coverage::new(&self.input.index, &wanted),
            ..Replay::default()
        })
    }

    fn read_groups(&mut self, _: ReadGroups) -> Result<GroupsProgress, String> {
        if !self.is_indexed() {
            self.index_some(INDEX_WEIGHT);
            return Ok(GroupsProgress::default());
        }
        let mut replay = self.input.replay.take().map_or_else(|| self.start_replay(), Ok)?;
        let ids = next_step(&replay, &self.input.index).to_vec();
        self.visit(&ids, &mut |id, record, _| replay.apply(id, record))?;
        replay.progress.done += ids.len() as u32;
        if replay.progress.is_complete() {
            replay.queue = Vec::new();
        }
        Ok(self.input.replay.insert(replay).progress)
    }

    fn list_groups(&mut self, ListGroups(filter): ListGroups) -> Result<GroupList, String> {
        let list = |replay: &Replay| GroupList {
            groups: report::list(&replay.ledger, &filter),
            caveats: replay.coverage.caveats(),
        };
        Ok(self.input.replay.as_ref().map(list).unwrap_or_default())
    }

    fn describe_group(&mut self, query: DescribeGroup) -> Result<Option<GroupDetail>, String> {
        Ok(self.input.replay.as_ref().and_then(|Replay { ledger, coverage, .. }| {
            let group = ledger.groups.get(&query.id)?;
            let caveats = coverage.gaps(self.input.index.entry(group.last?.record).partition);
            Some(GroupDetail { caveats, ..report::describe(ledger, group, &query) })
        }))
    }
}

fn next_step<'a>(replay: &'a Replay, index: &Index) -> &'a [RecordId] {
    let waiting = replay.queue.get(replay.progress.done as usize..).unwrap_or_default();
    let mut weight = 0;
    let within_weight = waiting.iter().take(STEP_RECORDS).take_while(|&&id| {
        let has_room = weight < STEP_WEIGHT;
        weight += index.entry(id).weight();
        has_room
    });
    &waiting[..within_weight.count()]
}

pub(super) fn routes(router: &mut Router) {
    router.add(Session::has_groups);
    router.add(Session::read_groups);
    router.add(Session::list_groups);
    router.add(Session::describe_group);
}
