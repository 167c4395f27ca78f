//! Where every record is, with the facts that order and filters need, and how its transaction ended.

use std::{collections::BTreeMap, ops::Range};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::measure::{Event, Measured};
use super::remarks::Remarks;
use super::{Bits, Catalog, Fact, extent::Extent};
use crate::decode::limits::MAX_RECORDS;
use crate::decode::{plural, sort_by_rank};
use crate::kafka::log::{Control, Transactions};
use crate::protocol::records::{Partition, RecordId, Standing};
use crate::protocol::{Code, Finding, Isolation, Severity};

/// Facts are kept in pages, because growing one vector would need its size twice over.
const PAGE: usize = 1 << 16;

/// An extent with the numbers of its records.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Block {
    pub extent: Extent,
    pub lane: u32,
    pub first: RecordId,
    pub count: u32,
    /// The sum of its records' [`Fact::weight`].
    pub weight: u64,
}

impl Block {
    /// Its records.
    pub fn records(&self) -> Range<RecordId> {
        self.first..self.first + self.count
    }
}

#[derive(Debug, Default)]
struct LaneState {
    done: u64,
    transactions: Transactions,
    /// The source and the offset of the last record.
    last: Option<(u32, i64)>,
    /// Whether offsets were left out inside one of its files, as compaction leaves them out.
    is_compacted: bool,
    /// Whether bytes after the last record could not be read.
    has_lost_bytes: bool,
}

impl LaneState {
    /// Takes note of the next records. Says whether they do not continue the log before them, because offsets start
    /// again or a part is missing, so that their markers must not settle what is open.
    fn breaks_before(&mut self, source: u32, facts: &[Fact]) -> bool {
        let follows = |last: i64, fact: &Fact| last.wrapping_add(1) == fact.offset;
        self.is_compacted |= facts.windows(2).any(|pair| !follows(pair[0].offset, &pair[1]));
        let (Some((last_source, last)), Some(first)) = (self.last, facts.first()) else { return false };
        let is_new_file = source != last_source;
        if std::mem::take(&mut self.has_lost_bytes) && !follows(last, first) {
            return true;
        }
        self.is_compacted |= !is_new_file && !follows(last, first);
        is_new_file && (first.offset <= last || !follows(last, first) && !self.is_compacted)
    }
}

/// The records read so far.
#[derive(Debug, Default)]
pub struct Index {
    /// In the order of their records' numbers.
    pub blocks: Vec<Block>,
    /// Each with its lane, so that two replicas of a partition stay apart.
    pub partitions: Vec<(Partition, u32)>,
    pub aborted: Bits,
    pub undecided: Bits,
    pub control: Bits,
    pages: Vec<Vec<Fact>>,
    count: u32,
    partition_numbers: BTreeMap<(Partition, u32), u32>,
    last_stable_offsets: FxHashMap<u32, i64>,
    lanes: Vec<LaneState>,
    remarks: Remarks,
}

impl Index {
    /// An index with no record yet.
    pub fn new(catalog: &Catalog) -> Self {
        let lanes = catalog.lanes.iter().map(|_| LaneState::default()).collect();
        Self { lanes, remarks: Remarks::starting_with(&catalog.findings), ..Self::default() }
    }

    /// How many records there are, hidden ones included.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// What is known about a record.
    #[inline]
    pub fn fact(&self, id: RecordId) -> &Fact {
        &self.pages[id as usize / PAGE][id as usize % PAGE]
    }

    /// The position in `blocks` of the one that holds a record.
    pub fn block_of(&self, id: RecordId) -> usize {
        self.blocks.partition_point(|block| block.records().end <= id)
    }

    /// The blocks that hold some records, whose numbers ascend.
    pub fn blocks_of<'i>(&'i self, mut ids: &'i [RecordId]) -> impl Iterator<Item = &'i Block> {
        std::iter::from_fn(move || {
            let block = self.blocks.get(self.block_of(*ids.first()?))?;
            ids = &ids[ids.partition_point(|&id| id < block.records().end)..];
            Some(block)
        })
    }

