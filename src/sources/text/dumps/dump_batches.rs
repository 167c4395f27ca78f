//! What kafka-dump-log's lines for batches and markers say about the records between them.

use rustc_hash::FxHashMap;

use crate::kafka::record::Record;
use crate::protocol::{Code, Finding, Severity};
use crate::sources::text::scan::{contains, leading_integer, split_once};

const OPEN_THE_LOG: &str = "Open the .log file here to list only what a read_committed consumer gets.";

/// The batch that is being read, and the transactions that are still open.
#[derive(Default)]
pub struct Batches {
    is_damaged: bool,
    /// The producer of a transactional batch.
    producer: Option<i64>,
    /// For each producer, the positions of the records that no marker has settled.
    undecided: FxHashMap<i64, Vec<usize>>,
    has_aborted: bool,
}

impl Batches {
    /// Reads a batch's line, and says whether its checksum failed.
    pub fn start(&mut self, line: &[u8]) -> bool {
        let producer = split_once(line, b" producerId: ").and_then(|(_, rest)| leading_integer(rest));
        self.producer = producer.filter(|_| contains(line, b" isTransactional: true")).map(|(id, _)| id);
        self.is_damaged = line.trim_ascii_end().ends_with(b"isvalid: false");
        self.is_damaged
    }

    /// Adds a record of the present batch.
    pub fn add<'a>(&mut self, mut record: Record<'a>, records: &mut Vec<Record<'a>>) {
        if self.is_damaged {
            let problem = "kafka-dump-log found a bad checksum in this record's batch.";
            record.findings.push(Finding::new(
                Code::CrcMismatch,
                Severity::Error,
                problem,
                "Its bytes may be wrong.",
            ));
        }
        if let Some(producer) = self.producer {
            self.undecided.entry(producer).or_default().push(records.len());
        }
        records.push(record);
    }

    /// Ends the transaction of the present batch's producer.
    pub fn settle(&mut self, is_abort: bool, records: &mut [Record]) {
        let settled = self.producer.filter(|_| !self.is_damaged).and_then(|id| self.undecided.remove(&id));
        for position in settled.into_iter().flatten().filter(|_| is_abort) {
            let (problem, advice) =
                ("This record's transaction was aborted.", "A read_committed consumer never gets it.");
            records[position].findings.push(Finding::new(
                Code::AbortedRecords,
                Severity::Warning,
                problem,
                advice,
            ));
            self.has_aborted = true;
        }
    }

    /// Marks the records that no marker has settled.
    pub fn leave_partition(&mut self, records: &mut [Record]) {
        for position in self.undecided.drain().flat_map(|(_, positions)| positions) {
            let problem = "No marker near this record settles its transaction, so it may be aborted.";
            records[position].findings.push(Finding::new(
                Code::OpenTransaction,
                Severity::Info,
                problem,
                OPEN_THE_LOG,
            ));
        }
    }

    /// The same at the end, with what there is to say about the dump as a whole.
    pub fn finish(&mut self, records: &mut [Record]) -> Option<Finding> {
        self.leave_partition(records);
        let problem = "The dump lists records of aborted transactions too. Each is marked.";
        self.has_aborted.then(|| Finding::new(Code::AbortedRecords, Severity::Info, problem, OPEN_THE_LOG))
    }
}
