//! Reads indexed records again, and decodes them.

use super::mask::Masker;
use super::store::{Catalog, Index, Loader};
use super::{Files, decoders::Decoders};
use crate::kafka::record::Record;
use crate::protocol::records::RecordId;
use crate::sources::Storage;

/// All that it takes to read and decode indexed records.
pub struct StoreReader<'r> {
    pub index: &'r Index,
    pub catalog: &'r Catalog,
    pub files: &'r dyn Files,
    pub loader: &'r mut Loader,
    pub decoders: &'r mut Decoders,
    /// Every record passes through it first.
    pub masker: Option<&'r Masker>,
}

/// Gets a record's position among those asked for, and the record. They come in the order of the files.
pub type EachVisited<'e> = dyn FnMut(usize, &Record, &Storage, &mut Decoders) + 'e;

impl StoreReader<'_> {
    /// Reads the records with these numbers, none of which repeats.
    pub fn visit(&mut self, ids: &[RecordId], each: &mut EachVisited) -> Result<(), String> {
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

/// The numbers in ascending order, and the position that each had.
fn ascending(ids: &[RecordId]) -> (Vec<RecordId>, Vec<u32>) {
    let mut pairs: Vec<(RecordId, u32)> = ids.iter().copied().zip(0..).collect();
    pairs.sort_by_key(|&(id, _)| id);
    pairs.into_iter().unzip()
}