    /// Positions in `partitions`, by topic and partition.
    pub fn sorted_partitions(&self) -> impl Iterator<Item = u32> {
        self.partition_numbers.values().copied()
    }

    /// How many of a lane's bytes have been read.
    pub fn lane_done(&self, lane: usize) -> u64 {
        self.lanes[lane].done
    }

    /// Adds a piece. Pieces must come in the order in which they were cut.
    pub fn absorb(&mut self, measured: Measured, catalog: &Catalog) {
        let Measured { piece, blocks, facts, partitions, events, .. } = measured;
        let (lane, first, path) = (piece.lane as usize, self.count, &catalog.file(piece.source).path);
        let has_lost_bytes = piece.findings.iter().any(|finding| finding.code == Code::InputDamaged);
        for finding in piece.findings {
            self.remarks.add(finding, path);
        }
        if first as usize + facts.len() > MAX_RECORDS || self.remarks.has(Code::TooManyRecords) {
            return self.refuse_more();
        }
        if self.lanes[lane].breaks_before(piece.source, &facts) {
            self.end_log(lane, catalog);
        }
        let numbers: Vec<u32> =
            partitions.into_iter().map(|partition| self.number_of(partition, piece.lane)).collect();
        for fact in &facts {
            self.push(Fact { partition: numbers[fact.partition as usize], ..*fact });
        }
        self.blocks.extend(blocks.into_iter().map(|block| Block { first: first + block.first, ..block }));
        for event in events {
            self.follow(lane, first, event);
        }
        let state = &mut self.lanes[lane];
        state.has_lost_bytes |= has_lost_bytes;
        (state.done, state.last) =
            (piece.lane_done, facts.last().map(|fact| (piece.source, fact.offset)).or(state.last));
        if piece.ends_lane {
            self.end_log(lane, catalog);
        }
    }

    #[inline]
    fn push(&mut self, fact: Fact) {
        match self.pages.last_mut() {
            Some(page) if page.len() < PAGE => page.push(fact),
            _ => {
                let mut page = Vec::with_capacity(if self.count == 0 { 1 } else { PAGE });
                page.push(fact);
                self.pages.push(page);
            }
        }
        self.count += 1;
    }

    fn number_of(&mut self, partition: Partition, lane: u32) -> u32 {
        *self.partition_numbers.entry((partition, lane)).or_insert_with_key(|key| {
            self.partitions.push(key.clone());
            self.partitions.len() as u32 - 1
        })
    }

    fn follow(&mut self, lane: usize, first: RecordId, event: Event) {
        match event {
            Event::Data { producer, records } => {
                let offset = self.fact(first + records.start).offset;
                self.lanes[lane].transactions.add(
                    producer,
                    offset,
                    first + records.start..first + records.end,
                );
            }
            Event::Control { producer, control, record } => {
                self.control.add(first + record);
                let producer = producer.filter(|_| matches!(control, Control::Abort | Control::Commit));
                if let Some(settled) =
                    producer.and_then(|producer| self.lanes[lane].transactions.settle(producer))
                    && control == Control::Abort
                {
                    self.aborted.extend(settled.records.into_iter().flatten());
                }
            }
        }
    }

    fn end_log(&mut self, lane: usize, catalog: &Catalog) {
        let open = self.lanes[lane].transactions.take_undecided();
        let Some(earliest) = open.iter().min_by_key(|transaction| transaction.first_offset) else { return };
        let (offset, producer) = (earliest.first_offset, earliest.producer);
        self.last_stable_offsets.insert(self.fact(earliest.records[0].start).partition, offset);
        let records = || open.iter().flat_map(|transaction| transaction.records.iter().cloned());
        self.undecided.extend(records().flatten());
        let problem = format!(
            "No marker settles {} ({}), open since producer {producer} wrote offset {offset}.",
            plural(open.len(), "transaction"),
            plural(records().map(|run| run.len()).sum::<usize>(), "record"),
        );
        let advice = format!(
            "Unless the marker is in a part of the log that is not here, {offset} is the last stable offset: a \
             read_committed consumer waits there. The records are shown, and marked."
        );
        self.remarks.add(
            Finding::new(Code::OpenTransaction, Severity::Warning, problem, advice),
            &catalog.lanes[lane].name,
        );
    }

