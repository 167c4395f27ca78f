//! Matches one partition's transactional records with the markers that settle them.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// The records that a producer has written since its last marker.
#[derive(Debug)]
pub struct Transaction {
    pub producer: i64,
    pub first_offset: i64,
    /// The caller's numbers for the records.
    pub records: Vec<Range<u32>>,
}

/// The transactions of one partition that no marker has settled yet. Feed it in offset order.
#[derive(Debug, Default)]
pub struct Transactions {
    open: FxHashMap<i64, Transaction>,
}

impl Transactions {
    /// Adds records, the first of which has `offset`, to their producer's transaction.
    pub fn add(&mut self, producer: i64, offset: i64, records: Range<u32>) {
        let begin = || Transaction { producer, first_offset: offset, records: Vec::new() };
        self.open.entry(producer).or_insert_with(begin).records.push(records);
    }

    /// What a marker settles. Nothing is normal: the data may have been deleted or compacted away.
    pub fn settle(&mut self, producer: i64) -> Option<Transaction> {
        self.open.remove(&producer)
    }

    /// What is left at the end of the log. The earliest of them starts at the last stable offset.
    pub fn take_undecided(&mut self) -> Vec<Transaction> {
        std::mem::take(&mut self.open).into_values().collect()
    }
}
