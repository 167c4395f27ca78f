//! Reads a piece once for what the index keeps. Pieces can be measured on any thread.

use rustc_hash::FxHashMap;

use super::{Block, Catalog, cutter::Piece};
use crate::engine::Files;
use crate::kafka::log::{BatchSummary, CoordinatorRecord, TRANSACTION_STATE_TOPIC};
use crate::kafka::record::Record;
use crate::protocol::Severity;
use crate::protocol::records::Partition;

/// What the index keeps of each record.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    /// [`Fact::UNKNOWN`] if there is none.
    pub time: i64,
    pub offset: i64,
    pub size: u32,
    /// A position in the index's list of partitions.
    pub partition: u32,
}

impl Fact {
    /// Stands for a missing time or offset, and sorts first.
    pub const UNKNOWN: i64 = i64::MIN;

    /// Roughly what it costs to read and decode the record, in bytes.
    pub fn weight(&self) -> u64 {
        u64::from(self.size) + 64
    }
}

/// A measured piece. Its numbers for records and partitions are its own.
#[derive(Debug, Default)]
pub struct Measured {
    /// Without its bytes.
    pub piece: Piece,
    pub blocks: Vec<Block>,
    pub facts: Vec<Fact>,
    pub partitions: Vec<Partition>,
    pub batches: Vec<BatchSummary>,
    pub coordinator_records: Vec<CoordinatorRecord>,
    /// Whether it stands for bytes that could not be read at all.
    pub has_lost_bytes: bool,
    /// What measuring it cost, in the units of [`Fact::weight`].
    pub weight: u64,
}

/// The bytes of a record's key, value and headers.
#[inline]
pub(super) fn size_of(record: &Record) -> u32 {
    let length = |bytes: Option<&[u8]>| bytes.map_or(0, <[u8]>::len);
    let headers: usize =
        record.headers().iter().map(|header| header.key.len() + length(header.value.as_deref())).sum();
    (length(record.key.bytes()) + length(record.value.bytes()) + headers) as u32
}

/// Measures every record of a piece. `scratch` is for decompression.
pub fn measure(mut piece: Piece, catalog: &Catalog, files: &dyn Files, scratch: &mut Vec<u8>) -> Measured {
    let (source, bytes) = (catalog.source(piece.source, files), std::mem::take(&mut piece.bytes));
    let has_error = piece.findings.iter().any(|finding| finding.severity == Severity::Error);
    let mut measured =
        Measured { has_lost_bytes: has_error && piece.extents.is_empty(), ..Measured::default() };
    let is_coordinator = source.template.topic.as_deref() == Some(TRANSACTION_STATE_TOPIC);
    let (mut numbers, mut current) = (FxHashMap::default(), 0);
    for extent in &piece.extents {
        let (first, mut weight) = (measured.facts.len() as u32, 0);
        let findings = source.read_extent(
            extent,
            (piece.start, &bytes),
            scratch,
            Some(&mut measured.batches),
            &mut |record, origin| {
                // A segment is of one partition.
                let is_current = |known: &Partition| {
                    origin.batch.is_some()
                        || known.number == record.partition
                            && known.topic.as_deref() == record.topic.as_deref()
                };
                if !measured.partitions.get(current as usize).is_some_and(is_current) {
                    let partition = Partition {
                        topic: record.topic.as_deref().map(str::to_owned),
                        number: record.partition,
                        source: None,
                    };
                    current = *numbers.entry(partition).or_insert_with_key(|partition| {
                        measured.partitions.push(partition.clone());
                        measured.partitions.len() as u32 - 1
                    });
                }
                if is_coordinator {
                    measured.coordinator_records.extend(CoordinatorRecord::of(record));
                }
                let (time, offset) =
                    (record.timestamp.unwrap_or(Fact::UNKNOWN), record.offset.unwrap_or(Fact::UNKNOWN));
                let fact = Fact { time, offset, size: size_of(record), partition: current };
                weight += fact.weight();
                measured.facts.push(fact);
            },
        );
        piece.findings.extend(findings);
        measured.weight += weight;
        if let count @ 1.. = measured.facts.len() as u32 - first {
            measured.blocks.push(Block { extent: *extent, lane: piece.lane, first, count, weight });
        }
    }
    // A window that held no record was read all the same.
    measured.weight = measured.weight.max(bytes.len() as u64).max(32 << 10);
    Measured { piece, ..measured }
}
