//! Reads indexed records in any order, a window at a time, and each block as seldom as it can.

use super::mask::Masker;
use super::store::{Catalog, Index, Loader};
use super::{Files, decoders::Decoders};
use crate::kafka::record::Record;
use crate::protocol::records::RecordId;
use crate::sources::Storage;

/// The most that a window's records weigh.
const MAX_WINDOW_WEIGHT: u64 = 24 << 20;

/// All that it takes to read and decode indexed records.
pub struct RecordReader<'r> {
    pub index: &'r Index,
    pub catalog: &'r Catalog,
    pub files: &'r dyn Files,
    pub loader: &'r mut Loader,
    pub decoders: &'r mut Decoders,
    /// Every record passes through it first.
    pub masker: Option<&'r Masker>,
}

/// Gets a record's position among those asked for, and the record. They come in the order of the files.
pub type EachRecord<'e> = dyn FnMut(usize, &Record, &Storage, &mut Decoders) + 'e;

impl RecordReader<'_> {
    /// Reads the records with these numbers, none of which repeats.
    pub fn visit(&mut self, ids: &[RecordId], each: &mut EachRecord) -> Result<(), String> {
        let reordered = (!ids.is_sorted()).then(|| ascending(ids));
        let (sorted, mut nth) = (reordered.as_ref().map_or(ids, |(sorted, _)| sorted), 0);
        if sorted.last().is_some_and(|&last| last >= self.index.count()) {
            return Err("That record is not part of this input.".into());
        }
        self.loader.read(sorted, self.index, self.catalog, self.files, &mut |_, record, storage| {
            let masked = self.masker.and_then(|masker| masker.apply(record, self.decoders.shown()));
            each(
                reordered.as_ref().map_or(nth, |(_, positions)| positions[nth] as usize),
                masked.as_ref().unwrap_or(record),
                storage,
                self.decoders,
            );
            nth += 1;
        })
    }

    /// The same, and `each` gets them with their numbers in the order of `ids`.
    pub fn visit_in_order(
        &mut self,
        ids: &[RecordId],
        each: &mut dyn FnMut(RecordId, &Record, &mut Decoders),
    ) -> Result<(), String> {
        if ids.is_sorted() {
            return self.visit(ids, &mut |at, record, _, decoders| each(ids[at], record, decoders));
        }
        let mut records = vec![Record::default(); ids.len()];
        self.visit(ids, &mut |at, record, _, _| records[at] = record.clone().into_owned())?;
        ids.iter().zip(&records).for_each(|(&id, record)| each(id, record, self.decoders));
        Ok(())
    }
}

/// How many of `ids` to read next: those that weigh about `usual`, if they lie together.
///
/// Where the order jumps between blocks, the window grows until it uses most of each block that it reads.
pub fn next_window(ids: &[RecordId], index: &Index, usual: u64) -> usize {
    let (mut count, mut weight, mut goal) = (0, 0, usual);
    loop {
        while count < ids.len() && weight < goal {
            weight += index.entry(ids[count]).weight();
            count += 1;
        }
        if ids[..count].is_sorted() {
            // Growing would share no block. Sparse matches end early instead, to keep the step short.
            let mut read = 0;
            let past = index.blocks_of(&ids[..count]).find(|block| {
                read += block.weight;
                read - block.weight > 8 * usual
            });
            let Some(block) = past else { return to_end_of_block(ids, count, index) };
            return ids[..count].partition_point(|&id| id < block.first);
        }
        let read: u64 = index.blocks_of(&ascending(&ids[..count]).0).map(|block| block.weight).sum();
        if count == ids.len() || read <= weight + weight / 2 || goal >= MAX_WINDOW_WEIGHT {
            return count;
        }
        goal = MAX_WINDOW_WEIGHT.min(3 * goal);
    }
}

/// Takes in the ascending `ids` after the first `count` that are in the same block, which is read anyway.
fn to_end_of_block(ids: &[RecordId], count: usize, index: &Index) -> usize {
    let Some(last) = count.checked_sub(1) else { return 0 };
    let end = index.blocks[index.block_of(ids[last])].records().end;
    count + ids[last..].windows(2).take_while(|pair| pair[0] < pair[1] && pair[1] < end).count()
}

/// The numbers in ascending order, and the position that each had.
fn ascending(ids: &[RecordId]) -> (Vec<RecordId>, Vec<u32>) {
    let mut pairs: Vec<(RecordId, u32)> = ids.iter().copied().zip(0..).collect();
    pairs.sort_by_key(|&(id, _)| id);
    pairs.into_iter().unzip()
}