    fn refuse_more(&mut self) {
        if !self.remarks.has(Code::TooManyRecords) {
            let problem = format!("The input has more than {MAX_RECORDS} records, which is the limit.");
            let advice =
                "The rest are not shown, and transactions are not settled. Open fewer files at once.";
            self.remarks.add(Finding::new(Code::TooManyRecords, Severity::Error, problem, advice), "");
        }
    }

    /// The findings about the input as a whole, worst first.
    pub fn findings(&self, isolation: Isolation) -> Vec<Finding> {
        let mut findings = self.remarks.listed();
        if let count @ 1.. = self.aborted.count() {
            let (verb, advice) = match isolation {
                Isolation::ReadCommitted => (
                    "Hid",
                    "A read_committed consumer skips them too. Isolation read_uncommitted shows them.",
                ),
                Isolation::ReadUncommitted => ("Showing", "A read_committed consumer skips them."),
            };
            let problem = format!("{verb} {} of aborted transactions.", plural(count, "record"));
            findings.push(Finding::new(Code::AbortedRecords, Severity::Info, problem, advice));
        }
        sort_by_rank(&mut findings, |finding| finding.severity as i64);
        findings
    }

    /// What a `read_committed` consumer does with a record that is no control record.
    pub fn standing(&self, id: RecordId) -> Standing {
        let fact = self.fact(id);
        match self.last_stable_offsets.get(&fact.partition) {
            _ if self.aborted.has(id) => Standing::Aborted,
            Some(&stable) if self.undecided.has(id) && fact.offset == stable => Standing::LastStable,
            _ if self.undecided.has(id) => Standing::Undecided,
            Some(&stable) if fact.offset > stable => Standing::Held,
            _ => Standing::Delivered,
        }
    }

    /// The finding of a record whose transaction did not commit.
    #[inline]
    pub fn transaction_finding(&self, id: RecordId) -> Option<Finding> {
        let (code, severity, problem, advice) = if self.aborted.has(id) {
            (
                Code::AbortedRecords,
                Severity::Info,
                "This record's transaction was aborted.",
                "A read_committed consumer never gets it.",
            )
        } else if self.undecided.has(id) {
            let advice = "It may yet be aborted. A later segment may have the marker.";
            (Code::OpenTransaction, Severity::Warning, "No marker settles this record's transaction.", advice)
        } else {
            return None;
        };
        Some(Finding::new(code, severity, problem, advice))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::store::{Cutter, measure};
    use crate::protocol::session::Input;

    /// So many records would not fit in memory, so the count starts just below the limit.
    #[test]
    fn records_past_the_limit_are_refused_by_name() {
        let files = Vec::<Vec<u8>>::new();
        let catalog = Catalog::new(Input { text: "{}\n{}\n".into(), ..Input::default() }, &files);
        let mut index = Index { count: MAX_RECORDS as u32 - 2, ..Index::new(&catalog) };
        for refusals in [0, 1, 1] {
            let piece = Cutter::new(&catalog).next(&catalog, &files).unwrap();
            index.absorb(measure(piece, &catalog, &files, &mut Vec::new()), &catalog);
            assert_eq!((index.count() as usize, index.remarks.listed().len()), (MAX_RECORDS, refusals));
        }
        assert!(
            index.remarks.listed()[0].problem.contains("more than 4000000000 records, which is the limit")
        );
    }
}
